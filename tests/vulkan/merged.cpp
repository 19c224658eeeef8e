#include "fixtures.hpp"

#include <sanitizer/asan_interface.h>

using namespace vksg;
using namespace test;

namespace {

using StageFlag = vk::PipelineShaderStageCreateFlagBits;

struct OneConstant {
    OneConstant(std::uint32_t id, std::uint32_t given) : value(given), entry(id, 0, 4) {}

    std::uint32_t value;
    vk::SpecializationMapEntry entry;
    vk::SpecializationInfo info{1, &entry, 4, &value};
};

RequiredSize requiring(std::uint32_t size) {
    RequiredSize required;
    required.requiredSubgroupSize = size;
    return required;
}

} // namespace

TEST_CASE("Merging keeps the caller's chain, flags and constants, and twice is as once") {
    const Stage stage = accepted(fillOnIntel().requireSize(16).sizeConstant(0).build());
    const vk::DebugUtilsObjectNameInfoEXT name;
    const OneConstant rounds{1, 7};
    const vk::PipelineShaderStageCreateInfo given{
        StageFlag::eRequireFullSubgroups, {}, {}, nullptr, &rounds.info, &name};
    const auto once = accepted(stage.merged(given));
    const auto twice = accepted(stage.merged(once.get()));
    for (const auto& merged : {once, twice}) {
        const vk::PipelineShaderStageCreateInfo& info = merged.get();
        CHECK(brief(merged.plan()) == "require 16, require-full: 16 full");
        CHECK(chainOf(info) == typesOf<RequiredSize, vk::DebugUtilsObjectNameInfoEXT>());
        CHECK(requiredSizeOf(info) == 16);
        CHECK(info.flags == StageFlag::eRequireFullSubgroups);
        CHECK(constantsOf(info) == Constants{{0, 16}, {1, 7}});
    }

    const auto plain = accepted(stage.merged(VkPipelineShaderStageCreateInfo{}));
    CHECK(plain.get().sType == VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO);
    CHECK(requiredSizeOf(plain.get()) == 16);
    CHECK(constantsOf(plain.get()) == constantsOf(stage.createInfo({})));
}

TEST_CASE("Each merge has the constants as they were then, and frees them with its result") {
    const Stage stage = accepted(fillOnIntel().requireSize(16).build());
    OneConstant rounds{1, 0};
    const auto info = vk::PipelineShaderStageCreateInfo{}.setPSpecializationInfo(&rounds.info);
    std::map<std::uint32_t, OwnedCreateInfo<vk::PipelineShaderStageCreateInfo>> results;
    for (rounds.value = 64; rounds.value <= 192; rounds.value += 64)
        results.emplace(rounds.value, accepted(stage.merged(info)));
    for (const auto& [value, merged] : results) CHECK(constantsOf(merged.get()) == Constants{{1, value}});
#ifdef __SANITIZE_ADDRESS__
    const void* const data = results.at(64).get().pSpecializationInfo->pData;
    results.clear();
    CHECK(__asan_address_is_poisoned(data) == 1);
#endif
}

TEST_CASE("A member of a structure chain is merged without a change to that chain") {
    const vk::StructureChain<vk::PipelineShaderStageCreateInfo, vk::DebugUtilsObjectNameInfoEXT> chain;
    const auto merged = accepted(accepted(fillOnIntel().requireSize(16).build()).merged(chain.get()));
    const auto copy = chain; // NOLINT(performance-unnecessary-copy-initialization): the test.
    CHECK(chainOf(copy.get()) == typesOf<vk::DebugUtilsObjectNameInfoEXT>());
    CHECK(chainOf(merged.get()) == typesOf<RequiredSize, vk::DebugUtilsObjectNameInfoEXT>());
}

