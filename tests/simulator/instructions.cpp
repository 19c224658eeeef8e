// Each instruction on edge values, on the simulator and on a device.

#include "both.hpp"
#include "support/skip.hpp"

#include <floats.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace {

namespace sim = vksg::sim;

struct Expression {
    std::string text;
    std::string where = "true"; ///< The operands for which Vulkan defines it.
    double tolerance = 0;       ///< In units in the last place of the result, or of 1 if that is larger.
};
using Expressions = std::vector<Expression>;

struct NumberType {
    std::string name;
    std::string vector; ///< Without the number of components.
    unsigned bits;
    bool isFloat = false;
    bool isSigned = false;
};

const std::array<NumberType, 11> numberTypes{{
    {"uint8_t", "u8vec", 8},
    {"int8_t", "i8vec", 8, false, true},
    {"uint16_t", "u16vec", 16},
    {"int16_t", "i16vec", 16, false, true},
    {"uint", "uvec", 32},
    {"int", "ivec", 32, false, true},
    {"uint64_t", "u64vec", 64},
    {"int64_t", "i64vec", 64, false, true},
    {"float16_t", "f16vec", 16, true},
    {"float", "vec", 32, true},
    {"double", "dvec", 64, true},
}};

constexpr std::size_t edgeCount = 16;

std::vector<std::uint64_t> edgesOf(const NumberType& type) {
    const std::uint64_t top = std::uint64_t{1} << (type.bits - 1);
    if (!type.isFloat)
        return {0,       1,   2,       3,     7,     8,     type.bits - 1,      type.bits,
                top - 1, top, top + 1, ~0ULL, ~1ULL, ~6ULL, 0x0123456789ABCDEF, 0xA5A5A5A55A5A5A5A};
    std::vector<std::uint64_t> edges;
    for (const double x :
         {0.0, -0.0, 1.0, -1.0, 0.5, -0.5, 1.5, 2.5, -2.5, 0.1, -0.75, 3.0, std::numbers::pi, 0.999, -7.3, 100.25})
        edges.push_back(sim::fromReal(x, type.bits));
    return edges;
}

/// Each invocation has operands a, b and c of type T, and vectors u and v of them. Every pair of edges is an (a, b).
std::string shaderFor(const NumberType& type, const Expressions& expressions, const std::string& declarations) {
    const std::string bits = std::to_string(type.bits);
    std::string from = "T(x)";
    std::string to = "uint64_t(uint" + bits + "_t(x))";
    if (type.isFloat) {
        const std::array names{"float16", "float", "double"};
        const std::string real = names.at(type.bits / 32);
        const std::string size = type.bits == 32 ? "" : bits;
        from = "uint" + size + "BitsTo" + static_cast<char>(real[0] - 'a' + 'A') + real.substr(1) + "(uint" + bits +
               "_t(x))";
        to = "uint64_t(" + real + "BitsToUint" + size + "(x))";
    }
    std::string glsl = "#define T " + type.name + "\n#define BITS " + bits + "\n";
    for (const char* count : {"2", "3", "4"})
        glsl.append("#define V").append(count).append(" ").append(type.vector).append(count).append("\n");
    glsl += "T operand(uint64_t x) { return " + from + "; }\nuint64_t bitsOf(T x) { return " + to + "; }\n" +
            declarations + R"(
        layout(local_size_x = 64) in;
        layout(binding = 0) readonly buffer In { uint64_t edges[]; };
        layout(binding = 1) writeonly buffer Out { uint64_t results[]; };
        void main() {
            const T a = operand(edges[ID % 16]), b = operand(edges[ID / 16]), c = operand(edges[(ID * 7 + ID / 16 * 3) % 16]);
            const V4 u = V4(a, b, c, a), v = V4(c, a, a, b);
    )";
    for (std::size_t i = 0; i < expressions.size(); ++i)
        glsl += "if (" + expressions[i].where + ") results[" + std::to_string(256 * i) + " + ID] = bitsOf(T(" +
                expressions[i].text + "));\n";
    return glsl + "}\n";
}

