#pragma once

#include "simulator.hpp"

#include <vk_subgroup/core.hpp>

#include <optional>
#include <string>
#include <string_view>

/// Which GPU the driver plays, and what subgroups that GPU gives a stage. Nothing here knows of Vulkan's objects.
namespace vksg::driver {

struct SimulatedDevice {
    std::string name;
    Capabilities capabilities;
    SubgroupSize width; ///< Where the driver has a choice, it takes the nearest to this.
    VkConformanceVersion conformance;
};

/// Reads "amdGcn", "intelUhd:8" or "64". Empty if there is no such device, or it has no such width.
std::optional<SimulatedDevice> findSimulatedDevice(std::string_view text);

struct Subgroups {
    SizeSet widths; ///< The driver chooses among these.
    sim::Behaviour behaviour;
    bool mayBeShort; ///< At some width, gl_SubgroupSize says more.
    bool full;       ///< At each of the widths, every subgroup is full.
};

/// Sizes are powers of two, so their sum tells them all.
inline std::uint32_t sumOf(SizeSet sizes) {
    std::uint32_t sum = 0;
    for (const SubgroupSize size : sizes) sum += size.value();
    return sum;
}

/// An invalid stage runs too, as on real drivers: at the size that it requires if there is one, or else the default.
Subgroups subgroupsOf(const SimulatedDevice& device, std::uint32_t spirv, const Workgroup& workgroup,
                      const Controls& controls);

} // namespace vksg::driver
