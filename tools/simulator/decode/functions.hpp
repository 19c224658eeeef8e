#pragma once

#include "module.hpp"

namespace vksg::sim {

/// A branch that only spares the second operand of && or ||. If its condition is undefined, the second operand may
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
    std::vector<Id> exits;                    ///< Of a header: its merge block, then its continue target.
    std::optional<ShortCircuit> shortCircuit; ///< That it begins or ends.
    std::optional<SimpleLoop> simpleLoop;     ///< That it is the header of.
};

struct Function {
    std::vector<Id> parameters;
    std::unordered_map<Id, BasicBlock> blocks;
    /// What can be reached, each construct before its continue target and that before its merge block.
    std::vector<Id> order;
};

Function readFunction(const Module& module, Id id);

/// The variables that hold one constant whenever they are read, as glslang's do for each table that is indexed, with
/// that constant.
std::map<Id, Id> findConstantVariables(const Module& module, Id entry);

} // namespace vksg::sim
