#pragma once

#include "verifier/inputs/image.hpp"
#include "verifier/inputs/subject.hpp"

#include <cstring>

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

    /// Writes the value, if it lies within `memory`.
    void storeIn(Bytes& memory) const {
        if (offset + bytes <= memory.size()) std::memcpy(&memory[offset], &bits, bytes);
    }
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

    [[nodiscard]] Member array() const { return lastArray(*block.layout); }
    [[nodiscard]] bool isCompared() const { return written && !scratch; }
    [[nodiscard]] bool isNamedBy(const BufferName& wanted) const { return name && wanted.covers(*name); }
    [[nodiscard]] bool isBoundTo(const sim::Buffer& declared) const;
    /// Returns the declared scalar that contains byte `offset`. Only `withName` looks up its name, which is slow.
    [[nodiscard]] sim::Field scalarAt(std::uint64_t offset, bool withName = false) const;
    /// Names the scalar at an offset: "sums[3]", "byte 12 of buffer 1", or in an image "texel (3, 1) of depth".
    [[nodiscard]] std::string describe(std::uint64_t offset, const sim::Extent& extent = {1, 1, 1}) const;
    /// Returns the name that a --push or --set option would use for a member.
    [[nodiscard]] std::string nameOf(const Member& member) const;
};

/// A made-up scalar outside any long array: most likely a length, a stride, an offset, a flag or a factor.
struct Parameter {
    std::size_t resource;
    std::string member; ///< The scalar's name in a --push or --set option.
    std::uint64_t offset;
    ScalarType type;

    [[nodiscard]] bool isFloat() const { return type.kind == ScalarType::Kind::eFloat; }
};

struct Resources {
    static constexpr std::size_t pushConstants = 0;

    std::vector<Resource> all;
    std::vector<Parameter> parameters{};
    std::map<BufferName, sim::Sampler> samplers{};
};

/// Matches what the job gives with what the shader declares. Throws BadInput.
Resources planResources(const Job& job, const Subject& subject);

} // namespace tools::verifier
