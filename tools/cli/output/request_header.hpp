#pragma once

#include "devices/coverage.hpp"

#include <span>
#include <string>

namespace cli {

/// A C++ header with a constexpr vksg::Request for each subject. Throws BadInput for a name that C++ cannot have.
std::string requestHeader(std::span<const Subject> subjects, const std::string& nameSpace);

} // namespace cli
