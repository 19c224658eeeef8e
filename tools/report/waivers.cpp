#include "report/waivers.hpp"

#include "support/files.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tools {
namespace {

constexpr std::string_view instructionName = "instruction";

/// Whether `name` matches the end of the path `file`, so that users can leave out the leading folders.
bool namesFile(std::string_view name, std::string_view file) {
    if (!file.ends_with(name)) return false;
    file.remove_suffix(name.size());
    return file.empty() || file.ends_with('/') || file.ends_with('\\');
}

} // namespace

Waivers::Waivers(std::span<const std::string> allowed, bool strict, std::span<const std::string_view> kinds)
    : strict_(strict) {
    for (const std::string& typed : allowed) {
        const auto refusal = [&] {
            return BadInput{"--allow " + typed,
                            fmt::format("Give a kind, a place such as scan.comp:14, or both, as in race@scan.comp:14. "
                                        "The kinds are {}.",
                                        join(kinds, " and "))};
        };
        Waiver waiver{typed, "", ""};
        const std::string_view text = trim(typed);
        const std::string_view start = text.substr(0, text.find('@'));
        std::string_view place = text;
        if (std::ranges::count(kinds, start) != 0) {
            waiver.kind = start;
            place.remove_prefix(std::min(start.size() + 1, text.size()));
            if (text.ends_with('@')) throw refusal();
        } else if (start.find_first_of(".:/") == std::string_view::npos) {
            throw refusal();
        }
        if (const std::size_t colon = place.rfind(':'); colon != std::string_view::npos) {
            waiver.number = parseInteger<std::uint32_t>(place.substr(colon + 1)).value_or(0);
            place = place.substr(0, colon);
            if (waiver.number == 0 || place.empty()) throw refusal();
        }
        waiver.name = place;
        waivers_.push_back(std::move(waiver));
    }
}

bool Waivers::Waiver::covers(const Finding& finding) const {
    if (finding.kind == refusedKind || (!kind.empty() && kind != finding.kind)) return false;
    const Place& place = finding.place;
    if (name.empty()) return true;
    if (number != 0)
        return name == instructionName ? number == place.instruction
                                       : number == place.line && namesFile(name, place.file);
    return namesFile(name, place.file) || name == place.function || finding.shaders.contains(name);
}

Severity Waivers::severityOf(const Finding& finding) const {
    if (finding.kind == refusedKind) return Severity::eRefusal;
    if (std::ranges::any_of(waivers_, [&](const Waiver& waiver) { return waiver.covers(finding); }))
        return Severity::eAllowed;
    return finding.note && !strict_ ? Severity::eNote : Severity::eFault;
}

std::vector<std::string> Waivers::needless(std::span<const Finding> findings) const {
    std::vector<std::string> unused;
    for (const Waiver& waiver : waivers_) {
        if (std::ranges::none_of(findings, [&](const Finding& finding) { return waiver.covers(finding); }))
            unused.push_back(waiver.typed);
    }
    return unused;
}

std::string waiverFor(const Finding& finding) {
    const Place& place = finding.place;
    if (place.line != 0 && !place.file.empty())
        return fmt::format("{}@{}:{}", finding.kind, place.file.substr(place.file.find_last_of("/\\") + 1), place.line);
    if (place.instruction != 0) return fmt::format("{}@{}:{}", finding.kind, instructionName, place.instruction);
    return finding.kind;
}

} // namespace tools