TEST_CASE("After a reload, the same create info merges with a stage of another size") {
    const vk::PipelineShaderStageCreateInfo info;
    for (const SubgroupSize size : SizeSet{8, 16, 32}) {
        const auto merged = accepted(fillOnIntel().requireSize(size).sizeConstant(0).build()->merged(info));
        CHECK(constantsOf(merged.get()) == Constants{{0, size.value()}});
    }
}

TEST_CASE("A required size that is there already stays if it keeps the plan's promise") {
    const RequiredSize eight = requiring(8);
    const auto merged = accepted(fillOnIntel().build()->merged(vk::PipelineShaderStageCreateInfo{}.setPNext(&eight)));
    CHECK(brief(merged.plan()) == "require 8: 8");
    CHECK(merged.get().pNext == &eight);
}

TEST_CASE("What contradicts the plan is an error") {
    using Info = vk::PipelineShaderStageCreateInfo;
    const auto conflict = [](const StageBuilder& builder, const Info& info) {
        return rejected(accepted(builder.build()).merged(info), eConflict);
    };
    const StageBuilder sixteen = fillOnIntel().requireSize(16);
    const RequiredSize eight = requiring(8);
    const OneConstant width{0, 64};
    const OneConstant rounds{1, 2};

    const Error sizes = conflict(sixteen, Info{}.setPNext(&eight));
    CHECK((sizes.found == 8 && sizes.allowed == 16));
    CHECK(conflict(sixteen, Info{StageFlag::eAllowVaryingSubgroupSize}).vuid.ends_with("02754"));
    CHECK(conflict(sixteen, Info{StageFlag::eRequireFullSubgroups}).vuid.ends_with("02757"));
    CHECK(conflict(sixteen, Info{}.setPName("other")).name == "compute");
    conflict(sixteen, Info{}.setPSpecializationInfo(&width.info));
    conflict(fillOnIntel().sizeConstant(0), Info{}.setPSpecializationInfo(&width.info));
    CHECK(conflict(fillOnIntel().specialize(1, 3U), Info{}.setPSpecializationInfo(&rounds.info)).id == 1);
    CHECK(conflict(fillOnIntel().anySize(), Info{}.setPNext(&eight)).vuid.ends_with("02754"));
    // Apple's 32 rests on require-full alone, which allow-varying would undo.
    CHECK(conflict(StageBuilder{on(devices::appleM1), compute(64)}.requireSize(32),
                   Info{StageFlag::eAllowVaryingSubgroupSize})
              .limit == "minSubgroupSize");
}

TEST_CASE("A create info that holds other code is a conflict") {
    std::vector<std::uint32_t> other = fill;
    other[2] += 1; // Another generator's number is enough.
    const Stage stage = accepted(fillOnIntel().specialize(0, 128U).fullSubgroups().build());
    const auto mergeInline = [](const Stage& to, const std::vector<std::uint32_t>& words) {
        const vk::ShaderModuleCreateInfo inlined{{}, words};
        auto info = vk::PipelineShaderStageCreateInfo{}.setPNext(&inlined);
        return to.merged(info);
    };
    accepted(mergeInline(stage, fill));
    rejected(mergeInline(stage, other), eConflict);
    CHECK(throws(eConflict, [&] { return stage.chain({}, vk::ShaderModuleCreateInfo{{}, other}); }));

    // A description is held against the code, whose workgroup is 1 by default.
    accepted(mergeInline(accepted(StageBuilder{on(devices::intelUhd), compute(1)}.build()), fill));
    rejected(mergeInline(accepted(StageBuilder{on(devices::intelUhd), compute(128)}.build()), fill), eConflict);

#ifdef VK_EXT_shader_object
    vk::ShaderCreateInfoEXT object;
    object.setCodeType(vk::ShaderCodeTypeEXT::eSpirv).setCode<std::uint32_t>(other);
    rejected(stage.merged(object), eConflict);
    const auto merged = accepted(stage.merged(object.setCode<std::uint32_t>(fill)));
    CHECK(merged.get().pCode == stage.shaderCreateInfo().pCode);
#endif
}
