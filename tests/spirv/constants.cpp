// Workgroup sizes and the constants behind them.

#include "assembler.hpp"

using namespace vksg;
using namespace test;

namespace {

constexpr std::uint32_t unknown = 0;
constexpr std::uint32_t minus(std::uint32_t number) { return ~number + 1; }

std::uint32_t folded(std::uint32_t opcode, const Words& literals) {
    Assembler spirv;
    Words operands{opcode};
    for (const std::uint32_t literal : literals) operands.push_back(spirv.number(literal));
    spirv.mainOfWidth(spirv.value(OpSpecConstantOp, spirv.uint32, operands));
    const Result<Shader> shader = spirv.read().shader();
    if (!shader) CHECK(rejected(shader, eInvalidWorkgroup).name == "local_size_x");
    return shader ? shader->workgroup[0] : unknown;
}

/// What `opcode` says of (-1, 1), (1, 1), (1, -1) and (-1, -1). For a logical one, -1 is false.
std::string truthTable(std::uint32_t opcode) {
    std::string table;
    for (const auto& [a, b] : {std::pair{-1, 1}, {1, 1}, {1, -1}, {-1, -1}}) {
        Assembler spirv;
        const auto operand = [&](int sign) {
            if (opcode >= OpIEqual) return spirv.number(static_cast<std::uint32_t>(sign));
            return spirv.value(sign > 0 ? OpConstantTrue : OpConstantFalse, spirv.boolean);
        };
        const Id condition = spirv.value(OpSpecConstantOp, spirv.boolean, {opcode, operand(a), operand(b)});
        spirv.mainOfWidth(
            spirv.value(OpSpecConstantOp, spirv.uint32, {OpSelect, condition, spirv.number('T'), spirv.number('F')}));
        table += static_cast<char>(spirv.shader().workgroup[0]);
    }
    return table;
}

void markAsWorkgroupSize(Assembler& spirv, Id x) {
    const Id size = spirv.value(OpSpecConstantComposite, spirv.uvec3, {x, spirv.number(2), spirv.number(3)});
    spirv.annotate(OpDecorate, {size, DecorationBuiltIn, BuiltInWorkgroupSize});
}

} // namespace

TEST_CASE("Arithmetic wraps, and what SPIR-V leaves undefined is unknown") {
    CHECK(folded(OpIAdd, {UINT32_MAX, 9}) == 8);
    CHECK(folded(OpISub, {3, 5}) == minus(2));
    CHECK(folded(OpIMul, {0x80000001, 6}) == 6);
    CHECK(folded(OpUDiv, {minus(8), 0x10000000}) == 15);
    CHECK(folded(OpUMod, {17, 5}) == 2);
    CHECK(folded(OpSDiv, {minus(17), 5}) == minus(3));
    CHECK(folded(OpSRem, {minus(17), 5}) == minus(2));
    CHECK(folded(OpSMod, {minus(17), 5}) == 3);
    CHECK(folded(OpSNegate, {minus(4)}) == 4);
    CHECK(folded(OpNot, {minus(5)}) == 4);
    CHECK(folded(OpShiftLeftLogical, {3, 31}) == 0x80000000);
    CHECK(folded(OpShiftRightLogical, {minus(16), 28}) == 15);
    CHECK(folded(OpShiftRightArithmetic, {minus(16), 2}) == minus(4));
    CHECK(folded(OpBitwiseOr, {12, 10}) == 14);
    CHECK(folded(OpBitwiseXor, {12, 10}) == 6);
    CHECK(folded(OpBitwiseAnd, {12, 10}) == 8);

    for (const std::uint32_t opcode : {OpUDiv, OpUMod, OpSDiv, OpSRem, OpSMod})
        CHECK(folded(opcode, {8, 0}) == unknown);
    CHECK(folded(OpSDiv, {0x80000000, minus(1)}) == unknown);
    CHECK(folded(OpShiftRightArithmetic, {minus(1), 32}) == unknown);
    CHECK(folded(9999, {1, 1}) == unknown);
}

