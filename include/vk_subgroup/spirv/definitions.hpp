#pragma once

#include "../support/small_vector.hpp"
#include "enumerants.hpp"
#include "instruction.hpp"

#include <array>
#include <cstddef>
#include <cstdint>

namespace vksg::detail {

/// What the reader has noted of one id. It has no initializers, so that a table of them is zeroed in one go.
struct Definition {
    std::uint32_t offset; // Of its type, constant or function instruction; 0 for all other ids.
    std::uint32_t slot;   // One more than its index among the functions, or among the compiled constants.
    std::uint32_t specId;
    bool hasSpecId;
    bool isWorkgroupSize;
    bool isGroupOperand;
};

/// A scalar or vector type. Booleans are 1 bit wide; any other kind of type has 0 lanes.
struct NumberType {
    std::uint32_t bits = 0;
    std::uint32_t lanes = 0;
    bool isFloat = false;
};

/// Looks up ids. The id bound is only a hint: the table never outgrows the module, and larger ids go to a tree.
class Definitions {
public:
    explicit Definitions(Words words)
        : words_(words), dense_(words[3] < words.size() / 4 ? words[3] : words.size() / 4) {
        sparse_.append(SparseNode{.id = 0});
    }

    /// Valid until the next call.
    Definition& operator[](std::uint32_t id) {
        if (id < dense_.size()) [[likely]]
            return dense_[id];
        const auto [index, side] = descend(id);
        if (sparse_[index].id == id) return sparse_[index].definition;
        sparse_[index].children[side] = static_cast<std::uint32_t>(sparse_.size());
        return sparse_.append(SparseNode{.id = id}).definition;
    }

    [[nodiscard]] Definition find(std::uint32_t id) const {
        if (id < dense_.size()) [[likely]]
            return dense_[id];
        const SparseNode& node = sparse_[descend(id).index];
        return node.id == id ? node.definition : Definition{};
    }

    /// The instruction that defines `id`, or an OpNop.
    [[nodiscard]] Instruction instruction(std::uint32_t id) const {
        static constexpr std::uint32_t nop = 1U << 16U;
        const std::uint32_t offset = find(id).offset;
        return Instruction{offset == 0 ? &nop : &words_[offset]};
    }

    [[nodiscard]] NumberType numberType(std::uint32_t id) const {
        Instruction type = instruction(id);
        std::uint32_t lanes = 1;
        if (type.opcode() == spv::OpTypeVector) {
            lanes = type[3];
            type = instruction(type[2]);
        }
        if (type.opcode() == spv::OpTypeBool) return {1, lanes};
        if (type.opcode() != spv::OpTypeInt && type.opcode() != spv::OpTypeFloat) return {};
        return {type[2], lanes, type.opcode() == spv::OpTypeFloat};
    }

private:
    /// A node of a digital search tree, which branches on one bit of the id at each level and so has 32 at most.
    struct SparseNode {
        std::uint32_t id;
        std::array<std::uint32_t, 2> children{}; // 0, the root, for none.
        Definition definition{};
    };
    struct Place {
        std::uint32_t index, side;
    };

    /// The node of `id`, or else the one under which it belongs.
    [[nodiscard]] Place descend(std::uint32_t id) const {
        std::uint32_t index = 0;
        for (std::uint32_t bits = id;; bits >>= 1U) {
            const std::uint32_t child = sparse_[index].children[bits & 1U];
            if (sparse_[index].id == id || child == 0) return {index, bits & 1U};
            index = child;
        }
    }

    Words words_;
    SmallVector<Definition, 256> dense_;
    SmallVector<SparseNode, 1> sparse_;
};

} // namespace vksg::detail
