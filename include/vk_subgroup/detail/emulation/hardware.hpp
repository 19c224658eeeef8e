#pragma once

#include "values.hpp"

namespace vksg::detail::emulation {

/// The subgroups that the shader is to see, and the hardware that it will run on.
struct Target {
    std::uint32_t size = 1;                ///< The lanes of an emulated subgroup.
    std::uint32_t width = 1;               ///< Those of a hardware subgroup, all full. With 1, none is relied on.
    Workgroup workgroup{};                 ///< As the shader declares it.
    VkSubgroupFeatureFlags operations = 0; ///< What the hardware's subgroups can do.
    bool hasMaximalReconvergence = false;
    bool prefersShuffles = false; ///< Where all lanes are active, shuffles replace the hardware's reductions and scans.
    std::uint64_t usedMemory = 0; ///< The shader's own shared memory, in bytes.
    std::uint64_t memoryLimit = 0;

    [[nodiscard]] std::uint32_t invocations() const { return workgroup[0] * workgroup[1] * workgroup[2]; }
    /// The invocations that run. Any beyond the shader's own only fill the last hardware subgroup.
    [[nodiscard]] std::uint32_t launched() const { return static_cast<std::uint32_t>(roundUp(invocations(), width)); }
};

/// Subgroup operations on aligned runs of `span` lanes within one hardware subgroup. This is all that splitting needs.
/// Where a function takes `isFull`, that says that every lane of the run executes it.
class Hardware {
public:
    Hardware(Writer& out, const Target& target) : out_(out), target_(target) {}

    /// Reads the hardware's own built-in.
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

    /// What the shader sees as gl_LocalInvocationIndex. Vulkan does not tie the real one to the hardware's lanes.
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

    /// Holds in the first lane if `condition` holds in any. Many lanes that store to one address may take turns at it.
    Expr inOneLane(Expr condition) { return both(equal(lane(), 0), !ballot(condition, target_.width).isEmpty()); }

    /// `value` as the lane has it that `index` names within the run, which wraps around.
    Expr shuffle(Expr value, Expr index, std::uint32_t span) {
        if (span == 1) return value;
        return native(spv::OpGroupNonUniformShuffle, value.type, {value, start(span) | (index & (span - 1))});
    }

    /// A reduction or a scan. `opcode` is one from OpGroupNonUniformIAdd to OpGroupNonUniformLogicalXor.
    Expr combine(std::uint32_t opcode, std::uint32_t scan, Expr value, std::uint32_t span, bool isFull) {
        if (span == 1)
            return scan == spv::GroupOperationExclusiveScan ? Combiner::of(opcode).identityLike(value) : value;
        if (isFull && target_.prefersShuffles) return combineByShuffles(Combiner::of(opcode), scan, value, span, true);
        const bool hasArithmetic = has(target_.operations, VK_SUBGROUP_FEATURE_ARITHMETIC_BIT);
        if (span == target_.width && hasArithmetic) return native(opcode, value.type, {scan, value});
        if (scan == spv::GroupOperationReduce && has(target_.operations, VK_SUBGROUP_FEATURE_CLUSTERED_BIT))
            return native(opcode, value.type, {spv::GroupOperationClusteredReduce, value, out_.word(span)});

        // A sum of integers can be taken over the whole hardware subgroup, less the sum before the run. That beats
        // shuffles if they would take five steps, or would have to skip inactive lanes.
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

    /// Each step doubles how many lanes a value covers. `link` is the active lane before those, or negative if there
    /// is none. With inactive lanes in the run, a lane takes its next link from the lane that it links to.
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
