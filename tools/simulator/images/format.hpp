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
        ePlanar,     ///< Only the format's planes have texels.
    };
    struct Component {
        std::uint32_t firstBit = 0;
        std::uint32_t bits = 0; ///< 0 where the format lacks the component.
    };
    struct Plane {
        const Format* format = nullptr;
        std::uint32_t divisor = 1; ///< The image is so many times as wide and as high as the plane.
    };

    std::uint32_t id = 0;   ///< The VkFormat.
    std::string name{};     ///< The name in Vulkan-Hpp, such as R8G8B8A8Unorm.
    std::string glslName{}; ///< Empty unless a shader can declare the format.
    Numeric numeric = Numeric::eUnorm;
    std::uint32_t bytes = 0;                  ///< The size of a texel, or of a compressed block.
    std::array<std::uint32_t, 2> block{1, 1}; ///< The texels across and down a block.
    /// Red, green, blue and alpha. Depth and stencil count as red, and the high half of a 64-bit texel as green.
    std::array<Component, 4> components{};
    bool hasDepth = false;
    bool hasStencil = false;
    bool is64Bit = false;
    std::vector<Plane> planes{}; ///< Depth and stencil, or luma and chroma. Empty unless it is planar.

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

// Each of these gives null for a format that the simulator does not know.

const Format* findFormat(std::uint32_t vkFormat);
/// Takes the name from Vulkan, Vulkan-Hpp or GLSL, in upper or lower case. VK_FORMAT_ may be left off.
const Format* findFormat(std::string_view name);
/// Takes the Image Format operand of OpTypeImage.
const Format* findDeclaredFormat(std::uint32_t spirvFormat);

} // namespace vksg::sim
