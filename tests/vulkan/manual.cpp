// The snippets of the manual that no example has.

#include "lavapipe.hpp"

using namespace test;

namespace {

constexpr vksg::Shader scan{
    .workgroup = {256, 1, 1}, .operations = vk::SubgroupFeatureFlagBits::eArithmetic, .isComplete = true};
static_assert(vksg::runsOnAll(vksg::devices::desktop, scan, vksg::Request{}.sizeBetween(4, 64)));
static_assert(!vksg::runsOnAll(vksg::devices::desktop, scan, vksg::Request{}.requireSize(32)));

void fail(const std::string& reason) { FAIL(reason); }

} // namespace

// NOLINTBEGIN(readability-avoid-return-with-void-value): the snippets give up with `return fail(...)`.

TEST_CASE("Manual: falling back to another shader") {
    const auto caps = on(vksg::devices::amdGcn);
    const auto& tunedFor32 = fill;
    const auto& portable = fill;

    auto stage = vksg::StageBuilder{caps, tunedFor32}.requireSize(32).build();
    if (!stage) stage = vksg::StageBuilder{caps, portable}.anySize().build();
    if (!stage) return fail(stage.error().message());

    CHECK(brief(stage->plan()) == "nothing: 64");
}

TEST_CASE("Manual: the verbs that verify prints") {
    const auto& spirv = fill;
    const auto caps = on(vksg::devices::amdGcn);

    const auto stage = vksg::StageBuilder{caps, spirv}.sizeBetween(32, 128).build();
    if (!stage) return fail(stage.error().message());

    CHECK(brief(stage->plan()) == "nothing: 64");
    const auto onMali = vksg::StageBuilder{on(vksg::devices::maliG710), spirv}.sizeBetween(32, 128).build();
    CHECK(rejected(onMali, eSizeOutOfRange).cause() ==
          "Subgroup sizes 32..128 are unavailable: this device runs only 16.");
}

TEST_CASE("Manual: the message of a rejection") {
    const auto stage = vksg::StageBuilder{on(vksg::devices::amdGcn), fill}.requireSize(32).build();
    REQUIRE(!stage);
    CHECK(stage.error().message() ==
          "Subgroup size 32 is unavailable: this device runs only 64. Add orEmulate() to have the shader rewritten, or "
          "accept 64 if the shader is right there. "
          "[VUID-VkPipelineShaderStageRequiredSubgroupSizeCreateInfo-requiredSubgroupSize-02761]");
}

TEST_CASE("Manual: several shaders at one size") {
    const vksg::StageBuilder histogram = fillOnIntel().sizeBetween(4, 16);
    const vksg::StageBuilder scatter = fillOnIntel().sizeBetween(16, 64);

    const auto stages = vksg::buildTogether({histogram, scatter});
    if (!stages) return fail(stages.error().message());

    for (const vksg::Stage& stage : *stages) CHECK(brief(stage.plan()) == "require 16: 16");
}

TEST_CASE("Manual: specialization constants") {
    const auto caps = on(vksg::devices::amdRdna);
    const auto& spirv = fill;

    const auto stage = vksg::StageBuilder{caps, spirv}.sizeBetween(4, 64).sizeConstant(0).specialize(1, 16U).build();

    CHECK(constantsOf(stage->createInfo({})) == Constants{{0, 64}, {1, 16}});
}

TEST_CASE("Manual: masking a driver's claim") {
    vksg::Capabilities supported = vksg::devices::amdRdna.capabilities;

    supported.requiredSubgroupSizeStages = 0; // this driver ignores required sizes

    rejected(vksg::choose(vksg::assumeEnabled(supported), scan, vksg::Request{}.requireSize(32)), eNotForStage);
}

TEST_CASE("Manual: a create info that other code fills in") {
    const auto stage = fillOnIntel().requireSize(32).build().value();
    const vk::PipelineShaderStageCreateInfo stageInfo;
    const vk::PipelineLayout layout;

    const auto merged = stage.merged(stageInfo).value(); // keeps its pNext, flags and constants
    const vk::ComputePipelineCreateInfo pipelineInfo{{}, merged.get(), layout};

    CHECK(requiredSizeOf(pipelineInfo.stage) == 32);
}

TEST_CASE("Manual: checking hand-written flags") {
    const auto caps = on(vksg::devices::intelUhd);
    const vksg::StageBuilder builder = fillOnIntel().specialize(0, 16U);
    const auto log = [](const std::string& message) { CHECK(!message.empty()); };

    const auto verdict = vksg::check(caps, builder.shader().value(), {.requiredSize = 32, .requireFull = true});
    if (!verdict) log(verdict.error().message());

    CHECK(rejected(verdict, ePartialSubgroups).found == 16);
}

