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

/// What the user says about a shader, as typed in options or in a manifest.
struct ClaimOptions {
    std::optional<std::string> size;
    bool any = false;
    bool full = false;
    std::vector<std::string> sizeConstants;
    std::vector<std::string> constants; ///< ID=VALUE
    bool ignoreAbsent = false;
    std::optional<std::string> entry;
    // Only `check` has these.
    std::optional<std::string> stage;
    std::optional<std::string> clamp;
    std::vector<std::string> prefer;
    bool guardedClusters = false;
    bool emulate = false;
};

/// --size, --any, --full, --size-constant, --spec, --ignore-absent and --entry, which write to `options`.
std::vector<Option> claimOptions(ClaimOptions& options);

/// --stage, --prefer, --clamp, --guarded-clusters and --emulate.
std::vector<Option> pipelineOptions(ClaimOptions& options);

struct Claim {
    std::optional<vksg::SizeSet> sizes; ///< Empty if none was claimed. --any claims all.
    bool full = false;
    std::vector<std::uint32_t> sizeConstants;
    std::map<std::uint32_t, std::string> constants; ///< As typed: only a module can say what they mean.
    bool ignoreAbsent = false;                      ///< The shader need not have every constant that is named.
    std::string entry;
    VkShaderStageFlags stages = VK_SHADER_STAGE_ALL;
    std::optional<std::uint32_t> clamp;
    std::vector<vksg::SubgroupSize> prefer;
    bool guardedClusters = false;
    bool emulate = false;
};

// Each throws BadInput, which names `option`.

Claim parseClaim(const ClaimOptions& options);
std::uint32_t parseNumber(const std::string& option, std::string_view text);
vksg::SubgroupSize parseSize(const std::string& option, std::string_view text);

/// "32", "32..64" or "32-64", or several of those with commas between them.
vksg::SizeSet parseSizes(const std::string& option, std::string_view text);

} // namespace tools
