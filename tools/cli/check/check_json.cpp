#include "cli/check/check_report.hpp"
#include "support/lists.hpp"
#include "support/text.hpp"

#include <array>
#include <cstddef>
#include <iostream>

namespace tools {
namespace {

/// Serializes an object's members with a leading comma and no braces, so that they can be added to another object.
std::string membersOf(const Json& object) {
    const std::string text = dump(object);
    return ',' + text.substr(1, text.size() - 2);
}

} // namespace

// The output repeats each device's name and each result many times, so their JSON text is made once and reused.
Exit printJson(const Checker& checker, std::span<const std::string> notes, bool withExcuses) {
    constexpr std::array excuses{"null", R"("fallback")", R"("except")", R"("not-needed")"};
    const Fleet& fleet = checker.fleet;
    const auto devices = mapped<std::string>(fleet.devices, [](const Device& device) {
        return membersOf({{"device", device.key}, {"label", device.label}});
    });
    const char* separator = "[\n";
    const Exit exit = checker.checkEach([&](const ShaderResult& result) {
        const std::string shader = R"({"shader":)" + dump(result.subject.name);
        const auto print = [&](const std::string& device, const std::string& verdict, Excuse excuse) {
            std::string line = std::exchange(separator, ",\n") + shader + device + verdict;
            if (withExcuses) line.append(R"(,"excuse":)").append(excuses.at(static_cast<std::size_t>(excuse)));
            std::cout << (line += '}');
        };
        if (!result.subject.candidate) {
            const Failure failure{.code = "bad-input", .message = result.subject.problem};
            print(R"(,"device":null,"label":null)", membersOf(toJson(Verdict{failure})), Excuse::eNone);
        }
        const auto verdicts =
            mapped<std::string>(result.verdicts, [](const Verdict& x) { return membersOf(toJson(x)); });
        for (std::size_t device = 0; device < result.excuses.size(); ++device)
            print(devices[device], verdicts[fleet.kindOf[device]], result.excuses[device]);
    });
    std::cout << "\n]\n";
    for (const std::string& note : notes) printProblem(note);
    if (const std::string omissions = fleet.describeOmissions(); !omissions.empty()) printProblem(omissions);
    return exit;
}

} // namespace tools
