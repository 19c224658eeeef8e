#pragma once

#include "support/checks.hpp"

#include <vk_subgroup/spirv.hpp>

#include <cstdint>
#include <string_view>
#include <vector>

namespace test {

using namespace vksg::detail::spv;
using Id = std::uint32_t;
using Words = std::vector<std::uint32_t>;

/// Writes the modules that no compiler would, with only as much in them as the reader looks at.
class Assembler {
public:
    Id newId() { return ++lastId_; }

    /// Modes, capabilities and decorations, which come before what they name.
    void annotate(std::uint32_t opcode, const Words& operands) { write(annotations_, opcode, operands); }

    Id type(std::uint32_t opcode, Words operands = {}) {
        operands.insert(operands.begin(), newId());
        write(declarations_, opcode, operands);
        return operands[0];
    }

    Id value(std::uint32_t opcode, Id resultType, Words operands = {}) {
        operands.insert(operands.begin(), {resultType, newId()});
        write(declarations_, opcode, operands);
        return operands[1];
    }

    Id number(std::uint32_t literal) { return value(OpConstant, uint32, {literal}); }

    Id specConstant(std::uint32_t specId, Id resultType, const Words& literal, std::uint32_t opcode = OpSpecConstant) {
        const Id id = value(opcode, resultType, literal);
        annotate(OpDecorate, {id, DecorationSpecId, specId});
        return id;
    }

    /// Each instruction of `body` is its opcode, then its operands.
    void function(Id id, const std::vector<Words>& body = {}) {
        write(code_, OpFunction, {0, id, 0, 0});
        for (const Words& instruction : body)
            write(code_, instruction[0], {instruction.begin() + 1, instruction.end()});
        write(code_, OpFunctionEnd, {});
    }

    Id entryPoint(std::string_view name, std::uint32_t model = ExecutionModelGLCompute,
                  const std::vector<Words>& body = {}) {
        const Id id = newId();
        Words operands{model, id};
        operands.resize(3 + name.size() / 4);
        for (std::size_t index = 0; index < name.size(); ++index) {
            operands[2 + index / 4] |= static_cast<std::uint32_t>(name[index]) << (index % 4 * 8);
        }
        annotate(OpEntryPoint, operands);
        function(id, body);
        return id;
    }

    /// A compute entry point whose workgroup is `x` by 1 by 1.
    void mainOfWidth(Id x) {
        const Id one = number(1);
        annotate(OpExecutionModeId, {entryPoint("main"), ExecutionModeLocalSizeId, x, one, one});
    }

    [[nodiscard]] Words words() const {
        Words all{MagicNumber, vksg::spirvVersion(1, 3), 0, lastId_ + 1, 0};
        for (const Words* section : {&annotations_, &declarations_, &code_})
            all.insert(all.end(), section->begin(), section->end());
        return all;
    }

    [[nodiscard]] vksg::Module read() const { return accepted(vksg::Module::read(words())); }
    [[nodiscard]] vksg::Shader shader(const vksg::Request& request = {}) const {
        return accepted(read().shader(request));
    }

private:
    static void write(Words& section, std::uint32_t opcode, const Words& operands) {
        section.push_back(static_cast<std::uint32_t>(operands.size() + 1) << 16U | opcode);
        section.insert(section.end(), operands.begin(), operands.end());
    }

    Id lastId_ = 0;
    Words annotations_, declarations_, code_;

public:
    const Id boolean = type(OpTypeBool);
    const Id uint16 = type(OpTypeInt, {16, 0});
    const Id uint32 = type(OpTypeInt, {32, 0});
    const Id uint64 = type(OpTypeInt, {64, 0});
    const Id uvec3 = type(OpTypeVector, {uint32, 3});
};

/// A request with one constant as a VkSpecializationInfo gives it: bytes, with no type.
template <class Value>
vksg::Request given(std::uint32_t id, Value value) {
    const VkSpecializationMapEntry entry{id, 0, sizeof value};
    return vksg::Request{}.specialize({1, &entry, sizeof value, &value});
}

} // namespace test
