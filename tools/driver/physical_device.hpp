#pragma once

#include "objects.hpp"
#include "simulated_device.hpp"

#include <string_view>
#include <vector>

struct VkPhysicalDevice_T : vksg::driver::Dispatchable {
    vksg::driver::SimulatedDevice simulated;
    std::uint32_t programVersion; ///< The apiVersion that the program gave its instance.
    std::uint64_t stepLimit;
};

namespace vksg::driver {

/// Whether the device's report has the feature or extension that Vulkan calls `name`.
inline bool reports(const Capabilities& device, std::string_view name) {
    for (const Feature feature : device.features) {
        if (toString(feature) == name) return true;
    }
    return false;
}

/// The names of the features that a create info turns on. Throws a Failure if one is not offered.
std::vector<std::string_view> requestedFeatures(const Capabilities& device, const VkDeviceCreateInfo& info);

bool offersExtension(const Capabilities& device, std::string_view name);

} // namespace vksg::driver
