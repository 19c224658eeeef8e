// Seeded random programs with divergent loops, calls and subgroup operations, on the simulator and on a device.

#include "both.hpp"
#include "support/random_text.hpp"

#include <algorithm>
#include <random>

namespace {

const support::Grammar grammar{
    // Variables, numbers, expressions and conditions.
    {'V', {"a", "b", "c", "d"}},
    {'N', {"1u", "2u", "3u", "5u", "7u", "40503u", "2654435761u"}},
    {'E',
     {"$V", "$V", "$N", "INDEX", "($E + $E)", "($E * $N)", "($E ^ $E)", "($E >> ($E & 15u))", "min($E, $E)",
      "($E / ($E | 1u))", "($C ? $E : $E)", "table[$E % 4u]"}},
    {'C', {"($V & 1u) == 0u", "$E % 3u == 0u", "$E < $E", "(LANE & $N) != 0u", "($C && $C)", "($C || $C)"}},
    // Subgroup operations that are defined for any set of active lanes.
    {'G',
     {"subgroupAdd($V)", "subgroupInclusiveAdd($E)", "subgroupExclusiveXor($E)", "subgroupMin($E)",
      "subgroupBroadcastFirst($E)", "subgroupBallot($C).x", "subgroupBallotExclusiveBitCount(subgroupBallot($C))",
      "uint(subgroupElect())", "uint(subgroupAny($C))", "uint(subgroupAll($C))",
      "subgroupShuffle($E, subgroupBallotFindMSB(subgroupBallot(true)))"}},
    // Statements that stay within a lane. No device promises which lanes share a case of a switch.
    {'P', {"$V += $N;", "$V = $E;", "table[$E % 4u] ^= $E;"}},
    // Any statements, and those inside a loop.
    {'S',
     {"$V += $G;", "$V ^= $G; $S", "$P $S", "if ($C) { $S $S }", "if ($C) { $S } else { $S $S }", "$V += CALL($E, $V);",
      "for (uint i = 0u, n = $E % 4u; i < n; ++i) { $L $L }", "{ uint i = $E % 3u; do { $L } while (i-- > 0u); }",
      "switch ($E % 4u) { case 0u: $P case 1u: $P break; case 2u: break; default: $P }",
      "if ($C && $C) { $V += $G; return $E; }",
      // The simulator unrolls these, wholly or in part.
      "for (uint i = 0u; i < $N % 5u; ++i) { table[i] += $E; $L }", "for (uint i = 0u; i < 37u; ++i) { $P a += i; }",
      "for (uint i = 0u; i < 4u; ++i) { for (uint j = i; j < 3u; ++j) table[j] ^= $E; if ($C) i += 1u; }",
      "for (uint i = 0u; i < 4u; ++i) { $I $I }", "for (uint i = 3u; i != 0u; --i) { if ($K) { $I } else { $I } }"}},
    // Nested conditions in a short loop. Its counter decides some, so each unrolled round has other dead blocks.
    {'K', {"i > 0u", "i == 2u", "i < 2u", "(i > 1u && $C)", "($C || i == 1u)", "($K && $K)", "($K || $K)"}},
    {'I',
     {"if ($K) if (table[i] != 0u && table[i] > $V) $P", "if ($K) { if ($C && $C) { $I } else { $P } }",
      "if ($C) { $I } else if ($K) { $I }", "$V += $K ? ($C || $C ? $G : $E) : $E;", "if ($K) { $S }",
      "if ($K) continue; $I", "switch (i) { case 1u: if ($C || $C) $P case 2u: $P break; default: $P }"}},
    {'L', {"$V += $G + i;", "$S", "$S $L", "if ($C) { $V += $G; break; } $L", "if ($C) continue; $L"}},
};

std::string program(std::uint32_t seed, bool reconvergesMaximally) {
    std::mt19937 random{seed};
    std::string glsl = "uint f0(uint x, inout uint y) { y += x; return subgroupMax(y); }\n";
    if (reconvergesMaximally) glsl += "spirv_execution_mode(extensions = [\"SPV_KHR_maximal_reconvergence\"], 6023);\n";
    for (int i = 1; i <= 2; ++i)
        glsl += "#undef CALL\n#define CALL f" + std::to_string(i - 1) + "\nuint f" + std::to_string(i) +
                support::expand(grammar, R"((uint a, inout uint b) {
            uint c = a * 3u, d = INDEX, table[4] = uint[](a, b, c, d);
            $S $S $S
            return a ^ b * 3u ^ c * 5u ^ d * 7u ^ table[0] ^ table[1] ^ table[2] ^ table[3];
        }
        )",
                                5, random);
    // The last subgroup is partial at every size.
    return glsl + R"(
        layout(local_size_x = 67) in;
        layout(binding = 0) readonly buffer In { uvec2 inputs[]; };
        layout(binding = 1) writeonly buffer Out { uvec2 outputs[]; };
        void main() {
            uint b = inputs[ID].y;
            const uint a = f2(inputs[ID].x, b);
            outputs[ID] = uvec2(a + subgroupAdd(1u), b);
        })";
}

std::uint32_t programCount() {
    const char* wanted = std::getenv("VK_SUBGROUP_RANDOM_PROGRAMS");
    return static_cast<std::uint32_t>(wanted != nullptr ? std::stoul(wanted) : 12);
}

TEST_CASE("No random program is refused, and spirv-opt changes no result" * doctest::test_suite("programs")) {
    for (std::uint32_t seed = 0; seed < programCount(); ++seed) {
        const std::string glsl = program(seed, false);
        INFO("seed ", seed, ":\n", glsl);
        const auto results = [&](const test::Words& spirv) {
            std::vector<std::uint64_t> memory(std::size_t{2} * 67);
            std::ranges::generate(memory, std::mt19937_64{seed});
            const std::span bytes = std::as_writable_bytes(std::span{memory});
            vksg::sim::Dispatch dispatch;
            dispatch.bindings = {{0, 0, 0, bytes.first(bytes.size() / 2)}, {0, 1, 0, bytes.last(bytes.size() / 2)}};
            // With one lane, an optimizer cannot change which lanes are active together.
            CHECK(vksg::sim::Kernel{spirv}.run(dispatch, {1}).finished);
            return memory;
        };
        const test::Words spirv = test::compile(glsl);
        CHECK(results(spirv) == results(test::optimize(spirv)));
    }
}

TEST_CASE("random programs" * doctest::test_suite("device")) {
    const std::uint32_t count = programCount();
    for (std::uint32_t i = 0; i < count; ++i) {
        const std::uint32_t seed = 100'000 * test::device().subgroupSize() + i;
        std::vector<std::uint64_t> input(std::size_t{2} * 67);
        std::ranges::generate(input, std::mt19937_64{seed});
        const std::string glsl = program(seed, test::device().has("VK_KHR_shader_maximal_reconvergence"));
        // Optimized code keeps its variables in OpPhi.
        const auto [simulated, real] = test::runOnBoth(glsl, 2, input, input.size(), i % 2 == 0 ? "" : "-Os");
        CHECK_MESSAGE(simulated == real, "seed ", seed, ":\n", glsl);
    }
    test::summarize(count, "random programs");
}

} // namespace
