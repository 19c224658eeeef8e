#pragma once

#include <vk_subgroup/core/capabilities.hpp>

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cli {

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

    void assume(vksg::Capabilities& device, std::uint32_t value) const { set(device, {value, value, value}); }
};

/// Every fact that a decision can rest on, but for the Vulkan version and the driver. The features come last, in order.
std::span<const Fact> facts();

struct Device {
    std::string key;
    std::string label;
    vksg::Capabilities capabilities;    ///< With each missing fact at its best.
    std::vector<const Fact*> missing{}; ///< What the device has and its description does not state.

    void markMissing(const Fact& fact);
    [[nodiscard]] bool lacks(std::string_view fact) const;
};

std::vector<Device> referenceDevices();

/// A device that runs whatever any device does.
vksg::Capabilities idealDevice();

} // namespace cli
