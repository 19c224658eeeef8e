#pragma once

#include "verifier/evidence.hpp"

/// Searches for faults by trying inputs until the coverage goals are met or the work budget is spent.
namespace tools::verifier {

Evidence search(Runner& runner);

/// Reruns inputs with partly filled subgroups and other lane orders, and compares each with its normal run.
std::vector<Variation> tryVariations(Runner& runner, std::span<const Input> inputs, SizeSet sizes);

} // namespace tools::verifier
