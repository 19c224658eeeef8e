#include "fixtures.hpp"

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

TEST_CASE("Attaching keeps the caller's chain, flags and constants, and twice is as once") {
    const Stage stage = accepted(fillOnIntel().requireSize(16).sizeConstant(0).build());
    const vk::DebugUtilsObjectNameInfoEXT name;
    const OneConstant rounds{1, 7};
    vk::PipelineShaderStageCreateInfo info{StageFlag::eRequireFullSubgroups, {}, {}, nullptr, &rounds.info, &name};
    for (int time = 0; time < 2; ++time) {
        CHECK(brief(stage.attachTo(info)) == "require 16, require-full: 16 full");
        CHECK(chainOf(info) == typesOf<RequiredSize, vk::DebugUtilsObjectNameInfoEXT>());
        CHECK(requiredSizeOf(info) == 16);
        CHECK(info.flags == StageFlag::eRequireFullSubgroups);
        CHECK(constantsOf(info) == Constants{{0, 16}, {1, 7}});
    }

    vk::PipelineShaderStageCreateInfo other;
    accepted(stage.attachTo(other));
    CHECK(requiredSizeOf(other) == 16);
    CHECK(constantsOf(other) == constantsOf(stage.createInfo({})));
    CHECK(chainOf(info).size() == 2);
}

TEST_CASE("A required size that is there already stays if it keeps the plan's promise") {
    const Stage stage = accepted(fillOnIntel().build());
    const RequiredSize eight = requiring(8);
    auto info = vk::PipelineShaderStageCreateInfo{}.setPNext(&eight);
    CHECK(brief(stage.attachTo(info)) == "require 8: 8");
    CHECK(info.pNext == &eight);
}

TEST_CASE("What contradicts the plan is an error, and the create info is untouched") {
    const auto refuses = [](const StageBuilder& builder, const vk::PipelineShaderStageCreateInfo& given,
                            std::string_view reason) {
        const Stage stage = accepted(builder.build());
        vk::PipelineShaderStageCreateInfo info = given;
        CHECK(says(rejected(stage.attachTo(info), eConflict), reason));
        CHECK(std::memcmp(&info.flags, &given.flags, sizeof info.flags) == 0);
        CHECK(info.pNext == given.pNext);
        CHECK(info.pName == given.pName);
        CHECK(info.pSpecializationInfo == given.pSpecializationInfo);
    };
    using Info = vk::PipelineShaderStageCreateInfo;
    const StageBuilder sixteen = fillOnIntel().requireSize(16);
    const RequiredSize eight = requiring(8);
    const OneConstant width{0, 64};

    refuses(sixteen, Info{}.setPNext(&eight), "requires a size of 8, and the plan 16");
    refuses(sixteen, Info{StageFlag::eAllowVaryingSubgroupSize}, "02754");
    refuses(sixteen, Info{StageFlag::eRequireFullSubgroups}, "02757");
    refuses(sixteen, Info{}.setPName("other"), "another entry point");
    refuses(sixteen, Info{}.setPSpecializationInfo(&width.info), "another workgroup size");
    refuses(fillOnIntel().sizeConstant(0), Info{}.setPSpecializationInfo(&width.info), "constant 0 another value");
    refuses(fillOnIntel().anySize(), Info{}.setPNext(&eight), "02754");
    // Apple's 32 rests on require-full alone, which allow-varying would undo.
    refuses(StageBuilder{on(devices::appleM1), compute(64)}.requireSize(32), Info{StageFlag::eAllowVaryingSubgroupSize},
            "at 4, 8 or 16, and you accept only 32");
}

TEST_CASE("A create info that holds other code is a conflict") {
    std::vector<std::uint32_t> other = fill;
    other[2] += 1; // Another generator's number is enough.
    const Stage stage = accepted(fillOnIntel().specialize(0, 128U).fullSubgroups().build());
    const auto attachInline = [](const Stage& to, const std::vector<std::uint32_t>& words) {
        const vk::ShaderModuleCreateInfo inlined{{}, words};
        auto info = vk::PipelineShaderStageCreateInfo{}.setPNext(&inlined);
        return to.attachTo(info);
    };
    accepted(attachInline(stage, fill));
    CHECK(says(rejected(attachInline(stage, other), eConflict), "other SPIR-V"));

    // A description is held against the code, whose workgroup is 1 by default.
    accepted(attachInline(accepted(StageBuilder{on(devices::intelUhd), compute(1)}.build()), fill));
    rejected(attachInline(accepted(StageBuilder{on(devices::intelUhd), compute(128)}.build()), fill), eConflict);

#ifdef VK_EXT_shader_object
    vk::ShaderCreateInfoEXT object;
    object.setCodeType(vk::ShaderCodeTypeEXT::eSpirv).setCode<std::uint32_t>(other);
    rejected(stage.attachTo(object), eConflict);
    accepted(stage.attachTo(object.setCode<std::uint32_t>(fill)));
#endif
}