bool agree(const NumberType& type, double tolerance, std::uint64_t simulated, std::uint64_t real) {
    if (simulated == real || !type.isFloat) return simulated == real;
    const double x = sim::toReal(simulated, type.bits);
    const double y = sim::toReal(real, type.bits);
    const double unit = sim::toReal(sim::fromReal(1, type.bits) + 1, type.bits) - 1;
    return (std::isnan(x) && std::isnan(y)) || std::abs(x - y) <= tolerance * unit * std::max(std::abs(x), 1.0);
}

void compareOn(const NumberType& type, const Expressions& expressions, const std::string& declarations = "",
               std::vector<std::uint64_t> edges = {}) {
    constexpr std::size_t each = edgeCount * edgeCount;
    if (edges.empty()) edges = edgesOf(type);
    const auto [simulated, real] =
        test::runOnBoth(shaderFor(type, expressions, declarations), each / 64, edges, each * expressions.size());
    for (std::size_t i = 0; i < expressions.size(); ++i) {
        std::size_t id = 0;
        while (id < each && agree(type, expressions[i].tolerance, simulated[i * each + id], real[i * each + id])) ++id;
        const auto show = [&](std::uint64_t bits) {
            return type.isFloat ? std::to_string(sim::toReal(bits, type.bits)) : std::to_string(bits);
        };
        CHECK_MESSAGE(id == each, type.name, " ", expressions[i].text, " with a = ", show(edges[id % 16]),
                      " and b = ", show(edges[id / 16]), " is ", show(simulated[i * each + id]), ", and on the device ",
                      show(real[i * each + id]));
    }
    test::summarize(expressions.size(), "expressions of " + type.name);
}

void add(Expressions& expressions, std::initializer_list<const char*> texts, const std::string& where = "true",
         double tolerance = 0) {
    for (const char* text : texts) expressions.push_back({text, where, tolerance});
}

/// Declares a function for an instruction that GLSL has no words for.
std::string instruction(int opcode, const std::string& signature, const std::string& more = "") {
    return "spirv_instruction(" + more + "id = " + std::to_string(opcode) + ") " + signature + ";\n";
}

const std::string glslSet = "set = \"GLSL.std.450\", ";

Expressions forAllNumbers() {
    Expressions all;
    add(all, {"a + b",
              "a - b",
              "a * b",
              "-a",
              "a == b",
              "a != b",
              "a < b",
              "a <= b",
              "a > b",
              "a >= b",
              "min(a, b)",
              "max(a, b)",
              "mix(u, v, lessThan(u, v)).y",
              "any(lessThan(u, v))",
              "all(lessThanEqual(u, v))",
              "(u + v)[ID % 4]",
              "(u.wzy - v.xxz).z",
              "(a < b) != (b < c)",
              "(a < b) == (b < c)",
              "!(a < b) || b < c",
              "a < b && b < c"});
    add(all, {"clamp(a, b, c)"}, "b <= c");
    add(all,
        {"subgroupMin(a)", "subgroupMax(a)", "subgroupInclusiveMin(c)", "subgroupInclusiveMax(c)",
         "subgroupBroadcastFirst(c)", "subgroupAllEqual(b)", "subgroupAllEqual(u)"},
        "ID % 5 != 0");
    add(all, {"subgroupBroadcast(c, 3)", "subgroupShuffle(u, (LANE * 3 + 1) % gl_SubgroupSize).z",
              "subgroupShuffleXor(c, 1)", "mix(a, subgroupShuffleUp(c, 2), LANE >= 2)",
              "mix(a, subgroupShuffleDown(c, 1), LANE + 1 < gl_SubgroupSize)", "subgroupQuadBroadcast(c, 2)",
              "subgroupQuadSwapHorizontal(c)", "subgroupQuadSwapVertical(c)", "subgroupQuadSwapDiagonal(c)"});
    return all;
}

TEST_SUITE_BEGIN("device");

