#include "cli/verify/compare.hpp"

#include <bits.hpp>
#include <floats.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>
#include <utility>

namespace tools {
namespace {

using Kind = sim::Layout::Kind;

double realOf(const Sample& sample) { return sim::toReal(sample.bits, 8 * sample.bytes); }

double epsilonOf(const Sample& sample) {
    if (sample.bytes == 2) return 0x1p-10;
    return sample.bytes == 4 ? 0x1p-23 : 0x1p-52;
}

/// If exact arithmetic gives both runs one result, they are at most their two errors apart.
bool agree(const Sample& a, const Sample& b) {
    if (a.bits == b.bits) return true;
    const double errors = 2 * (a.error + b.error);
    if (a.bytes != b.bytes) return false;
    if (a.kind != Kind::eFloat)
        return std::abs(static_cast<double>(sim::signExtend(a.bits - b.bits, 8 * a.bytes))) <= errors;
    const double x = realOf(a);
    const double y = realOf(b);
    if (!std::isfinite(x) || !std::isfinite(y)) return (std::isnan(x) && std::isnan(y)) || std::isinf(errors);
    return std::abs(x - y) <= errors + 2 * epsilonOf(a) * std::max(std::abs(x), std::abs(y));
}

bool precedes(const Sample& a, const Sample& b) {
    const auto key = [](const Sample& sample) {
        const bool isNumber = sample.kind == Kind::eFloat && !std::isnan(realOf(sample));
        return std::tuple{sample.bytes, isNumber, isNumber ? realOf(sample) : 0, sample.bits};
    };
    return key(a) < key(b);
}

std::string format(const Sample& sample) {
    if (sample.kind == Kind::eSigned) return std::to_string(sim::signExtend(sample.bits, 8 * sample.bytes));
    if (sample.kind != Kind::eFloat) return std::to_string(sample.bits);
    std::array<char, 32> text{};
    if (sample.bytes == 8) return {text.data(), std::to_chars(text.begin(), text.end(), realOf(sample)).ptr};
    return {text.data(), std::to_chars(text.begin(), text.end(), static_cast<float>(realOf(sample))).ptr};
}

/// One scalar in both results.
struct Pair {
    std::size_t offset = 0;
    Sample actual;
    Sample wanted;
    bool fromAtomic = false;

    [[nodiscard]] std::size_t end() const { return offset + actual.bytes; }
};

/// What another order of atomics does to a buffer.
struct OrderEffect {
    std::vector<bool> changes; ///< By offset. Empty if nothing does.
    bool onlyMoves = false;    ///< Values change places, and no more.

    [[nodiscard]] bool explains(const Pair& pair) const {
        return !changes.empty() && (pair.fromAtomic || changes[pair.offset]);
    }
};

/// One buffer in both results.
class BufferPair {
public:
    BufferPair(const BufferInput& input, std::size_t index, const Results& actual, const Results& wanted)
        : input_(&input), index_(index), actual_(&actual), wanted_(&wanted), size_(wanted.buffers[index].size()) {}

    /// For the two results of a Rerun.
    void addTo(OrderEffect& effect) const {
        bool changed = false;
        forEachDifference(size_, [&](const Pair& pair) {
            effect.changes.resize(size_);
            effect.changes[pair.offset] = changed = true;
        });
        effect.onlyMoves = effect.onlyMoves || (changed && holdSameValues(effect, size_));
    }

    void compareInto(Comparison& comparison, const OrderEffect& effect) {
        if (std::memcmp(bytesOf(*actual_), bytesOf(*wanted_), size_) == 0) return;
        if (!wanted_->outcome.written) typicalSize_ = typicalFloat();
        const auto [array, start] = lastArray(*input_->block.layout);
        const std::size_t inOrder =
            input_->unordered ? std::min<std::size_t>(array != nullptr ? start : 0, size_) : size_;
        Tally plain;
        Tally ordered;
        forEachDifference(inOrder, [&](const Pair& pair) { (effect.explains(pair) ? ordered : plain).add(pair); });
        if (plain.count != 0) report(plain, comparison);
        else if (ordered.count != 0) judgeOrdered(ordered, effect, inOrder, comparison);
        if (plain.count == 0 && inOrder < size_) {
            const std::uint64_t element = array != nullptr ? array->stride : 4;
            compareRecords(inOrder,
                           std::max<std::uint64_t>(input_->recordBytes != 0 ? input_->recordBytes : element, 1),
                           comparison);
        }
    }

private:
    struct Tally {
        std::uint64_t count = 0;
        std::vector<Pair> first;
        void add(const Pair& pair) {
            if (count++ < 256) first.push_back(pair);
        }
    };

