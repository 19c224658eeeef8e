#pragma once

#include <vk_subgroup/core.hpp>

#include <string>
#include <string_view>
#include <tuple>

namespace tools {

/// Why there is no pass, in the program's words.
struct Failure {
    std::string_view code;
    std::string_view vuid{};
    std::string_view limit{};
    std::string_view lacking{}; ///< The kind of operation or the stage that is not supported.
    std::string message{};

    /// The device's description does not say enough for an answer.
    [[nodiscard]] bool isUnknown() const { return code.starts_with("unknown"); }
    /// What failures of one cause have in common.
    [[nodiscard]] auto rule() const { return std::tuple{code, vuid, limit, lacking}; }
};

/// The message names options where the library's names verbs. `advice` goes after its remedy.
Failure failureOf(const vksg::Error& error, std::string_view advice = {});

} // namespace tools
