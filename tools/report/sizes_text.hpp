#pragma once

#include <vk_subgroup/core.hpp>

#include <string>

namespace tools {

/// Formats a set of subgroup sizes, as in "1..8, 32".
std::string sizesText(vksg::SizeSet sizes);

/// Returns the C++ call that requests exactly these subgroup sizes, such as ".sizeBetween(16, 64)".
std::string sizeVerb(vksg::SizeSet sizes);

/// Lists the create info's subgroup flags and required size as text. `required` is the wording for a required size.
std::string describeControls(const vksg::Plan& plan, std::string_view required);

} // namespace tools
