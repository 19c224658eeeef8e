#include "entry_points.hpp"
#include "support/numbers.hpp"
#include "vulkan14.hpp"

struct VkInstance_T : vksg::driver::Dispatchable {
    VkPhysicalDevice_T physical;
};

namespace vksg::driver {
namespace {

/// The most scalar operations that a workgroup may run. Real programs need more than the simulator's default allows.
constexpr std::uint64_t defaultStepLimit = std::uint64_t{1} << 31U;

[[noreturn]] void rejectVariable(const char* name, const std::string& value, const char* expected) {
    throw Failure{VK_ERROR_INITIALIZATION_FAILED, "{} is '{}', and must be {}.", name, value, expected};
}

SimulatedDevice chosenDevice() {
    const std::string text = variable(deviceVariable, "32");
    if (std::optional<SimulatedDevice> device = findSimulatedDevice(text)) return *device;
    rejectVariable(deviceVariable, text,
                   "a size such as 64, a reference device such as amdGcn, or a device and one of its widths such as "
                   "intelUhd:8");
}

std::uint64_t chosenStepLimit() {
    const std::string text = variable(stepLimitVariable, std::to_string(defaultStepLimit));
    const std::uint64_t limit = tools::parseInteger<std::uint64_t>(text).value_or(0);
    if (limit == 0) rejectVariable(stepLimitVariable, text, "a positive whole number");
    return limit;
}

void vkEnumerateInstanceVersion(std::uint32_t* version) { *version = vulkan14; }

void vkCreateInstance(const VkInstanceCreateInfo* info, const VkAllocationCallbacks* /*allocator*/,
                      VkInstance* instance) {
    const std::uint32_t version = info->pApplicationInfo == nullptr ? 0 : info->pApplicationInfo->apiVersion;
    record({.progress = Progress::eInstance});
    *instance = new VkInstance_T{{}, {{}, chosenDevice(), std::max(version, VK_API_VERSION_1_0), chosenStepLimit()}};
}

void vkDestroyInstance(VkInstance instance, const VkAllocationCallbacks* /*allocator*/) { delete instance; }

VkResult vkEnumeratePhysicalDevices(VkInstance instance, std::uint32_t* count, VkPhysicalDevice* devices) {
    return enumerate({&instance->physical}, count, devices);
}

VkResult vkEnumeratePhysicalDeviceGroups(VkInstance instance, std::uint32_t* count,
                                         VkPhysicalDeviceGroupProperties* groups) {
    const VkPhysicalDeviceGroupProperties only{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_GROUP_PROPERTIES,
                                               .physicalDeviceCount = 1,
                                               .physicalDevices = {&instance->physical}};
    return enumerate({only}, count, groups);
}

const Chapter initializationChapter{VKSG_ENTRIES(vkEnumerateInstanceVersion, vkCreateInstance, vkDestroyInstance,
                                                 vkEnumeratePhysicalDevices, vkEnumeratePhysicalDeviceGroups)};

} // namespace
} // namespace vksg::driver
