// Which size is emulated on which hardware size, and what the stage then offers.

#include "modules.hpp"

#include <algorithm>

namespace {

using namespace vksg;
using namespace test;
using enum Emulation::Method;

template <class Stage>
constexpr bool takesAModule = requires(const Stage& stage) { stage.createInfo(VkShaderModule{}); } ||
                              requires(const Stage& stage) { stage.chain(VkShaderModule{}); } ||
                              requires(const Stage& stage) { stage.merged(VkPipelineShaderStageCreateInfo{}); };
static_assert(takesAModule<c::Stage> && !takesAModule<c::EmulatingStage>);
static_assert(!std::is_convertible_v<c::EmulatingStage, c::Stage>);
static_assert(!std::is_convertible_v<EmulatingRequest, Request>);

Plan emulated(const EnabledCapabilities& caps, SubgroupSize size, std::uint32_t x = 128, std::uint32_t y = 1) {
    return accepted(builderFor(caps, moduleNamed("shuffles"), x, y).requireSize(size).orEmulate().build()).plan();
}

SubgroupSize hardwareSize(const Plan& plan) {
    return plan.emulation.value_or(Emulation{.hardwareSize = 128}).hardwareSize;
}

} // namespace

TEST_CASE("A device that has the size gets the same plan, words and key") {
    const Words spirv = moduleNamed("ballots");
    const c::StageBuilder builder = builderFor(on(devices::amdRdna), spirv).requireSize(32).fullSubgroups();
    const c::EmulatingStage stage = accepted(builder.orEmulate().build());
    CHECK(stage.plan() == accepted(builder.build()).plan());
    CHECK(stage.key() == accepted(builder.build()).key());
    CHECK(std::ranges::equal(stage.spirv().words(), spirv));
}

TEST_CASE("The plan has the shader's subgroups and the hardware's controls") {
    const Plan split = emulated(on(devices::amdRdna), 16, 8, 4);
    CHECK(split == Plan{.requiredSize = SubgroupSize{32},
                        .requireFull = true,
                        .minSize = 16,
                        .maxSize = 16,
                        .full = true,
                        .workgroup = {8, 4, 1},
                        .minSubgroups = 2,
                        .maxSubgroups = 2,
                        .emulation = Emulation{eSplit, 32, 0}});
    const Plan joined = emulated(on(devices::intelArc), 64, 96);
    CHECK(joined == Plan{.requiredSize = SubgroupSize{32},
                         .requireFull = true,
                         .minSize = 64,
                         .maxSize = 64,
                         .workgroup = {96, 1, 1},
                         .minSubgroups = 2,
                         .maxSubgroups = 2,
                         .emulation = Emulation{eJoin, 32, 4 * (2 + 2 * 4 * 128)}});
}

TEST_CASE("A device whose subgroups cannot be relied on is not asked for them") {
    EnabledCapabilities withoutShuffles = on(devices::nvidia);
    withoutShuffles.supported.supportedOperations = VK_SUBGROUP_FEATURE_BASIC_BIT;
    const EnabledCapabilities withoutFeatures{devices::nvidia.capabilities, {}};
    for (const EnabledCapabilities& caps :
         {withoutShuffles, withoutFeatures, on(devices::intelOldDriver), on(devices::amdRdnaMac)}) {
        const c::EmulatingStage stage =
            accepted(builderFor(caps, moduleNamed("shuffles-1.1")).requireSize(32).fullSubgroups().orEmulate().build());
        CHECK(hardwareSize(stage.plan()) == 1);
        CHECK(stage.plan().controls() == Controls{});
        CHECK_FALSE(accepted(stage.spirv().shader()).usesSubgroups());
    }
}

TEST_CASE("An operation that the device lacks is made of those that it has") {
    EnabledCapabilities caps = on(devices::maliG710);
    caps.enabled.set(Feature::eShaderSubgroupRotate, false);
    CHECK(emulated(caps, 16).emulation == Emulation{eSplit, 16, 0});
}

