#pragma once

#include "../execute/scalar.hpp"

/// Rounding errors, which only a traced run follows. These functions take one lane, and execute/trace.cpp takes rows.
///
/// Invariant: a value plus its error is what exact arithmetic would have given on the same path, through conversions
/// and bit casts too. Two sums of the same terms therefore lie at most their two errors apart, in whatever order they
/// were added, and a sum that lacks a term does not.
namespace vksg::sim {

/// The result of an operation, with its tags and its rounding error.
TracedValue tracedResult(const Arithmetic& arithmetic, const TracedValue& a, const TracedValue& b,
                         const TracedValue& c = {});

/// The trace of a float that has these bits, where exact arithmetic gives `exact`.
Trace floatTrace(long double exact, std::uint64_t bits, unsigned width);

/// The trace of a float or an unsigned integer that has these bits, where exact arithmetic gives the bits `exact`.
Trace traceBetween(std::uint64_t exact, std::uint64_t bits, unsigned width, bool isFloat);

/// The bits that a value would have if nothing had been rounded.
std::uint64_t exactBits(const TracedValue& value, unsigned width);

} // namespace vksg::sim
