#include "report/json.hpp"

#include "support/lists.hpp"

namespace tools {

std::string dump(const Json& value) { return value.dump(-1, ' ', true, Json::error_handler_t::replace); }

Json toJson(vksg::SizeSet sizes) {
    return mapped<std::uint32_t>(sizes, [](auto size) { return size.value(); });
}

Json toJson(const Failure& failure) {
    return {{"code", failure.code}, {"vuid", stringOrNull(failure.vuid)}, {"message", failure.message}};
}

void setPlan(Json& object, const vksg::Plan& plan) {
    object["requiredSize"] = plan.requiredSize ? Json(plan.requiredSize->value()) : Json();
    object["allowVarying"] = plan.allowVarying;
    object["requireFull"] = plan.requireFull;
    object["minSize"] = plan.minSize.value();
    object["maxSize"] = plan.maxSize.value();
    object["full"] = plan.full;
    object["workgroup"] = plan.workgroup;
    object["emulation"] = nullptr;
    if (const auto& emulation = plan.emulation) {
        object["emulation"] = {{"method", emulation->method == vksg::Emulation::Method::eJoin ? "join" : "split"},
                               {"hardwareSize", emulation->hardwareSize.value()},
                               {"sharedMemory", emulation->sharedMemory}};
    }
}

void setPlace(Json& object, const Place& place) {
    const auto numberOrNull = [](std::uint32_t number) { return number == 0 ? Json() : Json(number); };
    object["file"] = stringOrNull(place.file);
    object["line"] = numberOrNull(place.line);
    object["source"] = stringOrNull(place.source);
    object["function"] = stringOrNull(place.function);
    object["instruction"] = numberOrNull(place.instruction);
    object["assembly"] = stringOrNull(place.assembly);
}

Json toJson(const Finding& finding, Severity severity) {
    Json object{{"kind", finding.kind}, {"message", finding.message}, {"count", finding.count}};
    setPlace(object, finding.place);
    object["allowed"] = severity == Severity::eAllowed;
    object["waiver"] = severity == Severity::eRefusal ? Json() : Json(waiverFor(finding));
    if (!finding.shaders.empty()) object["shaders"] = finding.shaders;
    if (!finding.runs.empty()) object["runs"] = finding.runs;
    return object;
}

void setFindings(Json& object, std::span<const Finding> findings, const Waivers& waivers) {
    for (const char* list : {"faults", "notes"}) object[list] = Json::array();
    for (const Finding& finding : findings) {
        const Severity severity = waivers.severityOf(finding);
        object[severity == Severity::eFault ? "faults" : "notes"].push_back(toJson(finding, severity));
    }
}

} // namespace tools
