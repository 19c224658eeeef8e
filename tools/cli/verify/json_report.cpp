#include "cli/verify/report.hpp"

namespace tools {
namespace {

using namespace verifier;

Json toJson(const Sighting& sighting, const Waivers& waivers) {
    Json object = tools::toJson(sighting.finding, waivers.severityOf(sighting.finding));
    object["reproduce"] = stringOrNull(optionsToReproduce(sighting));
    return object;
}

Json withFindings(Json object, std::span<const Sighting> sightings, const Waivers& waivers) {
    for (const char* list : {"faults", "notes"}) object[list] = Json::array();
    for (const Sighting& sighting : sightings)
        object[waivers.isFault(sighting.finding) ? "faults" : "notes"].push_back(toJson(sighting, waivers));
    return object;
}

Json sizesOf(const Conclusion& conclusion) {
    const Verdict& verdict = conclusion.verdict;
    Json list = Json::array();
    for (const SubgroupSize size : verdict.right | verdict.wrong | verdict.undecided) {
        const Json ok = verdict.undecided.contains(size) ? Json() : Json(verdict.right.contains(size));
        list.push_back(withFindings(
            {{"size", size.value()}, {"ok", ok}, {"blocksReached", verdict.effort.blocksReached.at(size.value())}},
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
                                    variation.sightings, conclusion.job.waivers));
    }
    return list;
}

void setCoverage(Json& json, const Verdict& verdict) {
    const Effort& effort = verdict.effort;
    json["madeUp"] = Json::array();
    for (const Choice& choice : effort.madeUp) json["madeUp"].push_back(choice.target);
    json["tried"] = {{"inputs", effort.inputs},
                     {"setAside", effort.setAside},
                     {"groups", effort.groups},
                     {"outOfBudget", effort.outOfBudget}};
    json["blocks"] = effort.blocks;
    for (const char* list : {"unreached", "unmet"}) json[list] = Json::array();
    for (const UnmetGoal& goal : verdict.unmet) {
        Json object{{"goal", goalText(goal)},
                    {"sizes", tools::toJson(goal.sizes)},
                    {"critical", goal.kind == sim::Probe::Kind::eCritical}};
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
        verdict.doubt && verdict.doubt->sighting ? toJson(*verdict.doubt->sighting, conclusion.job.waivers) : Json();
    json["advice"] = nextStep(conclusion);
    json["assumes"] = Json::array();
    for (const Sighting& assumption : verdict.assumptions) {
        json["assumes"].push_back(toJson(assumption, conclusion.job.waivers));
        json["assumes"].back()["assumption"] = assumptionText(assumption);
    }
    json["rightSizes"] = toJson(verdict.right);
    json["undecidedSizes"] = toJson(verdict.undecided);
    json["leftOut"] = Json::array();
    for (const auto& [sizes, reason] : verdict.leftOut)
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
