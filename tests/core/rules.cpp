// Each rule, broken on its own.

#include "support/checks.hpp"

using namespace vksg;
using namespace test;

namespace {

constexpr auto arc = on(devices::intelArc);

/// The last five digits of the VUID that is broken, or "valid".
std::string verdict(const Result<Plan>& plan) {
    if (plan) return "valid";
    const std::string_view vuid = plan.error().vuid;
    return std::string{vuid.empty() ? toString(plan.error().code) : vuid.substr(vuid.size() - 5)};
}

EnabledCapabilities without(Feature feature, EnabledCapabilities caps = arc) {
    caps.enabled.set(feature, false);
    return caps;
}

Shader staged(VkShaderStageFlagBits stage, Shader shader = compute(64)) {
    shader.stage = stage;
    return shader;
}

Shader with(EnumSet<Use> uses, Shader shader = compute(64)) {
    shader.uses = uses;
    return shader;
}

Shader running(VkSubgroupFeatureFlags operations, Shader shader = compute(64)) {
    shader.operations = operations;
    shader.isComplete = true;
    return shader;
}

} // namespace

TEST_CASE("Flags and required sizes") {
    const Shader fragment = staged(VK_SHADER_STAGE_FRAGMENT_BIT);
    CHECK(verdict(check(without(Feature::eSubgroupSizeControl), compute(64), {.allowVarying = true})) == "02784");
    CHECK(verdict(check(without(Feature::eComputeFullSubgroups), compute(64), {.requireFull = true})) == "02785");
    CHECK(verdict(check(arc, fragment, {.requireFull = true})) == "08988");
    CHECK(verdict(check(arc, compute(64), {.requiredSize = 16, .allowVarying = true})) == "02754");
    CHECK(verdict(check(without(Feature::eSubgroupSizeControl), compute(64), {.requiredSize = 16})) == "02755");
    CHECK(verdict(check(arc, fragment, {.requiredSize = 16})) == "02755");
    CHECK(verdict(check(on(devices::intelUhd), compute(449), {.requiredSize = 8})) == "02756");
    CHECK(verdict(check(on(devices::intelUhd), compute(448), {.requiredSize = 8})) == "valid");
    CHECK(verdict(check(arc, compute(8, 8), {.requiredSize = 16, .requireFull = true})) == "02757");
    CHECK(verdict(check(on(devices::adreno650), compute(64), {.allowVarying = true, .requireFull = true})) == "02758");
    CHECK(verdict(check(arc, compute(16), {.requireFull = true})) == "02759");
}

TEST_CASE("A required size is checked in every stage") {
    const auto nvidia = on(devices::nvidia);
    for (VkShaderStageFlags bit = 1; !stageName(bit).empty(); bit *= 2) {
        const Shader shader = staged(static_cast<VkShaderStageFlagBits>(bit));
        CHECK(verdict(check(nvidia, shader, {.requiredSize = 3})) == "02760");
        CHECK(verdict(check(nvidia, shader, {.requiredSize = 16})) == "02761");
        CHECK(verdict(check(nvidia, shader, {.requiredSize = 64})) == "02762");
        CHECK(verdict(check(nvidia, shader, {.requiredSize = 32})) == "valid");
    }
}

TEST_CASE("Cooperative matrices") {
    const Controls full{.requireFull = true};
    CHECK(verdict(check(arc, with({Use::eSubgroupMatrix}), {})) == "10770");
    CHECK(verdict(check(arc, inSpirv(6, with({Use::eSubgroupMatrix})), {})) == "valid");
    CHECK(verdict(check(arc, inSpirv(6, with({Use::eSubgroupMatrix}, compute(16))), {})) == "08987");
    CHECK(verdict(check(arc, with({Use::eSubgroupMatrix}, staged(VK_SHADER_STAGE_MESH_BIT_EXT)), full)) == "08985");

    Capabilities device = arc.supported;
    device.features.set(Feature::eCooperativeMatrixWorkgroupScope);
    device.cooperativeMatrixWorkgroupScopeMaxWorkgroupSize = 256;
    const auto workgroupScope = [&](std::uint32_t x) {
        return verdict(check(assumeEnabled(device), with({Use::eWorkgroupMatrix}, compute(x)), full));
    };
    CHECK(workgroupScope(256) == "valid");
    CHECK(workgroupScope(96) == "10169");
    CHECK(workgroupScope(512) == "10169");
}

