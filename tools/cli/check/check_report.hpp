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

// Each report keeps references to its arguments, which must outlive it.

/// A table of shaders, their failures by cause, and a line of totals.
std::unique_ptr<CheckReport> summaryReport(std::span<const Subject> subjects, const Fleet& fleet);
std::unique_ptr<CheckReport> jsonReport(const Fleet& fleet, bool withExcuses);

/// The report on a single shader, with a paragraph for each kind of outcome.
std::string detailText(const Reach& reach);

/// The sizes that are claimed for a shader, such as "16..128, full".
std::string describeClaim(const Candidate& candidate);

/// A workgroup as text, such as "64 x 1 x 1", with a range where it depends on the subgroup size. Empty if it has none.
std::string describeWorkgroup(const Reach& reach, const Candidate& candidate);

/// What a pass stands for: features that have nothing to do with subgroups, such as 16-bit types, are not checked.
inline constexpr std::string_view checksMade = "the subgroup and workgroup checks";

/// A C++ header with a constexpr vksg::Request for each subject. Throws BadInput for a name that C++ cannot have.
std::string requestHeader(std::span<const Subject> subjects, const std::string& nameSpace);

/// Throws BadInput if `path` has a file that requestHeader() did not make, which is then the user's own.
void refuseForeignHeader(const std::string& path);

} // namespace tools
