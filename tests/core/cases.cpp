// The kinds of fault behind public bug reports, each restated on a real device.

#include "support/checks.hpp"

using namespace vksg;
using namespace test;

namespace {
constexpr Request exactly(SubgroupSize size) { return Request{}.requireSize(size); }
} // namespace

TEST_CASE("AMD GCN has only 64, and no stage can require it") {
    const auto caps = on(devices::amdGcn);
    CHECK(rejected(choose(caps, compute(64), exactly(32)), eSizeOutOfRange).workingSizes == SizeSet{64});
    CHECK(brief(choose(caps, compute(64), Request{}.sizeBetween(32, 64).preferSize(32).sizeConstant(0))) ==
          "nothing: 64");
    CHECK(brief(choose(caps, compute(64), exactly(64))) == "nothing: 64");
}

TEST_CASE("An old RDNA driver gives its default size only through require-full") {
    Capabilities device = devices::amdRdnaOldDriver.capabilities;
    CHECK(brief(choose(assumeEnabled(device), compute(64), exactly(64))) == "require-full: 64 full");

    device.apiVersion = VK_API_VERSION_1_3;
    CHECK(rejected(choose(assumeEnabled(device), inSpirv(6, compute(64)), exactly(64)), eNotForStage).sizes ==
          SizeSet{32, 64});
}

TEST_CASE("RDNA can require a size in compute shaders only") {
    Capabilities device = devices::amdRdna.capabilities;
    device.mesh = {256, {256, 256, 256}};
    device.supportedStages |= VK_SHADER_STAGE_MESH_BIT_EXT;
    device.shaderStages |= VK_SHADER_STAGE_MESH_BIT_EXT;
    const auto caps = assumeEnabled(device);

    CHECK(brief(choose(caps, compute(8, 8), exactly(32))) == "require 32: 32");
    const Error partial = rejected(choose(caps, compute(8, 8), exactly(32).fullSubgroups()), ePartialSubgroups);
    CHECK(partial.vuid.ends_with("02757"));
    CHECK(partial.found == 8);
    for (const auto stage : {VK_SHADER_STAGE_MESH_BIT_EXT, VK_SHADER_STAGE_FRAGMENT_BIT}) {
        CHECK(rejected(choose(caps, {.stage = stage, .workgroup = {64, 1, 1}}, exactly(32)), eNotForStage)
                  .vuid.ends_with("02755"));
    }
    CHECK(brief(choose(caps, {.stage = VK_SHADER_STAGE_GEOMETRY_BIT}, Request{}.sizeBetween(32, 64))) ==
          "allow-varying: 32..64");
}

TEST_CASE("Cooperative matrices in a workgroup of 32 need 32 and require-full on RDNA") {
    Shader shader = compute(32);
    shader.uses = {Use::eSubgroupMatrix};
    CHECK(brief(choose(on(devices::amdRdna4), shader, Request{}.anySize())) == "require 32, require-full: 32 full");
}

TEST_CASE("A feature that is supported but off is named, with how to enable it") {
    const Error error = rejected(choose({devices::amdRdna.capabilities, {}}, compute(64), exactly(32)), eNotEnabled);
    CHECK(error.limit == "subgroupSizeControl");
    CHECK(says(error, "DeviceSetup"));
}

TEST_CASE("Intel runs 8 to 32 lanes and at most 56 subgroups") {
    const auto caps = on(devices::intelUhd);
    const Error tooMany = rejected(choose(caps, compute(1024), exactly(16)), eTooManySubgroups);
    CHECK(tooMany.vuid.ends_with("02756"));
    CHECK(tooMany.allowed == 896);

    const Plan clamped = accepted(choose(caps, compute(1024), Request{}.clampSize(16)));
    CHECK(brief(clamped) == "require 32: 32");
    CHECK(clamped.differsFromWish);

    const Plan unasked = accepted(choose(caps, compute(128)));
    CHECK(brief(unasked) == "nothing: 8..32");
    CHECK(unasked.minSubgroups == 4);
    CHECK(unasked.maxSubgroups >= 16);

    CHECK(brief(choose(caps, compute(64), exactly(32))) == "require 32: 32");
    CHECK(brief(choose(caps, compute(16), Request{}.anySize().fullSubgroups())) == "require 16, require-full: 16 full");
}

TEST_CASE("Intel without size control reports 32 and may run 8 or 16") {
    CHECK(rejected(choose(on(devices::intelOldDriver), compute(64), exactly(32)), eNotSupported).sizes ==
          SizeSet{8, 16, 32});
}

TEST_CASE("Apple gives only its default size") {
    CHECK(rejected(choose(on(devices::appleM1), compute(64), exactly(16)), eNotForStage).workingSizes == SizeSet{32});
    CHECK(brief(choose(on(devices::appleM1), compute(64), exactly(32))) == "require-full: 32 full");
}

TEST_CASE("MoltenVK on RDNA reports 64 and runs 32") {
    CHECK(rejected(choose(on(devices::amdRdnaMac), compute(64), exactly(64)), eNotForStage).workingSizes.empty());
}

TEST_CASE("Requiring lavapipe's only size would break its limit on subgroups") {
    CHECK(brief(choose(on(devices::lavapipe), compute(512), exactly(8))) == "nothing: 8");
}

TEST_CASE("A size of 0 is unknown") {
    Capabilities device = devices::maliG52.capabilities;
    device.subgroupSize = 0;
    for (const Request& request :
         {exactly(8), Request{}.clampSize(8), Request{}.sizeBetween(4, 64), Request{}.sizeConstant(0)}) {
        rejected(choose(assumeEnabled(device), compute(64), request), eUnknownSize);
    }
    CHECK(brief(choose(assumeEnabled(device), compute(64), Request{}.anySize())) == "nothing: 1..128");
}

TEST_CASE("An extension that is listed but not enabled gives no flag") {
    CHECK(brief(choose({devices::amdRdnaOldDriver.capabilities, {}}, compute(64), Request{}.anySize())) ==
          "nothing: 32..64");
}
