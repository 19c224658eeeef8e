#include "programs.hpp"

#include "support/glsl.hpp"
#include "support/random_text.hpp"

#include <random>
#include <vector>

namespace test {
namespace {

const support::Grammar programRules{
    // Variables, numbers and expressions. u starts out the same in the whole workgroup, and s in each subgroup.
    {'V', {"a", "b", "c"}},
    {'N', {"1u", "2u", "3u", "5u", "7u", "40503u"}},
    {'U', {"u", "gl_WorkGroupID.x", "($U + $N)", "($U * $N >> 2)", "inputs[$U % 8u]"}},
    {'E', {"$V", "$V", "$U", "s", "INDEX", "($E + $E)", "($E * $N)", "($E ^ $E)", "($C ? $E : $E)", "table[$E % 4u]"}},
    {'C',
     {"($V & 1u) == 0u", "$E % 3u == 0u", "$U % 2u == 0u", "s % 2u == 0u", "(LANE & $N) != 0u", "($C && $C)",
      "($C || $G % 2u == 0u)", "subgroupElect()", "subgroupAny($C)"}},
    // Subgroup operations that are defined for any set of active lanes.
    {'G',
     {"subgroupAdd($V)", "subgroupInclusiveAdd($E)", "subgroupExclusiveXor($E)", "subgroupMin($E)",
      "subgroupBroadcastFirst($E)", "subgroupBallot($C).x", "subgroupBallotExclusiveBitCount(subgroupBallot($C))",
      "uint(subgroupAll($C))", "subgroupShuffle($E, subgroupBallotFindMSB(subgroupBallot(true)))"}},
    // Any statements, and those inside a loop. No two values share a case, where devices may part lanes or not.
    {'S',
     {"$V += $G;", "$V = $E; $S", "u = $U;", "u += $E; $S", "table[$E % 4u] ^= $G;", "if ($C) { $S $S }",
      "if ($C) { $S } else { $S $S }", "$V += CALL($E, $V);", "if ($C) $V += 3u; else if ($C) return $E;",
      "for (uint i = 0u, n = $E % 4u; i < n; ++i) { $L $L }", "for (uint i = 0u; i < $U % 3u; ++i) { $L $L }",
      "{ uint i = $E % 3u; do { $L } while (i-- > 0u); }", "if ($C && $C) { $V += $G; return $E; }",
      "switch ($E % 4u) { case 0u: $S break; case 1u: $V += 1u; break; case 2u: break; default: $S }",
      "for (uint i = $E % 4u; i > 0u; --i) { if ($C) return i; $V += i; }",
      "for (uint i = 0u; subgroupAny(i < $V % 3u) && i < 3u; ++i) { $L }"}},
    {'L', {"$V += $G + i;", "$S", "$S $L", "if ($C) { $V += $G; break; } $L", "if ($C) continue; $L"}},
};

} // namespace

std::vector<std::uint32_t> randomProgram(std::uint32_t seed, bool hasMaximalReconvergence) {
    std::mt19937 random{seed};
    const auto function = [&](const std::string& name, const std::string& callee) {
        return "#undef CALL\n#define CALL " + callee + "\nuint " + name +
               support::expand(programRules, R"((uint a, inout uint b) {
            uint c = a * 3u, s = gl_SubgroupID, u = inputs[gl_WorkGroupID.x], table[4] = uint[](a, b, c, s);
            $S
            $S
            $S
            return a ^ b * 3u ^ c * 5u ^ u * 7u ^ table[0] ^ table[1] ^ table[2] ^ table[3];
        }
        )",
                               4, random);
    };
    std::string glsl = R"(#version 460
        #extension GL_GOOGLE_include_directive : require
        #include "common.glsl"
        #ifdef RECONVERGES
        spirv_execution_mode(extensions = ["SPV_KHR_maximal_reconvergence"], 6023);
        #endif
        uint inner(uint x, inout uint y) { y += x; return subgroupMax(y); }
    )";
    glsl += function("middle", "inner");
    glsl += function("outer", "middle");
    glsl += R"(
        void main() {
            uint b = inputs[ID] >> 9;
            put(outer(inputs[ID], b));
            put(b), put(subgroupAdd(1u));
            outputs[ID] = digest;
        })";
    const std::string define = hasMaximalReconvergence ? " -DRECONVERGES=1" : "";
    return support::compileGlsl(TESTS "/emulation/shaders/random.comp", glsl, "--target-env vulkan1.2" + define);
}

} // namespace test
