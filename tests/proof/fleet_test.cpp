/// Built only where VK_SUBGROUP_FLEET names the reports.

#include "cases.hpp"
#include "emulation.hpp"
#include "fleet.hpp"
#include "layer_limits.hpp"
#include "personas.hpp"
#include "sweep.hpp"

#include <vk_subgroup/devices.hpp>

#include <doctest/doctest.h>

#include <algorithm>
#include <iostream>
#include <tuple>
#include <vector>

namespace proof {
namespace {

/// What decides which sizes a compute shader can have.
auto sizeClass(const vksg::Capabilities& device) {
    const bool computeCanRequire = device.features.contains(vksg::Feature::eSubgroupSizeControl) &&
                                   (device.requiredSubgroupSizeStages & VK_SHADER_STAGE_COMPUTE_BIT) != 0;
    return std::tuple{device.subgroupSize, device.minSubgroupSize, device.maxSubgroupSize, computeCanRequire};
}

TEST_SUITE_BEGIN("fleet-coverage");

TEST_CASE("each reference device equals its report") {
    const std::vector<Report> fleet = readFleet(FLEET_CSV);
    for (const vksg::ReferenceDevice& device : vksg::devices::all) {
        CAPTURE(device.name);
        const auto report = std::ranges::find(fleet, device.report, &Report::number);
        REQUIRE((report != fleet.end()));
        CHECK((recordedPartOf(report->facts) == recordedPartOf(device.capabilities)));
    }
}

TEST_CASE("the reference devices stand for 95% of the latest reports that have a size") {
    int sized = 0;
    int matched = 0;
    for (const Report& report : readFleet(FLEET_CSV)) {
        if (!report.latest || report.facts.subgroupSize == 0) continue;
        ++sized;
        const auto matches = [&](const auto& device) {
            return sizeClass(device.capabilities) == sizeClass(report.facts);
        };
        if (std::ranges::any_of(vksg::devices::all, matches)) ++matched;
    }
    std::cout << matched << " of " << sized << " match a reference device\n";
    REQUIRE(sized > 0);
    CHECK(100 * matched >= 95 * sized);
}

TEST_CASE("99% of the latest reports that have a size run 32 lanes with emulation, and likewise 64") {
    std::vector<std::pair<Report, int>> kinds;
    int sized = 0;
    for (const Report& report : readFleet(FLEET_CSV)) {
        if (!report.latest || report.facts.subgroupSize == 0) continue;
        ++sized;
        const auto isAlike = [&](const auto& kind) {
            return kind.first.facts == report.facts && kind.first.sizeControlRevision == report.sizeControlRevision;
        };
        if (const auto kind = std::ranges::find_if(kinds, isAlike); kind != kinds.end()) ++kind->second;
        else kinds.emplace_back(report, 1);
    }
    int at32 = 0;
    int at64 = 0;
    for (const std::pair<Report, int>& kind : kinds) {
        const Report& report = kind.first;
        const int models = kind.second;
        CAPTURE(report.number);
        Judge judge{personaOf(knownPartOf(report.facts), report.sizeControlRevision), {newestVulkan()}};
        at32 += judgeEmulation(judge, 32) ? models : 0;
        at64 += judgeEmulation(judge, 64) ? models : 0;
    }
    std::cout << "With emulation, " << at32 << " of " << sized << " run 32 lanes, and " << at64 << " run 64\n";
    CHECK(100 * std::min(at32, at64) >= 99 * sized);
}

TEST_SUITE_END();
TEST_SUITE_BEGIN("fleet-sweep");

TEST_CASE("every request gets the oracle's answer on every reported device, and the layer agrees") {
    const std::vector<Report> fleet = readFleet(FLEET_CSV);
    std::vector<Report> distinct;
    Sweep sweep{sweptShaders(), sweptWishes()};
    for (const Report& report : fleet) {
        const auto repeats = [&](const Report& earlier) {
            return earlier.facts == report.facts && earlier.sizeControlRevision == report.sizeControlRevision;
        };
        if (std::ranges::any_of(distinct, repeats)) continue;
        distinct.push_back(report);
        CAPTURE(report.number);
        const impostor::Persona persona = personaOf(knownPartOf(report.facts), report.sizeControlRevision);
        for (const bool usesSetup : {true, false}) sweep.run(persona, {newestVulkan(), usesSetup});
    }
    std::cout << fleet.size() << " reports, " << distinct.size() << " of them distinct\n" << sweep;
    CHECK(sweep.decisions() >= 1'000'000);
}

TEST_SUITE_END();

} // namespace
} // namespace proof
