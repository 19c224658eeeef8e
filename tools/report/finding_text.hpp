#pragma once

#include "report/waivers.hpp"

#include <span>
#include <string>
#include <string_view>

/// Findings for a terminal. No byte of a shader's can steer it.
namespace tools {

/// "scan.comp:14", or as near to that as the module allows. Empty for no place.
std::string placeText(const Place& place);

/// A line with the place, the kind and the message, then indented lines with the source and with `remark`, if any.
std::string findingText(const Finding& finding, Severity severity, std::string_view remark = "");

/// A sentence for each of Waivers::needless(), each on its line.
std::string needlessWaiversText(std::span<const std::string> needless);

} // namespace tools