TEST_CASE("Each stage has its own workgroup limits") {
    Capabilities device = arc.supported;
    device.compute = device.task = device.mesh = {64, {32, 16, 8}};
    const auto verdicts = [&](VkShaderStageFlagBits stage) {
        std::string all;
        for (const Shader& shader : {compute(33), compute(1, 17), compute(1, 1, 9), compute(32, 3), compute(32, 2)}) {
            all += verdict(choose(assumeEnabled(device), staged(stage, shader))) + ' ';
        }
        return all;
    };
    CHECK(verdicts(VK_SHADER_STAGE_COMPUTE_BIT) == "06429 06430 06431 06432 valid ");
    CHECK(verdicts(VK_SHADER_STAGE_TASK_BIT_EXT) == "07291 07292 07293 07294 valid ");
    CHECK(verdicts(VK_SHADER_STAGE_MESH_BIT_EXT) == "07295 07296 07297 07298 valid ");

    const Shader meshNV = with({Use::eMeshShadingNV}, staged(VK_SHADER_STAGE_MESH_BIT_EXT, compute(32)));
    rejected(choose(assumeEnabled(device), meshNV), eNotSupported);
    device.meshNV = {16, {16, 1, 1}};
    CHECK(rejected(choose(assumeEnabled(device), meshNV), eWorkgroupTooLarge).allowed == 16);
}

TEST_CASE("Odd workgroups") {
    Capabilities device = arc.supported;
    device.compute = {UINT32_MAX, {UINT32_MAX, UINT32_MAX, UINT32_MAX}};
    CHECK(verdict(choose(assumeEnabled(device), compute(1U << 31U, 1U << 31U, 4))) == "06432");
    rejected(choose(arc, compute(64, 0)), eInvalidWorkgroup);
    CHECK(verdict(choose(arc, with({Use::eDerivativeQuads}, compute(4, 3)))) == "10151");
    CHECK(verdict(choose(arc, with({Use::eDerivativeLinear}, compute(2, 3)))) == "10152");
    CHECK(verdict(choose(arc, with({Use::eDerivativeQuads}, compute(2, 2)))) == "valid");
}

TEST_CASE("Operations and their stages") {
    const auto mali = on(devices::maliG52);
    CHECK(rejected(choose(mali, running(VK_SUBGROUP_FEATURE_SHUFFLE_BIT)), eNotSupported).name == "shuffle");
    rejected(choose(mali, {.workgroup = {8, 1, 1}, .declaredOperations = VK_SUBGROUP_FEATURE_SHUFFLE_BIT}),
             eNotSupported);
    CHECK(verdict(choose(mali, running(VK_SUBGROUP_FEATURE_VOTE_BIT, staged(VK_SHADER_STAGE_VERTEX_BIT)))) == "06343");
    CHECK(verdict(choose(mali, {.stage = VK_SHADER_STAGE_VERTEX_BIT,
                                .declaredOperations = VK_SUBGROUP_FEATURE_VOTE_BIT})) == "valid");
    const auto swiftShader = on(devices::swiftShader);
    CHECK(verdict(choose(swiftShader, running(VK_SUBGROUP_FEATURE_QUAD_BIT, staged(VK_SHADER_STAGE_VERTEX_BIT)))) ==
          "06342");
    CHECK(verdict(check(swiftShader, running(VK_SUBGROUP_FEATURE_QUAD_BIT, staged(VK_SHADER_STAGE_FRAGMENT_BIT)),
                        {})) == "valid");
}

TEST_CASE("Rotate follows the features, not the bits") {
    Capabilities device = arc.supported;
    device.supportedOperations = 0xFF;
    CHECK(verdict(check(assumeEnabled(device), running(detail::rotateClusteredBit), {})) == "valid");
    CHECK(verdict(choose(without(Feature::eShaderSubgroupRotate), running(detail::rotateBit))) == "08740");
    CHECK(verdict(choose(without(Feature::eShaderSubgroupRotateClustered), running(detail::rotateClusteredBit))) ==
          "09566");
}

