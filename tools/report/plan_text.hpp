#pragma once

#include "support/text.hpp"

#include <vk_subgroup/core.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace tools {

/// Lists the subgroup size controls that a plan sets. `required` is the text to show for a required size.
inline std::string describeControls(const vksg::Plan& plan, std::string_view required) {
    std::vector<std::string_view> controls;
    if (plan.requiredSize) controls.push_back(required);
    if (plan.allowVarying) controls.emplace_back("allow-varying");
    if (plan.requireFull) controls.emplace_back("require-full");
    return controls.empty() ? "nothing" : join(controls, " and ");
}

} // namespace tools
