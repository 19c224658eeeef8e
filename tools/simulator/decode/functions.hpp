#pragma once

#include "module.hpp"

namespace vksg::sim {

/// A branch that only skips the second operand of && or ||. If its condition is undefined, the second operand may
/// still decide the result, so such lanes compute that too.
struct ShortCircuit {
    Id condition = 0;
    Id second = 0; ///< The block that ends the second operand.
    bool isAnd = false;
};

/// A loop that is left only by a test at its top, which has no effect, and that has no barrier. As long as the
/// test is constant, its rounds can be decoded one after another, and its counter becomes a constant in each.
struct SimpleLoop {
    Id test = 0;         ///< The block that ends with the test.
    std::size_t end = 0; ///< Where its merge block is in Function::order.
};

struct BasicBlock {
    std::span<const Instruction> instructions; ///< From the label to the terminator.
    std::vector<const Instruction*> phis;
    std::vector<Id> successors;
    std::vector<Id> exits;                    ///< A header's merge block, then a loop header's continue target.
    std::optional<ShortCircuit> shortCircuit; ///< The && or || that this block begins or ends.
    std::optional<SimpleLoop> simpleLoop;     ///< The loop that this block is the header of.
};

struct Function {
    std::vector<Id> parameters;
    std::unordered_map<Id, BasicBlock> blocks;
    /// The reachable blocks in structured order: a construct, then its continue target, then its merge block.
    std::vector<Id> order;
};

Function readFunction(const Module& module, Id id);

/// Maps each variable that only ever holds one constant to that constant. glslang makes one for each indexed table.
std::map<Id, Id> findConstantVariables(const Module& module, Id entry);

} // namespace vksg::sim
