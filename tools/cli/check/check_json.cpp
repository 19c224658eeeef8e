#include "cli/check/check_report.hpp"
#include "report/json.hpp"
#include "support/text.hpp"

#include <array>
#include <cstddef>
#include <iostream>

namespace tools {
namespace {

Json describe(const Verdict& verdict) {
    Json object{{"ok", passes(verdict)}};
    if (passes(verdict)) setPlan(object, std::get<vksg::Plan>(verdict));
    object["error"] = passes(verdict) ? Json() : toJson(std::get<Failure>(verdict));
    return object;
}

/// Prints a JSON object for each shader and device. The parts that these objects share are serialized only once.
class JsonReport : public CheckReport {
public:
    JsonReport(const Fleet& fleet, bool withExcuses) : fleet_(fleet), withExcuses_(withExcuses) {
        for (const Device& device : fleet.devices)
            devices_.push_back(membersOf({{"device", device.key}, {"label", device.label}}));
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
        object["error"] = toJson(Failure{.code = "bad-input", .message = subject.problem});
        if (withExcuses_) object["excuse"] = nullptr;
        print(dump(object));
    }

    void finish(std::span<const std::string> notes) override {
        std::cout << "\n]\n";
        for (const std::string& note : notes) printProblem(note);
        if (const std::string omissions = fleet_.describeOmissions(); !omissions.empty()) printProblem(omissions);
    }

private:
    /// Serializes an object's members with a leading comma and no braces, so that they can be added to another object.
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

} // namespace tools
