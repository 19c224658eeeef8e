// Ordinary mistakes that would otherwise give wrong numbers, and valid shaders that must get through.

#include "fixtures.hpp"

#include <set>

using namespace vksg;
using namespace test;

namespace {

using Spirv = std::vector<std::uint32_t>;

const Spirv typed{
#include "typed.comp.inc"
};
const Spirv partials{
#include "partials.comp.inc"
};
const Spirv strided{
#include "strided.comp.inc"
};
const Spirv guards{
#include "guards.comp.inc"
};

StageBuilder builderOn(const ReferenceDevice& device, const Spirv& spirv) { return {on(device), spirv}; }

std::string planOf(const StageBuilder& builder) {
    const Result<Stage> stage = builder.build();
    return stage ? brief(stage->plan()) : std::string{toString(stage.error().code)};
}

/// The reports of the reference devices that take the shader.
std::vector<std::uint32_t> reportsThatTake(const Spirv& spirv) {
    std::vector<std::uint32_t> reports;
    for (const ReferenceDevice& device : devices::all) {
        if (builderOn(device, spirv).anySize().build()) reports.push_back(device.report);
    }
    return reports;
}

} // namespace

TEST_CASE("A size constant that the shader lacks is rejected, with the ids that it has") {
    CHECK(says(rejected(builderOn(devices::nvidia, typed).sizeConstant(0).build(), eNoSuchConstant),
               "no specialization constant 0; it has 1, 2, 3, 4, 5"));
}

TEST_CASE("Every size constant gets the size") {
    const Stage stage = accepted(builderOn(devices::amdGcn, typed).sizeConstant(1).sizeConstant(3).build());
    CHECK(constantsOf(stage.createInfo({})) == Constants{{1, 64}, {3, 64}});
}

TEST_CASE("A value must be of the constant's type") {
    const auto given = [](std::uint32_t id, auto value) {
        return planOf(builderOn(devices::nvidia, typed).anySize().specialize(id, value));
    };
    CHECK(given(2, 2) == "constant-wrong-type");
    CHECK(given(2, true) == "constant-wrong-type");
    CHECK(given(3, 4.0F) == "constant-wrong-type");
    CHECK(given(3, -1) == "constant-wrong-type");
    CHECK(given(4, 0x80000000U) == "constant-wrong-type");
    CHECK(given(5, 2) == "constant-wrong-type");
    CHECK(given(2, 2.0) == "constant-wrong-size");
    CHECK(given(9, 1) == "no-such-constant");
    for (const std::string& plan : {given(2, 2.0F), given(3, 4), given(4, -1), given(4, 7U), given(5, VK_TRUE)})
        CHECK(plan == "nothing: 32");
}

TEST_CASE("Whole specialization infos merge, and may hold ids that the shader lacks") {
    const std::array<std::uint32_t, 2> values{7, 9};
    const std::array<VkSpecializationMapEntry, 3> entries{{{1, 0, 4}, {77, 0, 4}, {3, 4, 4}}};
    const VkSpecializationInfo first{2, entries.data(), 8, values.data()};
    const VkSpecializationInfo second{1, &entries[2], 8, values.data()};
    const Stage stage = accepted(
        StageBuilder{on(devices::nvidia), typed, Request{}.specialize(first).specialize(second)}.anySize().build());
    CHECK(constantsOf(stage.createInfo({})) == Constants{{1, 7}, {3, 9}, {77, 7}});
}

TEST_CASE("The constants that a Shader was read with can be neither changed nor lost") {
    const StageBuilder wide = fillOnIntel().specialize(0, 64U).fullSubgroups();
    const Shader shader = accepted(wide.shader());
    const auto caps = on(devices::intelUhd);
    CHECK(planOf(StageBuilder{caps, shader, wide.request()}) == "require-full: 32 full");
    CHECK(planOf(StageBuilder{caps, shader, wide.request()}.specialize(0, 12U)) == "conflict");
    CHECK(planOf(StageBuilder{caps, shader}) == "conflict");
    CHECK(planOf(StageBuilder{caps, shader, wide.request()}.entryPoint("other")) == "conflict");
    CHECK(planOf(StageBuilder{caps, accepted(fillOnIntel().shader())}.sizeConstant(0)) == "conflict");
    const StageBuilder narrow = fillOnIntel().specialize(0, 12U);
    CHECK_FALSE(choose(caps, shader, narrow.request()));
}

