// What the checks of undefined values, bounds and convergence must find, beside correct twins that must be clean.

#include "twins.hpp"

namespace checks {
namespace {

TEST_SUITE_BEGIN("checks");

TEST_CASE("The remainder of a negative number needs maintenance8") {
    const Twins remainder{"KERNEL(32, int, int) void main() { outputs[ID] = $1; }"};
    remainder.hasFault({"(inputs[ID] - 2) % 3"}, Kind::eUndefined, "maintenance8");
    remainder.hasFault({"inputs[ID] % -3"}, Kind::eUndefined, "maintenance8");
    remainder.hasFault({"int((int64_t(inputs[ID]) - 2) % 3)"}, Kind::eUndefined, "maintenance8");
    remainder.isClean({"(inputs[ID] + 1) % 3"});
    remainder.isClean({"ID > 0 ? (inputs[ID] - 2) % 3 : 0"});
    remainder.at({.maintenance8 = true}).isClean({"(inputs[ID] - 2) % 3"});
}

TEST_CASE("What must be uniform is, in a subgroup of 32, and is not in one of 64") {
    const Twins shader{R"(#extension GL_EXT_nonuniform_qualifier : require
        layout(local_size_x = 64) in;
        layout(binding = 0) readonly buffer In { uint v[]; } sources[2];
        layout(binding = 1) buffer Out { uint outputs[]; };
        layout(push_constant) uniform Push { uint pushed[2]; };
        spirv_instruction(extensions = ["SPV_KHR_subgroup_rotate"], capabilities = [6026], id = 4431)
        uint rotate(uint scope, uint value, uint delta);
        void main() { outputs[ID] = $1; })"};
    const Twins wide = shader.at({.size = 64});
    const auto check = [&](const std::string& expression, const std::string& words) {
        shader.isClean({expression});
        wide.hasFault({expression}, Kind::eUndefined, words);
    };
    check("subgroupBroadcast(ID, LANE & 32)", "the lane of a broadcast");
    check("sources[ID / 32].v[ID]", "nonuniformEXT");
    check("uint(subgroupInverseBallot(uvec4(1 + ID / 32)))", "inverse ballot");
    check("rotate(3, ID, ID / 32)", "rotation");
    wide.isClean({"subgroupShuffle(ID, LANE & 32)"});
    wide.isClean({"sources[nonuniformEXT(ID / 32)].v[ID]"});
    wide.isClean({"subgroupQuadBroadcast(ID, ID / 4 % 4)"});
    wide.hasFault({"subgroupQuadBroadcast(ID, ID / 2 % 4)"}, Kind::eUndefined, "of a quad");
    shader.isClean({"pushed[ID / 32]"});
    wide.hasNote({"pushed[ID / 32]"}, Kind::eUndefined, "push constants");
}

TEST_CASE("A ballot has no bits past the subgroup's size") {
    const Twins bit{"KERNEL(128, uint, uint) void main() { outputs[ID] = "
                    "uint(subgroupBallotBitExtract(subgroupBallot(true), 64)); }"};
    bit.at({.size = 64}).hasFault({}, Kind::eUndefined, "does not exist");
    bit.at({.size = 128}).isClean();
}

TEST_CASE("A variable that is set on one path only is not set on the other") {
    const Twins tile{R"(KERNEL(64, uint, uint) $1
        void main() { $2 if (gl_SubgroupSize == 32) tile = uvec2(8, 4); outputs[ID] = tile[ID % 2]; })"};
    for (const Twins::Fills& where : {Twins::Fills{"", "uvec2 tile;"}, {"uvec2 tile;", ""}}) {
        tile.isClean(where);
        tile.at({.size = 16}).hasFault(where, Kind::eUndefined, "tile");
    }
}

TEST_CASE("A subgroup operation on the way out of a loop needs maximal reconvergence") {
    const Twins waterfall{R"($1 KERNEL(32, uint, uint)
        void main() {
            for (bool done = false; !done;)
                if (ID % 3 == subgroupBroadcastFirst(ID % 3)) { outputs[ID] = subgroupAdd(1u); $2; }
        })"};
    waterfall.hasNote({"", "break"}, Kind::eReconvergence, "maximal reconvergence");
    waterfall.hasNote({"", "return"}, Kind::eReconvergence, "maximal reconvergence");
    waterfall.isClean({"", "done = true"});
    waterfall.isClean({R"(spirv_execution_mode(extensions = ["SPV_KHR_maximal_reconvergence"], 6023);)", "break"});
}

TEST_CASE("Derivative groups decide the quads") {
    const Twins quads{R"(#extension GL_NV_compute_shader_derivatives : require
        KERNEL(8, uint, uint) layout(local_size_y = 8) in; layout(derivative_group_$1NV) in;
        void main() { outputs[INDEX] = subgroupQuadSwapVertical(INDEX) + 100 * uint(dFdy(float(INDEX))); })"};
    const Result square = quads.run({"quads"});
    const Result linear = quads.run({"linear"});
    CHECK(square.text + linear.text == "");
    for (std::uint32_t i = 0; i < 64; ++i) {
        CHECK(square.outputs[i] == (i ^ 8) + 800);
        CHECK(linear.outputs[i] == (i ^ 2) + 200);
    }
}

TEST_CASE("A null descriptor reads as zeros") {
    const Twins missing{R"(KERNEL(8, uint, uint) layout(binding = 3) readonly buffer Missing { uint v[]; };
        void main() { outputs[ID] = 5 + v[ID]; })"};
    missing.hasFault({}, Kind::eOutOfBounds, "v[0]");
    const Result result = missing.at({.nullDescriptor = true}).run();
    CHECK(result.text == "");
    CHECK(result.outputs[7] == 5);
}

TEST_CASE("Uniform and storage buffers are each as robust as the pipeline says") {
    using enum sim::BufferRobustness;
    const Twins past{R"(KERNEL(1, uint, uint) layout(binding = 2) uniform Table { uvec4 table[1024]; };
        void main() { $1; })"};
    const Twins::Fills uniformRead{"outputs[0] = table[300 + ID].x"};
    const Twins::Fills storageRead{"outputs[0] = inputs[1024 + ID]"};
    const Twins::Fills write{"outputs[1024 + ID] = 1"};
    const Twins uniform = past.at({.robust = {.uniformBuffers = eAccess2}});
    uniform.isClean(uniformRead);
    uniform.hasFault(storageRead, Kind::eOutOfBounds, "inputs[1024]");
    uniform.hasFault(write, Kind::eOutOfBounds, "outputs[1024]");
    const Twins storage = past.at({.robust = {.storageBuffers = eAccess2}});
    storage.hasFault(uniformRead, Kind::eOutOfBounds, "table[300]");
    storage.isClean(storageRead);
    storage.isClean(write);
    const Twins first = past.at({.robust = {eAccess, eAccess}});
    first.hasFault(uniformRead, Kind::eOutOfBounds, "robustBufferAccess");
    first.hasFault(storageRead, Kind::eOutOfBounds, "robustBufferAccess");
    first.isClean({"const uint past = inputs[1024 + ID]; outputs[0] = ID > 0 ? past : 1"});
    first.hasNote(write, Kind::eOutOfBounds, "robustBufferAccess");
}

TEST_CASE("Shared blocks that alias one with an initializer read as zeros") {
    const auto shader = [](const std::string& initializer) {
        return test::assemble(R"(OpCapability Shader
            OpCapability WorkgroupMemoryExplicitLayoutKHR
            OpExtension "SPV_KHR_workgroup_memory_explicit_layout"
            OpMemoryModel Logical GLSL450
            OpEntryPoint GLCompute %main "main" %result %cleared %view
            OpExecutionMode %main LocalSize 1 1 1
            OpDecorate %Word Block
            OpMemberDecorate %Word 0 Offset 0
            OpDecorate %cleared Aliased
            OpDecorate %view Aliased
            OpDecorate %result DescriptorSet 0
            OpDecorate %result Binding 1
            %void = OpTypeVoid
            %Main = OpTypeFunction %void
            %uint = OpTypeInt 32 0
            %Word = OpTypeStruct %uint
            %zeros = OpConstantNull %Word
            %Shared = OpTypePointer Workgroup %Word
            %Buffer = OpTypePointer StorageBuffer %Word
            %cleared = OpVariable %Shared Workgroup )" +
                              initializer + R"(
            %view = OpVariable %Shared Workgroup
            %result = OpVariable %Buffer StorageBuffer
            %main = OpFunction %void None %Main
            %start = OpLabel
            OpCopyMemory %result %view
            OpReturn
            OpFunctionEnd)");
    };
    CHECK(Result{shader("%zeros"), {}}.text == "");
    const Result unwritten{shader(""), {}};
    CHECK(unwritten.faults.at(0).kind == Kind::eUndefined);
    CHECK(unwritten.faults.at(0).place.assembly.starts_with("OpCopyMemory %"));
}

TEST_CASE("Shared memory is unwritten in each workgroup, whatever values are put there") {
    const Twins stale{R"(KERNEL(4, uint, uint) shared $1 s[4];
        void main() { if ($2) s[INDEX] = $1(0xA7A7A7A7); barrier(); outputs[ID] = uint(s[3 - INDEX]); })",
                      {.groups = 2}};
    for (const std::string type : {"uint", "uint8_t", "uint64_t"}) {
        stale.isClean({type, "true"});
        stale.hasFault({type, "gl_WorkGroupID.x == 0"}, Kind::eUndefined, "of workgroup 1");
    }
}

TEST_SUITE_END();

} // namespace
} // namespace checks
