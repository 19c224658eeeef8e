// The table of what drivers do, and the guarantees that follow from it.

#include "support/checks.hpp"

using namespace vksg;
using namespace test;

TEST_CASE("Turnip runs a required 128 only with the require-full flag, in any SPIR-V version") {
    const auto turnip = on(devices::adrenoTurnip);
    for (const std::uint32_t minor : {3U, 6U}) {
        const Shader shader = inSpirv(minor, compute(128));
        CHECK(brief(choose(turnip, shader, Request{}.requireSize(128))) == "require 128, require-full: 128 full");
        CHECK(brief(choose(turnip, shader, Request{}.requireSize(128).fullSubgroups())) ==
              "require 128, require-full: 128 full");
        CHECK(brief(choose(turnip, shader, Request{}.requireSize(64))) == "require 64: 64");
        CHECK(brief(check(turnip, shader, {.requiredSize = 128})) == "require 128: 64..128");
        CHECK(brief(choose(turnip, inSpirv(minor, compute(64)), Request{}.clampSize(128))) == "require 64: 64");
    }
    const Shader fragment{.stage = VK_SHADER_STAGE_FRAGMENT_BIT};
    CHECK(rejected(choose(turnip, fragment, Request{}.requireSize(128)), eSizeOutOfRange).workingSizes == SizeSet{64});
}

TEST_CASE("SPIR-V 1.6 fills no subgroups on a driver that goes by the flags and runs short") {
    Capabilities mac = devices::amdRdnaMac.capabilities;
    mac.apiVersion = VK_API_VERSION_1_3;
    const Shader shader = inSpirv(6, compute(128));
    CHECK(brief(choose(assumeEnabled(mac), shader)) == "nothing: 32..64");
    CHECK(brief(choose(assumeEnabled(mac), shader, Request{}.fullSubgroups())) ==
          "allow-varying, require-full: 32..64 full");
    CHECK(brief(choose(on(devices::adrenoTurnip), shader, Request{}.fullSubgroups())) == "require-full: 64..128 full");
    CHECK(brief(choose(on(devices::appleM3), shader, Request{}.fullSubgroups())) == "nothing: 4..32 full");
}

TEST_CASE("MoltenVK may run 64 lanes on an AMD GPU for which it reports only 32") {
    Capabilities mac = devices::amdRdnaMac.capabilities;
    mac.apiVersion = VK_API_VERSION_1_3;
    mac.subgroupSize = mac.maxSubgroupSize = 32;
    CHECK(widths(mac) == SizeSet{32, 64});
    for (const std::uint32_t minor : {3U, 6U}) {
        Shader shader = inSpirv(minor, compute(128));
        shader.uses = {Use::eSubgroupSize};
        for (const Request& request : {Request{}.requireSize(32), Request{}.requireSize(32).fullSubgroups(),
                                       Request{}.requireDefaultSize(), Request{}.sizeConstant(0)})
            rejected(choose(assumeEnabled(mac), shader, request), eNotForStage);
        CHECK(brief(choose(assumeEnabled(mac), shader, Request{}.anySize())) == "allow-varying: 32..64");
        rejected(choose({mac, {}}, shader, Request{}.anySize()), eNotEnabled);
        CHECK(expectedSubgroups(mac, shader.spirvVersion).widths == SizeSet{32, 64});
    }
    mac.requiredSubgroupSizeStages = VK_SHADER_STAGE_COMPUTE_BIT;
    rejected(choose(assumeEnabled(mac), compute(128), Request{}.requireSize(32)), eSizeOutOfRange);
    mac.subgroupSize = mac.minSubgroupSize = mac.maxSubgroupSize = 64; // As older releases report those GPUs.
    CHECK(widths(mac) == SizeSet{64});
}

TEST_CASE("What drivers are expected to run") {
    const auto expected = [](const ReferenceDevice& device, std::uint32_t minor, const Controls& controls = {}) {
        const auto [sizes, builtIn] = expectedSubgroups(device.capabilities, spirvVersion(1, minor), controls);
        return sizes.toString() + (builtIn ? " as " + std::to_string(builtIn->value()) : "");
    };
    CHECK(expected(devices::appleM3, 3) == "32 as 32");
    CHECK(expected(devices::appleM3, 6) == "32 as 32");
    CHECK(expected(devices::appleM3, 6, {.allowVarying = true}) == "4..32");
    CHECK(expected(devices::intelUhd, 3) == "8..32 as 32");
    CHECK(expected(devices::intelUhd, 6) == "8..32");
    CHECK(expected(devices::intelUhd, 3, {.requiredSize = 16}) == "16 as 16");
    CHECK(expected(devices::amdRdna, 3) == "64 as 64");
    CHECK(expected(devices::amdRdnaMac, 3, {.requireFull = true}) == "32..64 as 64");
    CHECK(expected(devices::adrenoTurnip, 6, {.requiredSize = 128}) == "64..128 as 128");
    CHECK(expected(devices::adrenoTurnip, 6, {.requiredSize = 128, .requireFull = true}) == "128 as 128");

    CHECK(shortWidths(32, spirvVersion(1, 3)) == SizeSet{8, 16});
    CHECK(shortWidths(32, spirvVersion(1, 6)).empty());
    CHECK(shortWidths(128, spirvVersion(1, 6)) == SizeSet{64});
}

TEST_CASE("Every guarantee covers what its driver is expected to run") {
    int plans = 0;
    const auto covers = [&](const ReferenceDevice& device, const Shader& shader, const Controls& controls) {
        const Result<Plan> plan = check(on(device), shader, controls);
        if (!plan) return true;
        ++plans;
        const auto [sizes, builtIn] = expectedSubgroups(device.capabilities, shader.spirvVersion, controls);
        const bool runsShort = builtIn && sizes != SizeSet{*builtIn};
        return SizeSet::between(plan->minSize, plan->maxSize).containsAll(sizes) && !(plan->full && runsShort);
    };
    for (const ReferenceDevice& device : devices::all) {
        CAPTURE(device.name);
        for (const Shader& shader : {compute(128), inSpirv(6, compute(128))}) {
            for (const bool full : {false, true}) {
                CHECK(covers(device, shader, {.requireFull = full}));
                CHECK(covers(device, shader, {.allowVarying = true, .requireFull = full}));
                for (const SubgroupSize size : SizeSet::all())
                    CHECK(covers(device, shader, {.requiredSize = size.value(), .requireFull = full}));
            }
        }
    }
    CHECK(plans > 200);
}
