#pragma once

#include "../execute/scalar.hpp"
#include "faults.hpp"

/// Undefined values.
///
/// Invariant: a bit that a real GPU could give either way is marked undefined, and the mark follows it through
/// arithmetic, variables and shared memory. It is a fault only where the value is used: in a buffer, a branch or an
/// address. So `lane > 0 ? subgroupShuffleUp(x, 1) : 0` is right, and `subgroupShuffleUp(x, 1) + 0` is not.
namespace vksg::sim {

/// How far the result of an operation is undefined. An operand whose value cannot matter may be changed to defined.
Undefined undefinedResult(const Arithmetic& arithmetic, Operands& operands, Position origin,
                          bool hasNegativeRemainders);

/// How far the result of `condition ? a : b` is undefined.
Undefined undefinedSelection(const Cell& condition, const Cell& a, const Cell& b);

/// Reports that a lane uses an undefined value. `use` gives the words for what it does, such as "branches on".
Fault& reportUndefined(const Subgroup& group, const Op& op, std::uint32_t lane, const Undefined& undefined,
                       const std::function<std::string()>& use, Faults& faults);

} // namespace vksg::sim
