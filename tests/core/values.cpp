// Sizes, widths, promises and plans as plain values.

#include "support/checks.hpp"

#include <algorithm>
#include <vector>

using namespace vksg;
using namespace test;

TEST_CASE("A run-time number becomes a size only if it is one") {
    std::vector<std::uint32_t> sizes;
    for (std::uint32_t lanes = 0; lanes < 1000; ++lanes) {
        if (const auto size = SubgroupSize::from(lanes)) sizes.push_back(size->value());
    }
    CHECK(sizes == std::vector<std::uint32_t>{1, 2, 4, 8, 16, 32, 64, 128});
    CHECK_FALSE(SubgroupSize::from((std::uint64_t{1} << 32U) + 32));
}

TEST_CASE("Sets of sizes") {
    CHECK(SizeSet::between(8, 32) == SizeSet{8, 16, 32});
    CHECK(SizeSet::between(32, 8).empty());
    CHECK(SizeSet::between(1, 128) == SizeSet::all());
    CHECK((SizeSet{4, 8, 64} - SizeSet{4}).smallest() == 8);
    CHECK((SizeSet{4, 8, 64} & SizeSet::between(1, 32)).largest() == 8);
}

TEST_CASE("The widths that a driver may run") {
    CHECK(widths(devices::amdRdna.capabilities) == SizeSet{32, 64});
    CHECK(widths(devices::amdGcnOldDriver.capabilities) == SizeSet{64});
    CHECK(widths(devices::intelOldDriver.capabilities) == SizeSet{8, 16, 32});
    CHECK(widths({.subgroupSize = 16, .minSubgroupSize = 64, .maxSubgroupSize = 32}) == SizeSet{16});
    CHECK(widths({.subgroupSize = 48}).empty());
    CHECK(widths({}).empty());
}

TEST_CASE("Each broken promise is listed, and nothing else") {
    using enum Promise;
    const auto after = [](auto edit) {
        Capabilities device = devices::nvidia.capabilities;
        edit(device);
        return brokenPromises(device);
    };
    const auto withoutOperation = [&](VkFlags bit) {
        return after([&](Capabilities& device) { device.supportedOperations &= ~bit; });
    };
    const auto withoutFeature = [&](Feature feature) {
        return after([&](Capabilities& device) { device.features.set(feature, false); });
    };
    using Promises = EnumSet<Promise>;

    CHECK(brokenPromises(devices::nvidia.capabilities).empty());
    CHECK(brokenPromises({}).empty());
    CHECK(after([](auto& device) { device.subgroupSize = 48; }) == Promises{eValidDefaultSize, eDefaultSizeInRange});
    CHECK(after([](auto& device) { device.minSubgroupSize = 64; }) == Promises{eValidRange});
    CHECK(after([](auto& device) { device.subgroupSize = 64; }) == Promises{eDefaultSizeInRange});
    CHECK(after([](auto& device) { device.supportedStages = VK_SHADER_STAGE_VERTEX_BIT; }) == Promises{eComputeStage});
    CHECK(after([](auto& device) { device.minSubgroupSize = 2; }) == Promises{eQuadsHaveFourLanes});
    CHECK(after([](auto& device) { device.minSubgroupSize = device.subgroupSize = 2; }) ==
          Promises{eQuadsHaveFourLanes, eUniformControlFlowHasFourLanes});
    CHECK(withoutOperation(VK_SUBGROUP_FEATURE_BASIC_BIT) == Promises{eBasicOperations});
    CHECK(withoutOperation(VK_SUBGROUP_FEATURE_QUAD_BIT) == Promises{eQuadControlHasQuads});
    CHECK(withoutOperation(VK_SUBGROUP_FEATURE_CLUSTERED_BIT) == Promises{eVulkan14Features});
    CHECK(after([](auto& device) {
              device.features.set(Feature::eShaderSubgroupPartitioned);
              device.supportedOperations &= ~detail::partitionedBit;
          }) == Promises{ePartitionedBit});
    CHECK(withoutFeature(Feature::eSubgroupBroadcastDynamicId) == Promises{eVulkan12Features});
    CHECK(withoutFeature(Feature::eMaintenance4) == Promises{eVulkan13Features});
    CHECK(withoutFeature(Feature::eShaderSubgroupRotate) == Promises{eVulkan14Features});

    Capabilities extension = devices::amdRdna.capabilities;
    extension.supportedOperations &= ~detail::rotateClusteredBit;
    CHECK(brokenPromises(extension) == Promises{eRotateBits});
    extension.subgroupRotateRevision = 1;
    CHECK(brokenPromises(extension).empty());
}

TEST_CASE("A feature that is not supported cannot count as enabled") {
    CHECK(EnabledCapabilities{devices::maliG52.capabilities, {Feature::eSubgroupSizeControl}}.enabled.empty());
}

TEST_CASE("Plans are compared by value") {
    std::vector<Plan> plans;
    for (const SubgroupSize size : {SubgroupSize{8}, SubgroupSize{16}, SubgroupSize{32}, SubgroupSize{8}}) {
        const Plan plan = accepted(choose(on(devices::intelUhd), compute(64), Request{}.requireSize(size)));
        if (std::ranges::count(plans, plan) == 0) plans.push_back(plan);
    }
    CHECK(plans.size() == 3);
}

TEST_CASE("The sets are standard ranges") {
    static_assert(std::ranges::forward_range<SizeSet> && std::ranges::sized_range<SizeSet>);
    static_assert(std::ranges::forward_range<FeatureSet> && std::ranges::sized_range<FeatureSet>);
    CHECK(std::ranges::max(SizeSet{4, 64, 8}) == 64);
    CHECK(std::ranges::count(allFeatures, Feature::eShaderObject) == 1);
    CHECK(SizeSet{8, 16, 32}.toString() + ", " + SizeSet{8, 32}.toString() + ", " + SizeSet{8}.toString() ==
          "8..32, 8 or 32, 8");
}

TEST_CASE("The version macros are the project's version") {
    CHECK(std::to_string(VK_SUBGROUP_VERSION_MAJOR) + '.' + std::to_string(VK_SUBGROUP_VERSION_MINOR) + '.' +
              std::to_string(VK_SUBGROUP_VERSION_PATCH) ==
          PROJECT_VERSION);
}
