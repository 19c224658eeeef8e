#pragma once

#include "module.hpp"

namespace vksg::sim {

/// A branch that only skips the second operand of && or ||. Lanes whose first operand is undefined still evaluate the
/// second, because it may decide the result alone.
struct ShortCircuit {
    Id condition = 0;
    Id second = 0; ///< The last block of the code that evaluates the second operand.
    bool isAnd = false;
};

/// A loop that can be unrolled: it has no barrier, and its only exit is a test at its top that has no side effects. Its
/// iterations are decoded one after another for as long as that test folds to a constant.
struct SimpleLoop {
    Id test = 0;         ///< The block that ends with the loop's exit test.
    std::size_t end = 0; ///< The index of the loop's merge block in Function::order.
};

struct BasicBlock {
    std::span<const Instruction> instructions;
    std::vector<const Instruction*> phis;
    std::vector<Id> successors;
    std::vector<Id> exits; ///< The merge block if this block heads a construct, then any continue target.
    std::optional<ShortCircuit> shortCircuit; ///< The && or || that this block begins or ends.
    std::optional<SimpleLoop> simpleLoop;     ///< Set if this block is the header of a loop that can be unrolled.
};

struct Function {
    std::vector<Id> parameters;
    std::unordered_map<Id, BasicBlock> blocks;
    /// The reachable blocks in structured order: a construct, then its continue target, then its merge block.
    std::vector<Id> order;
};

Function readFunction(const Module& module, Id id);

/// Maps each variable that never changes to the constant it holds. glslang emits such variables for constant arrays.
std::map<Id, Id> findConstantVariables(const Module& module, Id entry);

} // namespace vksg::sim
