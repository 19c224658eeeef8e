#pragma once

#include "report/finding.hpp"

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tools {

/// How much a finding counts, from the most to the least. Only a fault fails a check.
enum class Severity : std::uint8_t { eFault, eRefusal, eNote, eAllowed };

/// Decides the severity of each finding from the --allow and --strict options.
class Waivers {
public:
    Waivers() = default;

    /// Each of `allowed` is KIND, PLACE or KIND@PLACE. A place is FILE:LINE, instruction:N, or the name of a file,
    /// function or shader. `kinds` are those that the command can find. Throws BadInput.
    Waivers(std::span<const std::string> allowed, bool strict, std::span<const std::string_view> kinds);

    [[nodiscard]] Severity severityOf(const Finding& finding) const;
    [[nodiscard]] bool isFault(const Finding& finding) const { return severityOf(finding) == Severity::eFault; }
    [[nodiscard]] bool isStrict() const { return strict_; }

    /// Returns the --allow arguments that match none of `findings`.
    [[nodiscard]] std::vector<std::string> needless(std::span<const Finding> findings) const;

private:
    struct Waiver {
        std::string typed;
        std::string kind; ///< Empty to match every kind of finding.
        std::string name; ///< Empty to match every location.
        std::uint32_t number = 0;

        [[nodiscard]] bool covers(const Finding& finding) const;
    };

    std::vector<Waiver> waivers_;
    bool strict_ = false;
};

/// Returns the most specific --allow argument that matches this finding.
std::string waiverFor(const Finding& finding);

} // namespace tools
