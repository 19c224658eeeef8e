#include "answers.hpp"
#include "impostor.hpp"

#include <vulkan/vk_layer.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstdlib>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace impostor {

State& state() {
    static State shared;
    return shared;
}

namespace {

/// The next layer down, or the driver.
struct Below {
    VkInstance instance = nullptr;
    PFN_vkGetInstanceProcAddr instanceAddress = nullptr;
    PFN_vkGetDeviceProcAddr deviceAddress = nullptr;
    PFN_vkGetPhysicalDeviceProperties getProperties = nullptr;
    PFN_vkGetPhysicalDeviceProperties2 getProperties2 = nullptr;
    PFN_vkGetPhysicalDeviceFeatures getFeatures = nullptr;
    PFN_vkGetPhysicalDeviceFeatures2 getFeatures2 = nullptr;
} below;

std::uint64_t latestHandle = 0;

template <class Function>
Function find(const char* name) {
    return reinterpret_cast<Function>(below.instanceAddress(below.instance, name));
}

VkBaseOutStructure* firstLink(const void* chain) { return static_cast<VkBaseOutStructure*>(const_cast<void*>(chain)); }

/// This layer's entry in the loader's list, which then moves on to the next layer's.
template <class LoaderInfo>
auto takeLoaderLink(const void* chain, VkStructureType type) {
    const auto at = [](const void* link) { return reinterpret_cast<LoaderInfo*>(firstLink(link)); };
    LoaderInfo* info = at(chain);
    while (info->sType != type || info->function != VK_LAYER_LINK_INFO) info = at(info->pNext);
    return *std::exchange(info->u.pLayerInfo, info->u.pLayerInfo->pNext);
}

template <class Item>
VkResult enumerate(const std::vector<Item>& items, std::uint32_t* count, Item* out) {
    const auto total = static_cast<std::uint32_t>(items.size());
    *count = out == nullptr ? total : std::min(*count, total);
    if (out != nullptr) std::copy_n(items.begin(), *count, out);
    return *count == total ? VK_SUCCESS : VK_INCOMPLETE;
}

/// Lavapipe fills each struct first, so that all else in it is plausible. Like a driver, the persona leaves a struct
/// that it does not have untouched.
template <class Head>
void answer(VkPhysicalDevice device, Head* head, void (*ask)(VkPhysicalDevice, Head*),
            void (*write)(const vksg::Capabilities&, VkBaseOutStructure&)) {
    const Persona& persona = *state().persona;
    for (VkBaseOutStructure* link = firstLink(head); link != nullptr; link = link->pNext) {
        const Presence presence = presenceOf(link->sType, persona, state().instanceVersion);
        if (presence != Presence::ePresent) state().strays.push_back(link->sType);
        const bool isHead = link == firstLink(head);
        if (presence == Presence::eAbsent && !isHead) continue;
        VkBaseOutStructure* const rest = std::exchange(link->pNext, nullptr);
        Head carrier{head->sType, link, {}};
        ask(device, isHead ? head : &carrier);
        write(persona.facts, *link);
        link->pNext = rest;
    }
}

void getProperties(VkPhysicalDevice device, VkPhysicalDeviceProperties* properties) {
    below.getProperties(device, properties);
    writeProperties(state().persona->facts, *properties);
}

void getProperties2(VkPhysicalDevice device, VkPhysicalDeviceProperties2* head) {
    answer(device, head, below.getProperties2, writeProperties);
}

void getFeatures(VkPhysicalDevice device, VkPhysicalDeviceFeatures* features) {
    below.getFeatures(device, features);
    writeFeatures(state().persona->facts, *features);
}

void getFeatures2(VkPhysicalDevice device, VkPhysicalDeviceFeatures2* head) {
    answer(device, head, below.getFeatures2, writeFeatures);
}

void claimSize(VkPhysicalDevice device, VkPhysicalDeviceProperties2* head) {
    below.getProperties2(device, head);
    const char* const claimed = std::getenv("VKSG_CLAIMED_SIZE");
    if (claimed == nullptr) return;
    const auto size = static_cast<std::uint32_t>(std::stoul(claimed));
    const auto claimRange = [&](auto* range) { range->minSubgroupSize = range->maxSubgroupSize = size; };
    for (VkBaseOutStructure* link = firstLink(head); link != nullptr; link = link->pNext) {
        if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES) {
            reinterpret_cast<VkPhysicalDeviceSubgroupProperties*>(link)->subgroupSize = size;
        } else if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES) {
            reinterpret_cast<VkPhysicalDeviceVulkan11Properties*>(link)->subgroupSize = size;
        } else if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES) {
            claimRange(reinterpret_cast<VkPhysicalDeviceSubgroupSizeControlProperties*>(link));
        } else if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES) {
            claimRange(reinterpret_cast<VkPhysicalDeviceVulkan13Properties*>(link));
        }
    }
}

