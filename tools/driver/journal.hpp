#pragma once

#include "protocol.hpp"

#include <fmt/format.h>
#include <vulkan/vulkan_core.h>

#include <atomic>
#include <stdexcept>
#include <string>

/// How the driver reports faults, refusals and progress.
namespace vksg::driver {

/// Sends the event to `run`, or without one prints each new finding. Any thread may call it.
/// Throws a Failure if `run` cannot be reached, so that no work goes on that nobody hears of.
void record(const Event& event);

/// Tells `run` what the calling thread, or else `queue`, is doing from now on. An empty sentence ends the activity.
void recordActivity(const std::string& sentence, VkQueue queue = nullptr);

/// Becomes true when `run` is stopped by its timeout or by a signal. Dispatches then end at once.
inline std::atomic<bool> isCancelled = false;

/// Ends a Vulkan call with `result`. what() is reported as a fault if the call was invalid, and otherwise as a refusal.
struct Failure : std::runtime_error {
    template <class... Values>
    Failure(VkResult code, fmt::format_string<Values...> message, Values&&... values)
        : std::runtime_error(fmt::format(message, std::forward<Values>(values)...)), result(code) {}
    VkResult result;
};

inline constexpr VkResult invalidUsage = VK_ERROR_VALIDATION_FAILED_EXT;

/// Records the exception that is being handled, and gives Vulkan's error for it.
VkResult recordFailure() noexcept;

} // namespace vksg::driver
