#pragma once

#include "../execute/scalar.hpp"
#include "faults.hpp"

/// Propagates undefined values through operations, and reports their use.
///
/// Invariant: a bit that a real GPU could give either way is marked undefined, and the mark follows it through
/// arithmetic, variables and shared memory. It is a fault only where the value is used: in a buffer, a branch or an
/// address. So `lane > 0 ? subgroupShuffleUp(x, 1) : 0` is right, and `subgroupShuffleUp(x, 1) + 0` is not.
namespace vksg::sim {

/// Returns which bits of a result are undefined, and why. It may mark an operand that cannot matter as defined.
Undefined undefinedResult(const Arithmetic& arithmetic, Operands& operands, Position origin,
                          bool hasNegativeRemainders);

/// Returns which bits of `condition ? a : b` are undefined, and why.
Undefined undefinedSelection(const Cell& condition, const Cell& a, const Cell& b);

/// Reports that a lane uses an undefined value. `use` returns the verb for the message, such as "branches on".
Fault& reportUndefined(const Subgroup& group, const Op& op, std::uint32_t lane, const Undefined& undefined,
                       const std::function<std::string()>& use, Faults& faults);

} // namespace vksg::sim
