#pragma once

#include "cli/input/verify_options.hpp"
#include "devices/fleet.hpp"

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace tools {

struct ManifestOptions {
    std::optional<std::string> path;
    std::optional<std::string> shaderFolder;
};

/// Returns the command-line options --manifest and --shader-folder, which store their values in `options`.
std::vector<Option> manifestOptions(ManifestOptions& options);

/// Throws BadInput, with `reason` as its message, if the user gave any of these command-line options.
void refuseGiven(const std::vector<Option>& options, std::string_view reason);

/// Throws BadInput if the command line names shaders or per-shader options, which the manifest must give instead.
void refuseBesideManifest(const std::vector<std::string>& shaders, const std::vector<Option>& options);

struct ManifestShader {
    std::string name;
    std::string place; ///< Where the manifest lists this shader, as in "shaders.toml:12".
    std::string file{};
    VerifyOptions options{};      ///< The shader's settings for `verify`; `check` uses only their `claim` member.
    std::optional<bool> verify{}; ///< Whether `vk-subgroup verify` should run it; empty if the manifest does not say.
    std::optional<std::size_t> fallback{};
    std::vector<std::string> except{};
    std::string placeOfExcept{};
};

/// A parsed TOML file that lists a project's shaders and the devices to check. docs/manifest.md describes the format.
struct Manifest {
    FleetOptions fleet;
    std::vector<ManifestShader> shaders; ///< The shaders, in the order in which the file lists them.
};

/// Parses a manifest without opening its shaders. Throws BadInput, with the line number.
Manifest readManifest(const std::string& path, const std::optional<std::string>& shaderFolder);

} // namespace tools
