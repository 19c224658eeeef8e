// What an entry point needs, in modules that have several.

#include "assembler.hpp"

using namespace vksg;
using namespace test;

namespace {
constexpr std::uint32_t opGroupNonUniformIAdd = 349;
} // namespace

TEST_CASE("Needs follow the entry point's calls") {
    Assembler spirv;
    const Id scope = spirv.number(ScopeSubgroup);
    const Id cluster = spirv.specConstant(1, spirv.uint32, {8});
    const Id outer = spirv.newId();
    const Id inner = spirv.newId();
    spirv.annotate(OpCapability, {CapabilityGroupNonUniformQuad});
    spirv.entryPoint("main", ExecutionModelVertex);
    const Id fragment = spirv.entryPoint("main", ExecutionModelFragment, {{OpFunctionCall, 0, spirv.newId(), outer}});
    spirv.annotate(OpExecutionMode, {fragment, ExecutionModeMaximallyReconvergesKHR});
    spirv.function(outer, {{OpFunctionCall, 0, spirv.newId(), inner}});
    spirv.function(inner, {{opGroupNonUniformIAdd, spirv.uint32, spirv.newId(), scope, GroupOperationClusteredReduce,
                            scope, cluster}});

    const Shader vertex = spirv.shader(Request{}.entryPoint("main", VK_SHADER_STAGE_VERTEX_BIT));
    CHECK(vertex == Shader{.stage = VK_SHADER_STAGE_VERTEX_BIT,
                           .spirvVersion = spirvVersion(1, 3),
                           .declaredOperations = VK_SUBGROUP_FEATURE_QUAD_BIT | VK_SUBGROUP_FEATURE_CLUSTERED_BIT,
                           .origin = vertex.origin,
                           .isComplete = true});
    CHECK_FALSE(vertex.usesSubgroups());
    accepted(choose(on(devices::maliG710), vertex)); // Which has no subgroups in vertex shaders.

    const auto fragmentWith = [&](std::uint32_t size) {
        return spirv.shader(given(1, size).entryPoint("main", VK_SHADER_STAGE_FRAGMENT_BIT));
    };
    CHECK(fragmentWith(4).operations == VK_SUBGROUP_FEATURE_CLUSTERED_BIT);
    CHECK(fragmentWith(4).uses == EnumSet<Use>{Use::eMaximalReconvergence});
    accepted(choose(on(devices::maliG710), fragmentWith(16), Request{}.anySize()));
    rejected(choose(on(devices::maliG710), fragmentWith(32)), eClusterTooLarge);
    rejected(choose(on(devices::maliG710), fragmentWith(3)), eInvalidShader);
}

TEST_CASE("Each entry point has its own workgroup") {
    Assembler spirv;
    spirv.annotate(OpExecutionMode, {spirv.entryPoint("count"), ExecutionModeLocalSize, 64, 1, 1});
    spirv.annotate(OpExecutionMode, {spirv.entryPoint("scatter"), ExecutionModeLocalSize, 16, 16, 1});
    const Module once = spirv.read();
    CHECK(once.entryPoints().size() == 2);
    CHECK(accepted(once.shader(Request{}.entryPoint("count"))).workgroup == Workgroup{64, 1, 1});
    CHECK(accepted(once.shader(Request{}.entryPoint("scatter"))).workgroup == Workgroup{16, 16, 1});
}

TEST_CASE("Every execution model has its stage") {
    const Words models{ExecutionModelVertex,
                       ExecutionModelTessellationControl,
                       ExecutionModelTessellationEvaluation,
                       ExecutionModelGeometry,
                       ExecutionModelFragment,
                       ExecutionModelGLCompute,
                       ExecutionModelTaskEXT,
                       ExecutionModelMeshEXT,
                       ExecutionModelRayGenerationKHR,
                       ExecutionModelAnyHitKHR,
                       ExecutionModelClosestHitKHR,
                       ExecutionModelMissKHR,
                       ExecutionModelIntersectionKHR,
                       ExecutionModelCallableKHR};
    for (std::size_t bit = 0; bit < models.size(); ++bit) {
        Assembler spirv;
        spirv.annotate(OpExecutionMode, {spirv.entryPoint("main", models[bit]), ExecutionModeLocalSize, 1, 1, 1});
        CHECK(static_cast<std::uint32_t>(spirv.shader().stage) == 1U << bit);
    }
}

TEST_CASE("Rotate on an extended type needs the feature") {
    Assembler spirv;
    spirv.entryPoint("main", ExecutionModelFragment,
                     {{OpGroupNonUniformRotateKHR, spirv.uint16, spirv.newId(), 0, 0, 0}});
    CHECK(spirv.shader().features == FeatureSet{Feature::eShaderSubgroupExtendedTypes});
}

TEST_CASE("A matrix's scope may be specialized") {
    Assembler spirv;
    spirv.type(OpTypeCooperativeMatrixKHR, {spirv.uint32, spirv.specConstant(0, spirv.uint32, {ScopeSubgroup})});
    spirv.mainOfWidth(spirv.number(32));
    CHECK(spirv.shader().uses == EnumSet<Use>{Use::eSubgroupMatrix});
    CHECK(spirv.shader(given<std::uint32_t>(0, ScopeWorkgroup)).uses == EnumSet<Use>{Use::eWorkgroupMatrix});
}

TEST_CASE("The instructions that repack invocations are the specification's") {
    std::vector<std::uint32_t> repacking;
    for (std::uint32_t opcode = 4400; opcode < 5400; ++opcode) {
        Assembler spirv;
        spirv.entryPoint("main", ExecutionModelRayGenerationKHR, {{opcode}});
        if (spirv.shader().uses.contains(Use::eRayRepack)) repacking.push_back(opcode);
    }
    CHECK(repacking == Words{4445, 4446, 5279, 5280, 5310, 5311, 5312, 5314, 5315, 5316, 5317, 5334, 5339});
}

TEST_CASE("A cluster counts wherever the order of blocks or a loop hides whether it runs") {
    Assembler spirv;
    const Id scope = spirv.number(ScopeSubgroup);
    const Id no = spirv.value(OpConstantFalse, spirv.boolean);
    const Id yes = spirv.value(OpConstantTrue, spirv.boolean);
    const auto [entry, wide, other, end, again] =
        std::array{spirv.newId(), spirv.newId(), spirv.newId(), spirv.newId(), spirv.newId()};
    const Words cluster{opGroupNonUniformIAdd,         spirv.uint32, spirv.newId(),   scope,
                        GroupOperationClusteredReduce, scope,        spirv.number(64)};
    const auto largest = [&](const std::vector<Words>& body) {
        Assembler copy = spirv;
        copy.entryPoint("main", ExecutionModelFragment, body);
        return copy.shader().clusterSize;
    };
    CHECK(largest({{OpLabel, entry},
                   {OpBranchConditional, no, wide, end},
                   {OpLabel, wide},
                   cluster,
                   {OpBranch, end},
                   {OpLabel, end}}) == 1);
    CHECK(largest({{OpLabel, entry},
                   {OpBranch, other},
                   {OpLabel, wide},
                   cluster,
                   {OpBranch, end},
                   {OpLabel, other},
                   {OpBranch, wide},
                   {OpLabel, end}}) == 64);
    CHECK(largest({{OpLabel, entry},
                   {OpBranch, other},
                   {OpLabel, other},
                   {OpPhi, spirv.boolean, again, no, entry, yes, other},
                   {OpBranchConditional, again, wide, other},
                   {OpLabel, wide},
                   cluster}) == 64);
}
