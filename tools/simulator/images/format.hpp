#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace vksg::sim {

/// How the texels of a VkFormat lie in memory. There is one object for each format, so compare formats by pointer.
struct Format {
    enum class Numeric {
        eUnorm,
        eSnorm,
        eSrgb,
        eUint,
        eSint,
        eSfloat,
        eUfloat,
        eSharedExponent,
        eCompressed, ///< The format's blocks can be copied, but not decoded.
        ePlanar,     ///< The format is multi-planar or depth-stencil, and is accessed one plane at a time.
    };
    struct Component {
        std::uint32_t firstBit = 0;
        std::uint32_t bits = 0; ///< The component's width in bits, or 0 if the format lacks it.
    };
    struct Plane {
        const Format* format = nullptr;
        std::uint32_t divisor = 1; ///< The plane's width and height are the image's divided by this.
    };

    std::uint32_t id = 0; ///< The VkFormat.
    std::string name{};
    std::string glslName{}; ///< The GLSL format qualifier, such as "rgba8", or empty if there is none.
    Numeric numeric = Numeric::eUnorm;
    std::uint32_t bytes = 0;                  ///< The size of a texel, or of a compressed block.
    std::array<std::uint32_t, 2> block{1, 1}; ///< The width and height of a compressed block, in texels.
    /// Where red, green, blue and alpha lie in a texel. Depth or stencil uses red. A 64-bit value uses red and green.
    std::array<Component, 4> components{};
    bool hasDepth = false;
    bool hasStencil = false;
    bool is64Bit = false;
    std::vector<Plane> planes{}; ///< The planes of a planar format: depth and stencil, or luma and chroma.

    [[nodiscard]] bool isInteger() const { return numeric == Numeric::eUint || numeric == Numeric::eSint; }
    /// The size in bytes of one component, or of the whole texel if components share bytes.
    [[nodiscard]] std::uint32_t scalarBytes() const {
        const std::uint32_t bits = components[0].bits;
        return is64Bit || (bits != 8 && bits != 16 && bits != 32) ? bytes : bits / 8;
    }
    [[nodiscard]] bool hasFloatScalars() const { return numeric == Numeric::eSfloat; }
    [[nodiscard]] bool hasTexels() const { return numeric != Numeric::eCompressed && numeric != Numeric::ePlanar; }
};

/// The formats that the simulator knows, in the order of their ids.
std::span<const Format> allFormats();

// The find functions below return null for a format that the simulator does not know.

const Format* findFormat(std::uint32_t vkFormat);
/// Finds a format by its Vulkan, Vulkan-Hpp or GLSL name, ignoring case. The VK_FORMAT_ prefix is optional.
const Format* findFormat(std::string_view name);
/// Finds a format by the Image Format operand of OpTypeImage.
const Format* findDeclaredFormat(std::uint32_t spirvFormat);

} // namespace vksg::sim
