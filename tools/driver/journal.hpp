#pragma once

#include "protocol.hpp"

#include <vulkan/vulkan_core.h>

#include <stdexcept>
#include <string>

/// How the driver tells of what it saw and of what it will not do.
namespace vksg::driver {

/// Sends the event to `run`, or without one prints each new finding. Any thread may call it.
/// Throws a Failure if `run` cannot be reached, so that no work goes on that nobody hears of.
void record(const Event& event);

/// Ends a call with `result`, and what() is reported: as a fault if the call was invalid, and otherwise as refused.
struct Failure : std::runtime_error {
    Failure(VkResult code, const std::string& message) : std::runtime_error(message), result(code) {}
    VkResult result;
};

inline constexpr VkResult invalidUsage = VK_ERROR_VALIDATION_FAILED_EXT;

/// Records the exception that is being handled, and gives Vulkan's error for it.
VkResult recordFailure() noexcept;

} // namespace vksg::driver
