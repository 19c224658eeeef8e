#pragma once

#include "verifier/evidence.hpp"

namespace tools::verifier {

/// Runs the `right` sizes with their subgroups formed in other ways, and compares each with its own plain run.
/// Too few lanes that are `unfit` as a size of their own are no matter of fullness, and are not tried.
std::vector<Variation> tryVariations(Runner& runner, std::span<const Input> inputs, SizeSet right, SizeSet unfit);

} // namespace tools::verifier
