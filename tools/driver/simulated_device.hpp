#pragma once

#include "simulator.hpp"

#include <vk_subgroup/core.hpp>

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>

/// Describes the GPU that the driver imitates, and the subgroup sizes that this GPU gives a shader.
namespace vksg::driver {

struct SimulatedDevice {
    std::string name;
    Capabilities capabilities;
    SubgroupSize width; ///< The preferred subgroup size. Given a choice, the driver takes the size nearest to this.
    VkConformanceVersion conformance;
};

/// Parses a device name ("amdGcn"), a subgroup size ("64") or both ("intelUhd:8"). Empty if there is no such device.
std::optional<SimulatedDevice> findSimulatedDevice(std::string_view text);

/// Whether the imitated GPU has the feature or extension that Vulkan calls `name`.
inline bool reports(const Capabilities& device, std::string_view name) {
    return std::ranges::any_of(device.features, [&](Feature feature) { return toString(feature) == name; });
}

struct Subgroups {
    SizeSet widths; ///< The subgroup sizes that the driver may choose for the stage.
    sim::Behaviour behaviour;
    bool mayBeShort; ///< Whether a subgroup may run fewer lanes than gl_SubgroupSize says.
    bool full;       ///< Whether every subgroup is full, at every size that the driver may choose.
};

/// Chooses a shader stage's subgroup size. An invalid stage gets its required or the default size, as on real drivers.
Subgroups subgroupsOf(const SimulatedDevice& device, std::uint32_t spirv, const Workgroup& workgroup,
                      const Controls& controls);

} // namespace vksg::driver
