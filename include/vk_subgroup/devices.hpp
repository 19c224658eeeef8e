#pragma once

#include "core.hpp"

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

/// One real device for each GPU family, for checks that need no hardware.
/// The figures come from reports that users sent to Sascha Willems's vulkan.gpuinfo.org (CC BY 4.0).
/// docs/devices.md says which facts they leave out.
namespace vksg {

struct ReferenceDevice {
    std::string_view name;
    std::uint32_t report; ///< Its number on vulkan.gpuinfo.org.
    Capabilities capabilities;
};

/// Whether every one of `devices` accepts the request, with all that it supports enabled.
[[nodiscard]] constexpr bool runsOnAll(std::span<const ReferenceDevice> devices, const Shader& shader,
                                       const Request& request = {}) {
    for (const ReferenceDevice& device : devices) {
        if (!choose(assumeEnabled(device.capabilities), shader, request)) return false;
    }
    return true;
}

namespace detail {

struct Identity {
    std::uint32_t vulkanMinor, vendor, driver;
};
struct SubgroupReport {
    std::uint32_t size, stages, operations;
    bool quadsInAllStages;
};
struct ControlReport {
    std::uint32_t smallest, largest, subgroups, stages;
};
struct MeshInvocations {
    std::uint32_t task, mesh;
};

inline constexpr FeatureSet controlSet{Feature::eSubgroupSizeControl, Feature::eComputeFullSubgroups};
inline constexpr FeatureSet typesSet{Feature::eShaderSubgroupExtendedTypes, Feature::eSubgroupBroadcastDynamicId};
inline constexpr FeatureSet flowSet{Feature::eShaderSubgroupUniformControlFlow, Feature::eShaderMaximalReconvergence,
                                    Feature::eShaderQuadControl};
inline constexpr FeatureSet vulkan13Set = controlSet | typesSet | FeatureSet{Feature::eMaintenance4};
inline constexpr FeatureSet vulkan14Set =
    vulkan13Set | FeatureSet{Feature::eShaderSubgroupRotate, Feature::eShaderSubgroupRotateClustered};

constexpr ReferenceDevice reported(std::string_view name, std::uint32_t report, Identity identity,
                                   SubgroupReport subgroup, ControlReport control, WorkgroupLimits compute,
                                   FeatureSet features, MeshInvocations most = {}) {
    features.set(Feature::eSpirv14, isCore(Feature::eSpirv14, identity.vulkanMinor));
    const VkShaderStageFlags matrixStages =
        features.contains(Feature::eCooperativeMatrix) ? VkShaderStageFlags{VK_SHADER_STAGE_COMPUTE_BIT} : 0;
    return {name,
            report,
            {.apiVersion = VK_MAKE_API_VERSION(0, 1, identity.vulkanMinor, 0),
             .vendorID = identity.vendor,
             .driverID = identity.driver,
             .subgroupSize = subgroup.size,
             .supportedStages = subgroup.stages,
             .supportedOperations = subgroup.operations,
             .quadOperationsInAllStages = subgroup.quadsInAllStages,
             .minSubgroupSize = control.smallest,
             .maxSubgroupSize = control.largest,
             .maxComputeWorkgroupSubgroups = control.subgroups,
             .requiredSubgroupSizeStages = control.stages,
             .features = features,
             .compute = compute,
             .task = {most.task, {most.task, most.task, most.task}},
             .mesh = {most.mesh, {most.mesh, most.mesh, most.mesh}},
             .cooperativeMatrixSupportedStages = matrixStages}};
}

} // namespace detail

namespace devices {

inline constexpr ReferenceDevice nvidia = detail::reported(
    "NVIDIA GeForce RTX 4090", 38870, {4, 0x10DE, 4}, {32, 0x3FFF, 0x7FF, true}, {32, 32, 32, 0x3FFF},
    {1024, {1024, 1024, 64}},
    detail::vulkan14Set | detail::flowSet |
        FeatureSet{Feature::eShaderSubgroupClock, Feature::eCooperativeMatrix, Feature::eSubgroupPartitionedNV},
    {128, 128});
inline constexpr ReferenceDevice amdGcn = detail::reported(
    "AMD GCN (RADV)", 38869, {3, 0x1002, 3}, {64, 0x3F, 0x6FF, true}, {64, 64, UINT32_MAX, 0x0},
    {1024, {1024, 1024, 1024}}, detail::vulkan14Set | detail::flowSet | FeatureSet{Feature::eShaderSubgroupClock});
inline constexpr ReferenceDevice amdGcnWindows = detail::reported(
    "AMD GCN (Windows)", 38705, {3, 0x1002, 1}, {64, 0x3F, 0xFF, true}, {64, 64, UINT32_MAX, 0x20},
    {1024, {1024, 1024, 1024}},
    detail::vulkan13Set | FeatureSet{Feature::eShaderSubgroupUniformControlFlow, Feature::eShaderSubgroupClock});
inline constexpr ReferenceDevice amdGcnOldDriver =
    detail::reported("AMD GCN (no size control)", 38774, {1, 0x1002, 0}, {64, 0x3F, 0xBF, true}, {0, 0, 0, 0x0},
                     {1024, {1024, 1024, 1024}}, {});
inline constexpr ReferenceDevice amdRdna = detail::reported(
    "AMD RDNA (RADV)", 38844, {3, 0x1002, 3}, {64, 0x3F, 0x6FF, true}, {32, 64, UINT32_MAX, 0x20},
    {1024, {1024, 1024, 1024}}, detail::vulkan14Set | detail::flowSet | FeatureSet{Feature::eShaderSubgroupClock});
inline constexpr ReferenceDevice amdRdna4 = detail::reported(
    "AMD RDNA 4 (Windows)", 38798, {4, 0x1002, 1}, {64, 0x3FFF, 0x6FF, true}, {32, 64, UINT32_MAX, 0x20},
    {1024, {1024, 1024, 1024}},
    detail::vulkan14Set | detail::flowSet | FeatureSet{Feature::eShaderSubgroupClock, Feature::eCooperativeMatrix},
    {1024, 256});
inline constexpr ReferenceDevice amdRdnaOldDriver = detail::reported(
    "AMD RDNA (old Windows driver)", 36506, {2, 0x1002, 1}, {64, 0x3F, 0xFF, true}, {32, 64, UINT32_MAX, 0x0},
    {1024, {1024, 1024, 1024}}, detail::controlSet | detail::typesSet | FeatureSet{Feature::eShaderSubgroupClock});
inline constexpr ReferenceDevice amdRdnaMac =
    detail::reported("AMD RDNA (MoltenVK)", 38324, {2, 0x1002, 14}, {64, 0x32, 0xBF, true}, {32, 64, 32, 0x0},
                     {1024, {1024, 1024, 1024}}, detail::controlSet | detail::typesSet);
inline constexpr ReferenceDevice intelUhd = detail::reported(
    "Intel UHD Graphics", 38853, {4, 0x8086, 5}, {32, 0x3F, 0x6FF, true}, {8, 32, 56, 0x20}, {1024, {1024, 1024, 64}},
    detail::vulkan14Set | detail::flowSet | FeatureSet{Feature::eShaderSubgroupClock});
inline constexpr ReferenceDevice intelArc = detail::reported(
    "Intel Arc A380", 38865, {4, 0x8086, 6}, {32, 0x3FFF, 0x6FF, true}, {8, 32, 128, 0xE0}, {1024, {1024, 1024, 1024}},
    detail::vulkan14Set | detail::flowSet | FeatureSet{Feature::eShaderSubgroupClock, Feature::eCooperativeMatrix},
    {1024, 1024});
inline constexpr ReferenceDevice intelXe2 = detail::reported(
    "Intel Arc B580", 38826, {4, 0x8086, 5}, {32, 0x7FFF, 0x6FF, true}, {16, 32, 64, 0xE0}, {1024, {1024, 1024, 64}},
    detail::vulkan14Set | detail::flowSet | FeatureSet{Feature::eShaderSubgroupClock, Feature::eCooperativeMatrix},
    {1024, 1024});
inline constexpr ReferenceDevice intelOldDriver =
    detail::reported("Intel UHD 620 (no size control)", 38709, {1, 0x8086, 0}, {32, 0x7FFFFFFF, 0xFF, true},
                     {0, 0, 0, 0x0}, {1024, {1024, 1024, 64}}, {});
inline constexpr ReferenceDevice intelMac =
    detail::reported("Intel Iris Plus (MoltenVK)", 38822, {2, 0x8086, 14}, {32, 0x32, 0xBF, true}, {8, 32, 128, 0x0},
                     {1024, {1024, 1024, 1024}}, detail::controlSet | detail::typesSet);
inline constexpr ReferenceDevice appleM1 = detail::reported(
    "Apple M1", 38819, {1, 0x106B, 14}, {32, 0x32, 0xBF, true}, {4, 32, 256, 0x0}, {1024, {1024, 1024, 1024}},
    detail::controlSet | FeatureSet{Feature::eShaderSubgroupExtendedTypes});
inline constexpr ReferenceDevice adreno506 = detail::reported(
    "Adreno 506", 38766, {1, 0x5143, 8}, {32, 0x20, 0x3, false}, {0, 0, 0, 0x0}, {512, {1024, 1024, 64}}, {});
inline constexpr ReferenceDevice adreno650 =
    detail::reported("Adreno 650", 38859, {1, 0x5143, 8}, {64, 0x20, 0x3F, false}, {64, 128, 16, 0x20},
                     {1024, {1024, 1024, 64}}, detail::controlSet | FeatureSet{Feature::eShaderSubgroupExtendedTypes});
inline constexpr ReferenceDevice adreno830 = detail::reported(
    "Adreno 830", 38671, {3, 0x5143, 8}, {64, 0x30, 0x2BF, false}, {64, 64, 16, 0x20}, {1024, {1024, 1024, 1024}},
    detail::vulkan13Set | detail::flowSet | FeatureSet{Feature::eShaderSubgroupRotate, Feature::eShaderSubgroupClock});
inline constexpr ReferenceDevice adrenoTurnip = detail::reported(
    "Adreno 690 (Turnip)", 38290, {3, 0x5143, 18}, {128, 0x3F, 0x6FF, false}, {64, 128, 16, 0x7FFFFFFF},
    {2048, {1024, 1024, 1024}}, detail::vulkan14Set | FeatureSet{Feature::eShaderSubgroupUniformControlFlow});
inline constexpr ReferenceDevice maliG52 = detail::reported("Mali-G52", 38103, {1, 0x13B5, 9}, {8, 0x30, 0xCF, false},
                                                            {0, 0, 0, 0x0}, {384, {384, 384, 384}}, {});
inline constexpr ReferenceDevice maliG710 =
    detail::reported("Mali-G710", 38824, {3, 0x13B5, 9}, {16, 0x30, 0x6FF, false}, {16, 16, 64, 0x30},
                     {1024, {1024, 1024, 1024}}, detail::vulkan14Set | detail::flowSet);
inline constexpr ReferenceDevice powerVrRogue = detail::reported(
    "PowerVR Rogue GE8320", 38086, {1, 0x1010, 7}, {1, 0x31, 0x3F, false}, {0, 0, 0, 0x0}, {512, {512, 512, 64}}, {});
inline constexpr ReferenceDevice appleA12 =
    detail::reported("Apple A12", 38162, {2, 0x106B, 14}, {4, 0x32, 0xBB, true}, {4, 4, 256, 0x0},
                     {1024, {1024, 1024, 1024}}, detail::controlSet | detail::typesSet);
inline constexpr ReferenceDevice d3d12Amd =
    detail::reported("Direct3D 12 on AMD RDNA 2", 38013, {2, 0x1002, 23}, {32, 0x39, 0xBF, true}, {32, 64, 32, 0x20},
                     {1024, {1024, 1024, 64}}, detail::controlSet | detail::typesSet);
inline constexpr ReferenceDevice d3d12Nvidia = detail::reported(
    "Direct3D 12 on NVIDIA Maxwell", 38863, {2, 0x10DE, 23}, {32, 0x39, 0xBF, true}, {32, 32, 32, 0x20},
    {1024, {1024, 1024, 64}}, detail::typesSet | FeatureSet{Feature::eComputeFullSubgroups});
inline constexpr ReferenceDevice d3d12Intel =
    detail::reported("Direct3D 12 on Intel HD 5500", 38862, {2, 0x8086, 23}, {1, 0x39, 0xBF, true}, {1, 1, 1024, 0x20},
                     {1024, {1024, 1024, 64}}, detail::typesSet | FeatureSet{Feature::eComputeFullSubgroups});
inline constexpr ReferenceDevice lavapipe = detail::reported(
    "lavapipe (256 bits)", 38866, {4, 0x10005, 13}, {8, 0xF0, 0x6FF, false}, {8, 8, 32, 0x30},
    {1024, {1024, 1024, 1024}},
    detail::vulkan14Set | FeatureSet{Feature::eShaderMaximalReconvergence, Feature::eShaderSubgroupClock},
    {1024, 1024});
inline constexpr ReferenceDevice swiftShader =
    detail::reported("SwiftShader", 38278, {3, 0x1AE0, 10}, {4, 0x31, 0xBF, false}, {4, 4, 64, 0x31},
                     {256, {256, 256, 64}}, detail::vulkan13Set);

inline constexpr std::array desktop{nvidia,   amdGcn,           amdGcnWindows, amdGcnOldDriver, amdRdna,
                                    amdRdna4, amdRdnaOldDriver, amdRdnaMac,    intelUhd,        intelArc,
                                    intelXe2, intelOldDriver,   intelMac,      appleM1};
inline constexpr std::array mobile{adreno506, adreno650, adreno830,    adrenoTurnip,
                                   maliG52,   maliG710,  powerVrRogue, appleA12};

/// Desktop and mobile, and the drivers that translate to Direct3D 12 or run on the CPU.
inline constexpr std::array all{nvidia,           amdGcn,     amdGcnWindows, amdGcnOldDriver, amdRdna,   amdRdna4,
                                amdRdnaOldDriver, amdRdnaMac, intelUhd,      intelArc,        intelXe2,  intelOldDriver,
                                intelMac,         appleM1,    adreno506,     adreno650,       adreno830, adrenoTurnip,
                                maliG52,          maliG710,   powerVrRogue,  appleA12,        d3d12Amd,  d3d12Nvidia,
                                d3d12Intel,       lavapipe,   swiftShader};

} // namespace devices
} // namespace vksg
