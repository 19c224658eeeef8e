#pragma once

#include "cli/run/cases.hpp"

#include <map>
#include <span>
#include <string>

namespace tools::runner {

struct CaseManifest {
    std::string text;
    std::map<std::string, Blob> files; ///< Those that it names, which lie beside it.
};

/// An entry for each case. The sentences of `leftOut` become comments.
CaseManifest manifestOf(std::span<const Case> cases, std::span<const std::string> leftOut);

} // namespace tools::runner
