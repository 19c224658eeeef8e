#pragma once

#include "commands/command.hpp"
#include "input/claim.hpp"

#include <filesystem>

namespace cli {

/// What to run a shader with, as typed in options or in a manifest.
struct VerifyOptions {
    ClaimOptions claim;
    std::optional<std::string> groups;
    std::vector<std::string> buffers;
    std::vector<std::string> push;
    std::optional<std::string> reference;
    std::vector<std::string> expect;
    std::vector<std::string> unordered;
    std::vector<std::string> scratch;
    std::optional<std::string> seed;
    std::optional<std::string> steps;
    std::vector<std::string> allow;
    bool strict = false;
    std::filesystem::path folder; ///< Where the relative paths of buffers start.
};

/// The options that write to `options`, but for the claim's.
std::vector<Option> verifyOptions(VerifyOptions& options);

struct VerifyReport {
    Exit exit = Exit::eNoAnswer;
    std::string headline; ///< The answer, without an end of line.
    std::string text;     ///< The headline and all that follows it.
    std::string json;     ///< One object, without an end of line.
};

/// Runs a shader under every behaviour, and compares. Prints nothing but its progress, and that only on a terminal.
/// Throws BadInput.
VerifyReport verifyShader(const std::string& path, const VerifyOptions& options);

} // namespace cli
