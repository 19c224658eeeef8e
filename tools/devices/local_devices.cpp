#include "devices/local_devices.hpp"

#include <vk_subgroup/vk_subgroup.hpp>
#include <vulkan/vulkan_raii.hpp>

#include <cstddef>
#include <stdexcept>
#include <string_view>

namespace tools {
namespace {

vk::raii::Instance createInstance(const vk::raii::Context& context, std::uint32_t apiVersion) {
    const vk::ApplicationInfo application{"vk-subgroup", 1, nullptr, 0, apiVersion};
    vk::InstanceCreateInfo info{{}, &application};
    // Without VK_KHR_portability_enumeration, the loader hides MoltenVK.
    const char* const portability = VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME;
    for (const vk::ExtensionProperties& extension : context.enumerateInstanceExtensionProperties()) {
        if (std::string_view{extension.extensionName.data()} != portability) continue;
        info.setFlags(vk::InstanceCreateFlagBits::eEnumeratePortabilityKHR).setPEnabledExtensionNames(portability);
    }
    return {context, info};
}

struct Instance {
    Instance() try {
        if (devices.empty()) throw std::runtime_error("no device");
    } catch (const std::exception& error) {
        throw std::runtime_error("No Vulkan driver was found (" + std::string{error.what()} +
                                 "). Install your GPU's driver. On Debian or Ubuntu, `apt install "
                                 "mesa-vulkan-drivers` also brings lavapipe, which needs no GPU.");
    }

    [[nodiscard]] Device describe(std::size_t index) const {
        return {"local-" + std::to_string(index), devices[index].getProperties().deviceName.data(),
                vksg::query(devices[index], apiVersion)};
    }

    vk::raii::Context context;
    /// The version to request: 1.4, the newest that the library knows, unless the loader is 1.0 and would refuse it.
    std::uint32_t apiVersion = context.getDispatcher()->vkEnumerateInstanceVersion == nullptr
                                   ? VK_API_VERSION_1_0
                                   : VK_MAKE_API_VERSION(0, 1, 4, 0);
    vk::raii::Instance handle = createInstance(context, apiVersion);
    std::vector<vk::raii::PhysicalDevice> devices = handle.enumeratePhysicalDevices();
};

/// The first queue family that supports compute. If there is none it returns 0, and vksg::probe() reports the error.
std::uint32_t computeFamily(const vk::raii::PhysicalDevice& physical) {
    const std::vector<vk::QueueFamilyProperties> families = physical.getQueueFamilyProperties();
    for (std::uint32_t index = 0; index < families.size(); ++index)
        if (families[index].queueFlags & vk::QueueFlagBits::eCompute) return index;
    return 0;
}

void measure(const vk::raii::PhysicalDevice& physical, Probe& probe) {
    const vksg::Capabilities& supported = probe.device.capabilities;
    const std::uint32_t family = computeFamily(physical);
    const float priority = 1;
    const vk::DeviceQueueCreateInfo queueInfo{{}, family, 1, &priority};
    const vksg::DeviceSetup setup{supported, vk::DeviceCreateInfo{{}, queueInfo}};
    const vk::raii::Device device{physical, setup.createInfo()};
    const auto runs =
        vksg::probe(setup.enabled(), vksg::ComputeQueue{physical, device, device.getQueue(family, 0), family});
    if (runs) probe.runs = *runs;
    else probe.error = failureOf(runs.error());
}

} // namespace

std::vector<Device> localDevices() {
    const Instance instance;
    std::vector<Device> devices;
    while (devices.size() < instance.devices.size()) devices.push_back(instance.describe(devices.size()));
    return devices;
}

std::vector<Probe> probeLocalDevices() {
    const Instance instance;
    std::vector<Probe> probes;
    for (const vk::raii::PhysicalDevice& physical : instance.devices) {
        Probe& probe = probes.emplace_back(Probe{instance.describe(probes.size())});
        try {
            measure(physical, probe);
        } catch (const vk::SystemError& failure) {
            probe.error = Failure{.code = vksg::toString(vksg::ErrorCode::eVulkanFailed),
                                  .message = "The device cannot be opened (" + std::string{failure.what()} +
                                             "). See whether `vulkaninfo` can open it."};
        }
    }
    return probes;
}

} // namespace tools
