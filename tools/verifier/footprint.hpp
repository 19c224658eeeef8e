#pragma once

#include "verifier/runner.hpp"

/// What a run changed, at a glance.
namespace tools::verifier {

bool sameBytes(const SharedBytes& a, const SharedBytes& b);

/// The 32-bit words of a resource that a run left otherwise than it found them.
std::size_t changedWords(const Input& input, const Run& run, std::size_t resource);

/// Whether most of what it changed became infinite or no number, going by the first few thousand.
bool isMostlyNotFinite(const Resources& resources, const Input& input, const Run& run);

} // namespace tools::verifier
