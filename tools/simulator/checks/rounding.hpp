#pragma once

#include "../execute/scalar.hpp"

/// Rounding errors, which only a traced run follows.
///
/// Invariant: a value plus its error is what exact arithmetic would have given on the same path, through conversions
/// and bit casts too. Two sums of the same terms therefore lie at most their two errors apart, in whatever order they
/// were added, and a sum that lacks a term does not.
namespace vksg::sim {

RoundingError roundingErrorOf(const Arithmetic& arithmetic, const Operands& operands, std::uint64_t result);

/// What a value would be if nothing had been rounded.
std::uint64_t exactBits(const Cell& cell, unsigned width);

} // namespace vksg::sim
