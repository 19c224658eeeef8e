#pragma once

#include "cli/input/shader_file.hpp"
#include "cli/input/verify_options.hpp"
#include "verifier/job.hpp"

namespace tools {

/// Parses the options and reads the files that they name. Throws BadInput.
verifier::Job makeJob(const ShaderFile& file, const Claim& claim, const VerifyOptions& options);

/// The paths that makeJob() may read.
std::vector<std::filesystem::path> inputFiles(const VerifyOptions& options);

} // namespace tools
