// What no device in CI can show: wide subgroups, other behaviours, and each way to reach memory.

#include "compile.hpp"

#include <doctest/doctest.h>
#include <simulator.hpp>

#include <algorithm>
#include <bit>
#include <numeric>

namespace {

namespace sim = vksg::sim;
using Numbers = std::vector<std::uint32_t>;

/// Binding 0 counts up from 0, and binding 1 starts as zeros. They have the addresses 0x10000 and 0x20000.
struct Bench {
    explicit Bench(std::size_t results) : outputs(results) {
        std::iota(inputs.begin(), inputs.end(), 0U);
        dispatch.bindings = {{0, 0, 0, std::as_writable_bytes(std::span{inputs})},
                             {0, 1, 0, std::as_writable_bytes(std::span{outputs})}};
        dispatch.addresses = {{0x10000, dispatch.bindings[0].memory}, {0x20000, dispatch.bindings[1].memory}};
    }

    /// The run must be free of faults.
    [[nodiscard]] Numbers run(const sim::Kernel& kernel, const sim::Behaviour& behaviour = {}) const {
        for (const sim::Fault& fault : kernel.run(dispatch, behaviour).faults) FAIL_CHECK(fault.message);
        return outputs;
    }
    [[nodiscard]] Numbers run(const std::string& glsl) const { return run(sim::Kernel{test::compile(glsl)}); }

