#pragma once

#include "cli/input/claim.hpp"
#include "cli/input/command.hpp"

#include <filesystem>

namespace tools {

/// The unparsed options of `vk-subgroup verify`, such as the buffers and workgroup counts to simulate a shader with.
struct VerifyOptions {
    ClaimOptions claim;
    std::optional<std::string> groups;
    std::vector<std::string> buffers;
    std::vector<std::string> images;
    std::vector<std::string> samplers;
    std::vector<std::string> members;
    std::vector<std::string> push;
    std::optional<std::string> pushFile;
    std::vector<std::string> fills;
    std::optional<std::string> length;
    bool robust = false;
    bool robust2 = false;
    bool robustImages = false;
    bool nullDescriptor = false;
    bool maintenance8 = false;
    std::optional<std::string> reference;
    std::vector<std::string> expect;
    std::vector<std::string> unordered;
    std::vector<std::string> scratch;
    std::optional<std::string> seed;
    std::optional<std::string> steps;
    std::optional<std::string> budget;
    std::vector<std::string> allow;
    bool strict = false;
    bool mayBeShort = false;
    std::filesystem::path folder; ///< Relative paths of buffer files are resolved against this folder.
};

/// Returns the command-line options that only `verify` has, such as --groups, which store their values in `options`.
std::vector<Option> verifyOptions(VerifyOptions& options);

} // namespace tools