VkResult enumerateExtensions(VkPhysicalDevice /*device*/, const char* /*layer*/, std::uint32_t* count,
                             VkExtensionProperties* out) {
    std::vector<VkExtensionProperties> extensions;
    for (const auto& [name, revision] : state().persona->extensions) {
        name.copy(extensions.emplace_back(VkExtensionProperties{{}, revision}).extensionName, name.size());
    }
    return enumerate(extensions, count, out);
}

#if VK_HEADER_VERSION >= 341
/// 16 x 16 floats, in both scopes.
VkResult enumerateMatrices(VkPhysicalDevice /*device*/, std::uint32_t* count, VkCooperativeMatrixPropertiesKHR* out) {
    constexpr VkComponentTypeKHR type = VK_COMPONENT_TYPE_FLOAT32_KHR;
    std::vector<VkCooperativeMatrixPropertiesKHR> matrices;
    for (const VkScopeKHR scope : {VK_SCOPE_SUBGROUP_KHR, VK_SCOPE_WORKGROUP_KHR}) {
        matrices.push_back({VK_STRUCTURE_TYPE_COOPERATIVE_MATRIX_PROPERTIES_KHR, nullptr, 16, 16, 16, type, type, type,
                            type, VK_FALSE, scope});
    }
    return enumerate(matrices, count, out);
}

VkResult enumerateFlexibleMatrices(VkPhysicalDevice /*device*/, std::uint32_t* count,
                                   VkCooperativeMatrixFlexibleDimensionsPropertiesNV* out) {
    return enumerate({}, count, out);
}
#endif

VkResult createInstance(const VkInstanceCreateInfo* info, const VkAllocationCallbacks* allocator, VkInstance* out) {
    below = {.instanceAddress =
                 takeLoaderLink<VkLayerInstanceCreateInfo>(info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO)
                     .pfnNextGetInstanceProcAddr};
    state().instanceVersion = info->pApplicationInfo == nullptr ? 0 : info->pApplicationInfo->apiVersion;
    const VkResult result = find<PFN_vkCreateInstance>("vkCreateInstance")(info, allocator, out);
    if (result != VK_SUCCESS) return result;
    below.instance = *out;
    below.getProperties = find<PFN_vkGetPhysicalDeviceProperties>("vkGetPhysicalDeviceProperties");
    below.getProperties2 = find<PFN_vkGetPhysicalDeviceProperties2>("vkGetPhysicalDeviceProperties2");
    below.getFeatures = find<PFN_vkGetPhysicalDeviceFeatures>("vkGetPhysicalDeviceFeatures");
    below.getFeatures2 = find<PFN_vkGetPhysicalDeviceFeatures2>("vkGetPhysicalDeviceFeatures2");
    return result;
}

/// Refuses what the persona lacks, as its driver would.
VkResult admit(const Persona& persona, const VkDeviceCreateInfo& info) {
    for (const char* name : std::span{info.ppEnabledExtensionNames, info.enabledExtensionCount}) {
        if (!persona.extensions.contains(name)) return VK_ERROR_EXTENSION_NOT_PRESENT;
    }
    state().turnedOn = {};
    for (VkBaseOutStructure* link = firstLink(info.pNext); link != nullptr; link = link->pNext) {
        forEachFeature(*link, [](vksg::Feature feature, VkBool32 member) {
            if (member != VK_FALSE) state().turnedOn.set(feature);
        });
    }
    return (state().turnedOn - persona.facts.features).empty() ? VK_SUCCESS : VK_ERROR_FEATURE_NOT_PRESENT;
}

