#pragma once

#include "writer.hpp"

/// Emits SPIR-V that packs values into words, combines them for reductions and scans, and works on lane masks.
namespace vksg::detail::emulation {

/// Splits a scalar or vector into 32-bit words for shared memory. A component under 32 bits takes a whole word.
inline std::vector<Expr> toWords(Expr value) {
    Writer& out = *value.writer;
    const Id word = out.wordType();
    const Instruction scalar = out.typeInfo(out.componentType(value.type));
    std::vector<Expr> words;
    const auto addBoth = [&](Expr two) { words.insert(words.end(), {out.component(two, 0), out.component(two, 1)}); };
    for (std::uint32_t index = 0; index < out.lengthOf(value.type); ++index) {
        const Expr one = out.component(value, index);
        if (scalar.is(OpTypeBool)) words.push_back(out.select({one, out.word(1), out.word(0)}));
        else if (scalar[2] == 64) addBoth(out.bitcast(out.vectorType(word, 2), one));
        else if (scalar[2] == 32) words.push_back(out.bitcast(word, one));
        else if (scalar.is(OpTypeFloat)) words.push_back(out.bitcast(word, out.compose({one, one})));
        else words.push_back(out.value(OpUConvert, word, {one}));
    }
    return words;
}

/// Rebuilds a scalar or vector of `type` from the 32-bit words that toWords() makes. Missing words count as 0.
inline Expr fromWords(Writer& out, Id type, std::vector<Expr> words) {
    const Id component = out.componentType(type);
    const Instruction scalar = out.typeInfo(component);
    words.resize(std::size_t{2} * out.lengthOf(type), out.word(0));
    const auto componentAt = [&](std::size_t at) {
        if (scalar.is(OpTypeBool)) return !equal(words[at], 0);
        if (scalar[2] == 64) return out.bitcast(component, out.compose({words[2 * at], words[2 * at + 1]}));
        if (scalar[2] == 32) return out.bitcast(component, words[at]);
        if (scalar.is(OpTypeFloat)) return out.component(out.bitcast(out.vectorType(component, 2), words[at]), 0);
        return out.value(OpSConvert, component, {words[at]});
    };
    std::vector<Expr> components(out.lengthOf(type));
    for (std::size_t at = 0; at < components.size(); ++at) components[at] = componentAt(at);
    return out.compose(components);
}

/// The binary operator of a subgroup reduction or scan, and that operator's identity element.
struct Combiner {
    enum Identity : std::uint8_t { eZero, eOne, eAllOnes, eSignedMost, eSignedLeast, eInfinity, eMinusInfinity };
    Identity identity = eZero;
    std::uint16_t opcode = 0; ///< The operator's core SPIR-V opcode, or 0 if it is a GLSL.std.450 instruction.
    std::uint16_t glsl = 0;   ///< The operator's instruction number in GLSL.std.450, used if `opcode` is 0.

    /// Looks up the operator and identity of an arithmetic subgroup opcode, such as OpGroupNonUniformIAdd.
    static Combiner of(std::uint32_t operation) {
        using Three = std::array<Combiner, 3>;
        constexpr std::array<Combiner, 4> basic{{{eZero, OpIAdd}, {eZero, OpFAdd}, {eOne, OpIMul}, {eOne, OpFMul}}};
        // The minimum and maximum of floats are NMin and NMax, which pass over a NaN as the subgroup operations do.
        constexpr Three minima{{{eSignedMost, 0, 39}, {eAllOnes, 0, 38}, {eInfinity, 0, 79}}};
        constexpr Three maxima{{{eSignedLeast, 0, 42}, {eZero, 0, 41}, {eMinusInfinity, 0, 80}}};
        constexpr Three bitwise{{{eAllOnes, OpBitwiseAnd}, {eZero, OpBitwiseOr}, {eZero, OpBitwiseXor}}};
        constexpr Three logical{{{eOne, OpLogicalAnd}, {eZero, OpLogicalOr}, {eZero, OpLogicalNotEqual}}};
        const std::uint32_t at = operation - OpGroupNonUniformIAdd;
        return at < 4 ? basic[at] : std::array{minima, maxima, bitwise, logical}[(at - 4) / 3][(at - 4) % 3];
    }

    Expr operator()(Expr a, Expr b) const { return opcode != 0 ? binary(opcode, a, b) : a.writer->glsl(glsl, {a, b}); }

