#pragma once

#include "verifier/evidence.hpp"

/// The third part of the verifier, which tries inputs until the goals are met or the budget is spent.
namespace tools::verifier {

Evidence search(Runner& runner);

/// Runs some inputs with the subgroups of the `sizes` formed in other ways, and compares each with its plain run.
std::vector<Variation> tryVariations(Runner& runner, std::span<const Input> inputs, SizeSet sizes);

} // namespace tools::verifier
