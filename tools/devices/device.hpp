#pragma once

#include <vk_subgroup/core.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tools {

/// One member of vksg::Capabilities, or one feature, that a description of a device may state or lack.
struct Fact {
    enum class Kind : std::uint8_t { eNumber, eWorkgroup, eBool, eStages, eOperations, eExtension };
    /// A fact's value is in the first element. Only a workgroup size uses all three.
    using Value = std::array<std::uint32_t, 3>;

    /// A device has the fact from Vulkan 1.`sinceMinor` on, and wherever it lists `extension`.
    struct Origin {
        std::uint32_t sinceMinor = UINT32_MAX;
        std::string_view extension{};
    };

    std::string_view name; ///< The name in Vulkan, which vksg::Error::limit also uses.
    Kind kind;
    Origin origin;
    std::function<void(vksg::Capabilities&, const Value&)> set;
    std::uint32_t worst = 0;         ///< The value under which the fewest shaders run.
    std::uint32_t best = UINT32_MAX; ///< The value under which the most shaders run.
    VkShaderStageFlags stages = 0;   ///< The shader stages that this feature enables. Another may enable them too.

    void assume(vksg::Capabilities& device, std::uint32_t value) const { set(device, {value, value, value}); }
};

/// Every fact that the library bases a decision on, except the Vulkan version and the driver.
std::span<const Fact> facts();

/// The shader stages that need no feature, because every device has them.
inline constexpr VkShaderStageFlags basicStages =
    VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT | VK_SHADER_STAGE_COMPUTE_BIT;

/// A device that runs whatever any device does.
vksg::Capabilities idealDevice();

struct Device {
    std::string key; ///< The device's identifier in JSON output.
    std::string label;
    vksg::Capabilities capabilities;    ///< Each missing fact has its best value here.
    std::vector<const Fact*> missing{}; ///< The facts that the device's file does not state.
    std::string_view id{};              ///< A reference device's name in devices.hpp.

    [[nodiscard]] bool lacks(std::string_view fact) const {
        return std::ranges::count(missing, fact, &Fact::name) != 0;
    }
};

/// Reads the device of a report from vulkan.gpuinfo.org, or one device for each profile of a Vulkan Profiles file, in
/// the order of their keys. Throws BadInput.
std::vector<Device> readDeviceFile(const std::string& path);

/// A function that names one bit of a mask: vksg::stageName or vksg::operationName.
using BitName = std::string_view (*)(VkFlags);

struct NamedBit {
    VkFlags bit;
    std::string_view name;
};

/// The bits of `mask` that have a name.
inline std::vector<NamedBit> namedBits(BitName nameOf, VkFlags mask = ~VkFlags{}) {
    std::vector<NamedBit> bits;
    for (VkFlags bit = 1; bit != 0; bit <<= 1U) {
        if ((mask & bit) != 0 && !nameOf(bit).empty()) bits.push_back({bit, nameOf(bit)});
    }
    return bits;
}

inline std::vector<std::string_view> namesOf(BitName nameOf, VkFlags mask) {
    std::vector<std::string_view> names;
    for (const NamedBit& named : namedBits(nameOf, mask)) names.push_back(named.name);
    return names;
}

} // namespace tools
