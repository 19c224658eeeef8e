// Modules that are damaged, too large or not for the simulator.

#include "compile.hpp"
#include "fuzz_target.hpp"

#include <doctest/doctest.h>
#include <simulator.hpp>

#include <iostream>

namespace {

using Cause = vksg::sim::Refusal::Cause;

void expectRefusal(const test::Words& spirv, Cause cause, const std::string& reason) {
    INFO(reason);
    try {
        static_cast<void>(vksg::sim::Kernel{spirv}.run({}, {32}));
        FAIL_CHECK("It ran.");
    } catch (const vksg::sim::Refusal& refusal) {
        CHECK_MESSAGE(std::string_view{refusal.what()}.find(reason) != std::string_view::npos,
                      std::string{refusal.what()});
        CHECK(refusal.cause == cause);
    }
}

test::Words withBody(const std::string& declarations, const std::string& body, int invocations = 64) {
    return test::compile("KERNEL(" + std::to_string(invocations) + ", uint, uint)\n" + declarations +
                         "\nvoid main() { " + body + " }");
}

TEST_SUITE_BEGIN("bad-modules");

TEST_CASE("A module that is cut short is refused at every length") {
    const test::Words whole = withBody("", "outputs[ID] = subgroupAdd(inputs[ID]);");
    REQUIRE(test::runsOrIsRefused(whole));
    for (std::size_t length = 0; length < whole.size(); ++length)
        CHECK_FALSE(test::runsOrIsRefused(std::span{whole}.first(length)));
}

TEST_CASE("What the simulator does not run is refused by name") {
    expectRefusal(withBody("layout(binding = 2, r32ui) uniform uimage2DMS picture;",
                           "outputs[0] = imageLoad(picture, ivec2(0), 0).x;"),
                  Cause::eUnsupported, "multisampled images");
    expectRefusal(test::compile("void main() { gl_Position = vec4(0); }", "--target-env vulkan1.2 -S vert"),
                  Cause::eUnsupported, "a stage other than compute");
    test::Words spirv = withBody("", "");
    const auto withCapability = [&](std::uint32_t capability) {
        spirv.at(6) = capability;
        return spirv;
    };
    expectRefusal(withCapability(6022), Cause::eUnsupported, "cooperative matrices");
    expectRefusal(withCapability(4229), Cause::eUnsupported, "4-bit floats");
    expectRefusal(withCapability(60'000), Cause::eInvalid, "not valid SPIR-V");
    spirv = withBody("spirv_instruction(extensions = [\"SPV_EXT_future\"], id = 205) int count(uint x);",
                     "outputs[0] = count(ID);");
    expectRefusal(withCapability(60'000), Cause::eUnsupported, "too old for this module");
    spirv.at(1) = 0x10700;
    expectRefusal(spirv, Cause::eUnsupported, "after 1.6");
}

TEST_CASE("When the decoder fails on what the validator let through, the simulator takes the blame") {
    // The validator does not see the operands of OpFmaKHR, whose lengths differ here.
    expectRefusal(withBody("spirv_instruction(id = 4427) vec3 fused(vec2 a, vec3 b, vec3 c);",
                           "outputs[0] = uint(fused(vec2(ID), vec3(ID), vec3(ID)).z);"),
                  Cause::eInternal, "bug in vk-subgroup");
}

TEST_CASE("What would take too much memory or time to load is refused") {
    expectRefusal(withBody("shared uint tile[1 << 28];", "tile[ID] = 1;"), Cause::eTooLarge, "shared memory");
    expectRefusal(withBody("uint own[1 << 14][1 << 14];", "own[ID][ID] = 1;"), Cause::eTooLarge,
                  "variables have too many");
    expectRefusal(withBody("uint own[1 << 19];", "own[ID] = 1;", 1024), Cause::eTooLarge, "local variables");
    expectRefusal(withBody("shared uint one[1 << 17], other[1 << 17];", "one = other;"), Cause::eTooLarge,
                  "copied whole");
    expectRefusal(withBody("layout(local_size_y = 1024) in;", "", 1024), Cause::eTooLarge, "too many invocations");
    std::ostringstream doubling;
    doubling << "void f0() { outputs[0] += 1; }";
    for (int i = 1; i <= 40; ++i) doubling << "void f" << i << "() { f" << i - 1 << "(); f" << i - 1 << "(); }\n";
    expectRefusal(withBody(doubling.str(), "f40();"), Cause::eTooLarge, "once its calls are inlined");
}

TEST_CASE("Seeded damage gives a run within the buffers, or a refusal") {
    std::mt19937 random{1};
    constexpr std::size_t rounds = 300;
    std::size_t ran = 0;
    const std::array names{"bitonic_sort", "cancellation", "hash_table", "image_filters", "look_back", "softmax"};
    for (const std::string name : names) {
        test::Words words = test::compileFile(TESTS "/verify/idioms/" + name + ".comp");
        for (std::size_t round = 0; round < rounds; ++round) {
            test::Words damaged = words;
            damaged[2] = static_cast<std::uint32_t>(random());
            test::damage(damaged, random);
            if (!test::runsOrIsRefused(damaged)) continue;
            words = damaged;
            ++ran;
        }
    }
    std::cout << ran << " of " << names.size() * rounds << " damaged modules ran.\n";
    // The damage must neither stop at the door nor go unnoticed.
    CHECK(ran > names.size() * rounds / 10);
    CHECK(ran < names.size() * rounds * 9 / 10);
}

TEST_SUITE_END();

} // namespace
