#include "devices/local_devices.hpp"

#include <vk_subgroup/probe.hpp>
#include <vk_subgroup/vk_subgroup.hpp>
#include <vulkan/vulkan_raii.hpp>

#include <cstddef>
#include <stdexcept>
#include <string_view>

namespace tools {
namespace {

class Instance {
public:
    Instance() {
        try {
            create();
            devices_ = handle_.enumeratePhysicalDevices();
        } catch (const std::exception& error) {
            throw noDriver(error.what());
        }
        if (devices_.empty()) throw noDriver("no device");
    }

    [[nodiscard]] Device describe(std::size_t index) const {
        return {"local-" + std::to_string(index), devices_[index].getProperties().deviceName.data(),
                vksg::query(devices_[index], apiVersion_)};
    }

    [[nodiscard]] const std::vector<vk::raii::PhysicalDevice>& devices() const { return devices_; }

private:
    static std::runtime_error noDriver(const std::string& cause) {
        return std::runtime_error("No Vulkan driver was found (" + cause +
                                  "). Install your GPU's driver. On Debian or Ubuntu, `apt install "
                                  "mesa-vulkan-drivers` also brings lavapipe, which needs no GPU.");
    }

    void create() {
        const vk::raii::Context& context = context_.emplace();
        // Only a Vulkan 1.0 loader refuses a version above its own.
        if (context.getDispatcher()->vkEnumerateInstanceVersion == nullptr) apiVersion_ = VK_API_VERSION_1_0;
        const vk::ApplicationInfo application{"vk-subgroup", 1, nullptr, 0, apiVersion_};
        vk::InstanceCreateInfo info{{}, &application};
        // Without this, the loader hides MoltenVK.
        const char* const portability = VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME;
        for (const vk::ExtensionProperties& extension : context.enumerateInstanceExtensionProperties()) {
            if (std::string_view{extension.extensionName.data()} != portability) continue;
            info.setFlags(vk::InstanceCreateFlagBits::eEnumeratePortabilityKHR).setPEnabledExtensionNames(portability);
        }
        handle_ = vk::raii::Instance{context, info};
    }

    std::uint32_t apiVersion_ = VK_MAKE_API_VERSION(0, 1, 4, 0); // The newest that the library knows.
    std::optional<vk::raii::Context> context_;
    vk::raii::Instance handle_{nullptr};
    std::vector<vk::raii::PhysicalDevice> devices_;
};

/// The first that can compute. Without one, probe() says what is wrong with family 0.
std::uint32_t computeFamily(const vk::raii::PhysicalDevice& physical) {
    const std::vector<vk::QueueFamilyProperties> families = physical.getQueueFamilyProperties();
    for (std::uint32_t index = 0; index < families.size(); ++index) {
        if (families[index].queueFlags & vk::QueueFlagBits::eCompute) return index;
    }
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
    if (!runs) {
        probe.error = failureOf(runs.error());
        return;
    }
    for (const vksg::ProbeRun& run : *runs) {
        probe.runs.push_back({run.plan,
                              {run.builtInSize.least, run.builtInSize.most},
                              {run.liveLanes.least, run.liveLanes.most},
                              run.subgroups,
                              run.builtInSubgroups,
                              run.confirmed()});
    }
}

} // namespace

std::vector<Device> localDevices() {
    const Instance instance;
    std::vector<Device> devices;
    while (devices.size() < instance.devices().size()) devices.push_back(instance.describe(devices.size()));
    return devices;
}

std::vector<Probe> probeLocalDevices() {
    const Instance instance;
    std::vector<Probe> probes;
    for (const vk::raii::PhysicalDevice& physical : instance.devices()) {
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
