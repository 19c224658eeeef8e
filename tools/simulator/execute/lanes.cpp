// What a lane knows of its place, and what it takes from other lanes.

#include "handlers.hpp"
#include "run.hpp"

namespace vksg::sim::handlers {
namespace {

/// One word of the mask of lanes from `begin` to before `end`.
std::uint64_t maskWord(std::size_t begin, std::size_t end, std::size_t word) {
    const auto below = [&](std::size_t lane) {
        return (std::uint64_t{1} << (std::clamp(lane, 32 * word, 32 * word + 32) - 32 * word)) - 1;
    };
    return below(end) & ~below(begin);
}

std::uint64_t builtInValue(const Subgroup& group, std::size_t lane, std::uint32_t which, std::size_t component) {
    const Run& run = *group.run;
    const std::array<std::uint32_t, 3>& size = run.program->interface.workgroupSize;
    const std::uint32_t index = run.invocations[group.first + lane];
    const auto localId = [&] {
        return index / std::array{1U, size[0], size[0] * size[1]}[component % 3] % size[component % 3];
    };
    switch (which) {
    case spv::BuiltInNumWorkgroups: return run.dispatch->groups[component % 3];
    case spv::BuiltInWorkgroupSize: return size[component % 3];
    case spv::BuiltInWorkgroupId: return run.workgroup[component % 3];
    case spv::BuiltInLocalInvocationId: return localId();
    case spv::BuiltInGlobalInvocationId: return run.workgroup[component % 3] * size[component % 3] + localId();
    case spv::BuiltInLocalInvocationIndex: return index;
    case spv::BuiltInSubgroupSize: return run.behaviour.size;
    case spv::BuiltInNumSubgroups: return run.subgroupCount;
    case spv::BuiltInSubgroupId: return group.id;
    case spv::BuiltInSubgroupLocalInvocationId: return lane;
    case spv::BuiltInSubgroupEqMask: return maskWord(lane, lane + 1, component);
    case spv::BuiltInSubgroupGeMask: return maskWord(lane, run.behaviour.size, component);
    case spv::BuiltInSubgroupGtMask: return maskWord(lane + 1, run.behaviour.size, component);
    case spv::BuiltInSubgroupLeMask: return maskWord(0, lane + 1, component);
    case spv::BuiltInSubgroupLtMask: return maskWord(0, lane, component);
    default: return 0; // gl_DeviceIndex
    }
}

/// One word of a ballot. A lane whose vote is undefined spoils only its own bit.
Cell gatherVotes(const Subgroup& group, std::uint64_t word, auto voteOf) {
    Cell result;
    std::uint32_t spoiled = 0;
    for (const std::size_t lane : group.active()) {
        if (lane / 32 != word) continue;
        const Cell vote = voteOf(lane);
        result.bits |= (vote.bits & 1) << lane % 32;
        if (vote.shade.undefined()) {
            spoiled |= 1U << lane % 32;
            result.shade = {vote.shade.tag | Shade::partial, spoiled};
        }
        result.shade.tag |= vote.shade.tag & Shade::inherited;
    }
    return result;
}

void broadcast(Subgroup& group, const Op& op, Cell value) {
    Cell* result = group.out(op.result);
    for (const std::size_t lane : group.active()) result[lane] = value;
}

void combineAmong(Subgroup& group, const Op& op, std::span<const std::uint8_t> lanes) {
    const Row value = group.in(op.in[0]);
    Cell* result = group.out(op.result);
    Cell total = group.in(op.in[1])[0];
    for (const std::size_t lane : lanes) {
        const Cell before = total;
        total = lane == lanes.front() ? value[lane] : op.scalar(op, total, value[lane], {});
        result[lane] = op.mode == spv::GroupOperationExclusiveScan ? before : total;
    }
    if (op.mode != spv::GroupOperationReduce) return;
    for (const std::size_t lane : lanes) result[lane] = total;
}

} // namespace

void builtIn(Subgroup& group, const Op& op) {
    Cell* result = group.out(op.result);
    for (const std::size_t lane : group.active()) result[lane] = {builtInValue(group, lane, op.mode, op.amount), {}};
}

void reach(Subgroup& group, const Op& op) { group.run->outcome.reached[op.amount] = true; }

void checkCluster(Subgroup& group, const Op& op) {
    const std::uint32_t size = group.run->behaviour.size;
    if (op.amount <= size) return;
    group.run->faults.report(FaultKind::eCluster, op, [&] {
        return "a cluster of " + std::to_string(op.amount) + " lanes is larger than the subgroup of " +
               std::to_string(size);
    });
}

void ballot(Subgroup& group, const Op& op) {
    const Row vote = group.in(op.in[0]);
    broadcast(group, op, gatherVotes(group, op.amount, [&](std::size_t lane) { return vote[lane]; }));
}

void match(Subgroup& group, const Op& op) {
    const Row value = group.in(op.in[0]);
    for (const std::size_t lane : group.active()) {
        group.out(op.result)[lane] = gatherVotes(group, op.amount, [&](std::size_t other) {
            return other == lane ? Cell{1, {}} : op.scalar(op, value[lane], value[other], {});
        });
    }
}

void firstLane(Subgroup& group, const Op& op) { broadcast(group, op, group.in(op.in[0])[group.active().front()]); }

void shuffle(Subgroup& group, const Op& op) {
    const Row value = group.in(op.in[0]);
    const Row source = group.in(op.in[1]);
    Cell* result = group.out(op.result);
    for (const std::size_t lane : group.active()) {
        const Cell& from = source[lane];
        // Hardware ignores the high bits of a lane's number.
        const std::size_t likely = from.bits & (group.run->behaviour.size - 1);
        result[lane] = value[group.isActive(likely) ? likely : lane];
        if (from.shade.undefined()) result[lane].shade = from.shade.spread();
        else if (!group.isActive(from.bits))
            result[lane].shade = Shade::undefinedBy(Cause::eAbsentLane, op.index, from.bits);
    }
}

void combine(Subgroup& group, const Op& op) {
    if (op.in[2] == noSlot) {
        combineAmong(group, op, group.active());
        return;
    }
    const Row key = group.in(op.in[2]);
    std::array<std::uint8_t, maxLanes> storage{};
    const std::span lanes{storage.data(), group.active().size()};
    std::ranges::copy(group.active(), lanes.begin());
    std::ranges::sort(lanes, {}, [&](std::uint8_t lane) { return std::pair{key[lane].bits, lane}; });
    for (std::size_t begin = 0, end = 0; begin < lanes.size(); begin = end) {
        while (end < lanes.size() && key[lanes[end]].bits == key[lanes[begin]].bits) ++end;
        combineAmong(group, op, lanes.subspan(begin, end - begin));
    }
}

} // namespace vksg::sim::handlers
