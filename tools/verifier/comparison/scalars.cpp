#include "verifier/comparison/scalars.hpp"

#include <fmt/format.h>

#include <cmath>

namespace tools::verifier {
namespace {

double epsilonOf(const Sample& sample) {
    if (sample.type.bytes == 2) return 0x1p-10;
    return sample.type.bytes == 4 ? 0x1p-23 : 0x1p-52;
}

/// A sort order that puts records with nearly equal values next to each other.
bool precedes(const Record& a, const Record& b) {
    const auto key = [](const Sample& x) {
        return std::tuple{x.type.bytes, std::isnan(x.real()) ? 0 : x.real(), x.bits};
    };
    return std::ranges::lexicographical_compare(a, b, {}, key, key);
}

bool recordsAgree(const Record& a, const Record& b) {
    return std::ranges::equal(a, b, [](const Sample& x, const Sample& y) { return match(x, y) != Relation::eDiffers; });
}

/// Whether each record of one sorted list has a match in another. Rounding can swap nearly equal records, so a match
/// is sought among the next 64.
bool allMatch(const std::vector<Record>& ours, std::vector<Record> theirs) {
    for (auto next = theirs.begin(); const Record& record : ours) {
        const auto end = next + std::min<std::ptrdiff_t>(theirs.end() - next, 64);
        const auto match = std::find_if(next, end, [&](const Record& x) { return recordsAgree(record, x); });
        if (match == end) return false;
        std::rotate(next++, match, match + 1);
    }
    return ours.size() == theirs.size();
}

} // namespace

Relation match(const Sample& a, const Sample& b) {
    if (a.type.bytes != b.type.bytes) return Relation::eDiffers;
    if (a.bits == b.bits) return Relation::eSame;
    const double errors = 2 * (a.error + b.error);
    if (std::isinf(errors)) return Relation::eImprecise;
    const auto sameIf = [](bool holds) { return holds ? Relation::eSame : Relation::eDiffers; };
    if (!a.isFloat())
        return sameIf(std::abs(static_cast<double>(signedValue(a.bits - b.bits, a.type.bytes))) <= errors);
    const double x = a.real();
    const double y = b.real();
    if (std::isfinite(x) && std::isfinite(y))
        return sameIf(std::abs(x - y) <= errors + 2 * epsilonOf(a) * std::max(std::abs(x), std::abs(y)));
    if (std::isnan(x) && std::isnan(y)) return Relation::eSame;
    // When only one value is finite, a large rounding error may explain it, as in a half-float sum near overflow.
    const Sample& other = std::isfinite(x) ? a : b;
    const bool isImprecise =
        std::isfinite(other.real()) ? other.error > std::abs(other.real()) / 256 : std::isnan(x) || std::isnan(y);
    return isImprecise ? Relation::eImprecise : Relation::eNotFinite;
}

Contents::Contents(const Resource& resource) : resource_(&resource), bytes_(*resource.expected) {
    std::vector<double> sizes;
    for (std::size_t offset = 0; offset < std::min<std::size_t>(bytes_.size(), 1U << 16); offset = around(offset).end())
        if (const double value = around(offset).real(); std::isnormal(value)) sizes.push_back(std::abs(value));
    std::ranges::sort(sizes);
    typicalFloat_ = sizes.empty() ? 0 : sizes[sizes.size() / 2];
}

sim::Written Contents::writtenAt(std::size_t offset) const {
    return outcome_ != nullptr && outcome_->written ? outcome_->written(&bytes_[offset]) : sim::Written{};
}

Sample Contents::around(std::size_t offset) const {
    const sim::Field declared = resource_->scalarAt(offset);
    Sample shape{offset};
    if (declared.scalar != nullptr && declared.offset + declared.scalar->bytes <= bytes_.size())
        shape = {declared.offset, typeOf(*declared.scalar)};
    for (std::uint32_t size = 1; size <= 8; size *= 2) {
        const std::size_t start = offset - offset % size;
        const sim::Written written = start + size <= bytes_.size() ? writtenAt(start) : sim::Written{};
        if (written.bytes != size) continue;
        const ScalarType::Kind integer = shape.isFloat() ? ScalarType::Kind::eUnsigned : shape.type.kind;
        return like({start, {written.isFloat && size > 1 ? ScalarType::Kind::eFloat : integer, size}});
    }
    return like(shape);
}

Sample Contents::like(const Sample& other) const {
    const sim::Written written = writtenAt(other.offset);
    Sample sample{other.offset, other.type, 0, written.roundingError, written.bytes != 0, written.order};
    std::memcpy(&sample.bits, &bytes_[sample.offset],
                std::min<std::size_t>(sample.type.bytes, bytes_.size() - sample.offset));
    if (typicalFloat_ && sample.isFloat() && std::isfinite(sample.real()))
        sample.error =
            (sample.type.bytes == 2 ? 1 : 64) * epsilonOf(sample) * std::max(std::abs(sample.real()), *typicalFloat_);
    return sample;
}

std::size_t Contents::endOfWrites() const {
    for (std::size_t offset = bytes_.size(); offset-- > 0;)
        if (const std::uint32_t size = writtenAt(offset).bytes; size != 0) return offset + size;
    return 0;
}

std::size_t firstDifference(std::span<const std::byte> a, std::span<const std::byte> b, std::size_t offset) {
    constexpr std::size_t chunk = 256;
    while (a.data() != b.data() && offset < a.size() && a[offset] == b[offset])
        offset += offset % chunk == 0 && offset + chunk <= a.size() && std::memcmp(&a[offset], &b[offset], chunk) == 0
                      ? chunk
                      : 1;
    return a.data() != b.data() ? offset : a.size();
}

void forEachMismatch(const Contents& a, const Contents& b, std::size_t end, const MismatchVisitor& visit) {
    for (std::size_t offset = 0; (offset = firstDifference(a.bytes().first(end), b.bytes(), offset)) < end;) {
        // Both scalars are read with the type that either run wrote, preferring a float type.
        Sample ours = a.around(offset);
        Sample theirs = b.around(offset);
        if (ours.written && (ours.isFloat() || !theirs.written || !theirs.isFloat())) theirs = b.like(ours);
        else ours = a.like(theirs);
        const Relation relation = match(ours, theirs);
        if (relation != Relation::eSame && !visit(ours, theirs, relation)) return;
        offset = ours.end();
    }
}

std::optional<Difference> compareInAnyOrder(std::vector<Record> a, std::vector<Record> b, const Resource& resource) {
    std::ranges::sort(a, precedes);
    std::ranges::sort(b, precedes);
    if (allMatch(a, b)) return std::nullopt;
    const auto [ours, theirs] = std::ranges::mismatch(a, b, recordsAgree);
    const Record& odd = theirs == b.end() || (ours != a.end() && precedes(*ours, *theirs)) ? *ours : *theirs;
    std::vector<std::string> values;
    for (const Sample& sample : std::span{odd}.first(std::min<std::size_t>(odd.size(), 8)))
        values.push_back(sample.text());
    const auto countIn = [&](const std::vector<Record>& records) {
        return std::to_string(std::ranges::count_if(records, [&](const Record& x) { return recordsAgree(x, odd); }));
    };
    const std::string text = odd.size() == 1 ? values[0] : fmt::format("{{{}}}", fmt::join(values, ", "));
    return Difference{fmt::format("in any order, the number of times that buffer {} holds {}", resource.label, text),
                      {countIn(a), countIn(b)}};
}

std::vector<Record> recordsOf(std::span<const Sample> samples, std::size_t start, std::size_t bytes) {
    std::vector<Record> records;
    std::size_t last = SIZE_MAX;
    for (const Sample& sample : samples) {
        const std::size_t place =
            sample.offset < start ? sample.offset : sample.offset - (sample.offset - start) % bytes;
        if (std::exchange(last, place) != place) records.emplace_back();
        records.back().push_back(sample);
    }
    // Within a record, floats go last, so that rounding differences disturb the sorting of records least.
    for (Record& record : records)
        std::ranges::sort(record, {}, [](const Sample& x) { return std::pair{x.isFloat(), x.offset}; });
    return records;
}

} // namespace tools::verifier
