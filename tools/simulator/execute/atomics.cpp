// The atomic operations that write. An atomic that only reads is decoded as a Load.

#include "locate.hpp"
#include "scalar.hpp"
#include "trace.hpp"

namespace vksg::sim {
namespace {

/// Flags the results as depending on scheduling if two invocations of a workgroup used the atomic variable at `place`.
[[gnu::noinline]] void noteCompetition(Subgroup& group, std::uint32_t lane, const std::byte* place) {
    const std::uint32_t invocation = group.turn * maxLanes + lane;
    group.outcome().atomicsCompeted =
        group.workgroup().atomicUsers.try_emplace(place, invocation).first->second != invocation;
}

/// Performs one lane's atomic when its operand or the old value in memory (`bits`) may be undefined. Sets the lane's
/// result, and returns the new value for memory.
[[gnu::noinline]] std::uint64_t updateUndefined(Subgroup& group, const Op& op, const Places& places, std::uint32_t lane,
                                                std::uint64_t bits) {
    const auto& atomic = op.as<Atomic>();
    Cell old{bits, undefinedInMemory(*atomic.access, *places.region, places.of(lane))};
    if (old.undefined.cause == Cause::eUnwritten && bits == ones(op.width) / 255 * StoredUndefined::filler)
        old.bits = 0;
    group.write(op.out[0], lane, op.width, old);
    Cell value = group.read(op.in[atomic.access->addressOperands()], lane, op.width);
    if (atomic.update.operation != nullptr) value = evaluate(atomic.update, {old, value}, op.index, group.dispatch());
    if (atomic.compares && old.bits != group.bits(op.in.back(), lane, op.width)) return bits;
    onValueWritten(group, *atomic.access, *places.region, places.of(lane), lane, value.undefined);
    return value.bits;
}

/// Calls `visit` for each of `lanes`, in the order (ascending, descending or shuffled) that the dispatch asks for.
VKSG_INLINE void forEachInTurn(const Subgroup& group, LaneMask lanes, auto visit) {
    if (group.dispatch().schedule == inOrder) lanes.forEach(visit);
    else
        for (const std::uint32_t lane : group.launch->laneOrder)
            if (lanes.has(lane)) visit(lane);
}

template <class Scalar>
void updateLanes(Subgroup& group, const Op& op, const Places& places) {
    const auto& atomic = op.as<Atomic>();
    const Access& access = *atomic.access;
    const Region& region = *places.region;
    if (!beforeWrite(group, places, access.bytes)) return;
    const StoredUndefined& stored = region.memory->undefined;
    const Slot operand = op.in[access.addressOperands()];
    const Slot result = op.out[0];
    const ScalarOperation* operation = atomic.update.operation;
    const bool competes = access.isUsed || operation == nullptr;
    constexpr unsigned width = 8 * sizeof(Scalar);
    constexpr auto filler = StoredUndefined::filled<Scalar>;
    // The loop uses local copies, since the compiler must assume that a write to a buffer can change any member.
    const Registers registers = group;
    const bool adds = atomic.adds;
    const bool traced = group.traced;
    const bool startsUnwritten = stored.startsUnwritten();
    std::byte* data = region.bytes.data();
    bool needsAll = stored.needsAll(access.bytes) || group.hasUndefined(operand);
    LaneWords unchanged;
    const auto updateLane = [&](std::uint32_t lane) VKSG_INLINED {
        std::byte* place = data + places.of(lane);
        const auto old = valueAt<Scalar>(place);
        auto bits = static_cast<Scalar>(registers.bits(operand, lane, width));
        if (adds) bits = static_cast<Scalar>(bits + old);
        else if (operation != nullptr) bits = static_cast<Scalar>(operation->bits(atomic.update, old, bits, 0));
        else if (atomic.compares && old != registers.bits(op.in.back(), lane, width)) bits = old;
        registers.setBits(result, lane, width, old);
        if (needsAll || (startsUnwritten && (old == filler || bits == filler))) [[unlikely]] {
            bits = static_cast<Scalar>(updateUndefined(group, op, places, lane, old));
            needsAll = needsAll || stored.needsAll(access.bytes);
        }
        if (traced) [[unlikely]]
            traceAtomic(group, op, places, lane, old);
        unchanged[lane] = bits == old ? 1 : 0;
        std::memcpy(place, &bits, sizeof old);
        if (competes && !group.outcome().atomicsCompeted) noteCompetition(group, lane, place);
    };
    forEachInTurn(group, places.lanes, updateLane);
    group.workgroup().usedCounter |= atomic.adds && access.isUsed && region.memory->storage != Storage::eShared;
    const auto swapped = [&](auto lane) {
        return group.bits(result, lane, width) == group.bits(op.in.back(), lane, width);
    };
    onWrite(group, access, places, 0, access.bytes, unchanged,
            atomic.compares ? places.lanes.where(swapped) : places.lanes);
}

template <class Scalar>
[[gnu::noinline]] void updateLaneByLane(Subgroup& group, const Op& op) {
    LaneAddresses addresses{group, op, *op.as<Atomic>().access, 0};
    for (Places places; addresses.next(places);) updateLanes<Scalar>(group, op, places);
    addresses.markUndefined(group, op.out[0]);
}

template <class Scalar>
void atomic(Subgroup& group, const Op& op) {
    group.setUniform(op.out[0], 0);
    group.makeVarying(op.out[0]);
    if (Places places; locate(group, op, *op.as<Atomic>().access, places)) updateLanes<Scalar>(group, op, places);
    else updateLaneByLane<Scalar>(group, op);
}

} // namespace

Handler handlerFor(const Atomic& kind) {
    if (kind.access->bytes == 4) return fastest<atomic<std::uint32_t>>();
    return forSizeOf(*kind.access, []<class Scalar>(Scalar) { return atomic<Scalar>; });
}

} // namespace vksg::sim
