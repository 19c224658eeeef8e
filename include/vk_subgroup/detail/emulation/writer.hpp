#pragma once

#include "source.hpp"

namespace vksg::detail::emulation {

class Writer;

/// An SSA value in the generated SPIR-V. Its C++ operators emit instructions for 32-bit unsigned arithmetic.
struct Expr {
    Writer* writer = nullptr;
    Id id = 0;
    Id type = 0;
};

/// One word of an instruction: a literal, an id, or the id of an Expr.
struct Operand {
    Operand(std::uint32_t literal) : word(literal) {}
    Operand(const Expr& value) : word(value.id) {}
    std::uint32_t word;
};
using Operands = std::vector<Operand>;

inline void append(Code& code, std::uint32_t opcode, const Operands& operands) {
    code.push_back(static_cast<std::uint32_t>(operands.size() + 1) << 16U | opcode);
    for (const Operand operand : operands) code.push_back(operand.word);
}

inline void append(Code& code, Words words) { code.insert(code.end(), words.begin(), words.end()); }

inline Operands withString(Operands operands, std::string_view text) {
    const std::size_t first = operands.size();
    operands.resize(first + text.size() / 4 + 1, 0U);
    for (std::size_t at = 0; at < text.size(); ++at)
        operands[first + at / 4].word |= std::uint32_t{static_cast<unsigned char>(text[at])} << 8 * (at % 4);
    return operands;
}

/// Emits new SPIR-V functions, and collects the types, constants and variables that they need.
class Writer {
public:
    explicit Writer(const Source& source) : bound(source.bound), source_(source) {
        // Reuse the shader's void, scalar, vector and function types, because SPIR-V forbids declaring one twice.
        for (const Instruction type : source.declarations) {
            const std::uint32_t opcode = type.opcode();
            if ((opcode < spv::OpTypeVoid || opcode > spv::OpTypeVector) && opcode != spv::OpTypeFunction) continue;
            Code key{opcode, 0};
            append(key, type.words(2));
            known_.emplace(key, type[1]);
        }
    }
    Writer(const Writer&) = delete;
    Writer& operator=(const Writer&) = delete;

    Id fresh() { return bound++; }

    Id type(std::uint32_t opcode, const Operands& operands = {}) {
        Code key{opcode, 0};
        for (const Operand operand : operands) key.push_back(operand.word);
        const auto [entry, isNew] = known_.emplace(key, bound);
        if (!isNew) return entry->second;
        key[0] |= static_cast<std::uint32_t>(key.size()) << 16U;
        key[1] = fresh();
        append(declarations, key);
        shapes_[key[1]] = {entry->first};
        return key[1];
    }
    Id boolType() { return type(spv::OpTypeBool); }
    Id wordType() { return type(spv::OpTypeInt, {32, 0}); }
    Id vectorType(Id component, std::uint32_t count) { return type(spv::OpTypeVector, {component, count}); }
    Id pointerType(std::uint32_t storage, Id pointee) { return type(spv::OpTypePointer, {storage, pointee}); }

    /// The OpType instruction that declares type `id`, whether it is in the original shader or was added.
    [[nodiscard]] Instruction shape(Id id) const {
        return shapes_.contains(id) ? shapes_.at(id) : source_.ids[id].instruction;
    }
    [[nodiscard]] std::uint32_t componentCount(Id id) const {
        return shape(id).opcode() == spv::OpTypeVector ? shape(id)[3] : 1;
    }
    [[nodiscard]] Id componentType(Id id) const { return shape(id).opcode() == spv::OpTypeVector ? shape(id)[2] : id; }

    Expr constant(std::uint32_t opcode, Id of, Operands operands = {}) {
        Code key{opcode, of};
        for (const Operand operand : operands) key.push_back(operand.word);
        const auto [entry, isNew] = known_.emplace(key, bound);
        operands.insert(operands.begin(), {of, entry->second});
        if (isNew) append(declarations, opcode, operands), fresh();
        return {this, entry->second, of};
    }
    Expr word(std::size_t number) {
        return constant(spv::OpConstant, wordType(), {static_cast<std::uint32_t>(number)});
    }
    Expr truth(bool isTrue) { return constant(isTrue ? spv::OpConstantTrue : spv::OpConstantFalse, boolType()); }

