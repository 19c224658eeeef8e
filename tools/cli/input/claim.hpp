#pragma once

#include "cli/input/command.hpp"

#include <vk_subgroup/core.hpp>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tools {

/// The unparsed options, from the command line or a manifest, that give a shader's subgroup sizes and constants.
struct ClaimOptions {
    std::optional<std::string> size;
    bool any = false;
    bool full = false;
    std::vector<std::string> sizeConstants;
    std::vector<std::string> constants; ///< The --spec arguments, each as ID=VALUE.
    bool ignoreAbsent = false;
    std::optional<std::string> entry;
    // Only the `check` command has the following options.
    std::optional<std::string> stage;
    std::optional<std::string> clamp;
    std::vector<std::string> prefer;
    bool guardedClusters = false;
    bool emulate = false;
};

/// Returns the options --size, --any, --full, --size-constant, --spec, --ignore-absent and --entry, bound to `options`.
std::vector<Option> claimOptions(ClaimOptions& options);

/// Returns the options --stage, --prefer, --clamp, --guarded-clusters and --emulate, bound to `options`.
std::vector<Option> pipelineOptions(ClaimOptions& options);

struct Claim {
    std::optional<vksg::SizeSet> sizes; ///< The subgroup sizes that the user states as correct, if any.
    bool full = false;
    std::vector<std::uint32_t> sizeConstants;
    std::map<std::uint32_t, std::string> constants; ///< The --spec values by constant id, still unparsed.
    bool ignoreAbsent = false;                      ///< Whether to ignore constants that the shader does not have.
    std::string entry;
    VkShaderStageFlags stages = VK_SHADER_STAGE_ALL;
    vksg::Request request; ///< The subgroup requirements from --clamp, --prefer and --guarded-clusters.
    bool emulate = false;
};

// The parsers below throw BadInput, with the name of the option at fault.

Claim parseClaim(const ClaimOptions& options);
std::uint32_t parseNumber(const std::string& option, std::string_view text);
vksg::SubgroupSize parseSize(const std::string& option, std::string_view text);

/// Parses subgroup sizes written as "32", "32..64" or "32-64", or a comma-separated list of those.
vksg::SizeSet parseSizes(const std::string& option, std::string_view text);

} // namespace tools
