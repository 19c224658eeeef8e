#pragma once

/// The variables through which a user, or `vk-subgroup run`, speaks to the driver.
namespace vksg::driver {

/// A reference device's name or a size, then optionally ":WIDTH" for the pipelines that leave the driver a choice.
inline constexpr const char* deviceVariable = "VK_SUBGROUP_DEVICE";
/// The steps that one workgroup may take.
inline constexpr const char* stepLimitVariable = "VK_SUBGROUP_MAX_STEPS";
/// The file that reports are appended to. Without it, the findings go to standard error.
inline constexpr const char* reportVariable = "VK_SUBGROUP_REPORT";

} // namespace vksg::driver