    [[nodiscard]] Expr identityLike(Expr value) const {
        Writer& out = *value.writer;
        const Id component = out.componentType(value.type);
        const Instruction scalar = out.typeInfo(component);
        const auto splat = [&](Expr one) { return out.compose(std::vector(out.lengthOf(value.type), one)); };
        if (scalar.is(OpTypeBool)) return splat(out.boolean(identity == eOne));

        const bool isFloat = scalar.is(OpTypeFloat);
        const std::uint32_t bits = std::clamp(scalar[2], 8U, 64U);
        const std::uint64_t most = UINT64_MAX >> (65 - bits);
        const std::uint32_t fraction = bits == 16 ? 10 : bits - (bits == 64 ? 12 : 9);
        const std::uint64_t infinity = most >> fraction % 64 << fraction % 64;
        const std::uint64_t one = isFloat ? infinity >> 1U & infinity : 1;
        std::uint64_t literal =
            std::array<std::uint64_t, 7>{0, one, UINT64_MAX, most, ~most, infinity, ~most | infinity}[identity];
        // SPIR-V wants a literal under 32 bits sign-extended for a signed integer type, and otherwise zero-extended.
        if (isFloat || scalar[3] == 0) literal &= 2 * most + 1;
        Operands words{static_cast<std::uint32_t>(literal)};
        if (bits == 64) words.emplace_back(static_cast<std::uint32_t>(literal >> 32U));
        return splat(out.constant(OpConstant, component, words));
    }
};

/// A lane mask in the generated code: one bit for each of up to 128 lanes, in as many 32-bit words as they need.
struct Mask {
    std::vector<Expr> words;

    static Mask all(Writer& out, std::uint32_t lanes) {
        return {std::vector((lanes + 31) / 32, out.word(lanes < 32 ? (1U << lanes) - 1 : UINT32_MAX))};
    }

    /// The mask of all lanes below `lane`, and of `lane` itself if `inclusive`, in a subgroup of size `lanes`.
    static Mask upTo(Expr lane, bool inclusive, std::uint32_t lanes) {
        Writer& out = *lane.writer;
        const Expr bits = (out.word(inclusive ? 2 : 1) << (lane & 31)) - 1;
        if (lanes <= 32) return {{bits}};
        Mask mask;
        for (std::uint32_t first = 0; first < lanes; first += 32) {
            const Expr fromHere = out.select({lane < first + 32, bits, out.word(UINT32_MAX)});
            mask.words.push_back(first == 0 ? fromHere : out.select({lane < first, out.word(0), fromHere}));
        }
        return mask;
    }

    /// Combines this mask with `other`, word by word, by the bitwise `opcode`. Extra words of `other` are ignored.
    [[nodiscard]] Mask with(std::uint32_t opcode, const Mask& other) const {
        Mask mask = *this;
        for (std::size_t at = 0; at < words.size() && at < other.words.size(); ++at)
            mask.words[at] = binary(opcode, words[at], other.words[at]);
        return mask;
    }

    [[nodiscard]] Expr isEmpty() const {
        Expr any = words[0];
        for (std::size_t at = 1; at < words.size(); ++at) any = any | words[at];
        return equal(any, 0);
    }

    [[nodiscard]] Expr count() const {
        const auto bitsIn = [](Expr word) { return word.writer->value(OpBitCount, word.type, {word}); };
        Expr sum = bitsIn(words[0]);
        for (std::size_t at = 1; at < words.size(); ++at) sum = sum + bitsIn(words[at]);
        return sum;
    }

    [[nodiscard]] Expr contains(Expr lane) const {
        Expr word = words[0];
        for (std::size_t at = 1; at < words.size(); ++at) word = lane.writer->select({lane < 32 * at, word, words[at]});
        return equal(word >> (lane & 31) & 1, 1);
    }

    /// The index of the mask's lowest set bit, or of its highest if `isLast`. An empty mask gives UINT32_MAX.
    [[nodiscard]] Expr findBit(bool isLast) const {
        constexpr std::uint32_t findLsb = 73;
        constexpr std::uint32_t findMsb = 75;
        Writer& out = *words[0].writer;
        std::optional<Expr> found;
        for (std::size_t step = 0; step < words.size(); ++step) {
            const std::size_t at = isLast ? step : words.size() - 1 - step;
            const Expr lane = out.glsl(isLast ? findMsb : findLsb, {words[at]}) | 32 * at;
            found = found ? out.select({equal(words[at], 0), *found, lane}) : lane;
        }
        return found.value_or(Expr{});
    }
};

} // namespace vksg::detail::emulation