    [[nodiscard]] const std::byte* bytesOf(const Results& results) const { return results.buffers[index_].data(); }

    template <class Visit>
    void forEachDifference(std::size_t end, Visit visit) const {
        for (std::size_t offset = 0; offset < end; ++offset) {
            if (bytesOf(*actual_)[offset] == bytesOf(*wanted_)[offset]) continue;
            const Pair pair = at(offset);
            offset = pair.end() - 1;
            if (!agree(pair.actual, pair.wanted)) visit(pair);
        }
    }

    [[nodiscard]] sim::Written writtenAt(const Results& results, std::size_t offset) const {
        return results.outcome.written ? results.outcome.written(bytesOf(results) + offset) : sim::Written{};
    }

    /// Where the scalar around a byte starts, and its size: as a run wrote it, or else as it is declared.
    [[nodiscard]] std::pair<std::size_t, std::uint32_t> extent(std::size_t offset, const sim::Field& declared) const {
        for (const Results* results : {actual_, wanted_}) {
            for (std::uint32_t bytes = 1; bytes <= 8; bytes *= 2) {
                const std::size_t start = offset - offset % bytes;
                if (start + bytes <= size_ && writtenAt(*results, start).bytes == bytes) return {start, bytes};
            }
        }
        if (declared.scalar == nullptr || declared.offset + declared.scalar->bytes > size_) return {offset, 1};
        return {declared.offset, static_cast<std::uint32_t>(declared.scalar->bytes)};
    }

    [[nodiscard]] Pair at(std::size_t offset) const {
        const sim::Field declared = input_->block.scalarAt(offset);
        const auto [start, bytes] = extent(offset, declared);
        const std::array marks{writtenAt(*actual_, start), writtenAt(*wanted_, start)};
        Kind kind =
            declared.scalar != nullptr && declared.scalar->bytes == bytes ? declared.scalar->kind : Kind::eUnsigned;
        if (bytes > 1 && (marks[0].isFloat || marks[1].isFloat)) kind = Kind::eFloat;
        else if (kind == Kind::eFloat && marks[0].bytes != 0) kind = Kind::eUnsigned;
        Pair pair{start,
                  {0, marks[0].roundingError, bytes, kind},
                  {0, marks[1].roundingError, bytes, kind},
                  marks[0].fromAtomic || marks[1].fromAtomic};
        std::memcpy(&pair.actual.bits, bytesOf(*actual_) + start, bytes);
        std::memcpy(&pair.wanted.bits, bytesOf(*wanted_) + start, bytes);
        // A file does not say how its floats were rounded, or what cancelled in them.
        if (kind == Kind::eFloat && typicalSize_ && std::isfinite(realOf(pair.wanted)))
            pair.wanted.error =
                (bytes == 2 ? 1 : 64) * epsilonOf(pair.wanted) * std::max(std::abs(realOf(pair.wanted)), *typicalSize_);
        return pair;
    }

    /// The median size of the first floats that are wanted.
    [[nodiscard]] double typicalFloat() const {
        std::vector<double> sizes;
        for (std::size_t offset = 0; offset < std::min<std::size_t>(size_, 1U << 16);) {
            const Pair pair = at(offset);
            if (pair.wanted.kind == Kind::eFloat && std::isnormal(realOf(pair.wanted)))
                sizes.push_back(std::abs(realOf(pair.wanted)));
            offset = pair.end();
        }
        std::ranges::sort(sizes);
        return sizes.empty() ? 0 : sizes[sizes.size() / 2];
    }

    [[nodiscard]] std::string nameAt(std::size_t offset) const {
        const sim::Field field = input_->block.fieldAt(offset);
        const std::string buffer = "buffer " + input_->name.text();
        if (field.scalar == nullptr || field.offset != offset)
            return "byte " + std::to_string(offset) + " of " + buffer;
        return input_->name.element ? field.name + " of " + buffer : field.name;
    }

    void report(const Tally& tally, Comparison& comparison) const {
        const Pair& pair = tally.first.front();
        const std::string message = nameAt(pair.offset) + " is " + format(pair.actual) + " " + actual_->label +
                                    ", and " + format(pair.wanted) + " " + wanted_->label;
        add(comparison, false, message, tally.count);
        for (const Pair& other : tally.first) comparison.differences.push_back({{index_, other.offset}, other.actual});
    }

