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

/// A scalar to write at a fixed offset of a buffer or the push constants, over the contents that were there.
struct Patch {
    std::uint64_t offset;
    std::uint64_t bytes;
    std::uint64_t bits;

    void storeIn(Bytes& memory) const {
        if (offset + bytes <= memory.size()) std::memcpy(&memory[offset], &bits, bytes);
    }
};

/// A buffer, an image, or the push constants.
struct Resource {
    std::optional<BufferName> name{}; ///< The binding or address. Empty for push constants and generated pointees.
    std::string label{};              ///< The resource's name in options and reports, such as "0.1".
    sim::Block block{};
    std::vector<View> views{};
    std::optional<std::uint64_t> address{};
    std::uint64_t declaredBytes = 0; ///< The largest declared size at any subgroup size, less any runtime array.
    bool read = false;
    bool written = false;
    bool atomic = false;
    std::optional<Image> image{};

    SharedBytes given{};        ///< The initial contents that the user gave, or null if they are generated.
    bool hasMadeUpData = false; ///< Whether the resource's long arrays are filled with a generated data pattern.
    std::string givenFill{};    ///< The data pattern that the user chose for this resource, if any.
    std::vector<Patch> patches{};
    /// For an array whose elements contain pointers: maps a pointer's offset in the element to the address to store.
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
    /// Returns the name by which the user sets a member on the command line, such as "1.count" or "1+16".
    [[nodiscard]] std::string nameOf(const Member& member) const;
};

/// A scalar that the fuzzer varies by itself, such as a push constant or a buffer member outside any long array.
struct Parameter {
    std::size_t resource;
    std::string member; ///< The name by which the user would set the scalar on the command line.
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

/// Lists the shader's buffers, images and push constants, with the user's options applied to them. Throws BadInput.
Resources planResources(const Job& job, const Subject& subject);

} // namespace tools::verifier
