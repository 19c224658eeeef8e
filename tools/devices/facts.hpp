#pragma once

#include <vk_subgroup/core.hpp>

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

namespace tools {

/// One member of vksg::Capabilities, or one feature, that a description of a device may state or lack.
struct Fact {
    enum class Kind : std::uint8_t { eNumber, eWorkgroup, eBool, eStages, eOperations, eExtension };
    /// Only a workgroup size uses more than the first.
    using Value = std::array<std::uint32_t, 3>;

    /// A device has the fact from Vulkan 1.`sinceMinor` on, and wherever it lists `extension`.
    struct Origin {
        std::uint32_t sinceMinor = UINT32_MAX;
        std::string_view extension{};
    };

    std::string_view name; ///< Vulkan's, as in vksg::Error::limit.
    Kind kind;
    Origin origin;
    std::function<void(vksg::Capabilities&, const Value&)> set;
    std::uint32_t worst = 0;         ///< The value under which the fewest shaders run.
    std::uint32_t best = UINT32_MAX; ///< The value that rules out the fewest.
    VkShaderStageFlags stages = 0;   ///< The shader stages that it brings. Another fact may bring them too.

    void assume(vksg::Capabilities& device, std::uint32_t value) const { set(device, {value, value, value}); }
};

/// Every fact that a decision can rest on, but for the Vulkan version and the driver.
std::span<const Fact> facts();

/// The stages that no fact brings, because every device has them.
inline constexpr VkShaderStageFlags basicStages =
    VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT | VK_SHADER_STAGE_COMPUTE_BIT;

/// A device that runs whatever any device does.
vksg::Capabilities idealDevice();

} // namespace tools
