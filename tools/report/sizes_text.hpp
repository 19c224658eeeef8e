#pragma once

#include <vk_subgroup/core/size.hpp>

#include <string>

namespace tools {

/// "1..8, 32"
std::string sizesText(vksg::SizeSet sizes);

/// The verb that accepts just these sizes, such as ".sizeBetween(16, 64)".
std::string sizeVerb(vksg::SizeSet sizes);

} // namespace tools
