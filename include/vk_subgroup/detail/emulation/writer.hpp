#pragma once

#include "source.hpp"

namespace vksg::detail::emulation {

class Writer;

/// An SSA value in the generated SPIR-V. Its C++ operators emit instructions for 32-bit unsigned arithmetic. To give
/// the same module with every compiler, operands that each emit code must stand in a braced list, which runs in order.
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

Operands concat(Operands head, const auto& tail) {
    head.insert(head.end(), tail.begin(), tail.end());
    return head;
}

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
            if (!type.isWithin(OpTypeVoid, OpTypeVector) && !type.is(OpTypeFunction)) continue;
            known_.emplace(keyOf(type.opcode(), 0, type.words(2)), type[1]);
        }
    }
    Writer(const Writer&) = delete;
    Writer& operator=(const Writer&) = delete;

    Id newId() { return bound++; }

    Id type(std::uint32_t opcode, const Operands& operands = {}) {
        const auto [entry, isNew] = known_.emplace(keyOf(opcode, 0, operands), bound);
        if (isNew) addedTypes_[bound] = {entry->first};
        if (isNew) append(declarations, opcode, concat({newId()}, operands));
        return entry->second;
    }
    Id boolType() { return type(OpTypeBool); }
    Id wordType() { return type(OpTypeInt, {32, 0}); }
    Id vectorType(Id component, std::uint32_t count) { return type(OpTypeVector, {component, count}); }
    Id pointerType(std::uint32_t storage, Id pointee) { return type(OpTypePointer, {storage, pointee}); }

    /// The OpType instruction that declares type `id`, whether it is in the original shader or was added.
    [[nodiscard]] Instruction typeInfo(Id id) const {
        return addedTypes_.contains(id) ? addedTypes_.at(id) : source_.ids[id].instruction;
    }
    /// The number of components of type `id`, which is 1 for a scalar.
    [[nodiscard]] std::uint32_t lengthOf(Id id) const { return typeInfo(id).is(OpTypeVector) ? typeInfo(id)[3] : 1; }
    [[nodiscard]] Id componentType(Id id) const { return typeInfo(id).is(OpTypeVector) ? typeInfo(id)[2] : id; }

    Expr constant(std::uint32_t opcode, Id of, const Operands& operands = {}) {
        const auto [entry, isNew] = known_.emplace(keyOf(opcode, of, operands), bound);
        if (isNew) append(declarations, opcode, concat({of, newId()}, operands));
        return {this, entry->second, of};
    }
    Expr word(std::size_t number) { return constant(OpConstant, wordType(), {static_cast<std::uint32_t>(number)}); }
    Expr boolean(bool isTrue) { return constant(isTrue ? OpConstantTrue : OpConstantFalse, boolType()); }

    /// Declares a variable: a local of the function being emitted if `storage` is Function, and otherwise a global.
    Expr variable(std::uint32_t storage, Id pointee) {
        const Id pointer = pointerType(storage, pointee);
        const Id id = newId();
        append(storage == StorageClassFunction ? locals : declarations, OpVariable, {pointer, id, storage});
        if (storage != StorageClassFunction) addToInterface(id, storage);
        return {this, id, pointer};
    }
    void addToInterface(Id id, std::uint32_t storage) {
        if (storage == StorageClassInput || source_.version >= spirvVersion(1, 4)) entryVariables.push_back(id);
    }
    void decorate(Operand id, const Operands& decoration) { append(annotations, OpDecorate, concat({id}, decoration)); }

    void emit(std::uint32_t opcode, const Operands& operands = {}) { append(code, opcode, operands); }
    Expr value(std::uint32_t opcode, Id of, const Operands& operands = {}) {
        const Id id = newId();
        emit(opcode, concat({of, id}, operands));
        return {this, id, of};
    }
    /// Emits the GLSL.std.450 instruction `number`. Its result has the type of its first argument.
    Expr glsl(std::uint32_t number, const std::vector<Expr>& arguments) {
        if (glslImport == 0) glslImport = newId();
        return value(OpExtInst, arguments[0].type, concat({glslImport, number}, arguments));
    }
    Expr bitcast(Id to, Expr from) { return from.type == to ? from : value(OpBitcast, to, {from}); }
    Expr load(Expr pointer) { return value(OpLoad, typeInfo(pointer.type)[3], {pointer}); }
    void store(Expr pointer, Operand stored) { emit(OpStore, {pointer, stored}); }
    Expr component(Expr vector, std::uint32_t index) {
        if (lengthOf(vector.type) == 1) return vector;
        return value(OpCompositeExtract, componentType(vector.type), {vector, index});
    }
    Expr compose(const std::vector<Expr>& components) {
        if (components.size() == 1) return components[0];
        const Id vector = vectorType(components[0].type, static_cast<std::uint32_t>(components.size()));
        return value(OpCompositeConstruct, vector, {components.begin(), components.end()});
    }
    Expr select(const std::array<Expr, 3>& operands) {
        const auto [condition, ifTrue, ifFalse] = operands;
        // Before SPIR-V 1.4, the condition of an OpSelect must have as many components as the result.
        const Expr conditions = compose(std::vector(lengthOf(ifTrue.type), condition));
        return value(OpSelect, ifTrue.type, {conditions, ifTrue, ifFalse});
    }

    void label(Id id) { emit(OpLabel, {block = id}); }
    void fallInto(Id id) { emit(OpBranch, {id}), label(id); }
    /// Opens an `if` on `condition`, and returns its merge label. Pass that label to fallInto() to close the `if`.
    Id beginIf(Expr condition) {
        const Id inside = newId();
        const Id after = newId();
        emit(OpSelectionMerge, {after, 0});
        emit(OpBranchConditional, {condition, inside, after});
        label(inside);
        return after;
    }

    /// Calls `writeBody`, and wraps the code that it emits in an `if` on `condition`, unless `condition` is empty.
    void when(std::optional<Expr> condition, auto writeBody) {
        const Id after = condition ? beginIf(*condition) : 0;
        writeBody();
        if (condition) fallInto(after);
    }

    /// Emits a function whose OpFunction and parameters are `header`. `writeBody` may itself emit other functions.
    void function(Words header, Id firstLabel, auto writeBody) {
        Code outerCode = std::exchange(code, {});
        Code outerLocals = std::exchange(locals, {});
        const Id outerBlock = std::exchange(block, firstLabel);
        writeBody();
        append(functions, header);
        append(functions, OpLabel, {firstLabel});
        append(functions, std::exchange(locals, std::move(outerLocals)));
        append(functions, std::exchange(code, std::move(outerCode)));
        append(functions, OpFunctionEnd, {});
        block = outerBlock;
    }

    /// Emits a call of the helper function identified by `key`. On first use, `compute` emits the helper's body from
    /// its parameters. A call is one instruction, so it can replace another without changing the caller's blocks.
    Expr call(Code key, Id resultType, const std::vector<Expr>& arguments, auto compute) {
        Operands signature{resultType};
        for (const Expr argument : arguments) signature.emplace_back(argument.type);
        key.push_back(type(OpTypeFunction, signature));
        const auto [helper, isNew] = helpers_.emplace(key, bound);
        if (isNew) {
            constexpr std::uint32_t inlineIt = 1;
            Code header;
            append(header, OpFunction, {resultType, newId(), inlineIt, key.back()});
            std::vector<Expr> parameters = arguments;
            for (Expr& one : parameters) append(header, OpFunctionParameter, {one.type, one.id = newId()});
            function(header, newId(), [&] { emit(OpReturnValue, {compute(parameters)}); });
        }
        return value(OpFunctionCall, resultType, concat({helper->second}, arguments));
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
    /// The key by which a constant of type `of`, or a type if `of` is 0, is looked up so that it is declared only once.
    /// A type's key has the layout of its OpType instruction.
    static Code keyOf(std::uint32_t opcode, Id of, const auto& operands) {
        Code key{opcode, of};
        for (const Operand operand : operands) key.push_back(operand.word);
        return key;
    }

    const Source& source_;
    std::map<Code, Id> known_;
    std::map<Id, Instruction> addedTypes_;
    std::map<Code, Id> helpers_;
};