TEST_CASE("Comparisons and logic") {
    CHECK(truthTable(OpIEqual) == "FTFT");
    CHECK(truthTable(OpINotEqual) == "TFTF");
    CHECK(truthTable(OpUGreaterThan) == "TFFF");
    CHECK(truthTable(OpSGreaterThan) == "FFTF");
    CHECK(truthTable(OpUGreaterThanEqual) == "TTFT");
    CHECK(truthTable(OpSGreaterThanEqual) == "FTTT");
    CHECK(truthTable(OpULessThan) == "FFTF");
    CHECK(truthTable(OpSLessThan) == "TFFF");
    CHECK(truthTable(OpULessThanEqual) == "FTTT");
    CHECK(truthTable(OpSLessThanEqual) == "TTFT");
    CHECK(truthTable(OpLogicalEqual) == "FTFT");
    CHECK(truthTable(OpLogicalNotEqual) == "TFTF");
    CHECK(truthTable(OpLogicalOr) == "TTTF");
    CHECK(truthTable(OpLogicalAnd) == "FTFF");
    CHECK(truthTable(OpLogicalNot) == "TFFT");
}

TEST_CASE("Constants of 16 and 64 bits, and booleans") {
    Assembler spirv;
    SUBCASE("16") {
        const Id narrow = spirv.specConstant(1, spirv.uint16, {0xFFFFFFFE}); // A signed literal is sign-extended.
        const Id wide = spirv.value(OpSpecConstantOp, spirv.uint32, {OpSConvert, narrow});
        spirv.mainOfWidth(spirv.value(OpSpecConstantOp, spirv.uint32, {OpSNegate, wide}));
        CHECK(spirv.shader().workgroup[0] == 2);
        CHECK(spirv.shader(given<std::int16_t>(1, -48)).workgroup[0] == 48);
    }
    SUBCASE("64: the high word counts") {
        spirv.mainOfWidth(spirv.specConstant(1, spirv.uint64, {64, 1}));
        rejected(choose(on(devices::nvidia), spirv.read()), eWorkgroupTooLarge);
        CHECK(spirv.shader(given<std::uint64_t>(1, 96)).workgroup[0] == 96);
    }
    SUBCASE("Any VkBool32 but 0 is true") {
        const Id wide = spirv.specConstant(1, spirv.boolean, {}, OpSpecConstantFalse);
        spirv.mainOfWidth(
            spirv.value(OpSpecConstantOp, spirv.uint32, {OpSelect, wide, spirv.number(64), spirv.number(32)}));
        CHECK(spirv.shader().workgroup[0] == 32);
        CHECK(spirv.shader(given<VkBool32>(1, 2)).workgroup[0] == 64);
    }
}

TEST_CASE("Vectors are built, replicated, shuffled and taken apart") {
    Assembler spirv;
    const Id sevens =
        spirv.value(OpSpecConstantCompositeReplicateEXT, spirv.uvec3, {spirv.specConstant(0, spirv.uint32, {7})});
    const Id inserted = spirv.value(OpSpecConstantOp, spirv.uvec3,
                                    {OpCompositeInsert, spirv.number(5), spirv.value(OpConstantNull, spirv.uvec3), 1});
    const Id sums = spirv.value(OpSpecConstantOp, spirv.uvec3, {OpIAdd, sevens, inserted});
    const Id shuffled = spirv.value(OpSpecConstantOp, spirv.uvec3, {OpVectorShuffle, inserted, sums, 4, 1, 5});
    spirv.annotate(OpDecorate, {shuffled, DecorationBuiltIn, BuiltInWorkgroupSize});
    spirv.entryPoint("main");
    CHECK(spirv.shader().workgroup == Workgroup{12, 5, 7});
    CHECK(spirv.shader(given(0, 1U)).workgroup == Workgroup{6, 5, 1});
}