TEST_CASE("Either partitioned extension serves") {
    CHECK(verdict(check(on(devices::nvidia), running(detail::partitionedBit), {})) == "valid");
    CHECK(verdict(choose(arc, running(detail::partitionedBit))) == "08740");
    Capabilities device = arc.supported;
    device.features.set(Feature::eShaderSubgroupPartitioned);
    CHECK(verdict(check(assumeEnabled(device), running(detail::partitionedBit), {})) == "valid");
}

TEST_CASE("Features that the code needs") {
    const auto needing = [](Feature feature) {
        const Shader shader{.workgroup = {64, 1, 1}, .features = {feature}};
        accepted(choose(arc, shader));
        rejected(choose(on(devices::maliG52), shader), eNotSupported);
        rejected(choose(without(feature), shader), eNotEnabled);
        return verdict(choose(without(feature), shader));
    };
    CHECK(needing(Feature::eShaderSubgroupExtendedTypes) == "06275");
    CHECK(needing(Feature::eShaderSubgroupClock) == "06267");
    CHECK(needing(Feature::eMaintenance4) == "06434");
    CHECK(needing(Feature::eShaderQuadControl) == "08740");
    CHECK(verdict(choose(without(Feature::eShaderSubgroupUniformControlFlow), with({Use::eUniformControlFlow}))) ==
          "06379");
    CHECK(verdict(choose(without(Feature::eShaderMaximalReconvergence), with({Use::eMaximalReconvergence}))) ==
          "08742");
}

TEST_CASE("A broadcast from a lane that is no constant") {
    const auto off = without(Feature::eSubgroupBroadcastDynamicId);
    CHECK(verdict(choose(arc, inSpirv(5, with({Use::eDynamicBroadcast})))) == "valid");
    CHECK(verdict(choose(arc, inSpirv(4, with({Use::eDynamicBroadcast})))) == "06277");
    CHECK(verdict(choose(off, inSpirv(5, with({Use::eDynamicBroadcast})))) == "06277");
    CHECK(verdict(choose(off, inSpirv(5, with({Use::eDynamicQuadBroadcast})))) == "06276");
}

TEST_CASE("Ray tracing") {
    const Shader raygen = staged(VK_SHADER_STAGE_RAYGEN_BIT_KHR);
    CHECK(verdict(choose(arc, with({Use::eRayRepack, Use::eUniformControlFlow}, raygen))) == "06379");
    CHECK(choose(arc, with({Use::eRayRepack, Use::eMaximalReconvergence}, raygen)).error().vuid ==
          "VUID-StandaloneSpirv-MaximallyReconvergesKHR-09565");
    CHECK(verdict(choose(arc, inSpirv(6, raygen), Request{}.fullSubgroups())) == "08988");
    CHECK(brief(choose(arc, with({Use::eRayRepack}, raygen), Request{}.anySize())) == "allow-varying: 8..32");
}

TEST_CASE("The SPIR-V version against the usable Vulkan version") {
    Capabilities device = devices::maliG52.capabilities;
    const auto highest = [&](std::uint32_t apiVersion) {
        device.apiVersion = apiVersion;
        std::uint32_t minor = 7;
        while (minor > 0 && !choose(assumeEnabled(device), inSpirv(minor, compute(8)))) --minor;
        return minor;
    };
    CHECK(highest(VK_API_VERSION_1_0) == 0);
    CHECK(highest(VK_API_VERSION_1_1) == 3);
    CHECK(highest(VK_API_VERSION_1_2) == 5);
    CHECK(highest(VK_MAKE_API_VERSION(0, 1, 4, 341)) == 6);
    device.features.set(Feature::eSpirv14);
    CHECK(highest(VK_API_VERSION_1_1) == 4);
    rejected(choose({device, {}}, inSpirv(4, compute(8))), eNotEnabled);
    rejected(choose(assumeEnabled(device), inSpirv(5, compute(8))), eSpirvTooNew);
}
