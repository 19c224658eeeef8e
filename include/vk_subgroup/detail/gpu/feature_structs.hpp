#pragma once

#include "../../core/feature.hpp"

#include <vulkan/vulkan_core.h>

#include <cstring>

/// Where each feature's VkBool32 lives. Structs are known by sType and position rather than by name, so that a program
/// built with old headers still sees all that a new driver has. A test holds the numbers against the registry.
namespace vksg::detail {

/// A stand-in for any feature struct: an sType, a pNext and a row of VkBool32, with room for the longest.
struct FeatureStruct {
    VkStructureType sType{};
    void* pNext = nullptr;
    std::array<VkBool32, sizeof(VkPhysicalDeviceFeatures) / sizeof(VkBool32)> members{};
};

/// One VkBool32 of a feature struct: the struct's sType, or 0 for none, and the member's index after pNext.
struct MemberPlace {
    std::uint32_t sType = 0;
    std::uint32_t index = 0;
};

/// The two structs in which Vulkan may keep one feature.
struct FeaturePlace {
    Feature feature;
    MemberPlace single;      ///< The member in the extension's own struct.
    MemberPlace aggregate{}; ///< The member in a VkPhysicalDeviceVulkan1xFeatures, if any.
};

inline constexpr std::uint32_t vulkan12Features = 51, vulkan13Features = 53, vulkan14Features = 55;
inline constexpr std::uint32_t meshFeatures = 1000328000, meshFeaturesNV = 1000202000, rayTracingFeatures = 1000347000;

inline constexpr auto featurePlaces = [] {
    using enum Feature;
    constexpr std::uint32_t derivatives = 1000201000;
    constexpr std::uint32_t matrices = 1000659000;
    constexpr std::uint32_t matricesNV = 1000593000;
    return std::to_array<FeaturePlace>({
        {eSubgroupSizeControl, {1000225002, 0}, {vulkan13Features, 7}},
        {eComputeFullSubgroups, {1000225002, 1}, {vulkan13Features, 8}},
        {eShaderSubgroupExtendedTypes, {1000175000, 0}, {vulkan12Features, 34}},
        {eSubgroupBroadcastDynamicId, {}, {vulkan12Features, 46}},
        {eShaderSubgroupRotate, {1000416000, 0}, {vulkan14Features, 1}},
        {eShaderSubgroupRotateClustered, {1000416000, 1}, {vulkan14Features, 2}},
        {eShaderSubgroupUniformControlFlow, {1000323000, 0}},
        {eShaderMaximalReconvergence, {1000434000, 0}},
        {eShaderQuadControl, {1000235000, 0}},
        {eShaderSubgroupPartitioned, {1000662000, 0}},
        {eShaderSubgroupClock, {1000181000, 0}},
        {eShaderSMBuiltins, {1000154000, 0}},
        {eShaderCoreBuiltins, {1000497000, 0}},
        {eMaintenance4, {1000413000, 0}, {vulkan13Features, 14}},
        {ePipelineExecutableInfo, {1000269000, 0}},
        {eShaderObject, {1000482000, 0}},
        {eComputeDerivativeGroupQuads, {derivatives, 0}},
        {eComputeDerivativeGroupLinear, {derivatives, 1}},
        {eComputeDerivativeGroupQuadsNV, {derivatives, 0}},
        {eComputeDerivativeGroupLinearNV, {derivatives, 1}},
        {eCooperativeMatrix, {1000506000, 0}},
        {eCooperativeMatrixNV, {1000249000, 0}},
        {eCooperativeMatrixWorkgroupScope, {matricesNV, 0}},
        {eCooperativeMatrixReductionsNV, {matricesNV, 2}},
        {eCooperativeMatrixConversionsNV, {matricesNV, 3}},
        {eCooperativeMatrixPerElementOperationsNV, {matricesNV, 4}},
        {eCooperativeMatrixTensorAddressing, {matricesNV, 5}},
        {eCooperativeMatrixBlockLoads, {matricesNV, 6}},
        {eCooperativeMatrixDecodeVector, {1000689000, 0}},
        {eCooperativeMatrixReductions, {matrices, 1}},
        {eCooperativeMatrixConversions, {matrices, 2}},
        {eCooperativeMatrixPerElementOperations, {matrices, 3}},
        {eCooperativeMatrixGetCoordinate, {matrices, 4}},
        {eCooperativeMatrixConversionQCOM, {1000172000, 0}},
        {eShaderBFloat16CooperativeMatrix, {1000141000, 2}},
        {eShaderFloat8CooperativeMatrix, {1000567000, 1}},
    });
}();

/// The start of any Vulkan struct. The sType is a plain number, since it may be newer than the headers' enum.
struct StructHeader {
    std::uint32_t sType;
    const void* pNext;
};

/// Reads the sType and pNext of any Vulkan struct. It copies them, since a cast would break strict aliasing.
inline StructHeader headerOf(const void* anyStruct) {
    StructHeader header{};
    std::memcpy(&header, anyStruct, sizeof header);
    return header;
}

inline const void* findInChain(const void* chain, std::uint32_t sType) {
    for (; chain != nullptr && sType != 0; chain = headerOf(chain).pNext) {
        if (headerOf(chain).sType == sType) return chain;
    }
    return nullptr;
}

/// The address of a feature's VkBool32 within a pNext chain, or null if the chain lacks that struct.
inline const char* findMember(const void* chain, MemberPlace place) {
    const auto* found = static_cast<const char*>(findInChain(chain, place.sType));
    return found == nullptr ? nullptr : found + offsetof(FeatureStruct, members) + place.index * sizeof(VkBool32);
}

inline bool isSet(const void* chain, MemberPlace place) {
    VkBool32 value = VK_FALSE;
    if (const char* member = findMember(chain, place)) std::memcpy(&value, member, sizeof value);
    return value != VK_FALSE;
}

constexpr bool isCore(Feature feature, std::uint32_t vulkanMinor) {
    return describe(feature).coreMinor != 0 && vulkanMinor >= describe(feature).coreMinor;
}

/// The extensions to enable for `feature`, with their dependencies. Unused elements of the array are empty.
constexpr std::array<std::string_view, 3> extensionsFor(Feature feature, std::uint32_t vulkanMinor) {
    if (isCore(feature, vulkanMinor)) return {};
    if (feature != Feature::eShaderQuadControl) return {describe(feature).extension};
    return {describe(feature).extension, describe(Feature::eShaderMaximalReconvergence).extension,
            vulkanMinor < 2 ? "VK_KHR_vulkan_memory_model" : ""};
}

} // namespace vksg::detail