    void add(Comparison& comparison, bool note, const std::string& message, std::uint64_t count = 1) const {
        sim::Fault fault{sim::FaultKind::eDiffers, note, message, {}, count};
        fault.place.instruction = static_cast<std::uint32_t>(index_); // Keeps the buffers apart.
        comparison.faults.push_back(std::move(fault));
    }

    /// Of the scalars that the order of atomics has a hand in.
    [[nodiscard]] bool holdSameValues(const OrderEffect& effect, std::size_t end) const {
        std::vector<Sample> actual;
        std::vector<Sample> wanted;
        for (std::size_t offset = 0; offset < end;) {
            const Pair pair = at(offset);
            offset = pair.end();
            if (!effect.explains(pair)) continue;
            actual.push_back(pair.actual);
            wanted.push_back(pair.wanted);
        }
        std::ranges::sort(actual, precedes);
        std::ranges::sort(wanted, precedes);
        return std::ranges::equal(actual, wanted, agree);
    }

    void judgeOrdered(const Tally& tally, const OrderEffect& effect, std::size_t end, Comparison& comparison) const {
        const bool same = holdSameValues(effect, end);
        if (!same && effect.onlyMoves) {
            report(tally, comparison);
            return;
        }
        const std::string buffer = input_->name.text();
        add(comparison, true,
            "buffer " + buffer + " depends on the order of atomics, " +
                (same ? "and holds the same values in another order" : "so what they placed or gave was not compared") +
                ". --unordered " + buffer + " compares its records in any order");
    }

    void compareRecords(std::size_t start, std::size_t recordBytes, Comparison& comparison) const {
        using Record = std::vector<Sample>;
        std::vector<Record> actual((size_ - start + recordBytes - 1) / recordBytes);
        std::vector<Record> wanted(actual.size());
        // Floats sort last, since rounding may change their order.
        for (const bool floats : {false, true}) {
            for (std::size_t offset = start; offset < size_;) {
                const Pair pair = at(offset);
                const std::size_t record = (std::exchange(offset, pair.end()) - start) / recordBytes;
                if ((pair.actual.kind == Kind::eFloat) != floats) continue;
                actual[record].push_back(pair.actual);
                wanted[record].push_back(pair.wanted);
            }
        }
        for (std::vector<Record>* records : {&actual, &wanted}) {
            std::ranges::sort(*records, [](const Record& a, const Record& b) {
                return std::ranges::lexicographical_compare(a, b, precedes);
            });
        }
        const auto [ours, theirs] = std::ranges::mismatch(
            actual, wanted, [](const Record& a, const Record& b) { return std::ranges::equal(a, b, agree); });
        if (ours == actual.end()) return;
        const bool extra = std::ranges::lexicographical_compare(*ours, *theirs, precedes);
        const Record& record = extra ? *ours : *theirs;
        std::string values;
        for (const Sample& sample : std::span{record}.first(std::min<std::size_t>(record.size(), 8))) {
            comparison.differences.push_back({{index_, start}, sample});
            values += (values.empty() ? "" : ", ") + format(sample);
        }
        add(comparison, false,
            "in any order, buffer " + input_->name.text() + " has the record {" + values + "} more often " +
                (extra ? actual_ : wanted_)->label + " than " + (extra ? wanted_ : actual_)->label);
    }

    const BufferInput* input_;
    std::size_t index_;
    const Results* actual_;
    const Results* wanted_;
    std::size_t size_;
    std::optional<double> typicalSize_;
};

} // namespace

bool Comparison::agreesWith(const Comparison& other) const {
    return std::ranges::equal(differences, other.differences, [](const auto& a, const auto& b) {
        return a.first == b.first && agree(a.second, b.second);
    });
}

Comparison compare(const std::vector<BufferInput>& inputs, const Results& actual, const Results& wanted,
                   std::span<const Rerun> reruns) {
    Comparison comparison;
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        if (wanted.buffers[i].empty() || inputs[i].scratch) continue;
        OrderEffect effect;
        for (const auto& [first, again] : reruns) BufferPair{inputs[i], i, *again, *first}.addTo(effect);
        BufferPair{inputs[i], i, actual, wanted}.compareInto(comparison, effect);
    }
    return comparison;
}

} // namespace tools
