#pragma once

#include "cli/input/command.hpp"
#include "cli/input/manifest.hpp"
#include "cli/input/shader_file.hpp"
#include "cli/input/verify_options.hpp"
#include "verifier/job.hpp"

/// The steps from the command line to an answer. Each throws BadInput.
namespace tools {

/// Parses the options and reads the files that they name.
verifier::Job makeJob(const ShaderFile& file, const Claim& claim, const VerifyOptions& options);

/// The paths that makeJob() may read.
std::vector<std::filesystem::path> inputFiles(const VerifyOptions& options);

struct VerifyReport {
    Exit exit = Exit::eNoAnswer;
    std::string headline;  ///< The answer, without an end of line.
    std::string text;      ///< The headline and all that follows it.
    std::string json;      ///< One object, without an end of line.
    std::string caveats{}; ///< The warnings, which `verify --manifest` prints even for a pass.
};

/// Verifies one shader, and prints nothing but its progress.
VerifyReport verifyShader(const std::string& path, const VerifyOptions& options);

struct VerifyManifestOptions {
    ManifestOptions manifest;
    std::optional<std::string> stamp;
};

/// --manifest, --shader-folder and --stamp, which write to `options`.
std::vector<Option> verifyManifestOptions(VerifyManifestOptions& options);

/// Verifies each shader of the manifest at `path`, and prints the outcomes.
Exit verifyManifest(const std::string& path, const VerifyManifestOptions& options, bool json);

} // namespace tools
