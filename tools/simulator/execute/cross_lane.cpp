// Executes subgroup operations, in which a lane takes values from other lanes.

#include "../checks/convergence.hpp"
#include "events.hpp"
#include "scalar.hpp"
#include "trace.hpp"

namespace vksg::sim {
namespace {

/// Computes one word of a ballot. A lane whose vote is undefined makes only its own bit undefined.
Cell gatherVotes(LaneMask voters, std::uint32_t word, auto voteOf) {
    Cell result;
    (voters & LaneMask::at(32 * word, ~0U)).forEach([&](std::uint32_t lane) {
        const Cell vote = voteOf(lane);
        result.bits |= (vote.bits & 1) << lane % 32;
        if (const Undefined& cause = vote.undefined)
            result.undefined = {cause.origin, result.undefined.detail | 1U << lane % 32, cause.cause, true, 0,
                                cause.sources};
    });
    return result;
}

void setActiveUndefined(const Subgroup& group, Slot slot, const Undefined& undefined) {
    if (undefined) group.active().forEach([&](std::uint32_t lane) { group.setUndefined(slot, lane, undefined); });
}

[[gnu::noinline]] void ballotOfUndefined(Subgroup& group, const Op& op) {
    const auto voteOf = [&](std::uint32_t lane) { return group.read(op.in[0], lane, 1); };
    for (std::uint32_t word = 0; word < 4; ++word)
        setActiveUndefined(group, op.out[word], gatherVotes(group.active(), word, voteOf).undefined);
}

void ballot(Subgroup& group, const Op& op) {
    const Row& vote = group[op.in[0]];
    const LaneMask votes = group.active() & lanesWhere(group.lanes(), [&](auto i) { return vote.chunk(i) != 0; });
    for (std::uint32_t word = 0; word < 4; ++word) group.setUniform(op.out[word], votes.from(32 * word));
    if (group.hasUndefined(op.in[0])) ballotOfUndefined(group, op);
}

void match(Subgroup& group, const Op& op) {
    const Arithmetic& equality = op.as<Match>().equality;
    const auto valueOf = [&](std::uint32_t lane) { return group.read(op.in[0], lane, equality.widths[0]); };
    const bool plain = !group.hasUndefined(op.in[0]);
    for (std::uint32_t word = 0; word < 4; ++word) {
        group[op.out[word]].setPlain(Row::varying);
        group.active().forEach([&](std::uint32_t lane) {
            const Cell own = valueOf(lane);
            const auto voteOf = [&](std::uint32_t other) -> Cell {
                if (other == lane) return {1, {}};
                if (plain) return {equality.operation->bits(equality, own.bits, valueOf(other).bits, 0), {}};
                return evaluate(equality, {own, valueOf(other)}, op.index, group.dispatch());
            };
            group.write(op.out[word], lane, 32, gatherVotes(group.active(), word, voteOf));
        });
    }
}

void firstLane(Subgroup& group, const Op& op) {
    const std::uint32_t first = group.active().first();
    group.setUniform(op.out[0], group.bits(op.in[0], first, op.width));
    if (group[op.in[0]].undefined.has(first)) setActiveUndefined(group, op.out[0], group.undefined(op.in[0], first));
}

/// The lane that a GPU probably reads when `lane` shuffles from the invalid lane `wanted`: GPUs drop the high bits.
std::uint32_t likelyLane(const Subgroup& group, std::uint32_t lane, std::uint32_t wanted) {
    const std::uint32_t wrapped = wanted & (group.launch->behaviour.size - 1);
    return group.active().has(wrapped) ? wrapped : lane;
}

[[gnu::noinline]] void shuffleLaneByLane(Subgroup& group, const Op& op, LaneMask lanes) {
    lanes.forEach([&](std::uint32_t lane) {
        const Cell source = group.read(op.in[1], lane, 32);
        const auto from = static_cast<std::uint32_t>(source.bits);
        Cell result = group.read(op.in[0], likelyLane(group, lane, from), op.width);
        if (source.undefined) result.undefined = source.undefined.inAllBits();
        else if (!group.active().has(from))
            result.undefined = {op.index, from, Cause::eAbsentLane, false, 0, group.sources(op.in[1], lane)};
        group.write(op.out[0], lane, op.width, result);
    });
}

void shuffle(Subgroup& group, const Op& op) {
    const Row& value = group[op.in[0]];
    const Row& source = group[op.in[1]];
    Row& result = group[op.out[0]];
    const LaneMask plain = group.active() & ~value.undefined;
    if (source.spread == Row::uniform && plain.has(source[0]) && !group.hasUndefined(op.in[1])) {
        group.setUniform(op.out[0], group.bits(op.in[0], source[0], op.width));
        return;
    }
    const std::uint32_t lanes = group.lanes();
    const std::uint32_t within = (lanes - 1) & value.spread;
    LaneWords offsets;
    for (std::uint32_t i = 0; i < lanes; i += chunkLanes)
        storeChunk(&offsets[i], (source.chunk(i) & splat(within)) * 4);
    for (std::uint32_t plane = 0; plane < (op.width > 32 ? 2 * lanes : lanes); plane += lanes)
        for (std::uint32_t i = 0; i < lanes; i += chunkLanes)
            storeChunk(result.words() + plane + i, gather<std::uint32_t>(value.words() + plane, &offsets[i]));
    result.setPlain(Row::varying);
    const auto takeFrom = [&](LaneMask sources) {
        return lanesWhere(lanes, [&](auto i) {
            const Chunk from = source.chunk(i);
            SignedChunk found{};
            for (std::uint32_t word = 0; word < lanes; word += 32)
                found |= from - splat(word) < 32 &&
                         (splat(static_cast<std::uint32_t>(sources.from(word))) >> from % 32 & 1) != 0;
            return found;
        });
    };
    const LaneMask rest = group.active() & (~takeFrom(plain) | source.undefined);
    if (!rest.any()) return;
    if (group.hasUndefined(op.in[1])) {
        shuffleLaneByLane(group, op, rest);
        return;
    }
    const LaneMask absent = plain == group.active() ? rest : rest & ~takeFrom(group.active());
    group.passUndefined(
        op.out[0], op.in[0], rest & ~absent, [](Undefined&, std::uint32_t) {},
        [&](std::uint32_t lane) { return source[lane]; });
    group.passUndefined(op.out[0], op.out[0], absent, [&](Undefined& undefined, std::uint32_t lane) {
        undefined = {op.index, source[lane], Cause::eAbsentLane, false, 0, group.sources(op.in[1], lane)};
        if (const std::uint32_t likely = likelyLane(group, lane, source[lane]); likely != (source[lane] & within))
            group.setBits(op.out[0], lane, op.width, group.bits(op.in[0], likely, op.width));
    });
}

[[gnu::noinline]] void combineLaneByLane(Subgroup& group, const Op& op, LaneMask lanes) {
    const auto& combine = op.as<Combine>();
    Cell total = group.read(op.in[1], lanes.first(), op.width);
    lanes.forEach([&](std::uint32_t lane) {
        const Cell before = total;
        const Cell value = group.read(op.in[0], lane, op.width);
        total =
            lane == lanes.first() ? value : evaluate(combine.arithmetic, {total, value}, op.index, group.dispatch());
        group.write(op.out[0], lane, op.width, combine.extent == Combine::Extent::eExclusive ? before : total);
    });
    if (combine.extent != Combine::Extent::eAll) return;
    lanes.forEach([&](std::uint32_t lane) { group.write(op.out[0], lane, op.width, total); });
}

void combineAmong(Subgroup& group, const Op& op, LaneMask lanes) {
    const auto& combine = op.as<Combine>();
    const Row& value = group[op.in[0]];
    if ((value.undefined & lanes).any() || !isNarrow(combine.arithmetic)) {
        combineLaneByLane(group, op, lanes);
        return;
    }
    std::uint32_t* totals = group[op.out[0]].words();
    LaneWords spread;
    if (value.spread == Row::uniform) std::fill_n(spread.begin(), group.lanes(), value[0]);
    const std::uint32_t* values = value.spread == Row::uniform ? spread.data() : value.words();
    combine.arithmetic.operation->scan(combine.arithmetic, values, lanes, totals);
    if (combine.extent == Combine::Extent::eExclusive) {
        std::uint32_t before = group[op.in[1]][0];
        lanes.forEach([&](std::uint32_t lane) { std::swap(totals[lane], before); });
    } else if (combine.extent == Combine::Extent::eAll) {
        const std::uint32_t total = totals[lanes.last()];
        if (lanes == group.active()) group.setUniform(op.out[0], total);
        else lanes.forEach([&](std::uint32_t lane) { totals[lane] = total; });
    }
}

void combine(Subgroup& group, const Op& op) {
    const Row& key = group[op.in[2]];
    group[op.out[0]].setPlain(Row::varying);
    for (LaneMask rest = group.active(); rest.any();) {
        const std::uint32_t wanted = key[rest.first()];
        LaneMask lanes = rest;
        if (key.spread != Row::uniform)
            lanes &= lanesWhere(group.lanes(), [&](auto i) { return key.chunk(i) == splat(wanted); });
        combineAmong(group, op, lanes);
        if (group.traced) traceCombine(group, op, lanes);
        rest &= ~lanes;
    }
}

/// Reads the shader clock. Like an atomic's result, the time depends on the order in which subgroups run.
void readClock(Subgroup& group, const Op& op) {
    group.setUniform(op.out[0], group.outcome().totalSteps + group.steps());
    group.outcome().atomicsCompeted = true;
}

void requireUniform(Subgroup& group, const Op& op) {
    const Slot value = op.in[0];
    const Slot result = op.out[0];
    group.copy(group[result], group[value]);
    if (group.hasUndefined(value)) group.copyUndefined(result, value, group.active());
    differingLanes(group, value, op.width, op.as<RequireUniform>().inQuad).forEach([&](std::uint32_t lane) {
        Undefined undefined = group.undefined(value, lane);
        if (!undefined) undefined = {op.index, 0, Cause::eNotUniform};
        group.setUndefined(result, lane, undefined);
    });
}

template <auto check>
void runCheck(Subgroup& group, const Op& op) {
    check(group, op, group.checks().faults);
}

} // namespace

Handler handlerFor(const Ballot& /*kind*/) { return fastest<ballot>(); }
Handler handlerFor(const Match& /*kind*/) { return match; }
Handler handlerFor(const FirstLane& /*kind*/) { return fastest<firstLane>(); }
Handler handlerFor(const Shuffle& /*kind*/) { return fastest<shuffle>(); }
Handler handlerFor(const Combine& /*kind*/) { return fastest<combine>(); }
Handler handlerFor(const ReadClock& /*kind*/) { return readClock; }
Handler handlerFor(const RequireUniform& /*kind*/) { return requireUniform; }
Handler handlerFor(const CheckPushIndex& /*kind*/) { return runCheck<checkPushIndex>; }
Handler handlerFor(const CheckCluster& /*kind*/) { return runCheck<checkCluster>; }
Handler handlerFor(const CheckReconvergence& /*kind*/) { return runCheck<checkReconvergence>; }

} // namespace vksg::sim
