#pragma once

#include "report.hpp"

#include <vulkan/vulkan_core.h>

#include <stdexcept>
#include <string>

/// How the driver tells of what it saw and of what it will not do.
namespace vksg::driver {

/// Appends to the report file, or else prints each new finding. Any thread may call it.
void record(const Report& report);

/// A finding that belongs to no instruction. Those with the same `topic` are one.
Finding findingAbout(const std::string& topic, std::string_view kind, const std::string& message);

/// Ends a call with `result`, and what() is reported: as a fault if the call was invalid, and otherwise as refused.
struct Failure : std::runtime_error {
    Failure(VkResult code, const std::string& message) : std::runtime_error(message), result(code) {}
    VkResult result;
};

inline constexpr VkResult invalidUsage = VK_ERROR_VALIDATION_FAILED_EXT;

/// Records the exception that is being handled, and gives Vulkan's error for it.
VkResult recordFailure() noexcept;

} // namespace vksg::driver
