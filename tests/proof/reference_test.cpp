#include "cases.hpp"
#include "emulation.hpp"
#include "layer_limits.hpp"
#include "personas.hpp"
#include "sweep.hpp"

#include <vk_subgroup/devices.hpp>

#include <doctest/doctest.h>

#include <iostream>

namespace proof {
namespace {

using enum vksg::Feature;

// A report without subgroups in compute shaders would make its whole group reject every shader.
static_assert(vksg::runsOnAll(
    vksg::devices::all, {.workgroup = {64, 1, 1}, .operations = VK_SUBGROUP_FEATURE_BASIC_BIT, .isComplete = true},
    vksg::Request{}.anySize()));

/// Few of the devices have shader objects or matrices of Workgroup scope, so those are lent where they could be.
impostor::Persona standInFor(const vksg::ReferenceDevice& device) {
    vksg::Capabilities facts = device.capabilities;
    facts.features.set(eShaderObject, facts.apiVersion >= VK_API_VERSION_1_3);
    if (facts.features.contains(eCooperativeMatrix)) {
        facts.features.set(eCooperativeMatrixWorkgroupScope);
        facts.cooperativeMatrixWorkgroupScopeMaxWorkgroupSize = 256;
    }
    return personaOf(knownPartOf(facts), facts.maxSubgroupSize == 0 ? 0 : 2);
}

TEST_SUITE_BEGIN("reference");

TEST_CASE("every request gets the oracle's answer on every reference device, and the layer agrees") {
    Sweep sweep{sweptShaders(), sweptWishes()};
    for (const vksg::ReferenceDevice& device : vksg::devices::all) {
        CAPTURE(device.name);
        for (const bool usesSetup : {true, false}) sweep.run(standInFor(device), {newestVulkan(), usesSetup});
    }
    std::cout << sweep;
    CHECK(sweep.confirmed("VUID-RuntimeSpirv-Workgroup-06530"));
    for (const char* vuid :
         {"pNext-02755", "pNext-02756", "pNext-02757", "flags-02758", "flags-02759", "flags-02785"}) {
        CHECK(sweep.confirmed(std::string{"VUID-VkPipelineShaderStageCreateInfo-"} + vuid));
    }
}

TEST_CASE("check(), the oracle and the layer agree on every combination of flags and size") {
    Sweep sweep{sweptShaders(), {{}, {.full = true}}};
    sweep.crossExamine(standInFor(vksg::devices::intelXe2), {newestVulkan(), true});
    sweep.crossExamine(standInFor(vksg::devices::amdRdna4), {newestVulkan(), true});
    sweep.crossExamine(standInFor(vksg::devices::amdRdna4), {newestVulkan(), false});
    std::cout << sweep;
    CHECK(sweep.confirmed("VUID-VkPipelineShaderStageCreateInfo-pNext-02754"));
    CHECK(sweep.confirmed("VUID-VkPipelineShaderStageCreateInfo-flags-02784"));
}

TEST_CASE("every reference device runs 16, 32 and 64 lanes with emulation") {
    for (const vksg::ReferenceDevice& device : vksg::devices::all) {
        CAPTURE(device.name);
        Judge judge{standInFor(device), {newestVulkan()}};
        for (const vksg::SubgroupSize size : vksg::SizeSet{16, 32, 64}) CHECK(judgeEmulation(judge, size));
    }
}

TEST_SUITE_END();

} // namespace
} // namespace proof
