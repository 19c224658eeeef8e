#include "cli/verify/report.hpp"

namespace tools {
namespace {

using namespace verifier;

Json toJson(const Counterexample& example, const Waivers& waivers) {
    Json object = tools::toJson(example.finding, waivers.severityOf(example.finding));
    object["reproduce"] = stringOrNull(optionsToReproduce(example));
    return object;
}

Json withFindings(Json object, std::span<const Counterexample> examples, const Waivers& waivers) {
    for (const char* list : {"faults", "notes"}) object[list] = Json::array();
    for (const Counterexample& example : examples)
        object[waivers.isFault(example.finding) ? "faults" : "notes"].push_back(toJson(example, waivers));
    return object;
}

Json sizesOf(const Conclusion& conclusion) {
    const Verdict& verdict = conclusion.verdict;
    Json list = Json::array();
    for (const SubgroupSize size : verdict.right | verdict.wrong | verdict.undecided) {
        const Json ok = verdict.undecided.contains(size) ? Json() : Json(verdict.right.contains(size));
        list.push_back(withFindings(
            {{"size", size.value()}, {"ok", ok}, {"blocksReached", verdict.coverage.blocksReached.at(size).size()}},
            verdict.findings.at(size), conclusion.job.waivers));
    }
    return list;
}

Json variationsOf(const Conclusion& conclusion) {
    constexpr std::array orders{"index", "tiles", "round-robin"};
    Json list = Json::array();
    for (const Variation& variation : conclusion.verdict.variations) {
        const auto [size, lanes, order] = variation.behaviour;
        list.push_back(withFindings({{"size", size},
                                     {"lanes", lanes == 0 ? size : lanes},
                                     {"order", orders.at(static_cast<std::size_t>(order))},
                                     {"counts", variation.counts},
                                     {"ok", !variation.failed}},
                                    variation.findings, conclusion.job.waivers));
    }
    return list;
}

void setCoverage(Json& json, const Verdict& verdict) {
    const Coverage& coverage = verdict.coverage;
    json["madeUp"] = Json::array();
    for (const Choice& choice : coverage.madeUp) json["madeUp"].push_back(choice.target);
    json["tried"] = {{"inputs", coverage.inputs},
                     {"setAside", coverage.setAside},
                     {"groups", coverage.groups},
                     {"outOfBudget", coverage.outOfBudget}};
    json["blocks"] = coverage.blocks;
    for (const char* list : {"unreached", "unmet"}) json[list] = Json::array();
    for (const UnmetGoal& goal : verdict.coverage.unmet) {
        Json object{{"goal", goalText(goal)}, {"sizes", tools::toJson(goal.sizes)}, {"critical", goal.isCritical}};
        setPlace(object, goal.place);
        json[goal.event == Event::eReached ? "unreached" : "unmet"].push_back(std::move(object));
    }
}

} // namespace

Json toJson(const Conclusion& conclusion) {
    constexpr std::array<std::string_view, 5> bases{"", "expect", "reference", "unanimity", "claim"};
    const Verdict& verdict = conclusion.verdict;
    Json json;
    json["shader"] = conclusion.job.shader;
    json["ok"] = verdict.answer == Answer::eUndecided ? Json() : Json(verdict.answer == Answer::ePassed);
    json["cannotTell"] = stringOrNull(reasonForDoubt(conclusion));
    json["obstacle"] =
        verdict.doubt && verdict.doubt->example ? toJson(*verdict.doubt->example, conclusion.job.waivers) : Json();
    json["advice"] = nextStep(conclusion);
    json["assumes"] = Json::array();
    for (const Counterexample& assumption : verdict.assumptions) {
        json["assumes"].push_back(toJson(assumption, conclusion.job.waivers));
        json["assumes"].back()["assumption"] = assumptionText(assumption);
    }
    json["rightSizes"] = toJson(verdict.right);
    json["undecidedSizes"] = toJson(verdict.undecided);
    json["leftOut"] = Json::array();
    for (const auto& [sizes, reason] : verdict.coverage.leftOut)
        json["leftOut"].push_back({{"sizes", toJson(sizes)}, {"reason", reason}});
    json["basis"] = stringOrNull(bases.at(static_cast<std::size_t>(verdict.basis)));
    json["reference"] = verdict.reference ? Json(verdict.reference->value()) : Json();
    json["comparedWithNothing"] = verdict.comparedWithNothing;
    json["agreeing"] = Json::array();
    for (const SizeSet group : verdict.agreeing) json["agreeing"].push_back(toJson(group));
    json["needsFull"] = verdict.needsFull;
    json["assumesLaneOrder"] = verdict.assumesLaneOrder;
    json["verbs"] = stringOrNull(conclusion.verbs);
    json["devicesReached"] = conclusion.devicesReached;
    json["devicesByEmulation"] = conclusion.devicesByEmulation;
    json["needlessWaivers"] = verdict.needlessWaivers;
    setCoverage(json, verdict);
    json["sizes"] = sizesOf(conclusion);
    json["variations"] = variationsOf(conclusion);
    return json;
}

} // namespace tools
