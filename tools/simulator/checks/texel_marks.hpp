#pragma once

#include "../execute/places.hpp"
#include "../images/texels.hpp"

/// Carries marks through a texel's format, in a traced run.
///
/// Invariant: a stored scalar has a rounding error only if rounding could have made the format hold another value. So
/// two runs' texels are compared as their format rounds them: 0.5001 and 0.5002 are one value of 8 bits, and where
/// exact arithmetic gives 127.5 steps, one run may store 127 and the other 128.
namespace vksg::sim {

/// The marks of each of a texel's scalars, as Format::scalarBytes() divides it, from those of its components.
std::array<Marks, 4> marksOfScalars(const Format& format, const std::array<Cell, 4>& components);

/// The other way, for a texel that lies at `texel`.
std::array<Marks, 4> marksOfComponents(const Format& format, const std::byte* texel,
                                       const std::array<Marks, 4>& scalars);

} // namespace vksg::sim
