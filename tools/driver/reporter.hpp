#pragma once

#include "protocol.hpp"

#include <fmt/format.h>
#include <vulkan/vulkan_core.h>

#include <atomic>
#include <stdexcept>
#include <string>

/// How the driver reports faults, unsupported calls and progress to `vk-subgroup run`.
namespace vksg::driver {

/// Sends the event to `vk-subgroup run` or, if the program was started without that, prints each new problem in it. It
/// is thread-safe. Throws if `vk-subgroup run` cannot be reached, so that faults do not go unreported.
void record(const Event& event);

/// Tells `vk-subgroup run` what `queue`, or by default the calling thread, is now doing. An empty sentence means idle.
void recordActivity(const std::string& sentence, VkQueue queue = nullptr);

/// Becomes true when `vk-subgroup run` is stopped by its timeout or by a signal. Dispatches then end at once.
inline std::atomic<bool> isCancelled = false;

/// An exception that makes a Vulkan call return `result`. Its message is reported as invalid usage or as unsupported.
struct Failure : std::runtime_error {
    template <class... Values>
    Failure(VkResult code, fmt::format_string<Values...> message, Values&&... values)
        : std::runtime_error(fmt::format(message, std::forward<Values>(values)...)), result(code) {}
    VkResult result;
};

inline constexpr VkResult invalidUsage = VK_ERROR_VALIDATION_FAILED_EXT;

/// Reports the exception that is being handled to the user, and returns the VkResult for it. Call it in a catch block.
VkResult recordFailure() noexcept;

} // namespace vksg::driver
