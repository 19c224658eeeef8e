#pragma once

#include "../support/small_vector.hpp"
#include "definitions.hpp"
#include "enumerants.hpp"
#include "expression.hpp"
#include "instruction.hpp"

#include <array>
#include <cstdint>

namespace vksg::detail {

constexpr bool isReplicate(std::uint32_t opcode) {
    return opcode == spv::OpConstantCompositeReplicateEXT || opcode == spv::OpSpecConstantCompositeReplicateEXT;
}

constexpr bool definesConstant(std::uint32_t opcode) {
    return (opcode >= spv::OpConstantTrue && opcode <= spv::OpSpecConstantOp) || opcode == spv::OpUndef ||
           isReplicate(opcode);
}

/// Turns the constants that a size depends on into scalar nodes, each once and without recursion.
class ConstantCompiler {
public:
    /// A scalar or a vector. Lanes that cannot be computed are node 0.
    struct Lanes {
        std::array<NodeIndex, 4> nodes{};
        std::uint32_t count = 0;

        [[nodiscard]] NodeIndex at(std::uint32_t lane) const { return lane < count ? nodes[lane] : 0; }
    };

    ConstantCompiler(Definitions& definitions, Nodes& nodes) : definitions_(definitions), nodes_(nodes) {
        nodes_.append();
    }

    Lanes compile(std::uint32_t id) {
        if (!isConstant(id)) return {};
        // A constant that turns out to have uncompiled operands stays on the stack until they are done.
        for (pending_.append(id); !pending_.empty();) {
            const std::uint32_t top = pending_.back();
            const std::size_t depth = pending_.size();
            if (definitions_.find(top).slot == 0) {
                const Lanes lanes = translate(top);
                if (pending_.size() > depth) continue;
                compiled_.append(lanes);
                definitions_[top].slot = static_cast<std::uint32_t>(compiled_.size());
            }
            pending_.pop();
        }
        return compiled_[definitions_.find(id).slot - 1];
    }

    [[nodiscard]] bool isConstant(std::uint32_t id) const {
        return definesConstant(definitions_.instruction(id).opcode());
    }

private:
    static bool isComposite(std::uint32_t opcode) {
        return opcode == spv::OpConstantComposite || opcode == spv::OpSpecConstantComposite;
    }

    NodeIndex add(const Node& node) {
        nodes_.append(node);
        return static_cast<NodeIndex>(nodes_.size() - 1);
    }

    /// SPIR-V defines a constant before its use. Holding it to that rules out cycles.
    Lanes operand(std::uint32_t id) {
        const Definition definition = definitions_.find(id);
        if (!isConstant(id) || definition.offset >= userOffset_) return {};
        if (definition.slot != 0) return compiled_[definition.slot - 1];
        pending_.append(id);
        return {};
    }

    Lanes translate(std::uint32_t id) {
        const Definition definition = definitions_.find(id);
        const Instruction constant = definitions_.instruction(id);
        const NumberType type = definitions_.numberType(constant[1]);
        if (type.isFloat || type.bits == 0 || type.bits > 64 || type.lanes > 4) return {};
        userOffset_ = definition.offset;

        const std::uint32_t opcode = constant.opcode();
        Lanes result{.count = type.lanes};
        for (std::uint32_t lane = 0; lane < type.lanes; ++lane) {
            if (isComposite(opcode) || isReplicate(opcode)) {
                result.nodes[lane] = operand(constant[isComposite(opcode) ? 3 + lane : 3]).at(0);
            } else if (opcode == spv::OpSpecConstantOp) {
                result.nodes[lane] = operation(constant, type.bits, lane);
            } else if (opcode != spv::OpUndef) {
                const bool isTrue = opcode == spv::OpConstantTrue || opcode == spv::OpSpecConstantTrue;
                const bool isSpecialized = definition.hasSpecId && opcode >= spv::OpSpecConstantTrue;
                result.nodes[lane] = add({.opcode = isSpecialized ? spv::OpSpecConstant : spv::OpConstant,
                                          .bits = type.bits,
                                          .specId = definition.specId,
                                          .literal = isTrue ? 1 : constant[3] | std::uint64_t{constant[4]} << 32U});
            }
        }
        return result;
    }

    NodeIndex operation(Instruction constant, std::uint32_t bits, std::uint32_t lane) {
        const std::uint32_t opcode = constant[3];
        if (opcode == spv::OpCompositeExtract) return extract(constant, lane);
        if (opcode == spv::OpCompositeInsert) {
            return lane == constant[6] ? operand(constant[4]).at(0) : operand(constant[5]).at(lane);
        }
        if (opcode == spv::OpVectorShuffle) {
            const std::uint32_t split = definitions_.numberType(definitions_.instruction(constant[4])[1]).lanes;
            const std::uint32_t pick = constant[6 + lane];
            return pick < split ? operand(constant[4]).at(pick) : operand(constant[5]).at(pick - split);
        }
        if (opcode <= spv::OpSpecConstantOp) return 0;

        const std::size_t depth = pending_.size();
        Node node{.opcode = opcode, .bits = bits};
        for (std::uint32_t index = 0; index < operandCount(opcode); ++index) {
            const Lanes lanes = operand(constant[4 + index]);
            node.operands[index] = lanes.at(lanes.count == 1 ? 0 : lane); // OpSelect may have one condition for all.
        }
        return pending_.size() > depth ? 0 : add(node);
    }

    /// Steps into arrays and structs by id; what remains is a whole value, or one lane of a vector.
    NodeIndex extract(Instruction constant, std::uint32_t lane) {
        std::uint32_t id = constant[4];
        std::uint32_t word = 5;
        for (; word < constant.size(); ++word) {
            const Instruction composite = definitions_.instruction(id);
            if (composite.opcode() == spv::OpConstantNull) return add({.opcode = spv::OpConstant});
            if (isReplicate(composite.opcode())) id = composite[3];
            else if (isComposite(composite.opcode()))
                id = constant[word] < composite.size() ? composite[3 + constant[word]] : 0;
            else break;
        }
        if (word == constant.size()) return operand(id).at(lane);
        return word + 1 == constant.size() ? operand(id).at(constant[word]) : 0;
    }

    Definitions& definitions_;
    Nodes& nodes_;
    SmallVector<Lanes, 8> compiled_;
    Indices pending_;
    std::uint32_t userOffset_ = 0;
};

} // namespace vksg::detail
