#include "fixtures.hpp"

#include <optional>

using namespace vksg;
using namespace test;

TEST_CASE("A fresh create info has the plan and nothing else") {
    const Stage pinned =
        accepted(fillOnIntel().requireSize(16).fullSubgroups().sizeConstant(0).specialize(2, true).build());
    const vk::PipelineShaderStageCreateInfo info = pinned.createInfo({});
    CHECK(info.stage == vk::ShaderStageFlagBits::eCompute);
    CHECK(std::string_view{info.pName} == "main");
    CHECK(info.flags == vk::PipelineShaderStageCreateFlagBits::eRequireFullSubgroups);
    CHECK(chainOf(info) == typesOf<RequiredSize>());
    CHECK(requiredSizeOf(info) == 16);
    CHECK(constantsOf(info) == Constants{{0, 16}, {2, VK_TRUE}});

    const Stage plain = accepted(fillOnIntel().build());
    CHECK(plain.createInfo({}).flags == vk::PipelineShaderStageCreateFlags{});
    CHECK(plain.createInfo({}).pNext == nullptr);
    CHECK(plain.createInfo({}).pSpecializationInfo == nullptr);
}

TEST_CASE("On a device with one width the size constant is set, and no struct") {
    const Stage stage = accepted(
        StageBuilder{on(devices::amdGcn), compute(64)}.sizeBetween(32, 64).preferSize(32).sizeConstant(5).build());
    CHECK(stage.createInfo({}).pNext == nullptr);
    CHECK(constantsOf(stage.createInfo({})) == Constants{{5, 64}});
}

TEST_CASE("The builder copies what it is given") {
    StageBuilder builder = fillOnIntel();
    {
        std::string name = "main";
        std::uint32_t width = 96;
        const vk::SpecializationMapEntry entry{0, 0, 4};
        builder.entryPoint(name)
            .specialize(vk::SpecializationInfo{1, &entry, 4, &width})
            .specialize(1, 2U)
            .specialize(1, 3U);
        name = "gone";
        width = 0;
    }
    const Stage stage = accepted(builder.build());
    CHECK(stage.plan().workgroup == Workgroup{96, 1, 1});
    CHECK(constantsOf(stage.createInfo({})) == Constants{{0, 96}, {1, 3}});
}

TEST_CASE("Any number of constants survives copies of the builder") {
    StageBuilder builder = fillOnIntel();
    Constants expected;
    for (std::uint32_t id = 3; id < 100; ++id)
        builder = StageBuilder{builder}.specialize(id, expected[id] = id + 1, IfAbsent::eIgnore);
    const Stage stage = accepted(builder.build());
    CHECK(constantsOf(stage.createInfo({})) == expected);
}

TEST_CASE("A result is copied and assigned between value and error") {
    Result<Stage> result = fillOnIntel().requireSize(8).build();
    const Result<Stage> value = result;
    result = fillOnIntel().requireSize(64).build();
    rejected(Result<Stage>{result}, eSizeOutOfRange);
    result = value;
    result = *&result;
    CHECK(brief(accepted(result).plan()) == "require 8: 8");
}

TEST_CASE("Errors wait for build()") {
    rejected(StageBuilder{on(devices::nvidia), std::span<const std::uint32_t>{}}.anySize().build(), eEmptyModule);
    rejected(fillOnIntel().specialize(0, 64.0).build(), eConstantWrongSize);
    rejected(fillOnIntel().specialize(vk::SpecializationInfo{1}).build(), eConstantOutsideData);
    rejected(fillOnIntel().entryPoint("other").build(), eNoSuchEntryPoint);
    rejected(fillOnIntel().sizeConstant(2).build(), eSizeConstantNotInteger);
}

