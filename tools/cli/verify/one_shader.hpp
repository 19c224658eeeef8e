#pragma once

#include "cli/input/verify_options.hpp"

namespace tools {

struct VerifyReport {
    Exit exit = Exit::eNoAnswer;
    std::string headline;          ///< The answer, without an end of line.
    std::string text;              ///< The headline and all that follows it.
    std::string json;              ///< One object, without an end of line.
    std::string needlessWaivers{}; ///< The lines of the text that name them.
};

/// Prints nothing but its progress, and that only on a terminal.
/// Throws BadInput.
VerifyReport verifyShader(const std::string& path, const VerifyOptions& options);

} // namespace tools
