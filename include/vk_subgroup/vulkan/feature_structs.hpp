#pragma once

#include "../core/feature.hpp"

#include <vulkan/vulkan_core.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

/// Where each feature's VkBool32 lives. Structs are known by sType and position rather than by name, so that a program
/// built with old headers still sees all that a new driver has. A test holds the numbers against current headers.
namespace vksg::detail {

/// Every feature struct is an sType, a pNext and a row of VkBool32. This has room for any single one of ours.
struct FeatureStruct {
    VkStructureType sType{};
    void* pNext = nullptr;
    std::array<VkBool32, 8> members{};
};

struct MemberPlace {
    std::uint32_t sType = 0; // 0 if there is no such struct.
    std::uint32_t index = 0;
};

struct FeaturePlace {
    Feature feature;
    MemberPlace single;      // In the extension's struct.
    MemberPlace aggregate{}; // In VkPhysicalDeviceVulkan1xFeatures.
};

inline constexpr std::uint32_t vulkan12Features = 51;
inline constexpr std::uint32_t vulkan13Features = 53;
inline constexpr std::uint32_t vulkan14Features = 55;

inline constexpr std::array<FeaturePlace, 15> featurePlaces{{
    {Feature::eSubgroupSizeControl, {1000225002, 0}, {vulkan13Features, 7}},
    {Feature::eComputeFullSubgroups, {1000225002, 1}, {vulkan13Features, 8}},
    {Feature::eShaderSubgroupExtendedTypes, {1000175000, 0}, {vulkan12Features, 34}},
    {Feature::eSubgroupBroadcastDynamicId, {}, {vulkan12Features, 46}},
    {Feature::eShaderSubgroupRotate, {1000416000, 0}, {vulkan14Features, 1}},
    {Feature::eShaderSubgroupRotateClustered, {1000416000, 1}, {vulkan14Features, 2}},
    {Feature::eShaderSubgroupUniformControlFlow, {1000323000, 0}},
    {Feature::eShaderMaximalReconvergence, {1000434000, 0}},
    {Feature::eShaderQuadControl, {1000235000, 0}},
    {Feature::eShaderSubgroupPartitioned, {1000662000, 0}},
    {Feature::eShaderSubgroupClock, {1000181000, 0}},
    {Feature::eMaintenance4, {1000413000, 0}, {vulkan13Features, 14}},
    {Feature::eCooperativeMatrix, {1000506000, 0}},
    {Feature::eCooperativeMatrixWorkgroupScope, {1000593000, 0}},
    {Feature::eShaderObject, {1000482000, 0}},
}};

/// Both cooperative matrix property structs begin with the one number that matters here.
inline constexpr std::uint32_t cooperativeMatrixProperties = 1000506002;
inline constexpr std::uint32_t cooperativeMatrix2Properties = 1000593002;

/// Reads the start of any Vulkan struct. Copying, unlike a cast, is safe under strict aliasing.
inline VkBaseInStructure headerOf(const void* anyStruct) {
    VkBaseInStructure header{};
    std::memcpy(&header, anyStruct, sizeof header);
    return header;
}

inline const void* findInChain(const void* chain, std::uint32_t sType) {
    for (; chain != nullptr && sType != 0; chain = headerOf(chain).pNext) {
        if (static_cast<std::uint32_t>(headerOf(chain).sType) == sType) return chain;
    }
    return nullptr;
}

/// The bytes of a member within a chain, or null. Vulkan declares chains const, but their structs are the caller's.
inline std::byte* findMember(const void* chain, MemberPlace place) {
    auto* found = static_cast<std::byte*>(const_cast<void*>(findInChain(chain, place.sType)));
    return found == nullptr ? nullptr : found + offsetof(FeatureStruct, members) + place.index * sizeof(VkBool32);
}

inline bool isSet(const void* chain, MemberPlace place) {
    VkBool32 value = VK_FALSE;
    if (const std::byte* member = findMember(chain, place)) std::memcpy(&value, member, sizeof value);
    return value != VK_FALSE;
}

} // namespace vksg::detail
