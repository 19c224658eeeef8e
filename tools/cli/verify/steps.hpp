#pragma once

#include "cli/input/command.hpp"
#include "cli/input/manifest.hpp"
#include "cli/input/shader_file.hpp"
#include "cli/input/verify_options.hpp"
#include "verifier/job.hpp"

/// The functions that carry out the `verify` command. They throw BadInput for unusable options or files.
namespace tools {

/// Builds the verifier's task from the command-line options, reading the input files that they name.
verifier::Job makeJob(const ShaderFile& file, const Claim& claim, const VerifyOptions& options);

std::vector<std::filesystem::path> inputFiles(const VerifyOptions& options);

struct VerifyReport {
    Exit exit = Exit::eNoAnswer;
    std::string headline;  ///< The first line of the text report, without a newline.
    std::string text;      ///< The whole text report, including the headline.
    std::string json;      ///< The report as one JSON object, without a final newline.
    std::string caveats{}; ///< The warnings, which `verify --manifest` prints even for a pass.
};

/// Verifies one shader, and prints nothing but its progress.
VerifyReport verifyShader(const std::string& path, const VerifyOptions& options);

struct VerifyManifestOptions {
    ManifestOptions manifest;
    std::optional<std::string> stamp;
};

std::vector<Option> verifyManifestOptions(VerifyManifestOptions& options);

/// Verifies each shader that the manifest file at `path` lists, and prints the outcomes.
Exit verifyManifest(const std::string& path, const VerifyManifestOptions& options, bool json);

} // namespace tools
