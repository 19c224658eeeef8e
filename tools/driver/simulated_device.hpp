#pragma once

#include "simulator.hpp"

#include <vk_subgroup/core.hpp>

#include <optional>
#include <string>
#include <string_view>

/// Which GPU the driver imitates, and what subgroups that GPU gives a stage. Nothing here uses Vulkan's objects.
namespace vksg::driver {

struct SimulatedDevice {
    std::string name;
    Capabilities capabilities;
    SubgroupSize width; ///< Where the driver may choose the subgroup size, it takes the one nearest to this.
    VkConformanceVersion conformance;
};

/// Reads "amdGcn", "intelUhd:8" or "64". Empty if there is no such device, or it has no such width.
std::optional<SimulatedDevice> findSimulatedDevice(std::string_view text);

/// Whether the device's report has the feature or extension that Vulkan calls `name`.
inline bool reports(const Capabilities& device, std::string_view name) {
    for (const Feature feature : device.features) {
        if (toString(feature) == name) return true;
    }
    return false;
}

struct Subgroups {
    SizeSet widths; ///< The subgroup sizes that the driver may choose for the stage.
    sim::Behaviour behaviour;
    bool mayBeShort; ///< At some width, fewer lanes run than gl_SubgroupSize says.
    bool full;       ///< At each of the widths, every subgroup is full.
};

/// An invalid stage runs too, as on real drivers: at the size that it requires if there is one, or else the default.
Subgroups subgroupsOf(const SimulatedDevice& device, std::uint32_t spirv, const Workgroup& workgroup,
                      const Controls& controls);

} // namespace vksg::driver
