#include "cli/info/device_json.hpp"

#include "devices/device_facts.hpp"
#include "report/json.hpp"

namespace tools {
namespace {

Json identify(const Device& device) { return {{"device", device.key}, {"label", device.label}}; }

Json jsonOf(const Device& device) {
    const vksg::Capabilities& supported = device.capabilities;
    Json object = identify(device);
    object["apiVersion"] = vulkanVersion(supported);
    object["subgroupSize"] = supported.subgroupSize;
    object["minSubgroupSize"] = supported.minSubgroupSize;
    object["maxSubgroupSize"] = supported.maxSubgroupSize;
    object["maxComputeWorkgroupSubgroups"] = supported.maxComputeWorkgroupSubgroups;
    object["supportedStages"] = namesOf(vksg::stageName, supported.supportedStages);
    object["requiredSubgroupSizeStages"] = namesOf(vksg::stageName, supported.requiredSubgroupSizeStages);
    object["supportedOperations"] = namesOf(vksg::operationName, supported.supportedOperations);
    object["quadOperationsInAllStages"] = supported.quadOperationsInAllStages;
    object["features"] = namesOf(supported.features);
    object["brokenPromises"] = namesOf(vksg::brokenPromises(supported));
    Json& sizes = object["exactSizes"] = Json::array();
    for (const auto& [stage, name] : namedBits(vksg::stageName)) {
        for (const auto& [size, largest] : exactSizes(supported, stage))
            sizes.push_back({{"stage", name}, {"size", size}, {"largestWorkgroup", largest}});
    }
    return object;
}

Json jsonOf(const Measurement& run) {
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

std::string infoJson(std::span<const Device> devices) {
    Json list = Json::array();
    for (const Device& device : devices) list.push_back(jsonOf(device));
    return dumpLines(list);
}

std::string probeJson(std::span<const Probe> probes) {
    Json list = Json::array();
    for (const Probe& probe : probes) {
        Json object = identify(probe.device);
        object["ok"] = probe.confirmed();
        object["runs"] = Json::array();
        for (const Measurement& run : probe.runs) object["runs"].push_back(jsonOf(run));
        object["error"] = nullptr;
        if (const auto& error = probe.error) object["error"] = toJson(*error);
        list.push_back(object);
    }
    return dumpLines(list);
}

} // namespace tools
