// Atomic operations that write. One that only reads is a Load.

#include "locate.hpp"
#include "scalar.hpp"

namespace vksg::sim {
namespace {

/// One row's atomic operation in one region.
struct Update {
    Subgroup* group;
    const Op* op;
    const Places* places;
    const LaneAddresses* addresses; ///< Null where no address has marks.

    [[nodiscard]] const Atomic& atomic() const { return op->as<Atomic>(); }
    [[nodiscard]] Slot operand(std::size_t i) const { return op->in[atomic().access->addressOperands() + i]; }
};

/// Notes when the order of invocations, which the subgroup size changes, decides what an atomic gives or leaves.
void watchCompetition(Subgroup& group, std::uint32_t lane, const std::byte* place) {
    const std::uint32_t invocation = group.turn * maxLanes + lane;
    group.outcome().atomicsCompeted =
        group.workgroup().atomicUsers.try_emplace(place, invocation).first->second != invocation;
}

/// The slow way for one lane. Returns the old value, and sets the new one.
[[gnu::noinline]] Cell updateWithMarks(const Update& update, std::uint32_t lane, std::uint64_t& bits) {
    Subgroup& group = *update.group;
    const Atomic& atomic = update.atomic();
    const Region& region = *update.places->region;
    const std::uint64_t offset = update.places->of(lane);
    const unsigned width = update.op->width;
    Cell old{bits, marksInMemory(group, *atomic.access, region, offset, atomic.access->bytes)};
    if (old.marks.undefined.origin == atomic.access->op && !old.marks.undefined.partial &&
        old.marks.undefined.cause == Cause::eUnwritten && bits == ones(width) / 255 * StoredMarks::filler)
        old.bits = 0;
    Cell value = group.read(update.operand(0), lane, width);
    if (atomic.update.operation != nullptr)
        value = evaluate(atomic.update, {old, value}, update.op->index, group.dispatch());
    // The last to exchange wins, and so does the first to claim an empty slot. A loop that retries is an update like
    // any other.
    else if (group.traced) value.marks.order = {.ofValue = !atomic.retries};
    if (!atomic.compares || old.bits == group.bits(update.operand(1), lane, width)) {
        bits = value.bits;
        const Marks address = update.addresses != nullptr ? (*update.addresses)[lane].marks : Marks{};
        region.memory->marks.store(region.start + offset, atomic.access->bytes,
                                   marksToStore(group, *atomic.access, region, offset, lane, value.marks, address));
    }
    old.marks.order.ofValue = group.traced;
    return old;
}

template <class Scalar>
void updateLanes(const Update& update) {
    Subgroup& group = *update.group;
    const Atomic& atomic = update.atomic();
    const Access& access = *atomic.access;
    const Places& places = *update.places;
    const Region& region = *places.region;
    if (!beforeWrite(group, places, access.bytes)) return;
    const StoredMarks& marks = region.memory->marks;
    const Slot operand = update.operand(0);
    const Slot result = update.op->out[0];
    const ScalarOperation* operation = atomic.update.operation;
    const bool competes = access.isUsed || operation == nullptr;
    const bool hasMarks = group.traced || marks.needsAll(access.bytes) || group.hasActiveMarks(operand);
    constexpr unsigned width = 8 * sizeof(Scalar);
    constexpr auto filler = static_cast<Scalar>(ones(64) / 255 * StoredMarks::filler);
    LaneWords unchanged;
    const auto updateLane = [&](std::uint32_t lane) {
        std::byte* place = &region.bytes[places.of(lane)];
        Scalar old = 0;
        std::memcpy(&old, place, sizeof old);
        std::uint64_t bits = group.bits(operand, lane, width);
        if (atomic.adds) bits = static_cast<Scalar>(bits + old);
        else if (operation != nullptr) bits = operation->bits(atomic.update, old, bits, 0);
        else if (atomic.compares && old != group.bits(update.operand(1), lane, width)) bits = old;
        group.setBits(result, lane, width, old);
        if (hasMarks ||
            (marks.startsUnwritten() && (old == filler || bits == filler || marks.needsAll(access.bytes)))) {
            bits = old;
            group.write(result, lane, width, updateWithMarks(update, lane, bits));
        }
        unchanged[lane] = bits == old ? 1 : 0;
        std::memcpy(place, &bits, sizeof old);
        if (competes && !group.outcome().atomicsCompeted) watchCompetition(group, lane, place);
    };
    if (group.dispatch().schedule == inOrder) places.lanes.forEach(updateLane);
    else
        for (const std::uint32_t lane : group.launch->laneOrder)
            if (places.lanes.has(lane)) updateLane(lane);
    LaneMask writers = places.lanes;
    (atomic.compares ? places.lanes : LaneMask{}).forEach([&](std::uint32_t lane) {
        if (group.bits(result, lane, width) != group.bits(update.operand(1), lane, width))
            writers &= ~LaneMask::only(lane);
    });
    group.workgroup().tookIndex |= atomic.adds && access.isUsed && region.memory->storage != Storage::eShared;
    onWrite(group, access, places, 0, access.bytes, unchanged, writers);
}

template <class Scalar>
[[gnu::noinline]] void updateLaneByLane(Subgroup& group, const Op& op) {
    LaneAddresses addresses{group, op, *op.as<Atomic>().access, 0};
    for (Places places; addresses.next(places);) updateLanes<Scalar>({&group, &op, &places, &addresses});
    group.active().forEach([&](std::uint32_t lane) {
        if (addresses[lane].marks.undefined) group.setMarks(op.out[0], lane, addresses[lane].marks);
    });
}

template <class Scalar>
void atomic(Subgroup& group, const Op& op) {
    group.setUniform(op.out[0], 0);
    group.makeVarying(op.out[0]);
    if (Places places; locate(group, op, *op.as<Atomic>().access, places))
        updateLanes<Scalar>({&group, &op, &places, nullptr});
    else updateLaneByLane<Scalar>(group, op);
}

} // namespace

Handler handlerFor(const Atomic& kind) {
    switch (kind.access->bytes) {
    case 1: return atomic<std::uint8_t>;
    case 2: return atomic<std::uint16_t>;
    case 4: return fastest<atomic<std::uint32_t>>();
    default: return atomic<std::uint64_t>;
    }
}

} // namespace vksg::sim