TEST_CASE("Of several sizes, a wish comes first, and then one that needs no joining") {
    const auto sizeOf = [](const Request& request) {
        return accepted(c::EmulatingStageBuilder{on(devices::nvidia), moduleNamed("ballots"), request.orEmulate()}
                            .specialize(1, 128U)
                            .build())
            .plan()
            .size();
    };
    CHECK(sizeOf(Request{}.sizeIn({8, 16, 64})) == 16);
    CHECK(sizeOf(Request{}.sizeBetween(64, 128)) == 64);
    CHECK(sizeOf(Request{}.sizeIn({8, 16, 64}).preferSize(64)) == 64);
    CHECK(sizeOf(Request{}.sizeIn({8, 16, 64}).clampSize(4)) == 8);
    CHECK(sizeOf(Request{}.clampSize(4)) == 32);
}

TEST_CASE("The key covers the rewritten code") {
    const auto keyOn = [](const ReferenceDevice& device) {
        return accepted(builderFor(on(device), moduleNamed("ballots")).requireSize(16).orEmulate().build()).key();
    };
    CHECK(keyOn(devices::nvidia) == keyOn(devices::nvidia));
    CHECK(keyOn(devices::nvidia) != keyOn(devices::amdGcn));
}

TEST_CASE("Stages that are built together get one size, emulated where it must be") {
    const auto pass = [](const char* name, SizeSet sizes) {
        return builderFor(on(devices::nvidia), moduleNamed(name)).sizeIn(sizes).orEmulate();
    };
    const auto stages = accepted(buildTogether({pass("ballots", {16, 32, 64}), pass("memory", {8, 64})}));
    CHECK((stages.at(0).plan().size() == 64 && stages.at(1).plan().size() == 64));
    CHECK_FALSE(accepted(buildTogether({pass("ballots", {16, 32}), pass("memory", {16, 32})})).at(1).plan().emulation);
    CHECK(rejected(buildTogether({pass("ballots", {16}), pass("memory", {64})}), eContradiction).shaderIndex == 1);
    CHECK(rejected(buildTogether({pass("ballots", {16}), pass("atomic_wait", {16})}), eCannotEmulate).shaderIndex == 1);
}

TEST_CASE("A rejection says whether emulation would cure it") {
    const auto builder = [](const char* name, std::uint32_t x) {
        return builderFor(on(devices::amdGcn), moduleNamed(name), x).requireSize(32).fullSubgroups();
    };
    const Error curable = rejected(builder("ballots", 64).build(), eSizeOutOfRange);
    CHECK((curable.canEmulate && says(curable, "orEmulate()")));
    CHECK_FALSE(builder("ballots", 48).build().error().canEmulate);
    CHECK_FALSE(builder("ballots", 2048).build().error().canEmulate);
    CHECK_FALSE(builder("partitioned", 64).build().error().canEmulate);
    CHECK_FALSE(rejected(builder("ballots", 48).orEmulate().build(), ePartialSubgroups).canEmulate);
    rejected(builder("ballots", 2048).orEmulate().build(), eWorkgroupTooLarge);
    rejected(c::StageBuilder{on(devices::nvidia), moduleNamed("ballots")}.orEmulate().build(), eNoSizeClaimed);
}

#ifdef VK_EXT_shader_object
TEST_CASE("A shader object gets the rewritten code") {
    const c::EmulatingStage stage =
        accepted(builderFor(on(devices::amdGcn), moduleNamed("ballots")).requireSize(32).orEmulate().build());
    const VkShaderCreateInfoEXT info = stage.shaderCreateInfo();
    CHECK(info.pCode == stage.spirv().words().data());
    CHECK(info.flags == VK_SHADER_CREATE_REQUIRE_FULL_SUBGROUPS_BIT_EXT);
}
#endif