TEST_CASE("Where the workgroup size comes from") {
    Assembler spirv;
    const Id main = spirv.entryPoint("main");
    SUBCASE("Nowhere") { rejected(choose(on(devices::nvidia), spirv.read()), eInvalidWorkgroup); }
    spirv.annotate(OpExecutionMode, {main, ExecutionModeLocalSize, 8, 1, 1});
    SUBCASE("LocalSize needs no feature") {
        CHECK(spirv.shader().workgroup == Workgroup{8, 1, 1});
        CHECK(spirv.shader().features.empty());
    }
    SUBCASE("The built-in beats it, unless there are two that differ") {
        markAsWorkgroupSize(spirv, spirv.number(16));
        markAsWorkgroupSize(spirv, spirv.specConstant(0, spirv.uint32, {16}));
        CHECK(spirv.shader().workgroup == Workgroup{16, 2, 3});
        CHECK(rejected(spirv.read().shader(given(0, 32U)), eInvalidWorkgroup).name == "local_size_x");
    }
    SUBCASE("LocalSizeId needs maintenance4, and must agree with LocalSize") {
        spirv.annotate(OpExecutionModeId, {main, ExecutionModeLocalSizeId, spirv.specConstant(0, spirv.uint32, {8}),
                                           spirv.number(1), spirv.number(1)});
        CHECK(spirv.shader().features == FeatureSet{Feature::eMaintenance4});
        CHECK(spirv.shader().workgroup == Workgroup{8, 1, 1});
        CHECK(rejected(spirv.read().shader(given(0, 32U)), eInvalidWorkgroup).name == "local_size_x");
    }
}

TEST_CASE("Two constants share a SpecId, here through a decoration group") {
    Assembler spirv;
    const Id group = spirv.newId();
    const Id first = spirv.value(OpSpecConstant, spirv.uint32, {2});
    const Id second = spirv.value(OpSpecConstant, spirv.uint32, {3});
    spirv.annotate(OpDecorate, {group, DecorationSpecId, 9});
    spirv.annotate(OpGroupDecorate, {group, first, second});
    spirv.mainOfWidth(spirv.value(OpSpecConstantOp, spirv.uint32, {OpIMul, first, second}));
    CHECK(spirv.shader().workgroup[0] == 6);
    CHECK(spirv.shader(given(9, 5U)).workgroup[0] == 25);
    CHECK(spirv.shader(given(8, 5U)).workgroup[0] == 6);
}

TEST_CASE("The size constant may set the workgroup") {
    Assembler spirv;
    spirv.mainOfWidth(spirv.value(OpSpecConstantOp, spirv.uint32,
                                  {OpIMul, spirv.specConstant(4, spirv.uint32, {0}), spirv.number(40)}));
    const Plan plan = accepted(choose(on(devices::intelUhd), spirv.read(), Request{}.preferSize(32).sizeConstant(4)));
    CHECK(brief(plan) == "require 16: 16");
    CHECK(plan.workgroup[0] == 640);
    CHECK(rejected(choose(on(devices::intelUhd), spirv.read()), eInvalidWorkgroup).id == 4);
}

TEST_CASE("A tile shader is valid, and its workgroup is unknown") {
    Assembler spirv;
    spirv.annotate(OpExecutionMode, {spirv.entryPoint("main"), ExecutionModeTileShadingRateQCOM, 1, 1, 1});
    const Plan plan = accepted(choose(on(devices::adreno830), spirv.read(), Request{}.requireSize(64)));
    CHECK(brief(plan) == "nothing: 64");
    CHECK(plan.workgroup == Workgroup{});
    rejected(choose(on(devices::adreno830), spirv.read(), Request{}.fullSubgroups()), eUnknownLimit);
    rejected(choose(on(devices::adreno650), spirv.read(), Request{}.requireSize(128)), eUnknownLimit);
}

TEST_CASE("Blocks in shared memory have their own layout, and overlap") {
    Assembler spirv;
    const auto block = [&](std::uint32_t stride, std::uint32_t offset) {
        const Id array = spirv.type(OpTypeArray, {spirv.uint32, spirv.number(10)});
        const Id type = spirv.type(OpTypeStruct, {array});
        spirv.annotate(OpDecorate, {array, DecorationArrayStride, stride});
        spirv.annotate(OpDecorate, {type, DecorationBlock});
        spirv.annotate(OpMemberDecorate, {type, 0, DecorationOffset, offset});
        const Id pointer = spirv.type(OpTypePointer, {StorageClassWorkgroup, type});
        return Words{OpLoad, type, spirv.newId(), spirv.value(OpVariable, pointer, {StorageClassWorkgroup})};
    };
    const Id main = spirv.entryPoint("main", ExecutionModelGLCompute, {block(16, 8), block(4, 100)});
    spirv.annotate(OpExecutionMode, {main, ExecutionModeLocalSize, 1, 1, 1});
    CHECK(spirv.shader().sharedMemory == 168);
}
