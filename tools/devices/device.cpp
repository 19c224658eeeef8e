#include "devices/device.hpp"

namespace tools {
namespace {

using vksg::Capabilities;
using vksg::Feature;
using enum Fact::Kind;

constexpr Fact::Origin always{0};
constexpr Fact::Origin vulkan11{1};
constexpr Fact::Origin meshShaders{.extension = VK_EXT_MESH_SHADER_EXTENSION_NAME};
constexpr Fact::Origin meshShadersNV{.extension = VK_NV_MESH_SHADER_EXTENSION_NAME};

Fact::Origin originOf(Feature feature) {
    const auto info = vksg::describe(feature);
    return {info.coreMinor == 0 ? UINT32_MAX : info.coreMinor, info.extension};
}

template <class Member>
auto setter(Member Capabilities::* member) {
    return [member](Capabilities& device, const Fact::Value& value) { device.*member = static_cast<Member>(value[0]); };
}

void addLimits(std::vector<Fact>& all, vksg::WorkgroupLimits Capabilities::* limits, Fact::Origin origin,
               std::string_view invocations, std::string_view size, std::string_view sharedMemory = {}) {
    const auto set = [limits](std::uint32_t vksg::WorkgroupLimits::* limit) {
        return [=](Capabilities& device, const Fact::Value& value) { device.*limits.*limit = value[0]; };
    };
    all.push_back({invocations, eNumber, origin, set(&vksg::WorkgroupLimits::invocations)});
    all.push_back({size, eWorkgroup, origin,
                   [limits](Capabilities& device, const Fact::Value& value) { (device.*limits).size = value; }});
    if (!sharedMemory.empty())
        all.push_back({sharedMemory, eNumber, origin, set(&vksg::WorkgroupLimits::sharedMemory)});
}

void addStages(std::vector<Fact>& all) {
    const auto add = [&](std::string_view name, Fact::Origin origin, VkShaderStageFlags stages) {
        const auto set = [stages](Capabilities& device, const Fact::Value& value) {
            device.shaderStages = (device.shaderStages & ~stages) | (value[0] != 0 ? stages : 0);
        };
        // Assume an unstated meshShader, which VK_EXT_mesh_shader requires. Unstated mesh limits still fail a shader.
        const std::uint32_t worst = stages == VK_SHADER_STAGE_MESH_BIT_EXT ? VK_TRUE : VK_FALSE;
        all.push_back({name, name == origin.extension ? eExtension : eBool, origin, set, worst, VK_TRUE, stages});
    };
    constexpr VkShaderStageFlags rays = VK_SHADER_STAGE_RAYGEN_BIT_KHR | VK_SHADER_STAGE_ANY_HIT_BIT_KHR |
                                        VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR | VK_SHADER_STAGE_MISS_BIT_KHR |
                                        VK_SHADER_STAGE_INTERSECTION_BIT_KHR | VK_SHADER_STAGE_CALLABLE_BIT_KHR;
    add("geometryShader", always, VK_SHADER_STAGE_GEOMETRY_BIT);
    add("tessellationShader", always,
        VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT | VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT);
    add("taskShader (NV)", meshShadersNV, VK_SHADER_STAGE_TASK_BIT_EXT);
    add("meshShader (NV)", meshShadersNV, VK_SHADER_STAGE_MESH_BIT_EXT);
    add("taskShader", meshShaders, VK_SHADER_STAGE_TASK_BIT_EXT);
    add("meshShader", meshShaders, VK_SHADER_STAGE_MESH_BIT_EXT);
    add("VK_NV_ray_tracing", {.extension = "VK_NV_ray_tracing"}, rays);
    add("rayTracingPipeline", {.extension = VK_KHR_RAY_TRACING_PIPELINE_EXTENSION_NAME}, rays);
}

std::vector<Fact> listFacts() {
    constexpr std::uint32_t intel = 0x8086;
    constexpr std::uint32_t apple = 0x106B;
    const Fact::Origin control = originOf(Feature::eSubgroupSizeControl);
    std::vector<Fact> all{
        {"vendorID", eNumber, always, setter(&Capabilities::vendorID), intel, apple},
        // If a file omits subgroupSize, no value is the best or worst to assume, so both are 0, meaning "unknown".
        {"subgroupSize", eNumber, vulkan11, setter(&Capabilities::subgroupSize), 0, 0},
        {"supportedStages", eStages, vulkan11, setter(&Capabilities::supportedStages)},
        {"supportedOperations", eOperations, vulkan11, setter(&Capabilities::supportedOperations)},
        {"quadOperationsInAllStages", eBool, vulkan11, setter(&Capabilities::quadOperationsInAllStages)},
        // For unknown size bounds, 1..128 is both the worst case (any size may run) and the best (any can be required).
        {"minSubgroupSize", eNumber, control, setter(&Capabilities::minSubgroupSize), 1, 1},
        {"maxSubgroupSize", eNumber, control, setter(&Capabilities::maxSubgroupSize), 128, 128},
        {"maxComputeWorkgroupSubgroups", eNumber, control, setter(&Capabilities::maxComputeWorkgroupSubgroups)},
        {"requiredSubgroupSizeStages", eStages, control, setter(&Capabilities::requiredSubgroupSizeStages)},
        {"cooperativeMatrixSupportedStages", eStages, originOf(Feature::eCooperativeMatrix),
         setter(&Capabilities::cooperativeMatrixSupportedStages)},
        {"cooperativeMatrixWorkgroupScopeMaxWorkgroupSize", eNumber,
         originOf(Feature::eCooperativeMatrixWorkgroupScope),
         setter(&Capabilities::cooperativeMatrixWorkgroupScopeMaxWorkgroupSize)},
    };
    addLimits(all, &Capabilities::compute, always, "maxComputeWorkGroupInvocations", "maxComputeWorkGroupSize",
              "maxComputeSharedMemorySize");
    addLimits(all, &Capabilities::task, meshShaders, "maxTaskWorkGroupInvocations", "maxTaskWorkGroupSize",
              "maxTaskSharedMemorySize");
    addLimits(all, &Capabilities::mesh, meshShaders, "maxMeshWorkGroupInvocations", "maxMeshWorkGroupSize",
              "maxMeshSharedMemorySize");
    addLimits(all, &Capabilities::taskNV, meshShadersNV, "maxTaskWorkGroupInvocations (NV)",
              "maxTaskWorkGroupSize (NV)");
    addLimits(all, &Capabilities::meshNV, meshShadersNV, "maxMeshWorkGroupInvocations (NV)",
              "maxMeshWorkGroupSize (NV)");
    addStages(all);
    for (const Feature feature : vksg::allFeatures) {
        const auto info = vksg::describe(feature);
        all.push_back({info.name, info.name == info.extension ? eExtension : eBool, originOf(feature),
                       [feature](Capabilities& device, const Fact::Value& value) {
                           device.features.set(feature, value[0] != 0);
                       }});
    }
    return all;
}

} // namespace

std::span<const Fact> facts() {
    static const std::vector<Fact> all = listFacts();
    return all;
}

Capabilities idealDevice() {
    Capabilities device{.apiVersion = VK_API_VERSION_1_3};
    for (const Fact& fact : facts()) fact.assume(device, fact.best);
    return device;
}

} // namespace tools