VkResult createDevice(VkPhysicalDevice physicalDevice, const VkDeviceCreateInfo* info,
                      const VkAllocationCallbacks* allocator, VkDevice* out) {
    below.deviceAddress =
        takeLoaderLink<VkLayerDeviceCreateInfo>(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO)
            .pfnNextGetDeviceProcAddr;
    VkDeviceCreateInfo forLavapipe = *info;
    if (const Persona* persona = state().persona.get()) {
        if (const VkResult result = admit(*persona, *info); result != VK_SUCCESS) return result;
        forLavapipe.pNext = nullptr;
        forLavapipe.enabledExtensionCount = 0;
    }
    return find<PFN_vkCreateDevice>("vkCreateDevice")(physicalDevice, &forLavapipe, allocator, out);
}

/// Stands in for the creation of shader objects and pipelines. Nothing ever looks behind these handles.
template <class Info, class Handle>
VkResult invent(VkDevice /*device*/, std::uint32_t count, const Info* /*infos*/,
                const VkAllocationCallbacks* /*allocator*/, Handle* out) {
    for (Handle& handle : std::span{out, count}) handle = std::bit_cast<Handle>(++latestHandle);
    return VK_SUCCESS;
}

template <class Info>
VkResult inventPipelines(VkDevice device, VkPipelineCache /*cache*/, std::uint32_t count, const Info* infos,
                         const VkAllocationCallbacks* allocator, VkPipeline* out) {
    return invent(device, count, infos, allocator, out);
}

template <class Handle>
void forget(VkDevice /*device*/, Handle /*handle*/, const VkAllocationCallbacks* /*allocator*/) {}

PFN_vkVoidFunction instanceAddress(VkInstance instance, const char* name);
PFN_vkVoidFunction deviceAddress(VkDevice device, const char* name);

PFN_vkVoidFunction intercept(std::string_view name) {
    using Table = std::map<std::string_view, PFN_vkVoidFunction>;
    const auto erase = [](auto* function) { return reinterpret_cast<PFN_vkVoidFunction>(function); };
    static const Table always{
        {"vkGetInstanceProcAddr", erase(instanceAddress)},
        {"vkGetDeviceProcAddr", erase(deviceAddress)},
        {"vkCreateInstance", erase(createInstance)},
        {"vkCreateDevice", erase(createDevice)},
    };
    static const Table claiming{{"vkGetPhysicalDeviceProperties2", erase(claimSize)}};
    static const Table impersonating{
        {"vkGetPhysicalDeviceProperties", erase(getProperties)},
        {"vkGetPhysicalDeviceProperties2", erase(getProperties2)},
        {"vkGetPhysicalDeviceFeatures", erase(getFeatures)},
        {"vkGetPhysicalDeviceFeatures2", erase(getFeatures2)},
        {"vkEnumerateDeviceExtensionProperties", erase(enumerateExtensions)},
        {"vkCreateComputePipelines", erase(&inventPipelines<VkComputePipelineCreateInfo>)},
        {"vkCreateGraphicsPipelines", erase(&inventPipelines<VkGraphicsPipelineCreateInfo>)},
        {"vkDestroyPipeline", erase(&forget<VkPipeline>)},
#if VK_HEADER_VERSION >= 341
        {"vkCreateShadersEXT", erase(&invent<VkShaderCreateInfoEXT, VkShaderEXT>)},
        {"vkDestroyShaderEXT", erase(&forget<VkShaderEXT>)},
        {"vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR", erase(enumerateMatrices)},
        {"vkGetPhysicalDeviceCooperativeMatrixFlexibleDimensionsPropertiesNV", erase(enumerateFlexibleMatrices)},
#endif
    };
    for (const Table* table : {&always, state().persona ? &impersonating : &claiming}) {
        if (const auto entry = table->find(name); entry != table->end()) return entry->second;
    }
    return nullptr;
}

PFN_vkVoidFunction instanceAddress(VkInstance instance, const char* name) {
    const PFN_vkVoidFunction own = intercept(name);
    return own != nullptr ? own : below.instanceAddress(instance, name);
}

PFN_vkVoidFunction deviceAddress(VkDevice device, const char* name) {
    const PFN_vkVoidFunction own = intercept(name);
    return own != nullptr ? own : below.deviceAddress(device, name);
}

} // namespace
} // namespace impostor

extern "C" VkResult vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface* pVersionStruct) {
    pVersionStruct->loaderLayerInterfaceVersion = 2;
    pVersionStruct->pfnGetInstanceProcAddr = impostor::instanceAddress;
    pVersionStruct->pfnGetDeviceProcAddr = impostor::deviceAddress;
    pVersionStruct->pfnGetPhysicalDeviceProcAddr = nullptr;
    return VK_SUCCESS;
}
