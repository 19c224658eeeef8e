#pragma once

#include "verifier/layouts.hpp"
#include "verifier/picture.hpp"
#include "verifier/subject.hpp"

#include <algorithm>

/// The memory that a shader runs in: what the job gives of it, and what is left to be made up.
namespace tools::verifier {

/// A descriptor, and the part of a resource that it shows.
struct View {
    BufferName name;
    sim::Block block;
    std::size_t offset = 0;
    std::optional<std::size_t> bytes{};
};

/// A value at a fixed place, whatever else a resource holds.
struct Patch {
    std::uint64_t offset;
    std::uint64_t bytes;
    std::uint64_t bits;
};

/// A buffer, an image, or the push constants.
struct Resource {
    std::optional<BufferName> name{}; ///< The push constants and what a made-up address points at have none.
    std::string label{};              ///< As options name it.
    sim::Block block{};
    std::vector<View> views{};
    std::optional<std::uint64_t> address{};
    std::uint64_t declaredBytes = 0; ///< The most that its type takes at any size, without an array of unknown length.
    bool read = false;
    bool written = false;
    bool atomic = false;
    std::optional<Picture> picture{};

    SharedBytes given{};           ///< Null if it is made up.
    bool hasMadeUpData = false;    ///< In long arrays. Outputs and the targets of atomics start at zero instead.
    bool hasMadeUpMembers = false; ///< Outside long arrays.
    std::vector<Patch> patches{};
    /// For each address in a made-up array of them, by its offset in an element: where it points.
    std::map<std::uint64_t, std::uint64_t> addressesInArray{};

    SharedBytes expected{};
    bool scratch = false;
    std::optional<std::uint64_t> unorderedRecordBytes{};

    [[nodiscard]] bool isPatched(std::uint64_t offset) const;
    /// The declared scalar around a byte, with its offset in the resource.
    [[nodiscard]] sim::Field scalarAt(std::uint64_t offset) const;
    /// "sums[3]", "byte 12 of buffer 1", or for a picture with that extent "texel (3, 1) of depth".
    [[nodiscard]] std::string describe(std::uint64_t offset, const sim::Extent& extent = {1, 1, 1}) const;
};

/// A made-up integer outside any long array: most likely a length, a stride, an offset or a flag.
struct Parameter {
    std::size_t resource;
    std::string member; ///< As an Assignment names it.
    std::uint64_t offset;
    ScalarType type;
    bool mayBeCounter; ///< The shader may write it.
};

struct Resources {
    static constexpr std::size_t pushConstants = 0; ///< Their place in `all`.

    std::vector<Resource> all;
    std::vector<Parameter> parameters;
    std::map<BufferName, sim::Sampler> samplers{};
};

/// The bit by which a traced run names the resource at that place. The last ones share a bit.
constexpr sim::Sources sourceBit(std::size_t resource) {
    return static_cast<sim::Sources>(1U << std::min<std::size_t>(resource, 15));
}

/// Throws BadInput.
Resources planResources(const Job& job, const Subject& subject);

} // namespace tools::verifier
