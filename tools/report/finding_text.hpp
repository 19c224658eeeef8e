#pragma once

#include "report/waivers.hpp"

#include <span>
#include <string>
#include <string_view>

/// Formats the problems found in shaders for a terminal, with control characters from the shader escaped.
namespace tools {

/// Formats a location as "scan.comp:14", or less precisely without line information. An unknown location gives "".
std::string placeText(const Place& place);

/// Formats a problem as a line with its location, kind and message, then indented lines of source and `remark`, if any.
std::string findingText(const Finding& finding, Severity severity, std::string_view remark = "");

/// Returns one line of text for each --allow option that matched no finding.
std::string needlessWaiversText(std::span<const std::string> needless);

} // namespace tools
