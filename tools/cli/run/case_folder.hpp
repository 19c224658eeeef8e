#pragma once

#include "cli/run/cases.hpp"

#include <string>

/// The folder of --save. Both functions throw BadInput.
namespace tools::runner {

/// Creates the folder, or makes sure that it is empty.
void prepareFolder(const std::string& folder);

/// Writes the cases' files, and last their manifest, which therefore exists only if all of them are whole.
/// It replaces no file, and after an error it removes those that it wrote.
Saved writeFolder(const std::string& folder, const Cases& cases);

} // namespace tools::runner
