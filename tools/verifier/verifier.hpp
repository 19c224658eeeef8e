#pragma once

#include "verifier/verdict.hpp"

namespace tools::verifier {

/// Finds the subgroup sizes at which a compute shader is right. Equal jobs give equal verdicts. Throws BadInput,
/// TooMuchWork and sim::Refusal.
Verdict verify(const Job& job);

} // namespace tools::verifier
