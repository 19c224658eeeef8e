#pragma once

#include "cli/run/cases.hpp"

#include <span>
#include <string>

/// The folder that `run --save` writes: a manifest, and the files that it names.
namespace tools::runner {

struct CaseManifest {
    std::string text;
    std::map<std::string, Blob> files; ///< The files that the manifest names, which go in its folder.
};

/// Builds a manifest with an entry for each case. The sentences of `leftOut` become comments.
CaseManifest manifestOf(std::span<const Case> cases, std::span<const std::string> leftOut);

/// Creates the folder, or makes sure that it is empty. Throws BadInput.
void prepareFolder(const std::string& folder);

/// Writes the cases' files, and last their manifest, which therefore exists only if all of them are whole.
/// It replaces no file, and after an error it removes those that it wrote, and throws BadInput.
Saved writeFolder(const std::string& folder, const Cases& cases);

} // namespace tools::runner
