#include "output/device_facts.hpp"
#include "output/reports.hpp"

#include <nlohmann/json.hpp>

#include <cstddef>

namespace cli {
namespace {

using Json = nlohmann::ordered_json;

/// An array with one element to a line, all in ASCII, so that no control character is printed as it is.
class Lines {
public:
    void add(const Json& element) {
        text_.append(text_.empty() ? "[\n" : ",\n").append(element.dump(-1, ' ', true, Json::error_handler_t::replace));
    }
    std::string finish() && { return std::move(text_) + "\n]\n"; }

private:
    std::string text_;
};

void setDevice(Json& object, const Device& device) {
    object["device"] = device.key;
    object["label"] = device.label;
}

void setPlan(Json& object, const vksg::Plan& plan) {
    object["requiredSize"] = plan.requiredSize ? Json(plan.requiredSize->value()) : Json();
    object["allowVarying"] = plan.allowVarying;
    object["requireFull"] = plan.requireFull;
    object["minSize"] = plan.minSize.value();
    object["maxSize"] = plan.maxSize.value();
    object["full"] = plan.full;
    object["workgroup"] = plan.workgroup;
}

void setError(Json& object, std::string_view code, std::string_view vuid, std::string message) {
    Json& error = object["error"];
    error["code"] = code;
    error["vuid"] = vuid.empty() ? Json() : Json(vuid);
    error["message"] = std::move(message);
}

void setError(Json& object, const vksg::Error& error) {
    setError(object, vksg::toString(error.code), error.vuid, error.message());
}

Json describe(const Device& device) {
    const vksg::Capabilities& supported = device.capabilities;
    Json object;
    setDevice(object, device);
    object["apiVersion"] = vulkanVersion(supported);
    object["subgroupSize"] = supported.subgroupSize;
    object["minSubgroupSize"] = supported.minSubgroupSize;
    object["maxSubgroupSize"] = supported.maxSubgroupSize;
    object["maxComputeWorkgroupSubgroups"] = supported.maxComputeWorkgroupSubgroups;
    object["supportedStages"] = namesOf(vksg::detail::stageNames, supported.supportedStages);
    object["requiredSubgroupSizeStages"] = namesOf(vksg::detail::stageNames, supported.requiredSubgroupSizeStages);
    object["supportedOperations"] = namesOf(vksg::detail::operationNames, supported.supportedOperations);
    object["quadOperationsInAllStages"] = supported.quadOperationsInAllStages;
    object["features"] = namesOf(supported.features);
    object["brokenPromises"] = namesOf(vksg::brokenPromises(supported));
    Json& sizes = object["exactSizes"] = Json::array();
    for (const auto& [stage, name] : vksg::detail::stageNames) {
        for (const auto& [size, largest] : exactSizes(supported, stage))
            sizes.push_back({{"stage", name}, {"size", size}, {"largestWorkgroup", largest}});
    }
    return object;
}

Json describe(const Measurement& run) {
    Json object{{"ok", run.confirmed}};
    setPlan(object, run.plan);
    object["minSubgroups"] = run.plan.minSubgroups;
    object["maxSubgroups"] = run.plan.maxSubgroups;
    object["builtInSize"] = run.builtInSize;
    object["liveLanes"] = run.liveLanes;
    object["subgroups"] = run.subgroups;
    object["builtInSubgroups"] = run.builtInSubgroups;
    return object;
}

} // namespace

std::string checkJson(std::span<const CheckedShader> shaders, std::span<const Device> devices) {
    Lines lines;
    // Filling these again takes far fewer allocations than making an object for each device.
    Json pass;
    Json failure;
    for (const CheckedShader& shader : shaders) {
        pass["shader"] = failure["shader"] = shader.path;
        for (std::size_t index = 0; index < devices.size(); ++index) {
            const Verdict& verdict = shader.verdicts[index];
            const auto* plan = std::get_if<vksg::Plan>(&verdict);
            Json& object = plan != nullptr ? pass : failure;
            setDevice(object, devices[index]);
            object["ok"] = plan != nullptr;
            if (plan != nullptr) {
                setPlan(object, *plan);
                object["error"] = nullptr;
            } else if (const auto* error = std::get_if<vksg::Error>(&verdict)) {
                setError(object, *error);
            } else {
                setError(object, "unknown", {}, std::get<Unknown>(verdict).message());
            }
            lines.add(object);
        }
    }
    return std::move(lines).finish();
}

std::string infoJson(std::span<const Device> devices) {
    Lines lines;
    for (const Device& device : devices) lines.add(describe(device));
    return std::move(lines).finish();
}

std::string probeJson(std::span<const Probe> probes) {
    Lines lines;
    for (const Probe& probe : probes) {
        Json object;
        setDevice(object, probe.device);
        object["ok"] = probe.confirmed();
        object["runs"] = Json::array();
        for (const Measurement& run : probe.runs) object["runs"].push_back(describe(run));
        object["error"] = nullptr;
        if (const auto& error = probe.error) setError(object, *error);
        lines.add(object);
    }
    return std::move(lines).finish();
}

} // namespace cli
