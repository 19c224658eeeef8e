#include "report/finding_text.hpp"

#include "support/text.hpp"

#include <fmt/core.h>

#include <vector>

namespace tools {
namespace {

std::string shadersText(const Finding& finding) {
    constexpr std::size_t mostShown = 3;
    std::vector<std::string_view> names(finding.shaders.begin(), finding.shaders.end());
    if (names.size() <= mostShown) return names.empty() ? "" : join(names);
    return fmt::format("{} and {} more", join(std::span{names}.first(mostShown)), names.size() - mostShown);
}

std::string_view qualifier(Severity severity) {
    if (severity == Severity::eNote) return " (note)";
    return severity == Severity::eAllowed ? " (allowed)" : "";
}

} // namespace

std::string placeText(const Place& place) {
    if (place.line != 0)
        return place.file.empty() ? fmt::format("line {}", place.line)
                                  : printable(fmt::format("{}:{}", place.file, place.line));
    if (place.instruction == 0) return "";
    return fmt::format("instruction {}{}", place.instruction,
                       place.function.empty() ? "" : " in " + printable(place.function, screenWidth));
}

std::string findingText(const Finding& finding, Severity severity, std::string_view remark) {
    std::string where = placeText(finding.place);
    if (const std::string shaders = printable(shadersText(finding)); !shaders.empty())
        where = where.empty() ? shaders : fmt::format("{} ({})", where, shaders);
    std::string text = fmt::format("{}{}{}{}: {}\n", where, where.empty() ? "" : ": ", finding.kind,
                                   qualifier(severity), printable(finding.message));
    const Place& place = finding.place;
    if (const std::string_view source = trim(place.source.empty() ? place.assembly : place.source); !source.empty())
        text += fmt::format("    | {}\n", printable(source, 2 * screenWidth));
    return remark.empty() ? text : fmt::format("{}    {}\n", text, printable(remark));
}

std::string needlessWaiversText(std::span<const std::string> needless) {
    std::string text;
    for (const std::string& waiver : needless)
        text += fmt::format("Nothing needed --allow {}, so it can be removed.\n", printable(waiver));
    return text;
}

} // namespace tools