void compareIntegers(const NumberType& type) {
    Expressions all = forAllNumbers();
    add(all, {"a & b", "a | b", "a ^ b", "~a", "int8_t(a)", "uint8_t(a)", "int16_t(a)", "uint16_t(a)", "int(a)",
              "uint(a)", "int64_t(a) >> 8", "uint64_t(a) >> 8"});
    add(all, {"a << b", "a >> b"}, "b >= T(0) && b < T(BITS)");
    add(all, {"a / b"}, "b != T(0) && b != T(-1)");
    add(all, {"a % b"}, "b > T(0) && a >= T(0)");
    add(all, {"float(a)", "double(a)", "float16_t(a)"}, type.isSigned ? "a > T(-100) && a < T(100)" : "a < T(100)");
    add(all,
        {"subgroupAdd(c)", "subgroupMul(c | T(1))", "subgroupAnd(c)", "subgroupOr(c)", "subgroupXor(c)",
         "subgroupInclusiveAdd(c)", "subgroupExclusiveAdd(c)", "subgroupExclusiveMul(c)", "subgroupExclusiveMin(c)",
         "subgroupExclusiveMax(c)", "subgroupExclusiveAnd(c)", "subgroupInclusiveOr(c)", "subgroupExclusiveXor(c)"},
        "ID % 5 != 0");
    if (type.isSigned) add(all, {"abs(a)", "sign(a)"});
    compareOn(type, all);
}

TEST_CASE("integers of up to 32 bits") { std::ranges::for_each(std::span{numberTypes}.first(6), compareIntegers); }

/// Some of these pass through 64 bits.
void compareBitsOfWords() {
    for (const NumberType& type : std::span{numberTypes}.subspan(4, 2)) {
        Expressions all;
        add(all,
            {"bitCount(a)", "findLSB(a)", "findMSB(a)", "bitfieldReverse(a)", "high(a, b)", "carry(a, b)",
             "borrow(a, b)", "unpack8(a)[ID % 4]", "unpack16(a)[ID % 2]", "pack32(u8vec4(u))", "pack32(u16vec2(u))",
             "pack64(uvec2(u)) >> 16", "unpackDouble2x32(packDouble2x32(uvec2(a, 5))).x", "withPart(u, c, ID % 4).y"});
        add(all, {"bitfieldExtract(a, int(b), int(c))", "bitfieldInsert(a, T(0x9E3779B9u), int(b), int(c))"},
            "uint(b) <= 32 && uint(c) <= 32 - uint(b)");
        add(all, {"remainder(a, b)", "modulo(a, b)"}, "int(b) > 0 && int(a) >= 0");
        compareOn(type, all,
                  instruction(138, "T remainder(T x, T y)") + instruction(139, "T modulo(T x, T y)") +
                      instruction(78, "V4 withPart(V4 x, T y, uint i)") + "T high(T x, T y) { T h, l; " +
                      (type.isSigned ? "i" : "u") + R"(mulExtended(x, y, h, l); return h ^ l; }
            uint carry(T x, T y) { uint over, sum = uaddCarry(x, y, over); return sum * 2 + over; }
            uint borrow(T x, T y) { uint under, rest = usubBorrow(x, y, under); return rest * 2 + under; }
        )");
    }
}

TEST_CASE("integer dot products") {
    const std::string needs =
        R"(extensions = ["SPV_KHR_integer_dot_product"], capabilities = [6016, 6017, 6018, 6019], )";
    std::string declarations;
    Expressions all;
    for (int i = 0; i < 6; ++i) {
        const std::string name = "dot" + std::to_string(i);
        const std::string result = i % 3 == 1 ? "uint" : "int";
        const std::string total = i < 3 ? "" : ", " + result + " z";
        const std::string given = i < 3 ? "" : ", " + result + "(c)";
        const std::string left = i % 3 == 1 ? "u8vec4" : "i8vec4";
        const std::string right = i % 3 == 0 ? "i8vec4" : "u8vec4";
        std::ostringstream packed;
        std::ostringstream apart;
        std::ostringstream call;
        packed << result << " " << name << "(uint x, uint y" << total << ", spirv_literal int format)";
        apart << result << " " << name << "(" << left << " x, " << right << " y" << total << ")";
        call << name << "(" << left << "(u), " << right << "(v)" << given << ")";
        declarations += instruction(4450 + i, packed.str(), needs) + instruction(4450 + i, apart.str(), needs);
        all.push_back({call.str()});
        all.push_back({std::string{name}.append("(a, b").append(given).append(", 0)")});
    }
    compareOn(numberTypes[4], all, declarations);
}

