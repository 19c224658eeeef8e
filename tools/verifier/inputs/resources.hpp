#pragma once

#include "verifier/inputs/image.hpp"
#include "verifier/inputs/layouts.hpp"
#include "verifier/inputs/subject.hpp"

#include <algorithm>

/// Describes a shader's buffers, images and push constants: which contents the user gave, and which to generate.
namespace tools::verifier {

/// A descriptor, and the byte range of a buffer or image that is bound to it.
struct View {
    BufferName name;
    sim::Block block;
    std::size_t offset = 0;
    std::optional<std::size_t> bytes{};
};

/// A value written at a fixed offset of a resource, on top of its other contents.
struct Patch {
    std::uint64_t offset;
    std::uint64_t bytes;
    std::uint64_t bits;
};

/// A buffer, an image, or the push constants.
struct Resource {
    std::optional<BufferName> name{}; ///< The binding or address. Push constants and generated pointees have none.
    std::string label{};              ///< The resource's name in options and reports, such as "0.1".
    sim::Block block{};
    std::vector<View> views{};
    std::optional<std::uint64_t> address{};
    std::uint64_t declaredBytes = 0; ///< The type's largest size at any subgroup size, without a runtime array.
    bool read = false;
    bool written = false;
    bool atomic = false;
    std::optional<Image> image{};

    SharedBytes given{};        ///< The contents that the job gives, or null if they are made up.
    bool hasMadeUpData = false; ///< Whether the resource's long arrays are filled with a generated data pattern.
    std::string givenFill{};    ///< The data pattern that the user chose for this resource, if any.
    std::vector<Patch> patches{};
    /// For a generated array whose elements hold pointers: the address of each, by its offset within an element.
    std::map<std::uint64_t, std::uint64_t> addressesInArray{};

    SharedBytes expected{};
    bool scratch = false;
    std::optional<std::uint64_t> unorderedRecordBytes{};

    [[nodiscard]] bool isCompared() const { return written && !scratch; }
    [[nodiscard]] bool isBoundTo(const sim::Buffer& declared) const;
    [[nodiscard]] bool isPatched(std::uint64_t offset) const;
    /// Returns the declared scalar that contains byte `offset`. The result's offset counts from the resource's start.
    [[nodiscard]] sim::Field scalarAt(std::uint64_t offset) const;
    /// Names the scalar at an offset: "sums[3]", "byte 12 of buffer 1", or in an image "texel (3, 1) of depth".
    [[nodiscard]] std::string describe(std::uint64_t offset, const sim::Extent& extent = {1, 1, 1}) const;
};

/// A made-up scalar outside any long array: most likely a length, a stride, an offset, a flag or a factor.
struct Parameter {
    std::size_t resource;
    std::string member; ///< The scalar's name in a --push or --set option.
    std::uint64_t offset;
    ScalarType type;
};

struct Resources {
    static constexpr std::size_t pushConstants = 0;

    std::vector<Resource> all;
    std::vector<Parameter> parameters;
    std::map<BufferName, sim::Sampler> samplers{};
};

/// Returns the taint bit of the resource with this index. All resources from index 15 on share one bit.
constexpr sim::Sources sourceBit(std::size_t resource) {
    return static_cast<sim::Sources>(1U << std::min<std::size_t>(resource, 15));
}

/// Matches what the job gives with what the shader declares. Throws BadInput.
Resources planResources(const Job& job, const Subject& subject);

} // namespace tools::verifier
