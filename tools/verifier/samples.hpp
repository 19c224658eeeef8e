#pragma once

#include "verifier/runner.hpp"

/// Reading the scalars that runs leave in a resource, and telling whether they agree.
namespace tools::verifier {

struct Sample {
    std::size_t offset = 0;
    ScalarType type{ScalarType::Kind::eUnsigned, 1};
    std::uint64_t bits = 0;
    double error = 0; ///< How far rounding can have moved it.
    bool written = false;
    sim::OrderDependence order{};

    [[nodiscard]] std::size_t end() const { return offset + type.bytes; }
    [[nodiscard]] std::string text() const { return scalarText(bits, type); }
};

/// Two results that are not the same, to be told as "SUBJECT is VALUE in the one, and VALUE in the other".
struct Difference {
    std::string subject;
    std::array<std::string, 2> values;
    std::uint64_t count = 1;
};

/// If exact arithmetic gives both runs one result, they are at most their two errors apart. The nature of the input
/// says whether rounding can explain that only one is finite.
bool agree(const Sample& a, const Sample& b, Fill::Nature nature = Fill::Nature::eOrdinary);

/// An order in which samples that agree lie near each other.
bool precedes(const Sample& a, const Sample& b);

/// One resource as a run left it, or as it is expected. It refers to its arguments.
class Contents {
public:
    Contents(const Resource& resource, std::size_t index, const Run& run);
    /// What is expected. A file does not say how its floats were rounded, so they get a margin.
    explicit Contents(const Resource& resource);

    [[nodiscard]] const Resource& resource() const { return *resource_; }
    [[nodiscard]] std::span<const std::byte> bytes() const { return bytes_; }
    /// Names the scalar at an offset, in a run's contents.
    [[nodiscard]] std::string describe(std::size_t offset) const { return resource_->describe(offset, extent_); }

    /// The scalar around a byte: as it was written, or else as it is declared.
    [[nodiscard]] Sample around(std::size_t offset) const;
    /// With the place and type of `other`.
    [[nodiscard]] Sample like(const Sample& other) const;
    /// Where the last scalar that was written ends.
    [[nodiscard]] std::size_t endOfWrites() const;

private:
    [[nodiscard]] sim::Written writtenAt(std::size_t offset) const;
    [[nodiscard]] double typicalFloat() const;

    const Resource* resource_;
    std::span<const std::byte> bytes_;
    const sim::Outcome* outcome_ = nullptr;
    sim::Extent extent_{1, 1, 1};
    std::optional<double> typicalFloat_;
};

using SamplePair = std::array<Sample, 2>;

/// Both, in the type that either was written with.
SamplePair pairAround(const Contents& a, const Contents& b, std::size_t offset);

/// Calls `visit` with each pair before `end` that does not agree, until it returns false.
void forEachDisagreement(const Contents& a, const Contents& b, std::size_t end, Fill::Nature nature,
                         const std::function<bool(const SamplePair&)>& visit);

/// Some scalars that belong together.
using Record = std::vector<Sample>;

/// A record that the two hold unequally often, if there is one.
std::optional<Difference> compareInAnyOrder(std::vector<Record> a, std::vector<Record> b, const Resource& resource);

/// Groups samples, which are in the order of their places, by records of `bytes` from `start` on.
std::vector<Record> recordsOf(std::span<const Sample> samples, std::size_t start, std::size_t bytes);

} // namespace tools::verifier
