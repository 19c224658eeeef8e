#include "cli/verify/report.hpp"

#include <nlohmann/json.hpp>

namespace tools {
namespace {

using Json = nlohmann::ordered_json;

Json orNull(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json listOf(vksg::SizeSet sizes) {
    Json list = Json::array();
    for (const vksg::SubgroupSize size : sizes) list.push_back(size.value());
    return list;
}

Json withPlace(Json object, const sim::Place& place) {
    object["file"] = orNull(place.file);
    object["line"] = place.line == 0 ? Json() : Json(place.line);
    object["source"] = orNull(place.source);
    object["function"] = orNull(place.function);
    return object;
}

Json withFaults(Json object, const Trial& trial, bool judged) {
    object["ok"] = judged ? Json(trial.passed()) : Json();
    for (const char* list : {"faults", "notes"}) object[list] = Json::array();
    for (const sim::Fault& fault : trial.faults)
        object[fault.note ? "notes" : "faults"].push_back(withPlace(
            {{"kind", sim::name(fault.kind)}, {"message", fault.message}, {"count", fault.count}}, fault.place));
    return object;
}

Json variations(const Verification& result) {
    const std::array orders{"index", "tiles", "round-robin"};
    Json list = Json::array();
    for (const Variation* variation : {&result.shortSubgroups, &result.tiles, &result.roundRobin}) {
        for (const Trial& trial : variation->trials) {
            const auto [size, lanes, order] = trial.behaviour;
            list.push_back(withFaults({{"size", size},
                                       {"lanes", lanes == 0 ? size : lanes},
                                       {"order", orders.at(static_cast<std::size_t>(order))},
                                       {"counts", variation->counts}},
                                      trial, result.cannotTell.empty()));
        }
    }
    return list;
}

} // namespace

std::string verifyJson(const Verification& result) {
    Json json;
    json["shader"] = result.shader;
    json["ok"] = result.cannotTell.empty() ? Json(exitOf(result) == Exit::ePassed) : Json();
    json["cannotTell"] = orNull(result.cannotTell);
    json["reference"] = result.reference ? Json(*result.reference) : Json();
    json["rightSizes"] = listOf(result.right);
    json["needsFull"] = result.shortSubgroups.failed();
    json["assumesLaneOrder"] = result.tiles.failed() || result.roundRobin.failed();
    json["verbs"] = orNull(result.verbs);
    json["devicesReached"] = result.devicesReached;
    json["madeUp"] = result.madeUp;
    for (const char* list : {"agreeing", "unreached", "sizes"}) json[list] = Json::array();
    for (const vksg::SizeSet group : result.agreeing) json["agreeing"].push_back(listOf(group));
    for (const auto& [name, place] : result.unreached)
        json["unreached"].push_back(withPlace({{"operation", name}}, place));
    for (const Trial& trial : result.sizes)
        json["sizes"].push_back(withFaults({{"size", trial.behaviour.size}}, trial, result.cannotTell.empty()));
    json["variations"] = variations(result);
    return json.dump(-1, ' ', true, Json::error_handler_t::replace);
}

} // namespace tools