TEST_CASE("ballots, votes and masks") {
    Expressions all;
    add(all,
        {"subgroupBallot(a < c).x", "subgroupBallot(true).y", "subgroupBallotBitCount(subgroupBallot(a < c))",
         "subgroupBallotInclusiveBitCount(subgroupBallot(a < c))",
         "subgroupBallotExclusiveBitCount(subgroupBallot(a < c))", "subgroupBallotFindLSB(subgroupBallot(true))",
         "subgroupBallotFindMSB(subgroupBallot(true))", "subgroupBallotBitExtract(subgroupBallot(a < c), 2)",
         "subgroupInverseBallot(subgroupBallot(a < c))", "subgroupElect()", "subgroupAny(a == c)",
         "subgroupAll(a != c)", "subgroupAnd(a < c)", "subgroupOr(a < c)", "subgroupInclusiveXor(a < c)"},
        "ID % 3 != 0");
    add(all, {"gl_SubgroupEqMask.x", "gl_SubgroupGeMask.x", "gl_SubgroupGtMask.x", "gl_SubgroupLeMask.x",
              "gl_SubgroupLtMask.x", "gl_SubgroupSize", "gl_NumSubgroups", "gl_SubgroupID", "LANE",
              "gl_NumWorkGroups.x", "gl_WorkGroupID.x", "INDEX"});
    compareOn(numberTypes[4], all);
}

void compareFloats(const NumberType& type) {
    Expressions all = forAllNumbers();
    add(all, {"abs(a)", "sign(a)", "floor(a)", "ceil(a)", "trunc(a)", "step(a, b)", "int(a)", "int64_t(a)", "int8_t(a)",
              "uint(abs(a))", "uint16_t(abs(a))", "double(a)", "whole(a)", "significand(a)", "exponent(a)",
              "ldexp(a, int(ID % 7) - 3)"});
    add(all, {"roundEven(a)"}, test::device().has("ties-to-even") ? "true" : "fract(a) != T(0.5)");
    add(all, {"round(a)"}, "fract(a) != T(0.5)");
    add(all, {"float(a)"}, "true", type.bits == 64 ? 0x1p29 : 0);
    add(all, {"fract(a)", "fma(a, b, T(0.5))", "length(u.xyz)", "distance(u.xy, v.zw)"}, "true",
        0x1p3 * (type.bits == 64 ? 0x1p29 : 1));
    const std::string small = "abs(a) < T(4) && abs(b) < T(4) && abs(c) < T(4)";
    add(all,
        {"mix(a, b, c)", "dot(u, v)", "cross(u.xyz, v.xyz)[ID % 3]", "reflect(u.xy, V2(0.6, 0.8)).y",
         "faceforward(u.xy, V2(1, 0), v.xy).y"},
        small, 64);
    add(all, {"subgroupAdd(c)", "subgroupInclusiveAdd(c)", "subgroupExclusiveAdd(c)", "subgroupExclusiveMul(c / T(2))"},
        small, 64);
    add(all, {"subgroupExclusiveMin(c)", "subgroupExclusiveMax(c)"});
    // Vulkan asks no more of a double here than of a float.
    const double single = type.bits == 64 ? 0x1p29 : 1;
    add(all, {"a / b", "normalize(u.xy).x"}, "b != T(0)", 8 * single);
    add(all, {"sqrt(a)", "inversesqrt(a)"}, "a > T(0)", 8 * single);
    add(all, {"smoothstep(a, b, c)"}, "a + T(0.25) < b", 32 * single);
    add(all, {"refract(normalize(u.xy), V2(0.6, 0.8), T(0.7)).x"}, "b != T(0)", 32 * single);
    add(all, {"mod(a, b)"}, small + " && b != T(0) && abs(fract(a / b) - T(0.5)) < T(0.4)", 16 * single);
    compareOn(type, all, R"(T whole(T x) { T i, f = modf(x, i); return i * T(2) + f; }
            T significand(T x) { int e; return frexp(x, e); }
            int exponent(T x) { int e; frexp(x, e); return e; }
        )");
}

