#include "verifier/comparison/scalars.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <tuple>

namespace tools::verifier {
namespace {

using ScalarKind = ScalarType::Kind;

bool isFloat(const Sample& sample) { return sample.type.kind == ScalarKind::eFloat; }
double realOf(const Sample& sample) { return floatValue(sample.bits, sample.type.bytes); }

double epsilonOf(const Sample& sample) {
    if (sample.type.bytes == 2) return 0x1p-10;
    return sample.type.bytes == 4 ? 0x1p-23 : 0x1p-52;
}

/// A sort order that puts scalars with nearly equal values next to each other.
bool precedes(const Sample& a, const Sample& b) {
    const auto key = [](const Sample& sample) {
        const bool isNumber = isFloat(sample) && !std::isnan(realOf(sample));
        return std::tuple{sample.type.bytes, isNumber, isNumber ? realOf(sample) : 0, sample.bits};
    };
    return key(a) < key(b);
}

bool recordsAgree(const Record& a, const Record& b) {
    return std::ranges::equal(a, b, [](const Sample& x, const Sample& y) { return match(x, y) != Relation::eDiffers; });
}

bool recordPrecedes(const Record& a, const Record& b) { return std::ranges::lexicographical_compare(a, b, precedes); }

/// Returns the first record of `ours` with no match in `theirs`, or null. Both lists are sorted, but rounding can swap
/// nearly equal records, so a match is sought among the next 64.
const Record* firstUnmatched(const std::vector<Record>& ours, std::vector<Record> theirs) {
    constexpr std::size_t reach = 64;
    for (std::size_t index = 0; index < ours.size(); ++index) {
        const std::span near = std::span{theirs}.subspan(std::min(index, theirs.size()));
        const std::span searched = near.first(std::min(near.size(), reach));
        const auto match =
            std::ranges::find_if(searched, [&](const Record& x) { return recordsAgree(ours[index], x); });
        if (match == searched.end()) return &ours[index];
        std::rotate(searched.begin(), match, match + 1);
    }
    return nullptr;
}

} // namespace

Relation match(const Sample& a, const Sample& b) {
    if (a.type.bytes != b.type.bytes) return Relation::eDiffers;
    if (a.bits == b.bits) return Relation::eSame;
    const double errors = 2 * (a.error + b.error);
    if (std::isinf(errors)) return Relation::eImprecise;
    const auto sameIf = [](bool holds) { return holds ? Relation::eSame : Relation::eDiffers; };
    if (!isFloat(a)) return sameIf(std::abs(static_cast<double>(signedValue(a.bits - b.bits, a.type.bytes))) <= errors);
    const double x = realOf(a);
    const double y = realOf(b);
    if (std::isfinite(x) && std::isfinite(y))
        return sameIf(std::abs(x - y) <= errors + 2 * epsilonOf(a) * std::max(std::abs(x), std::abs(y)));
    if (std::isnan(x) && std::isnan(y)) return Relation::eSame;
    // When only one value is finite, a large rounding error may explain it, as in a half-float sum near overflow.
    const Sample& other = std::isfinite(x) ? a : b;
    const bool isImprecise =
        std::isfinite(realOf(other)) ? other.error > std::abs(realOf(other)) / 256 : std::isnan(x) || std::isnan(y);
    return isImprecise ? Relation::eImprecise : Relation::eNotFinite;
}

Contents::Contents(const Resource& resource, std::size_t index, const Run& run, const sim::Extent& extent)
    : resource_(&resource), bytes_(*run.memory[index]), outcome_(&run.outcome), extent_(extent) {}

Contents::Contents(const Resource& resource) : resource_(&resource), bytes_(*resource.expected) {
    typicalFloat_ = typicalFloat();
}

/// Returns the median magnitude of the buffer's first floats, as an estimate of the terms summed into a result.
double Contents::typicalFloat() const {
    std::vector<double> sizes;
    for (std::size_t offset = 0; offset < std::min<std::size_t>(bytes_.size(), 1U << 16);) {
        const Sample sample = around(offset);
        if (isFloat(sample) && std::isnormal(realOf(sample))) sizes.push_back(std::abs(realOf(sample)));
        offset = sample.end();
    }
    std::ranges::sort(sizes);
    return sizes.empty() ? 0 : sizes[sizes.size() / 2];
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
        const ScalarKind integer = shape.type.kind == ScalarKind::eSigned ? ScalarKind::eSigned : ScalarKind::eUnsigned;
        return like({start, {written.isFloat && size > 1 ? ScalarKind::eFloat : integer, size}});
    }
    return like(shape);
}

Sample Contents::like(const Sample& other) const {
    const sim::Written written = writtenAt(other.offset);
    Sample sample{other.offset, other.type, 0, written.roundingError, written.bytes != 0, written.order};
    std::memcpy(&sample.bits, &bytes_[sample.offset],
                std::min<std::size_t>(sample.type.bytes, bytes_.size() - sample.offset));
    if (typicalFloat_ && isFloat(sample) && std::isfinite(realOf(sample)))
        sample.error =
            (sample.type.bytes == 2 ? 1 : 64) * epsilonOf(sample) * std::max(std::abs(realOf(sample)), *typicalFloat_);
    return sample;
}

std::size_t Contents::endOfWrites() const {
    for (std::size_t offset = bytes_.size(); offset-- > 0;) {
        if (const std::uint32_t size = writtenAt(offset).bytes; size != 0) return offset + size;
    }
    return 0;
}

void forEachMismatch(const Contents& a, const Contents& b, std::size_t end, const MismatchVisitor& visit) {
    constexpr std::size_t chunk = 256;
    for (std::size_t offset = 0; offset < end;) {
        if (offset % chunk == 0 && offset + chunk <= end &&
            std::memcmp(&a.bytes()[offset], &b.bytes()[offset], chunk) == 0) {
            offset += chunk;
        } else if (a.bytes()[offset] == b.bytes()[offset]) {
            ++offset;
        } else {
            // Read both scalars with the type that either run wrote, preferring a float type.
            Sample ours = a.around(offset);
            Sample theirs = b.around(offset);
            if (ours.written && (isFloat(ours) || !theirs.written || !isFloat(theirs))) theirs = b.like(ours);
            else ours = a.like(theirs);
            if (const Relation relation = match(ours, theirs);
                relation != Relation::eSame && !visit(ours, theirs, relation))
                return;
            offset = ours.end();
        }
    }
}

std::optional<Difference> compareInAnyOrder(std::vector<Record> a, std::vector<Record> b, const Resource& resource) {
    std::ranges::sort(a, recordPrecedes);
    std::ranges::sort(b, recordPrecedes);
    if (a.size() == b.size() && firstUnmatched(a, b) == nullptr) return std::nullopt;
    const auto [ours, theirs] = std::ranges::mismatch(a, b, recordsAgree);
    const Record& odd = theirs == b.end() || (ours != a.end() && recordPrecedes(*ours, *theirs)) ? *ours : *theirs;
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
    // Floats sort last, since rounding may change their order.
    for (Record& record : records)
        std::ranges::sort(record, {}, [](const Sample& x) { return std::pair{isFloat(x), x.offset}; });
    return records;
}

} // namespace tools::verifier
