#pragma once

#include "support/lists.hpp"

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

/// One Vulkan device limit, feature or extension, such as maxSubgroupSize, that a device's JSON file may state or omit.
struct Fact {
    enum class Kind : std::uint8_t { eNumber, eWorkgroup, eBool, eStages, eOperations, eExtension };
    /// The value of a device limit or feature. A workgroup size uses all three elements, and all others only the first.
    using Value = std::array<std::uint32_t, 3>;

    /// Where Vulkan defines a device property: in core from version 1.`sinceMinor` on, or in `extension`.
    struct Origin {
        std::uint32_t sinceMinor = UINT32_MAX;
        std::string_view extension{};
    };

    std::string_view name; ///< Vulkan's name for the limit or feature, such as "maxSubgroupSize".
    Kind kind;
    Origin origin;
    std::function<void(vksg::Capabilities&, const Value&)> set;
    std::uint32_t worst = 0;         ///< The least permissive value, to assume if a device's file omits this limit.
    std::uint32_t best = UINT32_MAX; ///< The most permissive value, to assume if a device's file omits this limit.
    VkShaderStageFlags stages = 0;   ///< The shader stages that this feature enables. Other features may do so too.

    void assume(vksg::Capabilities& device, std::uint32_t value) const { set(device, {value, value, value}); }
};

/// Lists every device feature and limit that the library's decisions use, except the Vulkan version and the driver.
std::span<const Fact> facts();

/// The shader stages that need no feature, because every device has them.
inline constexpr VkShaderStageFlags basicStages =
    VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT | VK_SHADER_STAGE_COMPUTE_BIT;

/// The capabilities of an imaginary device that can run every shader that any real device can.
vksg::Capabilities idealDevice();

struct Device {
    std::string key; ///< The device's identifier in JSON output.
    std::string label;
    vksg::Capabilities capabilities;    ///< The limits and features. Any that its file omits are assumed to be ideal.
    std::vector<const Fact*> missing{}; ///< The features and limits that the device's file does not state.
    std::string_view id{};              ///< A built-in device's name, such as "amdGcn"; empty for any other device.

    [[nodiscard]] bool lacks(std::string_view fact) const {
        return std::ranges::count(missing, fact, &Fact::name) != 0;
    }
};

/// Reads the device of a report from vulkan.gpuinfo.org, or one device for each profile of a Vulkan Profiles file, in
/// the order of their keys. Throws BadInput.
std::vector<Device> readDeviceFile(const std::string& path);

/// A function that names one bit of a mask: vksg::stageName or vksg::operationName.
using BitName = std::function<std::string_view(VkFlags)>;

struct NamedBit {
    VkFlags bit;
    std::string_view name;
};

inline std::vector<NamedBit> namedBits(const BitName& nameOf, VkFlags mask = ~VkFlags{}) {
    std::vector<NamedBit> bits;
    for (VkFlags bit = 1; bit != 0; bit <<= 1U)
        if ((mask & bit) != 0 && !nameOf(bit).empty()) bits.push_back({bit, nameOf(bit)});
    return bits;
}

inline std::vector<std::string_view> namesOf(const BitName& nameOf, VkFlags mask) {
    return mapped<std::string_view>(namedBits(nameOf, mask), &NamedBit::name);
}

} // namespace tools
