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

/// --manifest and --shader-folder, which write to `options`.
std::vector<Option> manifestOptions(ManifestOptions& options);

/// Throws BadInput if one of `options` was given, because of `reason`.
void refuseGiven(const std::vector<Option>& options, std::string_view reason);

/// Throws BadInput if the command line names shaders or per-shader options, which the manifest must give instead.
void refuseBesideManifest(const std::vector<std::string>& shaders, const std::vector<Option>& options);

struct ManifestShader {
    std::string name;
    std::string place; ///< The manifest's path and the line, as in "shaders.toml:12".
    std::string file{};
    VerifyOptions options{};      ///< `check` also uses `options.claim`.
    std::optional<bool> verify{}; ///< Empty if the shader has no `verify` key.
    std::optional<std::size_t> fallback{};
    std::vector<std::string> except{};
    std::string placeOfExcept{};
};

/// docs/manifest.md describes the format.
struct Manifest {
    FleetOptions fleet;
    std::vector<ManifestShader> shaders; ///< In the file's order.
};

/// Parses a manifest without opening its shaders. Throws BadInput, with the line number.
Manifest readManifest(const std::string& path, const std::optional<std::string>& shaderFolder);

} // namespace tools