    Numbers inputs = Numbers(256);
    Numbers outputs;
    sim::Dispatch dispatch;
};

TEST_SUITE_BEGIN("features");

TEST_CASE("Subgroup operations agree with plain loops at every size") {
    const sim::Kernel kernel{test::compile(R"(KERNEL(200, uint, uint)
        uint valueOf(uint index) { return index * 2654435761u >> 7; }
        bool isActive(uint index) { return index < 200 && valueOf(index) % 5 != 0; }
        void main() {
            if (!isActive(INDEX)) return;
            const uint first = INDEX - LANE, x = valueOf(INDEX);
            uint sum = 0, before = 0, least = ~0u, lowest = ~0u, highest = 0, votes = 0, rank = 0, cluster = 0;
            uvec4 ballot = uvec4(0), lower = uvec4(0);
            for (uint lane = 0; lane < gl_SubgroupSize; ++lane) {
                const uint y = valueOf(first + lane);
                if (lane < LANE) lower[lane / 32] |= 1u << lane % 32;
                if (!isActive(first + lane)) continue;
                sum += y;
                before += lane < LANE ? y : 0;
                cluster += lane / 64 == LANE / 64 ? y : 0;
                least = min(least, y);
                lowest = min(lowest, lane);
                highest = lane;
                ballot[lane / 32] |= (y & 1) << lane % 32;
                votes += y & 1;
                rank += lane < LANE ? y & 1 : 0;
            }
            const uvec4 odd = subgroupBallot((x & 1) != 0), present = subgroupBallot(true);
            const uint across = LANE ^ gl_SubgroupSize / 2;
            const bool checks[] = {
                subgroupAdd(x) == sum, subgroupExclusiveAdd(x) == before, subgroupInclusiveAdd(x) == before + x,
                subgroupMin(x) == least, subgroupElect() == (LANE == lowest), odd == ballot, gl_SubgroupLtMask == lower,
                subgroupBallotBitCount(odd) == votes, subgroupBallotExclusiveBitCount(odd) == rank,
                subgroupBallotFindLSB(present) == lowest, subgroupBallotFindMSB(present) == highest,
                subgroupBallotBitExtract(present, across) == isActive(first + across),
                subgroupInverseBallot(odd) == ((x & 1) != 0), subgroupBallotBitCount(uvec4(~0u)) == gl_SubgroupSize,
                subgroupBroadcastFirst(x) == valueOf(first + lowest), subgroupShuffle(x, highest) == valueOf(first + highest),
                subgroupShuffleXor(x, gl_SubgroupSize / 2) == valueOf(first + across) || !isActive(first + across),
                gl_SubgroupSize < 64 || subgroupClusteredAdd(x, 64) == cluster};
            for (uint i = 0; i < checks.length(); ++i) atomicOr(outputs[uint(checks[i])], 1u << i);
        })")};
    for (std::uint32_t size = 1; size <= 128; size *= 2) {
        INFO(size);
        const Numbers failedAndPassed = Bench{2}.run(kernel, {size});
        CHECK(failedAndPassed[0] == 0);
        CHECK(failedAndPassed[1] == (1U << 18) - 1);
    }
}

TEST_CASE("Each behaviour forms its own subgroups") {
    const sim::Kernel kernel{test::compile(R"(KERNEL(4, uint, uint) layout(local_size_y = 2) in;
        void main() { outputs[INDEX] = 100 * gl_SubgroupSize + 10 * gl_SubgroupID + LANE; })")};
    CHECK(Bench{8}.run(kernel, {4}) == Numbers{400, 401, 402, 403, 410, 411, 412, 413});
    CHECK(Bench{8}.run(kernel, {4, 2}) == Numbers{400, 401, 410, 411, 420, 421, 430, 431});
    CHECK(Bench{8}.run(kernel, {4, 0, sim::LaneOrder::eTiles}) == Numbers{400, 401, 410, 411, 402, 403, 412, 413});
    CHECK(Bench{8}.run(kernel, {4, 0, sim::LaneOrder::eRoundRobin}) == Numbers{400, 410, 401, 411, 402, 412, 403, 413});
}

TEST_CASE("Uniform buffers, matrices and aliased bindings follow their layouts") {
    CHECK(Bench{7}.run(R"(KERNEL(1, uint, uint)
        layout(binding = 0) uniform Uniforms { uint spaced[2]; layout(row_major) mat2x3 rows; mat2 columns; };
        layout(binding = 1) buffer Halves { uint16_t halves[]; };
        void main() {
            outputs[0] = spaced[1];
            outputs[1] = floatBitsToUint(rows[inputs[1]][2]);
            outputs[2] = floatBitsToUint(columns[inputs[1]][1]);
            outputs[3] = inputs.length();
            halves[9] = 3us;
            outputs[5] = outputs[4] + 1;
            const mat2x3 whole = rows;
            outputs[6] = floatBitsToUint(whole[0][1]);
        })") == Numbers{4, 17, 25, 256, 3U << 16, (3U << 16) + 1, 12});
}

TEST_CASE("An array of buffers") {
    Bench bench{2};
    bench.dispatch.bindings.push_back({0, 0, 1, bench.dispatch.bindings[0].memory.subspan(40)});
    CHECK(bench.run(R"(layout(binding = 0) buffer In { uint x; } both[2];
        layout(binding = 1) buffer Out { uint outputs[]; };
        void main() { for (uint i = 0; i < 2; ++i) outputs[i] = both[i].x + 1; })") == Numbers{1, 11});
}

TEST_CASE("Buffer device addresses") {
    const sim::Kernel kernel{test::compile(R"(#extension GL_EXT_buffer_reference2 : require
        layout(buffer_reference, buffer_reference_align = 4) buffer Word { uint x; };
        layout(push_constant) uniform Push { Word from; uint64_t to; };
        layout(local_size_x = 3) in;
        void main() { Word(to + 4 * ID).x = from[2 * ID].x; })")};
    Bench bench{3};
    std::array<std::uint64_t, 2> push{0x10004, 0x20000};
    bench.dispatch.pushConstants = std::as_bytes(std::span{push});
    CHECK(bench.run(kernel) == Numbers{1, 3, 5});
    push[1] = std::bit_cast<std::uintptr_t>(bench.outputs.data());
    push[0] = 0x10100;
    CHECK(kernel.run(bench.dispatch, {}).faults.at(0).kind == sim::FaultKind::eOutOfBounds);
    CHECK_MESSAGE(bench.outputs == (Numbers{1, 3, 5}), "A host's address reaches nothing.");
}

TEST_CASE("Variable pointers") {
    const sim::Kernel kernel{test::assemble(R"(OpCapability Shader
        OpCapability VariablePointers
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main" %in %out %index
        OpExecutionMode %main LocalSize 2 1 1
        OpDecorate %index BuiltIn LocalInvocationIndex
        OpDecorate %Array ArrayStride 4
        OpDecorate %Word ArrayStride 4
        OpDecorate %Block Block
        OpMemberDecorate %Block 0 Offset 0
        OpDecorate %in DescriptorSet 0
        OpDecorate %in Binding 0
        OpDecorate %out DescriptorSet 0
        OpDecorate %out Binding 1
        %void = OpTypeVoid
        %Main = OpTypeFunction %void
        %bool = OpTypeBool
        %uint = OpTypeInt 32 0
        %Array = OpTypeRuntimeArray %uint
        %Block = OpTypeStruct %Array
        %Buffer = OpTypePointer StorageBuffer %Block
        %Word = OpTypePointer StorageBuffer %uint
        %Input = OpTypePointer Input %uint
        %zero = OpConstant %uint 0
        %five = OpConstant %uint 5
        %in = OpVariable %Buffer StorageBuffer
        %out = OpVariable %Buffer StorageBuffer
        %index = OpVariable %Input Input
        %main = OpFunction %void None %Main
        %start = OpLabel
        %i = OpLoad %uint %index
        %isFirst = OpIEqual %bool %i %zero
        %fifth = OpAccessChain %Word %in %zero %five
        %first = OpAccessChain %Word %in %zero %zero
        %chosen = OpSelect %Word %isFirst %fifth %first
        %further = OpPtrAccessChain %Word %chosen %five
        %value = OpLoad %uint %further
        %result = OpAccessChain %Word %out %zero %i
        %either = OpSelect %Word %isFirst %result %result
        OpStore %either %value
        OpReturn
        OpFunctionEnd)")};
    CHECK(Bench{2}.run(kernel) == Numbers{10, 5});
}

TEST_CASE("A pointer into shared memory follows its ArrayStride only in a block") {
    // Sets tile[2] to 22 and tile[3] to 33, and reads *(&tile[1] + 1) through a pointer whose stride is 8.
    const auto next = [](const std::string& decorations) {
        return Bench{1}.run(sim::Kernel{test::assemble(R"(OpCapability Shader
            OpCapability VariablePointers
            OpCapability WorkgroupMemoryExplicitLayoutKHR
            OpExtension "SPV_KHR_workgroup_memory_explicit_layout"
            OpMemoryModel Logical GLSL450
            OpEntryPoint GLCompute %main "main" %tile %out
            OpExecutionMode %main LocalSize 1 1 1
            OpDecorate %Out Block
            OpMemberDecorate %Out 0 Offset 0
            OpDecorate %out DescriptorSet 0
            OpDecorate %out Binding 1
            OpDecorate %Element ArrayStride 8
            )" + decorations + R"(
            %void = OpTypeVoid
            %Main = OpTypeFunction %void
            %uint = OpTypeInt 32 0
            %c0 = OpConstant %uint 0
            %c1 = OpConstant %uint 1
            %c2 = OpConstant %uint 2
            %c3 = OpConstant %uint 3
            %c22 = OpConstant %uint 22
            %c33 = OpConstant %uint 33
            %Array = OpTypeArray %uint %c22
            %Tile = OpTypeStruct %Array
            %Shared = OpTypePointer Workgroup %Tile
            %Element = OpTypePointer Workgroup %uint
            %Out = OpTypeStruct %uint
            %Buffer = OpTypePointer StorageBuffer %Out
            %Word = OpTypePointer StorageBuffer %uint
            %tile = OpVariable %Shared Workgroup
            %out = OpVariable %Buffer StorageBuffer
            %main = OpFunction %void None %Main
            %start = OpLabel
            %t1 = OpAccessChain %Element %tile %c0 %c1
            %t2 = OpAccessChain %Element %tile %c0 %c2
            %t3 = OpAccessChain %Element %tile %c0 %c3
            OpStore %t2 %c22
            OpStore %t3 %c33
            %next = OpPtrAccessChain %Element %t1 %c1
            %value = OpLoad %uint %next
            %word = OpAccessChain %Word %out %c0
            OpStore %word %value
            OpReturn
            OpFunctionEnd)")})[0];
    };
    const std::string block = "OpDecorate %Tile Block OpMemberDecorate %Tile 0 Offset 0 ";
    CHECK(next("") == 22);
    CHECK(next(block + "OpDecorate %Array ArrayStride 4") == 33);
    CHECK(next(block + "OpDecorate %Array ArrayStride 8") == 22);
}

TEST_CASE("An OpPhi may lie in a block that some rounds of an unrolled loop skip") {
    CHECK(Bench{2}.run(R"(KERNEL(2, uint, uint)
        void main() {
            uint rises = 0;
            for (uint i = 0; i < 4; ++i)
                if (i > 0)
                    if (inputs[ID * 4 + i] != 2 && inputs[ID * 4 + i] > inputs[ID * 4 + i - 1]) ++rises;
            outputs[ID] = rises;
        })") == Numbers{2, 3});
}

TEST_CASE("Degrees, radians and determinants round and sign their results as Vulkan's formulas do") {
    CHECK(Bench{4}.run(R"(KERNEL(1, uint, uint)
        void main() {
            const float16_t zero = float16_t(inputs[0]), small = uint16BitsToFloat16(uint16_t(0x03f0 + inputs[0]));
            outputs[0] = float16BitsToUint16(degrees(small));
            outputs[1] = float16BitsToUint16(inverse(f16mat2(-3.0hf, zero, 7.0hf, zero))[1][1]);
            outputs[2] = floatBitsToUint(determinant(mat2(-3.0, zero, 7.0, zero)));
            for (uint i = 1; i < 256; ++i)
                outputs[3] += uint(radians(float16_t(inputs[i])) != float16_t(inputs[i]) * 0.0174560546875hf);
        })") == Numbers{0x1b0c, 0x7c00, 0x8000'0000, 0});
}

TEST_CASE("Specialization sets values, lengths and the workgroup") {
    const test::Words spirv = test::compile(R"(#extension GL_EXT_null_initializer : require
        layout(local_size_x_id = 0) in;
        layout(constant_id = 1) const int length = 1;
        layout(constant_id = 2) const bool negate = false;
        layout(binding = 1) buffer Out { int outputs[]; };
        shared int zeros[2 * length + 1] = {};
        void main() { outputs[ID] = (negate ? -zeros.length() : zeros.length()) + zeros[ID]; })");
    CHECK(Bench{3}.run(sim::Kernel{spirv}) == Numbers{3, 0, 0});
    CHECK(Bench{3}.run(sim::Kernel{spirv, "main", {{0, 2}, {1, 4}, {2, 1}}}) == Numbers{0U - 9, 0U - 9, 0});
}

TEST_CASE("Ties round to even") {
    CHECK(Bench{8}.run(R"(KERNEL(4, uint, ivec2)
        void main() { outputs[ID] = ivec2(roundEven(float(ID) - 0.5), roundEven(double(ID) - 0.5)); })") ==
          Numbers{0, 0, 0, 0, 2, 2, 2, 2});
}

TEST_CASE("Multiply-adds that are newer than SPIRV-Tools") {
    CHECK(Bench{2}.run(R"(KERNEL(1, uint, uint)
        spirv_instruction(extensions = ["SPV_KHR_fma"], capabilities = [6030], id = 4427) float fused(float a, float b, float c);
        spirv_instruction(extensions = ["SPV_VALVE_mixed_float_dot_product"], capabilities = [6912], id = 6916)
        float dot2(f16vec2 a, f16vec2 b, float c);
        void main() {
            outputs[0] = uint(fused(float(inputs[2]), 3.0, 4.0));
            outputs[1] = uint(dot2(f16vec2(inputs[255], 2), f16vec2(1000, 3), 4.0));
        })") == Numbers{10, 255010});
}

TEST_CASE("Subgroup operations that are newer than SPIRV-Tools, and the clock") {
    CHECK(Bench{8}.run(R"(#extension GL_EXT_shader_realtime_clock : require
        KERNEL(8, uint, uint)
        spirv_instruction(extensions = ["SPV_KHR_quad_control"], capabilities = [5087], id = 5111) bool quadAny(bool x);
        spirv_instruction(extensions = ["SPV_EXT_shader_subgroup_partitioned"], capabilities = [5297], id = 5296)
        uvec4 peersOf(uint x);
        void main() {
            const uint64_t start = clockRealtimeEXT();
            while (clockRealtimeEXT() < start + 1000) {}
            outputs[ID] = 1000 * uint(quadAny(ID == 5)) + peersOf(ID % 2).x;
        })") == Numbers{85, 170, 85, 170, 1085, 1170, 1085, 1170});
}

TEST_CASE("What does not affect execution causes no refusal") {
    // The capability is that of cooperative matrices.
    test::Words spirv = test::compile(R"(KERNEL(1, uint, uint)
        spirv_instruction(extensions = ["SPV_EXT_future"], capabilities = [6022], id = 205) int count(uint x);
        void main() { outputs[0] = count(inputs[7]); })");
    constexpr std::uint32_t opSource = 3 << 16 | 3;
    const auto source = std::ranges::find(spirv, opSource);
    REQUIRE(source != spirv.end());
    source[1] = 99; // A language that nobody knows yet.
    CHECK(Bench{1}.run(sim::Kernel{spirv}) == Numbers{3});
}

TEST_CASE("An atomic may name its memory and no order, as naga's do") {
    CHECK(Bench{1}.run(R"(KERNEL(4, uint, uint)
        spirv_instruction(id = 234) uint add(spirv_by_reference uint place, uint scope, uint semantics, uint value);
        void main() { add(outputs[0], 1, 0x40, 2); })") == Numbers{8});
}

TEST_CASE("Half floats round to even, and overflow") {
    CHECK(Bench{2}.run(R"(KERNEL(1, uint, uint)
        void main() {
            const float16_t large = float16_t(inputs[128]) * 16.0hf;
            outputs[0] = uint(large + 1.0hf) + uint(large + 3.0hf);
            outputs[1] = uint(isinf(large * large));
        })") == Numbers{2048 + 2052, 1});
}

TEST_CASE("Robust access drops what lies outside a buffer") {
    Bench bench{2};
    bench.dispatch.robust.storageBuffers = vksg::sim::BufferRobustness::eAccess2;
    CHECK(bench.run("KERNEL(4, uint, uint) void main() { outputs[ID] = inputs[255 + ID] + 1; }") == Numbers{256, 1});
}

TEST_SUITE_END();

} // namespace
