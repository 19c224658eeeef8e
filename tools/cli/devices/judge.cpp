#include "devices/judge.hpp"

#include "output/terminal.hpp"

#include <vk_subgroup/core/choose.hpp>

#include <algorithm>

namespace cli {
namespace {

using vksg::Capabilities;

constexpr std::string_view defaultSize = "subgroupSize";
constexpr std::string_view smallestSize = "minSubgroupSize";
constexpr std::string_view largestSize = "maxSubgroupSize";

void assumeWorst(Capabilities& device, const Fact& fact) {
    fact.assume(device, fact.worst);
    // Of an unknown range any size may run, but none is sure to be there for the asking.
    if (fact.name == smallestSize || fact.name == largestSize) device.requiredSubgroupSizeStages = 0;
}

/// The device at its best. Sizes have no single best value, so where one is missing each size gets a turn.
std::vector<Capabilities> bestCases(const Device& device) {
    std::vector<Capabilities> cases{device.capabilities};
    if (!device.lacks(defaultSize) && !device.lacks(smallestSize) && !device.lacks(largestSize)) return cases;
    const vksg::SizeSet widths = vksg::widths(device.capabilities);
    for (const vksg::SubgroupSize size : widths.empty() ? vksg::SizeSet::all() : widths) {
        Capabilities& narrow = cases.emplace_back(device.capabilities);
        if (device.lacks(defaultSize)) narrow.subgroupSize = size.value();
        if (device.lacks(smallestSize)) narrow.minSubgroupSize = std::min(size.value(), narrow.subgroupSize);
        if (device.lacks(largestSize)) narrow.maxSubgroupSize = std::max(size.value(), narrow.subgroupSize);
    }
    return cases;
}

/// The missing facts that `passing` cannot do without.
Unknown neededFacts(const Device& device, Capabilities passing, const auto& choose) {
    Unknown unknown;
    for (const Fact* fact : device.missing) {
        Capabilities worse = passing;
        assumeWorst(worse, *fact);
        if (choose(worse)) passing = worse;
        else unknown.facts.push_back(fact->name);
    }
    return unknown;
}

} // namespace

std::string Unknown::message() const {
    return "The answer needs " + join(facts, " and ") +
           ", which the device's description leaves open. Check against the device's own `vulkaninfo --json`.";
}

Verdict judge(const Device& device, const vksg::Shader& shader, const vksg::Request& request) {
    const auto choose = [&](const Capabilities& capabilities) {
        return vksg::choose(vksg::assumeEnabled(capabilities), shader, request);
    };
    Capabilities worst = device.capabilities;
    for (const Fact* fact : device.missing) assumeWorst(worst, *fact);
    const vksg::Result<vksg::Plan> atWorst = choose(worst);
    if (atWorst) return *atWorst;
    if (device.missing.empty()) return atWorst.error();

    for (const Capabilities& best : bestCases(device)) {
        if (choose(best)) return neededFacts(device, best, choose);
    }
    // The obstacle that remains at best is a real one, but only what works at worst can be recommended.
    vksg::Error error = choose(device.capabilities).error();
    if (device.lacks(error.limit)) return Unknown{{error.limit}};
    error.workingSizes = atWorst.error().workingSizes;
    error.workingRange = atWorst.error().workingRange;
    return error;
}

std::size_t referenceDevicesReached(const ShaderFile& file, const Claim& claim) {
    const auto [shader, request] = makePipeline(file, claim);
    std::size_t reached = 0;
    for (const Device& device : referenceDevices())
        reached += std::holds_alternative<vksg::Plan>(judge(device, shader, request)) ? 1U : 0U;
    return reached;
}

} // namespace cli
