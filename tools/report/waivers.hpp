#pragma once

#include "report/finding.hpp"

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tools {

/// How serious a reported problem is. eFault fails the check; unsupported calls, notes and waived faults do not.
enum class Severity : std::uint8_t { eFault, eRefusal, eNote, eAllowed };

/// Decides whether each problem found in a shader fails the check, according to the --allow and --strict options.
class Waivers {
public:
    Waivers() = default;

    /// Parses the --allow arguments: KIND, PLACE or KIND@PLACE, where a place is FILE:LINE, instruction:N, or a file,
    /// function or shader name. `kinds` lists the valid kinds of fault, such as "race". Throws BadInput.
    Waivers(std::span<const std::string> allowed, bool strict, std::span<const std::string_view> kinds);

    [[nodiscard]] Severity severityOf(const Finding& finding) const;
    [[nodiscard]] bool isFault(const Finding& finding) const { return severityOf(finding) == Severity::eFault; }
    [[nodiscard]] bool isStrict() const { return strict_; }

    /// Returns the --allow arguments that match none of `findings`.
    [[nodiscard]] std::vector<std::string> needless(std::span<const Finding> findings) const;

private:
    struct Waiver {
        std::string typed;
        std::string kind; ///< The kind of fault to waive, such as "race"; empty for every kind.
        std::string name; ///< The file, function or shader in which to waive faults; empty for anywhere.
        std::uint32_t number = 0;

        [[nodiscard]] bool covers(const Finding& finding) const;
    };

    std::vector<Waiver> waivers_;
    bool strict_ = false;
};

/// Returns the most specific --allow argument that matches this finding.
std::string waiverFor(const Finding& finding);

} // namespace tools