    /// Declares a variable: a local of the function being emitted if `storage` is Function, and otherwise a global.
    Expr variable(std::uint32_t storage, Id pointee) {
        const Id pointer = pointerType(storage, pointee);
        const Id id = fresh();
        append(storage == spv::StorageClassFunction ? locals : declarations, spv::OpVariable, {pointer, id, storage});
        if (storage != spv::StorageClassFunction) addToInterface(id, storage);
        return {this, id, pointer};
    }
    void addToInterface(Id id, std::uint32_t storage) {
        if (storage == spv::StorageClassInput || source_.version >= spirvVersion(1, 4)) entryVariables.push_back(id);
    }

    void emit(std::uint32_t opcode, const Operands& operands = {}) { append(code, opcode, operands); }
    Expr value(std::uint32_t opcode, Id of, Operands operands = {}) {
        const Id id = fresh();
        operands.insert(operands.begin(), {of, id});
        emit(opcode, operands);
        return {this, id, of};
    }
    /// Emits the GLSL.std.450 instruction `number`. Its result has the type of its first argument.
    Expr extended(std::uint32_t number, const std::vector<Expr>& arguments) {
        if (glslImport == 0) glslImport = fresh();
        Operands operands{glslImport, number};
        operands.insert(operands.end(), arguments.begin(), arguments.end());
        return value(spv::OpExtInst, arguments[0].type, operands);
    }
    Expr load(Expr pointer) { return value(spv::OpLoad, shape(pointer.type)[3], {pointer}); }
    void store(Expr pointer, Operand stored) { emit(spv::OpStore, {pointer, stored}); }
    Expr component(Expr vector, std::uint32_t index) {
        if (componentCount(vector.type) == 1) return vector;
        return value(spv::OpCompositeExtract, componentType(vector.type), {vector, index});
    }
    Expr compose(const std::vector<Expr>& components) {
        if (components.size() == 1) return components[0];
        const Id vector = vectorType(components[0].type, static_cast<std::uint32_t>(components.size()));
        return value(spv::OpCompositeConstruct, vector, {components.begin(), components.end()});
    }
    Expr select(Expr condition, Expr ifTrue, Expr ifFalse) {
        // Before SPIR-V 1.4, the condition of an OpSelect must have as many components as the result.
        const Expr conditions = compose(std::vector(componentCount(ifTrue.type), condition));
        return value(spv::OpSelect, ifTrue.type, {conditions, ifTrue, ifFalse});
    }

    void label(Id id) { emit(spv::OpLabel, {block = id}); }
    void fallInto(Id id) { emit(spv::OpBranch, {id}), label(id); }
    /// Opens an `if` on `condition`, and returns its merge label. Pass that label to fallInto() to close the `if`.
    Id beginIf(Expr condition) {
        const Id inside = fresh();
        const Id after = fresh();
        emit(spv::OpSelectionMerge, {after, 0});
        emit(spv::OpBranchConditional, {condition, inside, after});
        label(inside);
        return after;
    }

    /// Emits a function whose OpFunction and parameters are `header`. `writeBody` may itself emit other functions.
    template <class WriteBody>
    void function(Words header, Id firstLabel, WriteBody writeBody) {
        Code outerCode = std::exchange(code, {});
        Code outerLocals = std::exchange(locals, {});
        const Id outerBlock = std::exchange(block, firstLabel);
        writeBody();
        append(functions, header);
        append(functions, spv::OpLabel, {firstLabel});
        append(functions, std::exchange(locals, std::move(outerLocals)));
        append(functions, std::exchange(code, std::move(outerCode)));
        append(functions, spv::OpFunctionEnd, {});
        block = outerBlock;
    }