/// The right operand of an Expr operator: another Expr, or a C++ integer that becomes a 32-bit constant.
template <class T>
concept Arithmetic = std::same_as<T, Expr> || std::integral<T>;

template <Arithmetic Right>
Expr binary(std::uint32_t opcode, Expr a, Right b) {
    const bool compares = opcode >= OpIEqual && opcode <= OpSLessThanEqual;
    if constexpr (std::integral<Right>) return binary(opcode, a, a.writer->word(static_cast<std::uint32_t>(b)));
    else return a.writer->value(opcode, compares ? a.writer->boolType() : a.type, {a, b});
}

Expr operator+(Expr a, Arithmetic auto b) { return binary(OpIAdd, a, b); }
Expr operator-(Expr a, Arithmetic auto b) { return binary(OpISub, a, b); }
Expr operator*(Expr a, Arithmetic auto b) { return binary(OpIMul, a, b); }
Expr operator/(Expr a, Arithmetic auto b) { return binary(OpUDiv, a, b); }
Expr operator%(Expr a, Arithmetic auto b) { return binary(OpUMod, a, b); }
Expr operator&(Expr a, Arithmetic auto b) { return binary(OpBitwiseAnd, a, b); }
Expr operator|(Expr a, Arithmetic auto b) { return binary(OpBitwiseOr, a, b); }
Expr operator^(Expr a, Arithmetic auto b) { return binary(OpBitwiseXor, a, b); }
Expr operator<<(Expr a, Arithmetic auto b) { return binary(OpShiftLeftLogical, a, b); }
Expr operator>>(Expr a, Arithmetic auto b) { return binary(OpShiftRightLogical, a, b); }
Expr operator<(Expr a, Arithmetic auto b) { return binary(OpULessThan, a, b); }
Expr equal(Expr a, Arithmetic auto b) { return binary(OpIEqual, a, b); }
inline Expr both(const std::array<Expr, 2>& operands) { return binary(OpLogicalAnd, operands[0], operands[1]); }
inline Expr operator!(Expr a) { return a.writer->value(OpLogicalNot, a.type, {a}); }

/// What every part of the SPIR-V rewriter needs: the original module, the subgroup sizes to map, and the code emitter.
struct Context {
    Source& source;
    const Target& target;
    Writer& out;
};

} // namespace vksg::detail::emulation
