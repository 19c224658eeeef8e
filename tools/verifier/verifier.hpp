#pragma once

#include "verifier/verdict.hpp"

/// Finds the subgroup sizes that a compute shader is right at.
namespace tools::verifier {

/// Equal jobs give equal verdicts. Throws BadInput, TooMuchWork and sim::Refusal.
Verdict verify(const Job& job);

} // namespace tools::verifier
