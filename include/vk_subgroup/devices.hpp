#pragma once

/// One real device for each GPU family, for checks that need no hardware.
/// The figures come from reports that users sent to Sascha Willems's vulkan.gpuinfo.org (CC BY 4.0).

#include "core.hpp"

#ifdef VK_SUBGROUP_VERSION
#include <tuple>

namespace vksg {

struct ReferenceDevice {
    std::string_view name;
    std::uint32_t report; ///< The report's number on vulkan.gpuinfo.org.
    Capabilities capabilities;
    std::string_view id{}; ///< The constant's name in vksg::devices, such as "amdGcn".
};

/// Whether the shader's subgroup requirements can be met on all `devices`, with every supported feature enabled.
[[nodiscard]] constexpr bool runsOnAll(std::span<const ReferenceDevice> devices, const Shader& shader,
                                       const Request& request = {}) {
    for (const ReferenceDevice& device : devices) {
        if (!choose(assumeEnabled(device.capabilities), shader, request)) return false;
    }
    return true;
}

namespace detail::reports {

struct Identity {
    std::string_view id, name;
    std::uint32_t report, vulkanMinor, vendor, driver;
};
using Subgroups = std::tuple<std::uint32_t, VkShaderStageFlags, VkSubgroupFeatureFlags, bool>;
using SizeControl = std::tuple<std::uint32_t, std::uint32_t, std::uint32_t, VkShaderStageFlags>;
struct Meshes {
    WorkgroupLimits task, mesh, nv;
};

constexpr WorkgroupLimits cube(std::uint32_t most, std::uint32_t memory) { return {most, {most, most, most}, memory}; }
constexpr WorkgroupLimits cubeZ64(std::uint32_t most, std::uint32_t memory) { return {most, {most, most, 64}, memory}; }

// VkShaderStageFlags for the sets of stages that the devices below support.
inline constexpr VkShaderStageFlags basic = 0x31;        // The vertex, fragment and compute stages.
inline constexpr VkShaderStageFlags tessellation = 0x37; // Vertex, fragment, compute and both tessellation stages.
inline constexpr VkShaderStageFlags geometry = 0x39;
inline constexpr VkShaderStageFlags classic = tessellation | geometry;
inline constexpr VkShaderStageFlags every = 0x3FFF;

inline constexpr FeatureSet control{eSubgroupSizeControl, eComputeFullSubgroups};
inline constexpr FeatureSet ballots{eSubgroupBallotEXT, eSubgroupVoteEXT};
inline constexpr FeatureSet flow{eShaderSubgroupUniformControlFlow, eShaderMaximalReconvergence, eShaderQuadControl};
inline constexpr FeatureSet derivatives{eComputeDerivativeGroupQuads, eComputeDerivativeGroupLinear};
inline constexpr FeatureSet derivativesNV{eComputeDerivativeGroupQuadsNV, eComputeDerivativeGroupLinearNV};
inline constexpr FeatureSet vulkan12{eShaderSubgroupExtendedTypes, eSubgroupBroadcastDynamicId, eSpirv14};
inline constexpr FeatureSet vulkan13 = vulkan12 | control | FeatureSet{eMaintenance4};
inline constexpr FeatureSet vulkan14 = vulkan13 | FeatureSet{eShaderSubgroupRotate, eShaderSubgroupRotateClustered};
inline constexpr FeatureSet onDesktops = ballots | FeatureSet{eShaderSubgroupClock, ePipelineExecutableInfo};
inline constexpr FeatureSet onAmd = onDesktops | FeatureSet{eSubgroupBallotAMD};
inline constexpr FeatureSet onIntel = vulkan14 | flow | onDesktops | derivatives | derivativesNV;
inline constexpr FeatureSet onMetal = vulkan12 | control | ballots | FeatureSet{ePortabilitySubset};
// clang-format off
inline constexpr FeatureSet onNvidia = onIntel | FeatureSet{
    eSubgroupPartitionedNV, eShaderSMBuiltins, eShaderObject, eInvocationReorderNV, eCooperativeMatrix,
    eCooperativeMatrixNV, eCooperativeMatrixWorkgroupScope, eCooperativeMatrixReductionsNV,
    eCooperativeMatrixConversionsNV, eCooperativeMatrixPerElementOperationsNV, eCooperativeMatrixTensorAddressing,
    eCooperativeMatrixBlockLoads};
// clang-format on

/// Builds a device from a vulkan.gpuinfo.org report. Cooperative matrix limits and the rotate revision are inferred.
constexpr ReferenceDevice device(const Identity& identity, Subgroups core, SizeControl sizes, WorkgroupLimits compute,
                                 VkShaderStageFlags stages, FeatureSet features, const Meshes& meshes = {}) {
    Capabilities caps{.features = features, .compute = compute, .task = meshes.task, .mesh = meshes.mesh};
    caps.taskNV = caps.meshNV = meshes.nv;
    caps.apiVersion = VK_MAKE_API_VERSION(0, 1, identity.vulkanMinor, 0);
    caps.vendorID = identity.vendor;
    caps.driverID = identity.driver;
    caps.shaderStages = VK_SHADER_STAGE_ALL & ~(every & ~stages);
    std::tie(caps.subgroupSize, caps.supportedStages, caps.supportedOperations, caps.quadOperationsInAllStages) = core;
    std::tie(caps.minSubgroupSize, caps.maxSubgroupSize, caps.maxComputeWorkgroupSubgroups,
             caps.requiredSubgroupSizeStages) = sizes;
    if (features.contains(eCooperativeMatrix)) caps.cooperativeMatrixSupportedStages = VK_SHADER_STAGE_COMPUTE_BIT;
    if (features.contains(eCooperativeMatrixWorkgroupScope)) caps.cooperativeMatrixWorkgroupScopeMaxWorkgroupSize = 256;
    if (features.contains(eShaderSubgroupRotate)) caps.subgroupRotateRevision = 2;
    return {identity.name, identity.report, caps, identity.id};
}

// clang-format off
namespace table {

inline constexpr ReferenceDevice
    nvidia = device({"nvidia", "NVIDIA GeForce RTX 4090", 38870, 4, 0x10DE, 4},
        {32, 0x3FFF, 0x7FF, true}, {32, 32, 32, 0x3FFF}, cubeZ64(1024, 49152), every, onNvidia,
        {cube(128, 32768), cube(128, 28672), {32, {32, 1, 1}}}),
    amdGcn = device({"amdGcn", "AMD GCN (RADV)", 38869, 3, 0x1002, 3},
        {64, 0x3F, 0x6FF, true}, {64, 64, UINT32_MAX, 0x0}, cube(1024, 65536), classic,
        vulkan14 | flow | onAmd | FeatureSet{eShaderObject, eComputeDerivativeGroupLinear, eComputeDerivativeGroupLinearNV}),
    amdGcnWindows = device({"amdGcnWindows", "AMD GCN (Windows)", 38705, 3, 0x1002, 1},
        {64, 0x3F, 0xFF, true}, {64, 64, UINT32_MAX, 0x20}, cube(1024, 32768), classic,
        vulkan13 | onAmd | FeatureSet{eShaderSubgroupUniformControlFlow}),
    amdGcnOldDriver = device({"amdGcnOldDriver", "AMD GCN (no size control)", 38774, 1, 0x1002, 0},
        {64, 0x3F, 0xBF, true}, {}, cube(1024, 32768), classic, ballots | FeatureSet{eSubgroupBallotAMD}),
    amdRdna = device({"amdRdna", "AMD RDNA (RADV)", 38844, 3, 0x1002, 3},
        {64, 0x3F, 0x6FF, true}, {32, 64, UINT32_MAX, 0x20}, cube(1024, 65536), classic,
        vulkan14 | flow | onAmd | FeatureSet{eShaderObject, eComputeDerivativeGroupLinearNV}),
    amdRdna4 = device({"amdRdna4", "AMD RDNA 4 (Windows)", 38798, 4, 0x1002, 1},
        {64, 0x3FFF, 0x6FF, true}, {32, 64, UINT32_MAX, 0x20}, cube(1024, 32768), every,
        vulkan14 | flow | onAmd | derivatives | FeatureSet{eShaderObject, eCooperativeMatrix},
        {cube(1024, 32768), cube(256, 32768), {}}),
    amdRdnaOldDriver = device({"amdRdnaOldDriver", "AMD RDNA (old Windows driver)", 36506, 2, 0x1002, 1},
        {64, 0x3F, 0xFF, true}, {32, 64, UINT32_MAX, 0x0}, cube(1024, 65536), classic, vulkan12 | control | onAmd),
    amdRdnaMac = device({"amdRdnaMac", "AMD RDNA (MoltenVK)", 38324, 2, 0x1002, 14},
        {64, 0x32, 0xBF, true}, {32, 64, 32, 0x0}, cube(1024, 65536), tessellation, onMetal),
    intelUhd = device({"intelUhd", "Intel UHD Graphics", 38853, 4, 0x8086, 5},
        {32, 0x3F, 0x6FF, true}, {8, 32, 56, 0x20}, cubeZ64(1024, 32768), classic, onIntel),
    intelArc = device({"intelArc", "Intel Arc A380", 38865, 4, 0x8086, 6},
        {32, 0x3FFF, 0x6FF, true}, {8, 32, 128, 0xE0}, cube(1024, 65536), every,
        onIntel | FeatureSet{eCooperativeMatrix}, {cube(1024, 65536), cube(1024, 65536), {}}),
    intelXe2 = device({"intelXe2", "Intel Arc B580", 38826, 4, 0x8086, 5},
        {32, 0x7FFF, 0x6FF, true}, {16, 32, 64, 0xE0}, cubeZ64(1024, 32768), every,
        onIntel | FeatureSet{eCooperativeMatrix}, {cube(1024, 131072), cube(1024, 131072), {}}),
    intelOldDriver = device({"intelOldDriver", "Intel UHD 620 (no size control)", 38709, 1, 0x8086, 0},
        {32, 0x7FFFFFFF, 0xFF, true}, {}, cubeZ64(1024, 32768), classic, ballots),
    intelMac = device({"intelMac", "Intel Iris Plus (MoltenVK)", 38822, 2, 0x8086, 14},
        {32, 0x32, 0xBF, true}, {8, 32, 128, 0x0}, cube(1024, 65536), tessellation, onMetal),
    appleM1 = device({"appleM1", "Apple M1", 38819, 1, 0x106B, 14},
        {32, 0x32, 0xBF, true}, {4, 32, 256, 0x0}, cube(1024, 32768), tessellation,
        control | FeatureSet{eShaderSubgroupExtendedTypes, ePortabilitySubset}),
    appleM3 = device({"appleM3", "Apple M3 Max", 38752, 3, 0x106B, 14},
        {32, 0x32, 0x6FF, true}, {4, 32, 256, 0x0}, cube(1024, 32768), tessellation, vulkan14 | onMetal),
    adreno506 = device({"adreno506", "Adreno 506", 38766, 1, 0x5143, 8},
        {32, 0x20, 0x3, false}, {}, {512, {1024, 1024, 64}, 32768}, basic, {}),
    adreno650 = device({"adreno650", "Adreno 650", 38859, 1, 0x5143, 8},
        {64, 0x20, 0x3F, false}, {64, 128, 16, 0x20}, cubeZ64(1024, 32768), classic,
        control | FeatureSet{eShaderSubgroupExtendedTypes, eSpirv14}),
    adreno830 = device({"adreno830", "Adreno 830", 38671, 3, 0x5143, 8},
        {64, 0x30, 0x2BF, false}, {64, 64, 16, 0x20}, cube(1024, 32768), classic,
        vulkan13 | flow | onDesktops | FeatureSet{eShaderSubgroupRotate}),
    adrenoTurnip = device({"adrenoTurnip", "Adreno 690 (Turnip)", 38290, 3, 0x5143, 18},
        {128, 0x3F, 0x6FF, false}, {64, 128, 16, 0x7FFFFFFF}, {2048, {1024, 1024, 1024}, 32768}, classic,
        vulkan14 | FeatureSet{eShaderSubgroupUniformControlFlow, ePipelineExecutableInfo}),
    maliG52 = device({"maliG52", "Mali-G52", 38103, 1, 0x13B5, 9},
        {8, 0x30, 0xCF, false}, {}, cube(384, 32768), classic, ballots),
    maliG710 = device({"maliG710", "Mali-G710", 38824, 3, 0x13B5, 9},
        {16, 0x30, 0x6FF, false}, {16, 16, 64, 0x30}, cube(1024, 32768), classic,
        vulkan14 | flow | ballots | FeatureSet{eShaderCoreBuiltins}),
    powerVrRogue = device({"powerVrRogue", "PowerVR Rogue GE8320", 38086, 1, 0x1010, 7},
        {1, 0x31, 0x3F, false}, {}, cubeZ64(512, 16384), basic, {}),
    appleA12 = device({"appleA12", "Apple A12", 38162, 2, 0x106B, 14},
        {4, 0x32, 0xBB, true}, {4, 4, 256, 0x0}, cube(1024, 32768), tessellation, onMetal),
    d3d12Amd = device({"d3d12Amd", "Direct3D 12 on AMD RDNA 2", 38013, 2, 0x1002, 23},
        {32, 0x39, 0xBF, true}, {32, 64, 32, 0x20}, cubeZ64(1024, 32768), geometry, vulkan12 | control | ballots),
    d3d12Nvidia = device({"d3d12Nvidia", "Direct3D 12 on NVIDIA Maxwell", 38863, 2, 0x10DE, 23},
        {32, 0x39, 0xBF, true}, {32, 32, 32, 0x20}, cubeZ64(1024, 32768), geometry,
        vulkan12 | ballots | FeatureSet{eComputeFullSubgroups}),
    d3d12Intel = device({"d3d12Intel", "Direct3D 12 on Intel HD 5500", 38862, 2, 0x8086, 23},
        {1, 0x39, 0xBF, true}, {1, 1, 1024, 0x20}, cubeZ64(1024, 32768), geometry,
        vulkan12 | ballots | FeatureSet{eComputeFullSubgroups}),
    lavapipe = device({"lavapipe", "lavapipe (256 bits)", 38866, 4, 0x10005, 13},
        {8, 0xF0, 0x6FF, false}, {8, 8, 32, 0x30}, cube(1024, 32768), every,
        vulkan14 | ballots | derivatives | FeatureSet{eShaderMaximalReconvergence, eShaderSubgroupClock, eShaderObject},
        {cube(1024, 32768), cube(1024, 28672), {}}),
    swiftShader = device({"swiftShader", "SwiftShader", 38278, 3, 0x1AE0, 10},
        {4, 0x31, 0xBF, false}, {4, 4, 64, 0x31}, cubeZ64(256, 32768), basic, vulkan13);

inline constexpr std::array desktop{
    nvidia, amdGcn, amdGcnWindows, amdGcnOldDriver, amdRdna, amdRdna4, amdRdnaOldDriver, amdRdnaMac,
    intelUhd, intelArc, intelXe2, intelOldDriver, intelMac, appleM1, appleM3};
inline constexpr std::array mobile{
    adreno506, adreno650, adreno830, adrenoTurnip, maliG52, maliG710, powerVrRogue, appleA12};

/// All built-in devices: desktop, mobile, and the drivers that translate to Direct3D 12 or run on the CPU.
inline constexpr std::array all{
    nvidia, amdGcn, amdGcnWindows, amdGcnOldDriver, amdRdna, amdRdna4, amdRdnaOldDriver, amdRdnaMac,
    intelUhd, intelArc, intelXe2, intelOldDriver, intelMac, appleM1, appleM3,
    adreno506, adreno650, adreno830, adrenoTurnip, maliG52, maliG710, powerVrRogue, appleA12,
    d3d12Amd, d3d12Nvidia, d3d12Intel, lavapipe, swiftShader};

} // namespace table
// clang-format on

} // namespace detail::reports

namespace devices = detail::reports::table;

/// The smaller subgroup sizes that some reference device is expected to really run while gl_SubgroupSize reads `size`,
/// for a compute shader of SPIR-V version `spirv` and a create info with no flags.
[[nodiscard]] constexpr SizeSet shortWidths(SubgroupSize size, std::uint32_t spirv) {
    SizeSet sizes;
    for (const ReferenceDevice& device : devices::all) {
        if (detail::checkSpirvVersion(assumeEnabled(device.capabilities), {.spirvVersion = spirv})) continue;
        const auto expected = expectedSubgroups(device.capabilities, spirv);
        if (expected.builtInSize == size) sizes = sizes | expected.widths;
    }
    return sizes - SizeSet{size};
}

} // namespace vksg
#endif
