/// From query() to the pipeline, for each way in which a device can offer size control and a caller can set it up.

#include "layer_limits.hpp"
#include "personas.hpp"
#include "sweep.hpp"

#include <vk_subgroup/devices.hpp>

#include <doctest/doctest.h>

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace proof {
namespace {

using enum vksg::Feature;
using vksg::FeatureSet;

constexpr const char* sizeControl = "VK_EXT_subgroup_size_control";
constexpr FeatureSet legacyOperations{eSubgroupBallotEXT, eSubgroupVoteEXT, eSubgroupBallotAMD};
constexpr FeatureSet bareExtensions =
    legacyOperations | FeatureSet{eSubgroupPartitionedNV, eSpirv14, ePortabilitySubset};

constexpr std::uint32_t vulkan(std::uint32_t minor) { return VK_MAKE_API_VERSION(0, 1, minor, 0); }

struct Setting {
    std::uint32_t instanceVersion;
    std::uint32_t deviceVersion;
    std::uint32_t sizeControlRevision;
    Promoted promoted;

    /// A device of several widths with every subgroup feature.
    [[nodiscard]] impostor::Persona persona() const {
        vksg::Capabilities facts = vksg::devices::intelUhd.capabilities;
        facts.apiVersion = deviceVersion;
        facts.supportedOperations |= VK_SUBGROUP_FEATURE_PARTITIONED_BIT_NV;
        facts.features = facts.features | bareExtensions |
                         FeatureSet{eShaderSubgroupPartitioned, eShaderSMBuiltins, eShaderCoreBuiltins};
        // On Vulkan 1.0 this one depends on an instance extension, which is not the library's to enable.
        facts.features.set(ePortabilitySubset, instanceVersion >= vulkan(1) && deviceVersion >= vulkan(1));
        facts.taskNV = {32, {32, 1, 1}};
        facts.meshNV = {64, {64, 2, 1}};
        return personaOf(knownPartOf(facts), sizeControlRevision, promoted);
    }
};

std::vector<Setting> settings() {
    const std::uint32_t newest = newestVulkan();
    std::vector<Setting> all{{newest, vulkan(1), 1, Promoted::eUnlisted}};
    for (std::uint32_t minor = 0; vulkan(minor) <= newest; ++minor) {
        for (const auto& [revision, promoted] :
             {std::pair{0U, Promoted::eUnlisted}, std::pair{2U, Promoted::eListed}}) {
            all.push_back({newest, vulkan(minor), revision, promoted});
            if (vulkan(minor) < newest) all.push_back({vulkan(minor), newest, revision, promoted});
        }
    }
    return all;
}

/// A caller's own feature structs, all members off.
class Chain {
public:
    explicit Chain(std::uint32_t usableVersion) : version_(usableVersion) {}

    void addAggregates() {
        link(features2, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, vulkan(1));
        link(vulkan11, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, vulkan(2));
        link(vulkan12, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, vulkan(2));
        link(vulkan13, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES, vulkan(3));
#ifdef VK_VERSION_1_4
        link(vulkan14, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_4_FEATURES, vulkan(4));
#endif
    }

    void addSizeControl() {
        link(control, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_FEATURES, vulkan(1));
        if (version_ < vulkan(3)) extensions.push_back(sizeControl);
    }

    void* head = nullptr;
    std::vector<const char*> extensions;
    VkPhysicalDeviceFeatures2 features2{};
    VkPhysicalDeviceSubgroupSizeControlFeatures control{};
    VkPhysicalDeviceVulkan11Features vulkan11{};
    VkPhysicalDeviceVulkan12Features vulkan12{};
    VkPhysicalDeviceVulkan13Features vulkan13{};
#ifdef VK_VERSION_1_4
    VkPhysicalDeviceVulkan14Features vulkan14{};
#endif

private:
    void link(auto& features, VkStructureType type, std::uint32_t since) {
        if (version_ < since) return;
        features.sType = type;
        features.pNext = std::exchange(head, &features);
    }

    std::uint32_t version_;
};

/// Sweeps a few shaders in one setting, for one caller at a time.
class Caller {
public:
    Caller(Sweep& sweep, const Setting& setting)
        : persona_(setting.persona()), instanceVersion_(setting.instanceVersion),
          visible_(visibleFacts(persona_, instanceVersion_)), sweep_(&sweep) {}

    [[nodiscard]] FeatureSet supported() const { return visible_.features; }
    [[nodiscard]] std::uint32_t version() const { return visible_.apiVersion; }

    /// What enabled() reports, which must be what reached the driver.
    [[nodiscard]] FeatureSet enabled(const Chain& chain, bool usesSetup) const {
        const FeatureSet features = sweep_->run(persona_, {instanceVersion_, usesSetup, chain.head, chain.extensions});
        CHECK(features - bareExtensions == impostor::state().turnedOn);
        return features;
    }

private:
    impostor::Persona persona_;
    std::uint32_t instanceVersion_;
    vksg::Capabilities visible_;
    Sweep* sweep_;
};

void forEachSetting(void (*test)(const Caller&)) {
    Sweep sweep{{{.spirvVersion = vksg::spirvVersion(1, 0), .workgroup = {64, 1, 1}},
                 {.spirvVersion = vksg::spirvVersion(1, 6), .workgroup = {16, 1, 1}},
                 {.spirvVersion = vksg::spirvVersion(1, 3), .workgroup = {32, 1, 1}, .features = {eMaintenance4}}},
                {{}, {.any = true}, {.full = true}, {.required = 16}, {.required = 32, .full = true}}};
    for (const Setting& setting : settings()) {
        INFO("instance 1.", VK_API_VERSION_MINOR(setting.instanceVersion), ", device 1.",
             VK_API_VERSION_MINOR(setting.deviceVersion), ", revision ", setting.sizeControlRevision);
        test(Caller{sweep, setting});
    }
}

TEST_SUITE_BEGIN("public-path");

TEST_CASE("DeviceSetup turns on every feature that has a struct of its own, in an empty chain") {
    forEachSetting([](const Caller& caller) {
        CHECK(caller.enabled(Chain{caller.version()}, true) ==
              caller.supported() - FeatureSet{eSubgroupBroadcastDynamicId});
    });
}

TEST_CASE("DeviceSetup turns on every feature in a chain of aggregate structs") {
    forEachSetting([](const Caller& caller) {
        Chain chain{caller.version()};
        chain.addAggregates();
        CHECK(caller.enabled(chain, true) == caller.supported());
    });
}

TEST_CASE("DeviceSetup uses the caller's own size control struct and extension name") {
    forEachSetting([](const Caller& caller) {
        Chain chain{caller.version()};
        const bool offered = caller.supported().contains(eSubgroupSizeControl);
        if (offered) chain.addSizeControl();
        CHECK(caller.enabled(chain, true) == caller.supported() - FeatureSet{eSubgroupBroadcastDynamicId});
        CHECK(chain.control.computeFullSubgroups == VK_FALSE); // The driver saw a copy.
    });
}

TEST_CASE("enabled() sees what a caller turns on by hand") {
    forEachSetting([](const Caller& caller) {
        if (!caller.supported().contains(eSubgroupSizeControl)) return;
        for (const bool inAggregate : {false, true}) {
            if (inAggregate && caller.version() < vulkan(3)) continue;
            Chain chain{caller.version()};
            chain.extensions.push_back("VK_KHR_portability_subset");
            if (inAggregate) chain.addAggregates();
            else chain.addSizeControl();
            chain.control.subgroupSizeControl = chain.vulkan13.computeFullSubgroups = VK_TRUE;
            CHECK(caller.enabled(chain, false) - bareExtensions ==
                  FeatureSet{inAggregate ? eComputeFullSubgroups : eSubgroupSizeControl});
        }
    });
}

TEST_CASE("merged() never leaves the required-size struct twice in a chain that it accepts") {
    Judge judge{personaOf(knownPartOf(vksg::devices::intelUhd.capabilities), 2), {newestVulkan()}};
    judge.load({.spirvVersion = vksg::spirvVersion(1, 3), .workgroup = {64, 1, 1}});
    VkPipelineShaderStageRequiredSubgroupSizeCreateInfo once{
        VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO, nullptr, 16};
    const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo twice{once.sType, &once, 16};

    CHECK(!judge.merge({.required = 16}, &once));
    CHECK(Judge::objections().empty());

    const std::string vuid{judge.merge({.required = 16}, &twice).value_or("")};
    const Objections objections = Judge::objections();
    REQUIRE(objections.size() == 1);
    CHECK(objections[0].vuid == vuid);
}

TEST_SUITE_END();

} // namespace
} // namespace proof