TEST_CASE("floats of up to 32 bits") { std::ranges::for_each(std::span{numberTypes}.subspan(8, 2), compareFloats); }

TEST_CASE("transcendental functions, within Vulkan's bounds") {
    for (const NumberType& type : std::span{numberTypes}.subspan(8, 2)) {
        const double loose = type.bits == 16 ? 16 : 4096;
        Expressions all;
        add(all, {"radians(a)", "degrees(a)", "exp(a)", "exp2(a)", "sinh(a)", "cosh(a)", "tanh(a)"}, "abs(a) < T(4)",
            16);
        add(all, {"sin(a)", "cos(a)", "atan(a)", "asinh(a)"}, "abs(a) < T(3.2)", loose);
        add(all, {"tan(a)", "asin(a)", "acos(a)", "atanh(a)"}, "abs(a) < T(0.9)", loose);
        add(all, {"log(a)", "log2(a)", "acosh(a + T(1))"}, "a > T(0)", 16);
        add(all, {"pow(a, b)"}, "a > T(0) && a < T(4) && abs(b) < T(4)", 64);
        add(all, {"atan(a, b)"}, "a != T(0)", loose);
        compareOn(type, all);
    }
}

TEST_CASE("matrices and packed floats") {
    const std::string small = "abs(a) < 4 && abs(b) < 4 && abs(c) < 4";
    Expressions all;
    add(all,
        {"(mat3x2(u, v.xy) * v.xyz)[ID % 2]", "(u.xy * mat3x2(u, v.xy))[ID % 3]",
         "(mat3x2(u, v.xy) * mat2x3(v, u.yz))[ID % 2][ID / 2 % 2]", "(mat2(u) * c)[1][0]",
         "transpose(mat3x2(u, v.xy))[ID % 2][ID % 3]", "outerProduct(u.xyz, v.xy)[ID % 2][ID % 3]",
         "determinant(mat2(u))", "determinant(mat3(u, v, c))", "determinant(mat4(u, v, u.wzyx, v.yxwz) / 4)",
         "inverse(mat2(u) + mat2(9))[ID % 2][ID / 2 % 2]", "inverse(mat3(u, v, c) + mat3(15))[ID % 3][ID / 3 % 3]",
         "inverse(mat4(u, v, u.wzyx, v.yxwz) + mat4(20))[ID % 4][ID / 4 % 4]"},
        small, 256);
    // A half or a tie may be rounded either way, and a zero may lose its sign, so these pack none.
    add(all, {"packHalf2x16(floor(u.xy * 4) / 4 + 0.125) >> 8", "packUnorm4x8(floor(u * 5) / 5) >> 8",
              "packUnorm2x16(floor(u.xy * 5) / 5) >> 8", "packSnorm4x8(floor(u * 3) / 3) >> 8",
              "packSnorm2x16(floor(u.xy * 7) / 7) >> 8", "quantize(floor(a * 4) / 4)",
              "unpackHalf2x16(0x3C01C500u + ID * 0x10003u)[ID % 2]"});
    add(all,
        {"unpackUnorm4x8(ID * 0x01030507u)[ID % 4]", "unpackSnorm4x8(ID * 0x01030507u)[ID % 4]",
         "unpackUnorm2x16(ID * 0x01030507u)[ID % 2]", "unpackSnorm2x16(ID * 0x01030507u)[ID % 2]"},
        "true", 4);
    add(all, {"remainder(a, b)"}, small + " && b != 0 && abs(fract(a / b) - 0.5) < 0.4", 16);
    compareOn(numberTypes[9], all,
              instruction(116, "float quantize(float x)") + instruction(140, "float remainder(float x, float y)"));
}

