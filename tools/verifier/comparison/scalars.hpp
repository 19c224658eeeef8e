#pragma once

#include "verifier/runner.hpp"

namespace tools::verifier {

/// The outcome of comparing two results. If parts have different outcomes, the later enumerator wins.
enum class Relation : std::uint8_t {
    eSame,
    eRounded,   ///< The same, except that rounding changes the outcome of a comparison or a conversion.
    eReordered, ///< The same, except for the order of atomics.
    eImprecise, ///< Undecided, because the rounding error is too large to compare the values.
    eNotFinite, ///< Undecided, because only one run stays finite when the input has an infinity or a NaN.
    eUnordered, ///< Undecided, because the order of atomics changes the results too much to compare them.
    eDiffers,
};

/// A mismatch between two results, for a message. `subject` names what differs, such as "sums[3]".
struct Difference {
    std::string subject;
    std::array<std::string, 2> values;
    std::uint64_t count = 1;
};

struct Comparison {
    Relation relation = Relation::eSame;
    Difference difference{};
    std::set<std::string> buffers{}; ///< The names of the buffers and images that had the worst outcome, `relation`.
};

/// One scalar of a buffer or image, with what the simulator recorded about how it was computed.
struct Sample {
    std::size_t offset = 0;
    ScalarType type = oneByte;
    std::uint64_t bits = 0;
    double error = 0; ///< How far rounding can have moved the value.
    bool written = false;
    sim::OrderDependence order{};

    [[nodiscard]] std::size_t end() const { return offset + type.bytes; }
    [[nodiscard]] bool isFloat() const { return type.kind == ScalarType::Kind::eFloat; }
    /// The value of a float, or 0 for an integer.
    [[nodiscard]] double real() const { return isFloat() ? floatValue(bits, type.bytes) : 0; }
    [[nodiscard]] std::string text() const { return scalarText(bits, type); }
};

/// Compares two scalars, and counts them as the same if their rounding errors can explain the difference.
Relation match(const Sample& a, const Sample& b);

/// A view of a buffer's or image's bytes after a run, or of those that the user expects. It owns none of its data.
class Contents {
public:
    Contents(const Resource& resource, std::size_t index, const Run& run, const sim::Extent& extent)
        : resource_(&resource), bytes_(*run.memory[index]), outcome_(&run.outcome), extent_(extent) {}
    /// Wraps the contents given with --expect. Their rounding errors are unknown, so floats get an estimated tolerance.
    explicit Contents(const Resource& resource);

    [[nodiscard]] const Resource& resource() const { return *resource_; }
    [[nodiscard]] std::span<const std::byte> bytes() const { return bytes_; }
    [[nodiscard]] std::string describe(std::size_t offset) const { return resource_->describe(offset, extent_); }
    /// Reads the scalar that contains byte `offset`, with the type that the shader wrote, or else the declared type.
    [[nodiscard]] Sample around(std::size_t offset) const;
    /// Reads the scalar at the same offset and with the same type as `other`.
    [[nodiscard]] Sample like(const Sample& other) const;
    [[nodiscard]] std::size_t endOfWrites() const;

private:
    [[nodiscard]] sim::Written writtenAt(std::size_t offset) const;

    const Resource* resource_;
    std::span<const std::byte> bytes_;
    const sim::Outcome* outcome_ = nullptr;
    sim::Extent extent_{1, 1, 1};
    std::optional<double> typicalFloat_; ///< The median magnitude of the expected floats, which scales tolerance.
};

/// Returns the first offset from `offset` on at which two byte ranges differ, or one that is at or past the end of `a`.
std::size_t firstDifference(std::span<const std::byte> a, std::span<const std::byte> b, std::size_t offset);

using MismatchVisitor = std::function<bool(const Sample&, const Sample&, Relation)>;
/// Calls `visit` with each pair of scalars before `end` that are not the same, until it returns false.
void forEachMismatch(const Contents& a, const Contents& b, std::size_t end, const MismatchVisitor& visit);

using Record = std::vector<Sample>;
/// Groups scalars, which must be sorted by offset, into records of `bytes` bytes that begin at offset `start`.
std::vector<Record> recordsOf(std::span<const Sample> samples, std::size_t start, std::size_t bytes);
/// Compares two lists of records, ignoring order. Describes a record that occurs more often in one list, if any does.
std::optional<Difference> compareInAnyOrder(std::vector<Record> a, std::vector<Record> b, const Resource& resource);

/// One buffer's contents after several runs that differ only in execution order. The first run is the one being judged.
using Schedules = std::vector<Contents>;
/// Compares two buffers up to byte `end`, ignoring the order of atomics. `inPlace` is the first scalar that differs.
Comparison compareByOrder(const Schedules& a, const Schedules& b, std::size_t end, const Difference& inPlace);

} // namespace tools::verifier