TEST_CASE("A Shader with no SPIR-V version is promised only what holds in every version") {
    const Shader unstated{.workgroup = {64, 1, 1}};
    Capabilities device = devices::amdRdnaOldDriver.capabilities;
    CHECK(brief(choose(assumeEnabled(device), unstated, Request{}.requireSize(64))) == "require-full: 64 full");
    device.apiVersion = VK_API_VERSION_1_3;
    CHECK_FALSE(choose(assumeEnabled(device), unstated, Request{}.requireSize(64)));
    CHECK(brief(choose(assumeEnabled(device), unstated, Request{}.fullSubgroups())) == "require-full: 32..64 full");
}

TEST_CASE("A size that makes an array empty is no candidate") {
    CHECK(planOf(builderOn(devices::adrenoTurnip, partials).anySize().sizeConstant(0)) == "require 64: 64");
    CHECK(planOf(builderOn(devices::adrenoTurnip, partials).requireSize(128).sizeConstant(0)) == "empty-array");
    CHECK(planOf(builderOn(devices::nvidia, partials).specialize(1, 0U)) == "empty-array");
    CHECK(planOf(builderOn(devices::nvidia, partials).specialize(0, 0U)) == "empty-array"); // A division by zero.
}

TEST_CASE("Shared memory must fit, at the size that is chosen") {
    CHECK(planOf(builderOn(devices::nvidia, partials).specialize(1, 6144U).anySize()) == "nothing: 32");
    const Error error =
        rejected(builderOn(devices::nvidia, partials).specialize(1, 6145U).build(), eSharedMemoryTooLarge);
    CHECK(error.vuid.ends_with("06530"));
    CHECK(error.found == 49160);
    CHECK(planOf(builderOn(devices::intelUhd, partials).specialize(1, 2048U).clampSize(8).sizeConstant(0)) ==
          "require 16: 16");
}

TEST_CASE("Full subgroups on MoltenVK with a GPU that is not Apple's need allow-varying") {
    CHECK(planOf(builderOn(devices::intelMac, strided).fullSubgroups()) == "allow-varying, require-full: 8..32 full");
    CHECK(planOf(builderOn(devices::amdRdnaMac, strided).fullSubgroups()) ==
          "allow-varying, require-full: 32..64 full");
    CHECK_FALSE(accepted(check(on(devices::intelMac), compute(64), {.requireFull = true})).full);
}

TEST_CASE("A size verb promises a truthful gl_SubgroupSize to a shader that reads it") {
    CHECK(planOf(builderOn(devices::intelOldDriver, strided).anySize()) == "not-supported");
    CHECK(planOf(StageBuilder{{devices::intelUhd.capabilities, {}}, strided}.anySize()) == "not-enabled");
    CHECK(planOf(builderOn(devices::intelUhd, strided).anySize()) == "allow-varying: 8..32");
    CHECK(planOf(builderOn(devices::intelOldDriver, typed).anySize()) == "nothing: 8..32");
}

TEST_CASE("Vendors' subgroup extensions need a device that has them") {
    using Reports = std::vector<std::uint32_t>;
    const Spirv amdBallot{
#include "amd.comp.inc"
    };
    const Spirv amdGroups{
#include "amd_groups.comp.inc"
    };
    const Spirv warpIds{
#include "warps.comp.inc"
    };
    const Spirv matrices{
#include "matrix_nv.comp.inc"
    };
    const Spirv derivatives{
#include "slopes.comp.inc"
    };
    CHECK(reportsThatTake(amdBallot) == Reports{38869, 38705, 38774, 38844, 38798, 36506});
    CHECK(reportsThatTake(amdGroups) == reportsThatTake(amdBallot));
    CHECK(reportsThatTake(warpIds) == Reports{38870});
    CHECK(reportsThatTake(matrices) == Reports{38870});
    CHECK(reportsThatTake(derivatives) == Reports{38870, 38869, 38844, 38853, 38865, 38826});
}

TEST_CASE("A stage that the device lacks is rejected") {
    for (const auto stage :
         {VK_SHADER_STAGE_GEOMETRY_BIT, VK_SHADER_STAGE_RAYGEN_BIT_KHR, VK_SHADER_STAGE_MISS_BIT_KHR}) {
        rejected(choose(on(devices::appleA12), {.stage = stage}), eNotSupported);
        accepted(choose(on(devices::nvidia), {.stage = stage}));
    }
    rejected(choose(on(devices::d3d12Amd), {.stage = VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT}), eNotSupported);
}

