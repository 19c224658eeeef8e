#pragma once

#include "commands/command.hpp"
#include "input/manifest.hpp"

namespace cli {

struct VerifyManifestOptions {
    ManifestOptions manifest;
    std::optional<std::string> stamp;
};

/// --manifest, --shader-folder and --stamp, which write to `options`.
std::vector<Option> verifyManifestOptions(VerifyManifestOptions& options);

/// Verifies each shader of the manifest at `path`, and prints the outcomes. Throws BadInput.
Exit verifyManifest(const std::string& path, const VerifyManifestOptions& options, bool json);

} // namespace cli
