#pragma once

#include "verifier/verdict.hpp"

/// Finds the subgroup sizes that a compute shader is right at.
namespace tools::verifier {

/// Thrown for a dispatch that is too much work.
struct TooMuchWork : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Equal jobs give equal verdicts. Throws BadInput, TooMuchWork and sim::Refusal.
Verdict verify(const Job& job);

} // namespace tools::verifier