    /// Emits a call of the helper function identified by `key`. On first use, `compute` emits the helper's body from
    /// its parameters. A call is one instruction, so it can replace another without changing the caller's blocks.
    template <class Compute>
    Expr call(Code key, Id resultType, const std::vector<Expr>& arguments, Compute compute) {
        Operands signature{resultType};
        for (const Expr argument : arguments) signature.emplace_back(argument.type);
        key.push_back(type(spv::OpTypeFunction, signature));
        const auto [helper, isNew] = helpers_.emplace(key, bound);
        if (isNew) {
            constexpr std::uint32_t inlineIt = 1;
            Code header;
            append(header, spv::OpFunction, {resultType, fresh(), inlineIt, key.back()});
            std::vector<Expr> parameters = arguments;
            for (Expr& one : parameters) append(header, spv::OpFunctionParameter, {one.type, one.id = fresh()});
            function(header, fresh(), [&] { emit(spv::OpReturnValue, {compute(parameters)}); });
        }
        Operands operands{helper->second};
        operands.insert(operands.end(), arguments.begin(), arguments.end());
        return value(spv::OpFunctionCall, resultType, operands);
    }

    Id bound;
    Id glslImport = 0;
    Code entryVariables;
    Code annotations;
    Code declarations;
    Code functions;

    Code locals;  ///< The OpVariable instructions of the function that is being emitted.
    Code code;    ///< The body of the function that is being emitted, apart from its variables.
    Id block = 0; ///< The label of the block that is being emitted.

private:
    const Source& source_;
    std::map<Code, Id> known_;
    std::map<Id, Instruction> shapes_;
    std::map<Code, Id> helpers_;
};

/// The right operand of an Expr operator: another Expr, or a C++ integer that becomes a 32-bit constant.
template <class T>
concept Arithmetic = std::same_as<T, Expr> || std::integral<T>;

template <Arithmetic Right>
Expr binary(std::uint32_t opcode, Expr a, Right b) {
    const bool compares = opcode >= spv::OpIEqual && opcode <= spv::OpSLessThanEqual;
    if constexpr (std::integral<Right>) return binary(opcode, a, a.writer->word(static_cast<std::uint32_t>(b)));
    else return a.writer->value(opcode, compares ? a.writer->boolType() : a.type, {a, b});
}

Expr operator+(Expr a, Arithmetic auto b) { return binary(spv::OpIAdd, a, b); }
Expr operator-(Expr a, Arithmetic auto b) { return binary(spv::OpISub, a, b); }
Expr operator*(Expr a, Arithmetic auto b) { return binary(spv::OpIMul, a, b); }
Expr operator/(Expr a, Arithmetic auto b) { return binary(spv::OpUDiv, a, b); }
Expr operator%(Expr a, Arithmetic auto b) { return binary(spv::OpUMod, a, b); }
Expr operator&(Expr a, Arithmetic auto b) { return binary(spv::OpBitwiseAnd, a, b); }
Expr operator|(Expr a, Arithmetic auto b) { return binary(spv::OpBitwiseOr, a, b); }
Expr operator^(Expr a, Arithmetic auto b) { return binary(spv::OpBitwiseXor, a, b); }
Expr operator<<(Expr a, Arithmetic auto b) { return binary(spv::OpShiftLeftLogical, a, b); }
Expr operator>>(Expr a, Arithmetic auto b) { return binary(spv::OpShiftRightLogical, a, b); }
Expr operator<(Expr a, Arithmetic auto b) { return binary(spv::OpULessThan, a, b); }
Expr equal(Expr a, Arithmetic auto b) { return binary(spv::OpIEqual, a, b); }
inline Expr both(Expr a, Expr b) { return binary(spv::OpLogicalAnd, a, b); }
inline Expr operator!(Expr a) { return a.writer->value(spv::OpLogicalNot, a.type, {a}); }

} // namespace vksg::detail::emulation