TEST_CASE("A create info lives as long as any copy of its stage") {
    std::optional<Stage> original = accepted(fillOnIntel().requireSize(8).sizeConstant(0).build());
    const vk::PipelineShaderStageCreateInfo info = original->createInfo({});
    std::vector<Stage> copies;
    for (int count = 0; count < 9; ++count) copies.push_back(*original); // NOLINT(performance-*): growing moves them.
    original.reset();
    CHECK(info == copies.back().createInfo({}));
    CHECK(requiredSizeOf(info) == 8);
    CHECK(constantsOf(info) == Constants{{0, 8}});
}

TEST_CASE("A chain links the required size only when the plan has one, also in a copy") {
    using Name = vk::DebugUtilsObjectNameInfoEXT;
    const Stage pinned = accepted(fillOnIntel().requireSize(8).build());
    const StageChain<Name> chain = pinned.chain<Name>({});
    const StageChain<Name> copy = chain; // NOLINT(performance-unnecessary-copy-initialization)
    CHECK(chainOf(copy.get()) == typesOf<RequiredSize, Name>());
    CHECK(copy.get().pNext == &copy.get<RequiredSize>());
    CHECK(requiredSizeOf(copy.get()) == 8);

    const StageChain<Name> named = pinned.chain(vk::ShaderModule{}, Name{}.setPObjectName("scan"));
    CHECK(chainOf(named.get()) == typesOf<RequiredSize, Name>());
    CHECK(std::string_view{named.get<Name>().pObjectName} == "scan");

    const Stage open = accepted(fillOnIntel().anySize().build());
    const StageChain<Name> withName = open.chain<Name>({});
    const StageChain<> bare = open.chain({});
    CHECK(chainOf(withName.get()) == typesOf<Name>());
    CHECK(chainOf(bare.get()).empty());
    CHECK(bare.get().flags == vk::PipelineShaderStageCreateFlagBits::eAllowVaryingSubgroupSize);
}

TEST_CASE("Stages that are built together share a size") {
    const StageBuilder histogram = fillOnIntel().specialize(0, 16U).fullSubgroups();
    const StageBuilder scatter = fillOnIntel().specialize(0, 512U);

    const auto stages = vksg::buildTogether({histogram, scatter});
    REQUIRE(stages);

    CHECK(brief(stages->at(0).plan()) == "require 16, require-full: 16 full");
    CHECK(brief(stages->at(1).plan()) == "require 16: 16");
    CHECK(rejected(buildTogether({histogram, fillOnIntel().specialize(0, 1024U)}), eTooManySubgroups).shaderIndex == 1);
    CHECK(rejected(buildTogether({histogram, fillOnIntel().entryPoint("other")}), eNoSuchEntryPoint).shaderIndex == 1);
}

#ifdef VK_EXT_shader_object
TEST_CASE("Shader objects have flag values of their own") {
    const Stage open = accepted(fillOnIntel().specialize(0, 64U).anySize().fullSubgroups().build());
    const vk::ShaderCreateInfoEXT fresh = open.shaderCreateInfo(fill);
    CHECK(static_cast<VkFlags>(fresh.flags) == (0x2U | 0x4U));
    CHECK(fresh.pCode == fill.data());
    CHECK(fresh.codeSize == 4 * fill.size());

    const Stage pinned = accepted(fillOnIntel().requireSize(16).sizeConstant(0).build());
    // The link flag is 0x1, which in a pipeline would be allow-varying.
    const auto merged = accepted(pinned.merged(vk::ShaderCreateInfoEXT{vk::ShaderCreateFlagBitsEXT::eLinkStage}));
    const vk::ShaderCreateInfoEXT& own = merged.get();
    CHECK(own.flags == vk::ShaderCreateFlagBitsEXT::eLinkStage);
    CHECK(chainOf(own) == typesOf<vk::ShaderRequiredSubgroupSizeCreateInfoEXT>());
    CHECK(constantsOf(own) == Constants{{0, 16}});

    const vk::ShaderCreateInfoEXT varying{vk::ShaderCreateFlagBitsEXT::eAllowVaryingSubgroupSize};
    rejected(pinned.merged(varying), eConflict);
}
#endif
