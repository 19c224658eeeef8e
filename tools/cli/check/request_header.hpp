#pragma once

#include "cli/check/coverage.hpp"

#include <span>
#include <string>

namespace tools {

/// A C++ header with a constexpr vksg::Request for each subject. Throws BadInput for a name that C++ cannot have.
std::string requestHeader(std::span<const Subject> subjects, const std::string& nameSpace);

/// Throws BadInput if `path` has a file that requestHeader() did not make, which is then the user's own.
void refuseForeignHeader(const std::string& path);

} // namespace tools