TEST_CASE("Manual: a device that someone else created") {
    const vksg::Capabilities supported = vksg::devices::amdRdna.capabilities;

    const vksg::EnabledCapabilities caps{supported, {vksg::Feature::eSubgroupSizeControl}};

    CHECK(brief(vksg::choose(caps, scan, vksg::Request{}.requireSize(32))) == "require 32: 32");
    rejected(vksg::choose(caps, scan, vksg::Request{}.fullSubgroups()), eNotEnabled);
}

TEST_SUITE_BEGIN("device");

TEST_CASE_FIXTURE(Lavapipe, "A device is queried and created through structure chains") {
    const vk::raii::PhysicalDevice& physicalDevice = gpu.physical;

    const vksg::Capabilities supported = vksg::query(physicalDevice, VK_API_VERSION_1_3); // the instance's apiVersion
    const bool hasBallot = (supported.supportedOperations & vk::SubgroupFeatureFlagBits::eBallot) != 0;
    const auto properties =
        vksg::queryProperties<vk::PhysicalDeviceDriverProperties>(physicalDevice, VK_API_VERSION_1_3);
    const auto& subgroups = properties.get<vk::PhysicalDeviceSubgroupProperties>();

    const float priority = 1;
    const vk::DeviceQueueCreateInfo queue{{}, 0, 1, &priority};
    vk::StructureChain<vk::DeviceCreateInfo, vk::PhysicalDeviceVulkan13Features> deviceChain;
    deviceChain.get().setQueueCreateInfos(queue);
    const vksg::DeviceSetup setup{supported, deviceChain};
    const vk::raii::Device device{physicalDevice, setup.createInfo()};
    const vksg::EnabledCapabilities caps = setup.enabled();

    CHECK(hasBallot);
    CHECK(subgroups.subgroupSize == lanes());
    CHECK(caps.enabled.contains(vksg::Feature::eComputeFullSubgroups));
}

TEST_CASE("Manual: the four steps") {
    const Lavapipe lavapipe;
    const vk::raii::PhysicalDevice& gpu = lavapipe.gpu.physical;
    const float priority = 1;
    const vk::DeviceQueueCreateInfo queue{{}, 0, 1, &priority};
    const vk::DeviceCreateInfo deviceInfo{{}, queue};
    const auto& spirv = fill;

    const vksg::DeviceSetup setup{vksg::query(gpu, VK_API_VERSION_1_3), deviceInfo};
    const vk::raii::Device device{gpu, setup.createInfo()};
    const vk::DescriptorSetLayoutBinding slot{0, support::Gpu::storage, 1, vk::ShaderStageFlagBits::eCompute};
    const vk::raii::DescriptorSetLayout set{device, {{}, slot}};
    const vk::raii::PipelineLayout layout{device, {{}, *set}};

    const auto stage = vksg::StageBuilder{setup.enabled(), spirv}.sizeBetween(4, 64).clampSize(32).build().value();
    const auto chain = stage.chain(device); // a vk::StructureChain that creates and owns the module
    const vk::raii::Pipeline pipeline{device, nullptr, vk::ComputePipelineCreateInfo{{}, chain.get(), *layout}};
    CHECK(stage.plan().size() == setup.enabled().supported.subgroupSize);
}

TEST_CASE_FIXTURE(Lavapipe, "Manual: an engine's one pipeline factory") {
    const vksg::EnabledCapabilities caps = on(vksg::devices::amdRdna);
    const vk::raii::Device& device = gpu.device;
    const vk::SpecializationInfo specializationInfo;
    const auto sizeFor = [&](std::span<const std::uint32_t> spirv, std::uint32_t requiredSize,
                             bool needsFullSubgroups) {
        vksg::StageBuilder builder{caps, spirv};
        builder.specialize(specializationInfo);
        if (requiredSize != 0) builder.requireSize(vksg::SubgroupSize::from(requiredSize));
        else if (builder.shader().value().usesSubgroups()) builder.requireDefaultSize();
        if (needsFullSubgroups) builder.fullSubgroups();
        const auto chain = builder.build().value().chain(device);

        return chain.isLinked<RequiredSize>() ? requiredSizeOf(chain.get()) : 0;
    };
    CHECK(sizeFor(fill, 0, false) == 0);
    CHECK(sizeFor(fill, 32, false) == 32);
    CHECK(sizeFor(vksg::detail::probeShader, 0, false) == 64);
    CHECK(throws(eInvalidSize, [&] { return sizeFor(fill, 48, false); }));
    CHECK(throws(ePartialSubgroups, [&] { return sizeFor(fill, 32, true); }));
}

TEST_SUITE_END();

// NOLINTEND(readability-avoid-return-with-void-value)
