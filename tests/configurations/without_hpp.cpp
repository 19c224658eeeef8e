// Everything but the umbrella header, the probe and the tuner serves the C API, under any of its configurations.

#include <vk_subgroup/c_api.hpp>
#include <vk_subgroup/devices.hpp>
#include <vk_subgroup/emulate.hpp>

#ifdef VULKAN_HPP
#error "These headers must not include Vulkan-Hpp."
#endif

static_assert(VK_SUBGROUP_VERSION >= 200);
static_assert(vksg::runsOnAll(vksg::devices::desktop, {.workgroup = {64, 1, 1}}, vksg::Request{}.anySize()));

// NOLINTNEXTLINE(misc-use-internal-linkage): nothing calls it, and it must still be compiled.
bool merge(const vksg::InstanceFunctions& functions, VkPhysicalDevice physicalDevice,
           const VkDeviceCreateInfo& deviceInfo, std::span<const std::uint32_t> spirv,
           const VkPipelineShaderStageCreateInfo& info, VkDevice device, PFN_vkGetDeviceProcAddr getDeviceProcAddr) {
    const vksg::c::DeviceSetup setup{vksg::query(physicalDevice, VK_API_VERSION_1_3, functions), deviceInfo};
    const auto stage = vksg::c::StageBuilder{setup.enabled(), spirv}.anySize().specialize(1, 2.0F).build();
    const auto emulated = vksg::c::StageBuilder{setup.enabled(), spirv}.requireSize(32).orEmulate().build();
    return emulated && emulated->chain(device, getDeviceProcAddr) && stage && stage->merged(info) &&
           stage->chain(device, getDeviceProcAddr);
}
