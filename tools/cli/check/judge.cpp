#include "cli/check/judge.hpp"

#include "support/files.hpp"
#include "support/text.hpp"

#include <vk_subgroup/c_api.hpp>
#include <vk_subgroup/emulate.hpp>

#include <algorithm>

namespace tools {
namespace {

using vksg::Capabilities;

constexpr std::string_view defaultSize = "subgroupSize";
constexpr std::string_view smallestSize = "minSubgroupSize";
constexpr std::string_view largestSize = "maxSubgroupSize";

void assumeWorst(Capabilities& device, const Fact& fact) {
    fact.assume(device, fact.worst);
    // If the range of sizes is unknown, any size may run, but no size can safely be required.
    if (fact.name == smallestSize || fact.name == largestSize) device.requiredSubgroupSizeStages = 0;
}

/// Guesses the best capabilities that a partly described device could have, once for each possible subgroup size.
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

vksg::Result<vksg::c::EmulatingStage> emulate(const Capabilities& device, const vksg::Module& code,
                                              const vksg::Request& request) {
    return vksg::c::EmulatingStageBuilder{vksg::assumeEnabled(device), code, request}.build();
}

Capabilities atWorst(const Device& device) {
    Capabilities worst = device.capabilities;
    for (const Fact* fact : device.missing) assumeWorst(worst, *fact);
    return worst;
}

vksg::Result<vksg::Plan> choose(const Capabilities& device, const Pipeline& pipeline) {
    if (pipeline.emulable)
        return emulate(device, *pipeline.emulable, pipeline.request).transform([](const auto& stage) {
            return stage.plan();
        });
    return vksg::choose(vksg::assumeEnabled(device), pipeline.shader, pipeline.request);
}

Failure unknown(std::span<const std::string_view> needed) {
    return {.code = "unknown",
            .message =
                "The answer needs " + join(needed, " and ") +
                ", which the device's description leaves open. Check against the device's own `vulkaninfo --json`."};
}

/// Names the limits and features that the device's file omits, and whose worst value would make the shader fail.
/// `passing` is a guess at the device's capabilities under which the shader passes.
std::vector<std::string_view> neededFacts(const Device& device, Capabilities passing, const Pipeline& pipeline) {
    std::vector<std::string_view> needed;
    for (const Fact* fact : device.missing) {
        Capabilities worse = passing;
        assumeWorst(worse, *fact);
        if (choose(worse, pipeline)) passing = worse;
        else needed.push_back(fact->name);
    }
    return needed;
}

Failure rejection(const vksg::Error& error, const Device& device, const Candidate& candidate) {
    const std::optional<std::uint32_t> id = candidate.pipeline.shader.workgroupConstants[0];
    if (!id || !candidate.widened || !choose(device.capabilities, *candidate.widened)) return failureOf(error);
    const std::string number = std::to_string(*id);
    return failureOf(error, "local_size_x is 1 only by default: if your program sets constant " + number +
                                ", give its value with --spec " + number + "=N.");
}

Verdict decide(const Device& device, const Candidate& candidate) {
    const Pipeline& pipeline = candidate.pipeline;
    const vksg::Result<vksg::Plan> certain = choose(atWorst(device), pipeline);
    if (certain) return *certain;
    if (device.missing.empty()) return rejection(certain.error(), device, candidate);

    for (const Capabilities& best : bestCases(device))
        if (choose(best, pipeline)) return unknown(neededFacts(device, best, pipeline));
    // Take the error from the best case for the unknown limits, but suggest only remedies that work in the worst case.
    vksg::Error error = choose(device.capabilities, pipeline).error();
    if (device.lacks(error.limit)) return unknown({&error.limit, 1});
    error.workingSizes = certain.error().workingSizes;
    error.workingRange = certain.error().workingRange;
    error.canEmulate = certain.error().canEmulate;
    return rejection(error, device, candidate);
}

std::optional<Pipeline> widen(const ShaderFile& file, Claim claim, const vksg::Shader& shader) {
    const std::optional<std::uint32_t> id = shader.workgroupConstants[0];
    if (!id || shader.workgroup[0] != 1 || std::ranges::count(claim.sizeConstants, *id) != 0) return std::nullopt;
    // Every subgroup size divides 128, and every device allows a workgroup of that size.
    if (!claim.constants.emplace(*id, "128").second) return std::nullopt;
    try {
        return makePipeline(file, claim);
    } catch (const BadInput&) {
        return std::nullopt; // The shader does not accept 128 for this constant, so nothing is suggested.
    }
}

} // namespace

Candidate::Candidate(const ShaderFile& file, const Claim& claim)
    : pipeline(makePipeline(file, claim)), widened(widen(file, claim, pipeline.shader)) {}

Verdict judge(const Device& device, const Candidate& candidate) {
    Verdict verdict = decide(device, candidate);
    // The library's own message for undeclared subgroup sizes names a C++ call, so name the options instead.
    const Failure* const failure = std::get_if<Failure>(&verdict);
    if (failure == nullptr ? !candidate.lacksClaim() : failure->code != noClaimCode) return verdict;
    return Failure{.code = noClaimCode,
                   .message =
                       "The shader uses subgroups, and no size is claimed for it. Say at which sizes it is right "
                       "with --size or --any. `vk-subgroup verify` finds them."};
}

Json toJson(const Verdict& verdict) {
    Json object{{"ok", passes(verdict)}};
    if (passes(verdict)) setPlan(object, std::get<vksg::Plan>(verdict));
    object["error"] = passes(verdict) ? Json() : toJson(std::get<Failure>(verdict));
    return object;
}

vksg::Module codeFor(const Device& device, const vksg::Module& code, const vksg::Request& request) {
    return emulate(atWorst(device), code, request)->spirv();
}

} // namespace tools
