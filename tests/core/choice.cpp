// Which of several legal plans is chosen, and what it then promises.

#include "support/checks.hpp"

#include <array>

using namespace vksg;
using namespace test;

namespace {
constexpr auto intel = on(devices::intelUhd);
constexpr auto rdna = on(devices::amdRdna);
} // namespace

static_assert(choose(rdna, compute(64), Request{}.sizeBetween(4, 64).preferSize(32).fullSubgroups())->requiredSize ==
              32);
static_assert(choose(intel, compute(1024), Request{}.requireSize(16)).error().code == eTooManySubgroups);

TEST_CASE("Preferred sizes are tried in order, and never reject") {
    CHECK(brief(choose(intel, compute(64), Request{}.preferSize(64).preferSize(8).preferSize(16))) == "require 8: 8");
    CHECK(brief(choose(intel, compute(512), Request{}.preferSize(8).preferSize(16))) == "require 16: 16");
    CHECK(brief(choose(intel, compute(64), Request{}.preferSize(64))) == "allow-varying: 8..32");
    CHECK(brief(choose(intel, compute(64), Request{}.sizeBetween(16, 32).preferSize(8))) == "require 32: 32");
    CHECK_FALSE(choose(intel, compute(64), Request{}.preferSize(8))->differsFromWish);
    CHECK(choose(intel, compute(64), Request{}.preferSize(64).preferSize(8))->differsFromWish);
}

TEST_CASE("Clamping takes the nearest legal size by ratio") {
    const auto clamped = [](std::uint32_t lanes) {
        return accepted(choose(intel, compute(64), Request{}.clampSize(lanes))).minSize.value();
    };
    CHECK(clamped(0) == 8);
    CHECK(clamped(11) == 8);
    CHECK(clamped(12) == 16);
    CHECK(clamped(23) == 32);
    CHECK(clamped(UINT32_MAX) == 32);
    CHECK(brief(choose(intel, compute(64), Request{}.clampSize(4).sizeBetween(16, 64))) == "require 16: 16");
    CHECK(SizeSet{8, 32}.nearest(16) == 32);
}

TEST_CASE("The driver chooses when every width will do") {
    CHECK(brief(choose(intel, compute(64), Request{}.anySize())) == "allow-varying: 8..32");
    CHECK(brief(choose(intel, compute(64), Request{}.anySize().fullSubgroups())) ==
          "allow-varying, require-full: 8..32 full");
    CHECK(brief(choose(intel, inSpirv(6, compute(64)), Request{}.anySize().fullSubgroups())) ==
          "allow-varying: 8..32 full");
    CHECK(brief(choose(on(devices::nvidia), compute(64), Request{}.anySize())) == "nothing: 32");
    CHECK(brief(choose(intel, compute(64), Request{}.anySize().sizeConstant(3))) == "require 32: 32");
}

TEST_CASE("A cluster size is a lower bound") {
    Shader shader = compute(64);
    shader.clusterSize = 16;
    CHECK(brief(choose(intel, shader)) == "require 32: 32");
    CHECK(possibleSizes(intel, shader) == SizeSet{16, 32});
    CHECK(rejected(choose(intel, shader, Request{}.requireSize(8)), eClusterTooLarge).workingSizes == SizeSet{16, 32});
    rejected(choose(on(devices::lavapipe), shader), eClusterTooLarge);
}

TEST_CASE("Each size is judged with the workgroup that the size constant gives it") {
    const Shader shader{.shapeBySize = shapesBySize([](SubgroupSize size) { return Shape{{size.value(), 40, 1}}; })};
    const Plan plan = accepted(choose(intel, shader, Request{}.preferSize(32).fullSubgroups().sizeConstant(0)));
    CHECK(brief(plan) == "require 16, require-full: 16 full");
    CHECK(plan.workgroup == Workgroup{16, 40, 1});
    CHECK(plan.minSubgroups == 40);
    CHECK(plan.maxSubgroups == 40);
}

