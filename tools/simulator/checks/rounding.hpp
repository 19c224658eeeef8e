#pragma once

#include "../execute/scalar.hpp"

/// Tracks rounding errors for one lane, when Dispatch::traced is set. execute/trace.cpp does so for whole registers.
///
/// Invariant: a value plus its error is what exact arithmetic would have given on the same path, through conversions
/// and bit casts too. So two sums of the same terms, added in any order, differ by at most the sum of their errors, and
/// a greater difference shows a real fault such as a missing term.
namespace vksg::sim {

/// Computes an operation for one lane, with the taint bits and the rounding error of its result.
TracedValue tracedResult(const Arithmetic& arithmetic, const TracedValue& a, const TracedValue& b,
                         const TracedValue& c = {});

/// Returns the rounding error of the float `bits`, which is `exact` minus its value, or marks that error as unbounded.
Trace floatTrace(long double exact, std::uint64_t bits, unsigned width);

/// Returns the rounding error of the float or unsigned integer `bits`, given the bits that exact arithmetic yields.
Trace traceBetween(std::uint64_t exact, std::uint64_t bits, unsigned width, bool isFloat);

/// The bits that a value would have if nothing had been rounded.
std::uint64_t exactBits(const TracedValue& value, unsigned width);

} // namespace vksg::sim
