#pragma once

#include <vk_subgroup/core.hpp>

#include <string>
#include <string_view>
#include <tuple>

namespace tools {

/// The reason why a check did not pass, worded for the command line.
struct Failure {
    std::string_view code;
    std::string_view vuid{};
    std::string_view limit{};
    std::string_view lacking{}; ///< The name of the subgroup operation or shader stage that the device lacks.
    std::string message{};

    /// Whether the check is undecided, because the device's subgroup size or one of its limits is unknown.
    [[nodiscard]] bool isUnknown() const { return code.starts_with("unknown"); }
    /// Returns a key that is equal for failures with the same cause.
    [[nodiscard]] auto rule() const { return std::tuple{code, vuid, limit, lacking}; }
};

/// Converts a library error, naming command-line options instead of C++ calls. `advice` is appended to the message.
Failure failureOf(const vksg::Error& error, std::string_view advice = {});

} // namespace tools
