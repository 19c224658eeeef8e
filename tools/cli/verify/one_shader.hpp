#pragma once

#include "cli/input/verify_options.hpp"

namespace tools {

struct VerifyReport {
    Exit exit = Exit::eNoAnswer;
    std::string headline;  ///< The answer, without an end of line.
    std::string text;      ///< The headline and all that follows it.
    std::string json;      ///< One object, without an end of line.
    std::string caveats{}; ///< The part of the text that a manifest prints even for a pass.
};

/// Verifies one shader, and prints nothing but its progress. Throws BadInput.
VerifyReport verifyShader(const std::string& path, const VerifyOptions& options);

} // namespace tools
