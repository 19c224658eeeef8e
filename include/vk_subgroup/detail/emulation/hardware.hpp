#pragma once

#include "values.hpp"

namespace vksg::detail::emulation {

/// The parameters of a rewrite: the subgroup size to emulate, and the hardware that will run the result.
struct Target {
    std::uint32_t size = 1;                ///< The number of lanes in an emulated subgroup.
    std::uint32_t width = 1;               ///< The size of the hardware's full subgroups, or 1 to use none.
    Workgroup workgroup{};                 ///< The workgroup size that the original shader declares.
    VkSubgroupFeatureFlags operations = 0; ///< The subgroup operations that the hardware supports.
    bool hasMaximalReconvergence = false;
    bool prefersShuffles = false; ///< Whether to build reductions and scans from shuffles if all lanes are active.
    std::uint64_t usedMemory = 0; ///< The shader's own shared memory, in bytes.
    std::uint64_t memoryLimit = 0;

    [[nodiscard]] std::uint32_t invocations() const { return workgroup[0] * workgroup[1] * workgroup[2]; }
    /// The number of invocations launched per workgroup: the shader's own, padded to fill the last hardware subgroup.
    [[nodiscard]] std::uint32_t launched() const { return static_cast<std::uint32_t>(roundUp(invocations(), width)); }
};

/// Emits subgroup operations on aligned groups of `span` lanes within one hardware subgroup, which is enough to emulate
/// a smaller subgroup size. An `isFull` parameter promises that every lane of such a group is active.
class Hardware {
public:
    Hardware(Writer& out, const Target& target) : out_(out), target_(target) {}

    /// Loads the real, unemulated value of the built-in `which`, and declares its input variable on first use.
    Expr builtIn(std::uint32_t which, Id type) {
        const auto [entry, isNew] = inputs_.try_emplace(which);
        if (isNew) {
            entry->second = out_.variable(spv::StorageClassInput, type);
            append(out_.annotations, spv::OpDecorate, {entry->second, spv::DecorationBuiltIn, which});
        }
        return out_.load(entry->second);
    }

    Expr lane() {
        return target_.width == 1 ? out_.word(0) : builtIn(spv::BuiltInSubgroupLocalInvocationId, out_.wordType());
    }

    /// The emulated gl_LocalInvocationIndex. It follows the hardware's lanes, which Vulkan's own index need not do.
    Expr position() {
        if (target_.width == 1) return builtIn(spv::BuiltInLocalInvocationIndex, out_.wordType());
        if (target_.launched() == target_.width) return lane();
        return builtIn(spv::BuiltInSubgroupId, out_.wordType()) * target_.width + lane();
    }

    Expr native(std::uint32_t opcode, Id type, Operands operands) {
        operands.insert(operands.begin(), out_.word(spv::ScopeSubgroup));
        return out_.value(opcode, type, operands);
    }

    Mask ballot(Expr predicate, std::uint32_t span) {
        if (span == 1) return {toWords(predicate)};
        const Expr all = native(spv::OpGroupNonUniformBallot, out_.vectorType(out_.wordType(), 4), {predicate});
        Mask mask;
        for (std::uint32_t word = 0; 32 * word < span; ++word) {
            if (span == target_.width || target_.width <= 32) mask.words.push_back(out_.component(all, word));
            else
                mask.words.push_back(
                    out_.value(spv::OpVectorExtractDynamic, out_.wordType(), {all, (start(span) >> 5) + word}));
        }
        if (span < 32) mask.words[0] = mask.words[0] >> (start(span) & 31) & ((1U << span) - 1);
        return mask;
    }

    /// True only in lane 0, and only if `condition` holds in any lane. This avoids many stores to one address.
    Expr inOneLane(Expr condition) { return both(equal(lane(), 0), !ballot(condition, target_.width).isEmpty()); }

    /// Reads `value` from lane `index` (modulo `span`) of the invocation's aligned group of `span` lanes.
    Expr shuffle(Expr value, Expr index, std::uint32_t span) {
        if (span == 1) return value;
        return native(spv::OpGroupNonUniformShuffle, value.type, {value, start(span) | (index & (span - 1))});
    }

    /// Emits a reduction or scan over `span` lanes. `opcode` is an arithmetic subgroup opcode, as for Combiner::of().
    Expr combine(std::uint32_t opcode, std::uint32_t scan, Expr value, std::uint32_t span, bool isFull) {
        if (span == 1)
            return scan == spv::GroupOperationExclusiveScan ? Combiner::of(opcode).identityLike(value) : value;
        if (isFull && target_.prefersShuffles) return combineByShuffles(Combiner::of(opcode), scan, value, span, true);
        const bool hasArithmetic = has(target_.operations, VK_SUBGROUP_FEATURE_ARITHMETIC_BIT);
        if (span == target_.width && hasArithmetic) return native(opcode, value.type, {scan, value});
        if (scan == spv::GroupOperationReduce && has(target_.operations, VK_SUBGROUP_FEATURE_CLUSTERED_BIT))
            return native(opcode, value.type, {spv::GroupOperationClusteredReduce, value, out_.word(span)});

        // An integer prefix sum over `span` lanes is the whole hardware subgroup's, less its value at the first active
        // one of those lanes. That beats shuffles if they would take five steps, or would have to skip inactive lanes.
        if (opcode != spv::OpGroupNonUniformIAdd || scan == spv::GroupOperationReduce || !hasArithmetic ||
            (isFull && span < 32))
            return combineByShuffles(Combiner::of(opcode), scan, value, span, isFull);
        const Expr before = native(opcode, value.type, {spv::GroupOperationExclusiveScan, value});
        const Expr sum =
            before - shuffle(before, isFull ? out_.word(0) : ballot(out_.truth(true), span).edge(false), span);
        return scan == spv::GroupOperationInclusiveScan ? sum + value : sum;
    }

private:
    Expr start(std::uint32_t span) { return span == target_.width ? out_.word(0) : lane() & ~(span - 1); }

    /// Emits a reduction or scan as log2(span) shuffle steps, each of which doubles the lanes that a value covers.
    /// Inactive lanes are skipped by pointer jumping: `link` is the nearest earlier active lane not yet covered.
    Expr combineByShuffles(Combiner combiner, std::uint32_t scan, Expr value, std::uint32_t span, bool isFull) {
        if (isFull && scan == spv::GroupOperationReduce) {
            for (std::uint32_t mask = 1; mask < span; mask *= 2)
                value = combiner(value, native(spv::OpGroupNonUniformShuffleXor, value.type, {value, out_.word(mask)}));
            return value;
        }
        const Expr own = lane() & (span - 1);
        const Mask active = isFull ? Mask{} : ballot(out_.truth(true), span);
        const Expr previous =
            isFull ? own - 1 : active.with(spv::OpBitwiseAnd, Mask::upTo(own, false, span)).edge(true);
        Expr link = previous;
        for (std::uint32_t covered = 1; covered < span; covered *= 2) {
            const Expr isLinked = link < span;
            value = out_.select(isLinked, combiner(shuffle(value, link, span), value), value);
            if (2 * covered < span)
                link = isFull ? own - 2 * covered : out_.select(isLinked, shuffle(link, link, span), link);
        }
        if (scan == spv::GroupOperationInclusiveScan) return value;
        if (scan == spv::GroupOperationReduce) return shuffle(value, active.edge(true), span);
        const Expr before = shuffle(value, previous, span);
        return out_.select(previous < span, before, combiner.identityLike(value));
    }

    Writer& out_;
    const Target& target_;
    std::map<std::uint32_t, Expr> inputs_;
};

} // namespace vksg::detail::emulation
