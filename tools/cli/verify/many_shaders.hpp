#pragma once

#include "cli/input/command.hpp"
#include "cli/input/manifest.hpp"

namespace tools {

struct VerifyManifestOptions {
    ManifestOptions manifest;
    std::optional<std::string> stamp;
};

/// --manifest, --shader-folder and --stamp, which write to `options`.
std::vector<Option> verifyManifestOptions(VerifyManifestOptions& options);

/// Verifies each shader of the manifest at `path`, and prints the outcomes. Throws BadInput.
Exit verifyManifest(const std::string& path, const VerifyManifestOptions& options, bool json);

} // namespace tools
