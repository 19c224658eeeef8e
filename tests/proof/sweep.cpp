#include "sweep.hpp"

#include "describe.hpp"
#include "layer_limits.hpp"
#include "personas.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <utility>

namespace proof {
namespace {

bool raises(const Objections& objections, std::string_view vuid) {
    return std::ranges::any_of(objections, [&](const Objection& raised) { return currentName(raised.vuid) == vuid; });
}

/// A module that the device cannot take at all draws further messages, and no pipeline may be made of it.
bool isForeign(const Outcome& outcome) {
    return outcome.breaks("VUID-VkShaderModuleCreateInfo-pCode-08737") ||
           outcome.breaks("VUID-VkShaderModuleCreateInfo-pCode-08740");
}

void takeObjections(Objections& objections) {
    for (Objection& objection : Judge::objections()) objections.push_back(std::move(objection));
}

void expectSilence() {
    for (const Objection& objection : Judge::objections()) FAIL_CHECK(objection.text);
}

} // namespace

Sweep::Sweep(std::vector<vksg::Shader> shaders, std::vector<Wish> wishes)
    : shaders_(std::move(shaders)), wishes_(std::move(wishes)) {}

vksg::FeatureSet Sweep::run(const impostor::Persona& persona, const Application& application) {
    ++devices_;
    std::optional<Judge> owner;
    Judge& judge = owner.emplace(persona, application);
    expectSilence();
    const vksg::EnabledCapabilities caps = judge.caps();
    vksg::Capabilities expected = visibleFacts(persona, application.instanceVersion);
    expected.queueFlags = caps.supported.queueFlags; // The queues are lavapipe's own.
    CHECK_MESSAGE((caps.supported == expected), "query() differs from what the device reports");

    for (const vksg::Shader& shader : shaders_) {
        Audit audit{caps, shader, tally_};
        for (const Wish& wish : wishes_) static_cast<void>(audit.choose(wish));
        if (audit.claims().empty()) continue;
        judge.load(shader);
        const Objections toModule = Judge::objections();
        for (const Claim& claim : audit.claims()) {
            if (claim.acceptedFor) judgeAccepted(judge, shader, *claim.acceptedFor, claim.outcome.controls, toModule);
            if (!claim.vuids.empty()) judgeForced(judge, shader, claim, toModule);
            if (isForeign(claim.outcome)) break; // Other flags and sizes would repeat the verdict on the module.
        }
    }
    owner.reset();
    expectSilence();
    return caps.enabled;
}

void Sweep::crossExamine(const impostor::Persona& persona, const Application& application) {
    ++devices_;
    Judge judge{persona, application};
    expectSilence();
    for (const vksg::Shader& shader : shaders_) {
        Audit audit{judge.caps(), shader, tally_};
        std::vector<Outcome> outcomes = everyOutcome(judge.caps(), shader);
        outcomes.push_back(outcomeOf(judge.caps(), shader, {.requiredSize = 24}));
        judge.load(shader);
        const Objections toModule = Judge::objections();
        for (const Outcome& outcome : outcomes) {
            for (const Wish& wish : wishes_) static_cast<void>(audit.check(outcome.controls, wish));
            if (isForeign(outcome)) continue;
            judgeForced(judge, shader, {outcome, {}, {outcome.broken.begin(), outcome.broken.end()}}, toModule);
        }
    }
}

void Sweep::judgeAccepted(Judge& judge, const vksg::Shader& shader, const Wish& wish, const vksg::Controls& chosen,
                          Objections objections) {
    ++acceptedStages_;
    const auto report = [&](const auto& fault) {
        tally_.unsound.add(chosen, " ", fault, "\n  ", judge.caps(), "\n  ", shader, "\n  ", wish);
    };
    const std::vector<vksg::Controls> used = judge.build(wish);
    if (used.empty()) report("is chosen for the description, but the builder rejects the SPIR-V");
    for (const vksg::Controls& controls : used) {
        if (controls != chosen) report("is not what the create info holds");
    }
    takeObjections(objections);
    for (const Objection& objection : objections) report(objection.text);
}

void Sweep::judgeForced(Judge& judge, const vksg::Shader& shader, const Claim& claim, Objections objections) {
    ++forcedStages_;
    const Outcome& outcome = claim.outcome;
    const auto report = [&](Faults& faults, const auto&... fault) {
        faults.add(outcome.controls, " ", fault..., "\n  ", judge.caps(), "\n  ", shader);
    };
    if (!isForeign(outcome)) {
        judge.force(outcome);
        takeObjections(objections);
        for (const Objection& objection : objections) {
            const std::string_view vuid = currentName(objection.vuid);
            if (!outcome.breaks(vuid) && !followsOn(vuid, judge.caps(), outcome))
                report(disputed_, objection.vuid, " ", objection.text);
        }
    }
    for (const std::string_view vuid : claim.vuids) {
        if (raises(objections, vuid)) ++confirmed_[vuid];
        else if (!layerChecks(vuid, judge.caps(), shader, outcome)) ++unchecked_[vuid];
        else report(tally_.untruthful, "does not raise ", vuid);
    }
}

std::ostream& operator<<(std::ostream& out, const Sweep& sweep) {
    if (!isCurrentStack()) {
        out << "With a layer or headers older than 1.4.341, devices are cut down to Vulkan 1.3, without rotate, quad "
               "control, maximal reconvergence, cooperative matrices or shader objects.\n";
    }
    out << sweep.devices_ << " logical devices, " << sweep.shaders_.size() << " shaders, " << sweep.wishes_.size()
        << " requests\n"
        << sweep.tally_ << "\nThe layer judged " << sweep.acceptedStages_ << " accepted and " << sweep.forcedStages_
        << " forced stages: " << sweep.disputed_ << '\n';
    for (const auto& [vuid, count] : sweep.confirmed_) out << "  raised " << count << " times: " << vuid << '\n';
    for (const auto& [vuid, count] : sweep.unchecked_)
        out << "  beyond the layer " << count << " times: " << vuid << '\n';
    return out;
}

} // namespace proof