TEST_CASE("The largest workgroup for a size") {
    CHECK(largestWorkgroup(intel, 8) == 448);
    CHECK(largestWorkgroup(intel, 32) == 1024);
    CHECK(largestWorkgroup(intel, 64) == 0);
    CHECK(largestWorkgroup(on(devices::lavapipe), 8) == 1024);
    CHECK(largestWorkgroup(on(devices::amdRdna4), 64, inSpirv(5, {.stage = VK_SHADER_STAGE_MESH_BIT_EXT})) == 256);
    CHECK(largestWorkgroup(intel, 32, {.stage = VK_SHADER_STAGE_FRAGMENT_BIT}) == 0);
}

TEST_CASE("A request that contradicts itself says so") {
    CHECK(rejected(choose(intel, compute(64), Request{}.sizeBetween(32, 8)), eContradiction).accepted.empty());
    const Error disjoint =
        rejected(choose(intel, compute(64), Request{}.sizeBetween(8, 16).requireSize(32)), eContradiction);
    CHECK((disjoint.sizes == SizeSet{8, 16} && disjoint.accepted == SizeSet{32}));
    rejected(choose(intel, compute(64), Request{}.sizeIn({})), eContradiction);
}

TEST_CASE("A set of sizes may have gaps") {
    CHECK(brief(choose(intel, compute(64), Request{}.sizeIn({8, 32}))) == "require 32: 32");
    CHECK(brief(choose(intel, compute(64), Request{}.sizeIn({8, 64}).preferSize(16))) == "require 8: 8");
    CHECK(brief(choose(rdna, compute(64), Request{}.sizeIn({8, 32, 64}))) == "allow-varying: 32..64");
    CHECK(rejected(choose(on(devices::amdGcn), compute(64), Request{}.sizeIn({32, 128})), eSizeOutOfRange).accepted ==
          SizeSet{32, 128});
}

TEST_CASE("A message has the cause and its numbers, then what to do, and the VUID last") {
    CHECK(brief(choose(intel, compute(1024), Request{}.requireSize(16))) ==
          "The workgroup has 1024 invocations, but at subgroup size 16 this device's maxComputeWorkgroupSubgroups "
          "allows 896. Shrink the workgroup, or accept 32 if the shader is right there. "
          "[VUID-VkPipelineShaderStageCreateInfo-pNext-02756]");
    CHECK(brief(choose(on(devices::amdGcn), compute(64), Request{}.requireSize(32))) ==
          "Subgroup size 32 is unavailable: this device runs only 64. Accept 64 if the shader is right there, or use "
          "another shader. "
          "[VUID-VkPipelineShaderStageRequiredSubgroupSizeCreateInfo-requiredSubgroupSize-02761]");
    CHECK(choose(on(devices::maliG52), compute(64), Request{}.fullSubgroups()).error().cause() ==
          "Full subgroups need computeFullSubgroups (Vulkan 1.3 or VK_EXT_subgroup_size_control), which this device "
          "lacks.");
    CHECK(check(intel, compute(1), {.requiredSize = 32, .requireFull = true}).error().remedy() ==
          "Make it a multiple of 32.");
}

TEST_CASE("Several shaders share one size") {
    const Pass narrow{compute(16), Request{}.fullSubgroups()};
    const Pass wide{compute(512), Request{}.preferSize(32)};
    const Pass widest{compute(1024)};
    CHECK(accepted(commonSize(intel, std::array{narrow, wide})) == 16);
    CHECK(accepted(commonSize(intel, std::array{Pass{compute(64), Request{}.clampSize(9)}, Pass{compute(64)}})) == 8);
    CHECK(accepted(commonSize(rdna, std::array{wide, widest})) == 32);

    const Error blocked = rejected(commonSize(intel, std::array{narrow, wide, widest}), eTooManySubgroups);
    CHECK(blocked.shaderIndex == 2);
    CHECK(says(blocked, "index 2"));
    CHECK(rejected(commonSize(intel, std::array{narrow, Pass{compute(64), Request{}.requireSize(32)}}), eContradiction)
              .shaderIndex == 1);
    CHECK(rejected(commonSize(on(devices::intelOldDriver), std::array{widest}), eNotSupported).shaderIndex == 0);
}