TEST_CASE("Memory barriers and atomics of Subgroup scope need a stage with subgroups") {
    const std::array<Spirv, 2> shaders{{
        {
#include "fence.vert.inc"
        },
        {
#include "atomic.vert.inc"
        },
    }};
    for (const Spirv& spirv : shaders) {
        CHECK(rejected(builderOn(devices::maliG710, spirv).build(), eNotForStage).vuid.ends_with("06343"));
        accepted(builderOn(devices::nvidia, spirv).anySize().build());
    }
}

TEST_CASE("A cluster that the constants or gl_SubgroupSize rule out asks for no size") {
    const auto guarded = [](std::uint32_t way, std::uint32_t lanes) {
        return planOf(builderOn(devices::nvidia, guards).specialize(0, way).specialize(1, lanes).requireSize(32));
    };
    for (const std::uint32_t way : {0U, 1U, 2U, 3U}) CHECK(guarded(way, 8) == "nothing: 32");
    for (const std::uint32_t way : {0U, 1U, 4U, 5U, 6U}) CHECK(guarded(way, 64) == "cluster-too-large");
    CHECK(planOf(builderOn(devices::amdRdna, guards).specialize(0, 2U).anySize()) == "allow-varying: 32..64");
    CHECK(planOf(builderOn(devices::amdRdna, guards).preferSize(32).sizeConstant(1)) == "require 32: 32");
    // Left alone, this driver says 64 while it may run 32, and the guard is deceived.
    const Shader deceived = accepted(builderOn(devices::amdRdna, guards).specialize(0, 2U).shader());
    rejected(check(on(devices::amdRdna), deceived, {}), eClusterTooLarge);
}

TEST_CASE("The reference devices record their legacy ballot extension, and Adreno 650 its SPIR-V 1.4") {
    accepted(choose(on(devices::nvidia), {.workgroup = {64, 1, 1}, .features = {Feature::eSubgroupBallotEXT}},
                    Request{}.anySize()));
    accepted(choose(on(devices::adreno650), inSpirv(4, compute(64))));
}

TEST_CASE("A verb on a temporary gives a value, and a request keeps its own name") {
    static_assert(!std::is_reference_v<decltype(fillOnIntel().anySize())>);
    const Request request = Request{}.entryPoint(std::string{"a name that is too long to lie within the string"});
    CHECK(request.entryName() == "a name that is too long to lie within the string");
    const Request copied = fillOnIntel().specialize(0, 48U).request();
    CHECK(accepted(accepted(Module::read(fill)).shader(copied)).workgroup[0] == 48);
    for (const EntryPoint& entry : Module::read(fill)->entryPoints()) CHECK(entry.name == "main");
}

TEST_CASE("DeviceSetup writes to no struct of the caller's") {
    static constexpr VkPhysicalDeviceVulkan13Features readOnly = [] {
        VkPhysicalDeviceVulkan13Features features{};
        features.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES;
        features.dynamicRendering = VK_TRUE;
        return features;
    }();
    const Capabilities supported = devices::swiftShader.capabilities;
    const DeviceSetup setup{supported, vk::DeviceCreateInfo{}.setPNext(&readOnly)};
    CHECK(setup.enabled().enabled.contains(Feature::eComputeFullSubgroups));
    CHECK(linked<vk::PhysicalDeviceVulkan13Features>(setup.createInfo()).dynamicRendering == VK_TRUE);
}

TEST_CASE("A width that nobody gave is blamed on its constant") {
    for (const Error& error : {rejected(fillOnIntel().fullSubgroups().build(), ePartialSubgroups),
                               rejected(fillOnIntel().specialize(0, 2048U).build(), eWorkgroupTooLarge)}) {
        CHECK((error.name == "local_size_x" && error.followsConstant && error.id == 0));
        CHECK(says(error, "constant 0"));
    }
}

TEST_CASE("A builder cannot widen the request that it was given") {
    constexpr Request only32 = Request{}.sizeBetween(32, 32);
    CHECK(planOf(StageBuilder{on(devices::intelUhd), fill, only32}.sizeBetween(4, 64)) == "require 32: 32");
}

TEST_CASE("A Shader tells apart constants whose values add up alike") {
    const Module spirv = accepted(Module::read(fill));
    std::set<std::uint64_t> origins;
    for (std::uint32_t width = 1; width <= 16; ++width) {
        for (std::uint32_t rounds = 1; rounds <= 16; ++rounds) {
            const Shader shader = accepted(spirv.shader(Request{}.specialize(0, width).specialize(1, rounds)));
            origins.insert(shader.origin.value_or(Shader::Origin{}).constants);
        }
    }
    CHECK(origins.size() == 256);
}