TEST_CASE("infinities and NaN") {
    std::vector<std::uint64_t> edges = edgesOf(numberTypes[9]);
    std::ranges::copy(std::array{0x7F800000U, 0xFF800000U, 0x7FC00000U, 0x7F7FFFFFU}, edges.end() - 4);
    // Without this mode, a driver may assume that there are none.
    std::string declarations =
        "spirv_execution_mode(extensions = [\"SPV_KHR_float_controls\"], capabilities = [4466], 4461, 32);\n" +
        instruction(79, "float nmin(float x, float y)", glslSet) +
        instruction(80, "float nmax(float x, float y)", glslSet) +
        instruction(81, "float nclamp(float x, float y, float z)", glslSet);
    Expressions all;
    add(all, {"isnan(a)", "isinf(a)", "a + b", "nmin(a, b)", "nmax(a, b)", "nclamp(a, -1.0, 2.0)"});
    for (int opcode = 180; opcode <= 191; ++opcode) {
        declarations += instruction(opcode, "bool compare" + std::to_string(opcode) + "(float x, float y)");
        all.push_back({"compare" + std::to_string(opcode) + "(a, b)"});
    }
    compareOn(numberTypes[9], all, declarations, edges);
}

TEST_CASE("atomics") {
    Expressions all;
    for (const std::string operation : {"Add", "Min", "Max", "And", "Or", "Xor", "Exchange"})
        all.push_back({"(own[INDEX] = a, atomic" + operation + "(own[INDEX], b) * T(3) + own[INDEX])"});
    add(all, {"(own[INDEX] = a, atomicCompSwap(own[INDEX], b, c) * T(3) + own[INDEX])"});
    for (const NumberType& type : std::span{numberTypes}.subspan(4, 2)) compareOn(type, all, "shared T own[64];\n");
}

TEST_SUITE_END();

TEST_CASE("64-bit numbers" * doctest::test_suite("device-64-bit")) {
    if (!test::device().has("64-bit")) {
        support::skipSuite("The device's compiler crashes on these.");
        return;
    }
    std::ranges::for_each(std::span{numberTypes}.subspan(6, 2), compareIntegers);
    compareFloats(numberTypes[10]);
    compareBitsOfWords();
}

TEST_CASE("clusters" * doctest::test_suite("device-clusters")) {
    if (!test::device().has("clustered")) {
        support::skipSuite("The device has no clustered operations.");
        return;
    }
    Expressions all;
    add(all,
        {"subgroupClusteredAdd(c, 1)", "subgroupClusteredAdd(c, 2)", "subgroupClusteredMul(c, 4)",
         "subgroupClusteredMin(c, 4)", "subgroupClusteredMax(c, 2)", "subgroupClusteredAnd(c, 2)",
         "subgroupClusteredOr(c, 4)", "subgroupClusteredXor(c, 4)"},
        "ID % 5 != 0");
    compareOn(numberTypes[5], all);
}

TEST_CASE("rotation" * doctest::test_suite("device-rotation")) {
    if (!test::device().has("VK_KHR_shader_subgroup_rotate")) {
        support::skipSuite("The device cannot rotate.");
        return;
    }
    const std::string needs = R"(extensions = ["SPV_KHR_subgroup_rotate"], capabilities = [6026], )";
    Expressions all;
    add(all,
        {"rotate(3u, c, 1u)", "rotate(3u, c, gl_WorkGroupID.x)", "rotate(3u, c, 3u, 4u)", "rotate(3u, c, 1u, 2u)"});
    compareOn(numberTypes[4], all,
              instruction(4431, "T rotate(uint scope, T x, uint by)", needs) +
                  instruction(4431, "T rotate(uint scope, T x, uint by, uint cluster)", needs));
}

} // namespace
