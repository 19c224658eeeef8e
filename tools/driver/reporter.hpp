#pragma once

#include "protocol.hpp"

#include <fmt/format.h>
#include <vulkan/vulkan_core.h>

#include <atomic>
#include <stdexcept>
#include <string>

/// How the driver reports faults, unsupported calls and progress to `vk-subgroup run`.
namespace vksg::driver {

/// Sends the event to `vk-subgroup run` or, if the program was started without it, prints each new finding. It is
/// thread-safe. Throws a Failure if `run` cannot be reached, so that faults do not go unreported.
void record(const Event& event);

/// Tells `vk-subgroup run` what `queue`, or by default the calling thread, is now doing. An empty sentence means idle.
void recordActivity(const std::string& sentence, VkQueue queue = nullptr);

/// Becomes true when `run` is stopped by its timeout or by a signal. Dispatches then end at once.
inline std::atomic<bool> isCancelled = false;

/// An exception that makes a Vulkan call return `result`. Its message is reported as invalid usage or as unsupported.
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
