#pragma once

#include "cli/check/coverage.hpp"

#include <memory>
#include <span>
#include <string>

namespace tools {

/// Prints the outcome of `check`. It takes one shader at a time, and keeps no verdicts.
class CheckReport {
public:
    CheckReport() = default;
    CheckReport(const CheckReport&) = delete;
    CheckReport& operator=(const CheckReport&) = delete;
    virtual ~CheckReport() = default;

    virtual void add(const Reach& reach) = 0;
    virtual void addUnreadable(const Subject& subject) = 0;
    virtual void finish(std::span<const std::string> notes) = 0;
};

// Each refers to its arguments.

/// A table of shaders, their failures by cause, and a line of totals.
std::unique_ptr<CheckReport> summaryReport(std::span<const Subject> subjects, const Fleet& fleet);
std::unique_ptr<CheckReport> jsonReport(const Fleet& fleet, bool withExcuses);

/// For one shader alone: a paragraph for each kind of outcome.
std::string detailText(const Reach& reach);

/// Such as "16..128, full".
std::string describeClaim(const Candidate& candidate);

/// Such as "64 x 1 x 1", with a range for an axis that follows the size. Empty for a stage that has no workgroup.
std::string describeWorkgroup(const Reach& reach, const Candidate& candidate);

/// What a pass stands for: features that have nothing to do with subgroups, such as 16-bit types, are not checked.
inline constexpr std::string_view checksMade = "the subgroup and workgroup checks";

} // namespace tools
