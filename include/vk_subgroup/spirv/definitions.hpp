#pragma once

#include "enumerants.hpp"
#include "instruction.hpp"
#include "small_vector.hpp"

#include <cstddef>
#include <cstdint>
#include <map>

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

/// Looks up ids. The id bound is only a hint: the table never outgrows the module, and larger ids go to a map.
class Definitions {
public:
    explicit Definitions(Words words)
        : words_(words), dense_(words[3] < words.size() / 4 ? words[3] : words.size() / 4) {}

    Definition& operator[](std::uint32_t id) {
        if (id < dense_.size()) [[likely]]
            return dense_[id];
        return sparse_[id];
    }

    [[nodiscard]] const Definition& find(std::uint32_t id) const {
        if (id < dense_.size()) [[likely]]
            return dense_[id];
        static constexpr Definition none{};
        const auto found = sparse_.find(id);
        return found == sparse_.end() ? none : found->second;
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
    Words words_;
    SmallVector<Definition, 256> dense_;
    std::map<std::uint32_t, Definition> sparse_;
};

} // namespace vksg::detail
