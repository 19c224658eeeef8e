#include "output/json_output.hpp"

#include "output/check_report.hpp"
#include "output/device_facts.hpp"
#include "output/terminal.hpp"

#include <nlohmann/json.hpp>

#include <array>
#include <cstddef>
#include <iostream>

namespace cli {
namespace {

using Json = nlohmann::ordered_json;

/// All in ASCII, so that no control character is printed as it is.
std::string dump(const Json& value) { return value.dump(-1, ' ', true, Json::error_handler_t::replace); }

/// An array with one element to a line.
class Lines {
public:
    void add(const Json& element) { text_.append(text_.empty() ? "[\n" : ",\n").append(dump(element)); }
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

void setError(Json& object, const Failure& failure) {
    Json& error = object["error"];
    error["code"] = failure.code;
    error["vuid"] = failure.vuid.empty() ? Json() : Json(failure.vuid);
    error["message"] = failure.message;
}

Json describe(const Verdict& verdict) {
    Json object{{"ok", passes(verdict)}};
    if (passes(verdict)) setPlan(object, std::get<vksg::Plan>(verdict));
    object["error"] = nullptr;
    if (!passes(verdict)) setError(object, std::get<Failure>(verdict));
    return object;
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

/// Puts each line together from the members of a shader, a device and a verdict, which are each written out once.
class JsonReport : public CheckReport {
public:
    JsonReport(const Fleet& fleet, bool withExcuses) : fleet_(fleet), withExcuses_(withExcuses) {
        for (const Device& device : fleet.devices) {
            Json object;
            setDevice(object, device);
            devices_.push_back(membersOf(object));
        }
    }

    void add(const Reach& reach) override {
        constexpr std::array excuses{"null", R"("fallback")", R"("except")", R"("not-needed")"};
        const std::string shader = R"({"shader":)" + dump(reach.subject.name);
        std::vector<std::string> verdicts;
        verdicts.reserve(reach.verdicts.size());
        for (const Verdict& verdict : reach.verdicts) verdicts.push_back(membersOf(describe(verdict)));
        std::string line;
        for (std::size_t device = 0; device < devices_.size(); ++device) {
            line.assign(shader).append(devices_[device]).append(verdicts[fleet_.kindOf[device]]);
            if (withExcuses_)
                line.append(R"(,"excuse":)").append(excuses.at(static_cast<std::size_t>(reach.excuses[device])));
            print(line += '}');
        }
    }

    void addUnreadable(const Subject& subject) override {
        Json object{{"shader", subject.name}, {"device", nullptr}, {"label", nullptr}, {"ok", false}};
        setError(object, {.code = "bad-input", .message = subject.problem});
        if (withExcuses_) object["excuse"] = nullptr;
        print(dump(object));
    }

    void finish(std::span<const std::string> notes) override {
        std::cout << "\n]\n";
        for (const std::string& note : notes) printProblem(note);
        if (const std::string omissions = fleet_.describeOmissions(); !omissions.empty()) printProblem(omissions);
    }

private:
    /// After a comma, and without the braces.
    static std::string membersOf(const Json& object) {
        std::string text = dump(object);
        text.front() = ',';
        text.pop_back();
        return text;
    }

    void print(const std::string& element) { std::cout << std::exchange(separator_, ",\n") << element; }

    const Fleet& fleet_;
    bool withExcuses_;
    std::vector<std::string> devices_;
    std::string_view separator_ = "[\n";
};

} // namespace

std::unique_ptr<CheckReport> jsonReport(const Fleet& fleet, bool withExcuses) {
    return std::make_unique<JsonReport>(fleet, withExcuses);
}

std::string jsonString(const std::string& text) { return dump(text); }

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
