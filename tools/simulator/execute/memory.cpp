// Executes loads and stores in buffers, shared memory and constant tables.

#include "locate.hpp"
#include "trace.hpp"

namespace vksg::sim {
namespace {

static_assert(std::endian::native == std::endian::little);

/// Returns the lanes whose access to shared memory may involve an undefined value, and so needs the slow check.
template <class Scalar>
VKSG_INLINE LaneMask lanesToLookUp(const Subgroup& group, const Places& places, const Row& values) {
    const Memory* memory = places.region->memory;
    if (memory == nullptr) return {};
    if (memory->undefined.needsAll(sizeof(Scalar))) return places.lanes;
    if (!memory->undefined.startsUnwritten()) return {};
    constexpr auto fillerWord = static_cast<std::uint32_t>(StoredUndefined::filled<Scalar>);
    if (values.spread == Row::uniform) return values[0] == fillerWord ? places.lanes : LaneMask{};
    const auto isFiller = [&](std::uint32_t i) { return loadChunk(values.words() + i) == fillerWord; };
    SignedChunk found{};
    for (std::uint32_t i = 0; i < group.lanes(); i += chunkLanes) found |= isFiller(i);
    return isAny(found) ? places.lanes & lanesWhere(group.lanes(), isFiller) : LaneMask{};
}

[[gnu::noinline]] void loadUndefined(Subgroup& group, const Access& access, const Places& places, std::uint32_t skip,
                                     Slot result, LaneMask lanes) {
    lanes.forEach([&](std::uint32_t lane) {
        const Undefined undefined = undefinedInMemory(access, *places.region, places.of(lane) + skip);
        if (!undefined) return;
        group.setUndefined(result, lane, undefined);
        if (undefined.origin != access.op || undefined.cause != Cause::eUnwritten) return;
        // Uninitialized memory holds a marker byte. Read it as zero instead, which causes fewer follow-on faults.
        group.makeVarying(result);
        group.setBits(result, lane, 8 * access.bytes, 0);
    });
}

/// Checks a read for data races, and marks each of its `results` that raced as undefined.
[[gnu::noinline]] void checkRead(Subgroup& group, const Access& access, const Places& places,
                                 std::span<const Slot> results) {
    if (places.region->memory == nullptr) return;
    for (const auto& [lane, byte, cause] :
         onRead(group, access, places, static_cast<std::uint32_t>(results.size()) * access.bytes)) {
        const Slot result = results[byte / access.bytes];
        Undefined undefined = group.undefined(result, lane);
        // Blame the race even if the value was already undefined, since the race may be why the memory is unwritten.
        if (undefined.cause != Cause::eRace) undefined = {access.op, 0, cause};
        group.setUndefined(result, lane, undefined);
    }
}

template <class Scalar>
[[gnu::noinline]] void loadLaneByLane(Subgroup& group, const Op& op) {
    const Access& access = *op.as<Load>().access;
    for (std::uint32_t scalar = 0; scalar < access.count; ++scalar) {
        const Slot result = op.out[scalar];
        LaneAddresses addresses{group, op, access, scalar};
        group.setUniform(result, 0);
        group.makeVarying(result);
        for (Places places; addresses.next(places);) {
            places.lanes.forEach([&](std::uint32_t lane) {
                group.setBits(result, lane, 8 * sizeof(Scalar),
                              valueAt<Scalar>(&places.region->bytes[places.of(lane)]));
                // A read out of bounds is already marked as undefined, so the address that it happens to reach is not
                // checked for races.
                if (addresses[lane].undefined) places.lanes &= ~LaneMask::only(lane);
            });
            if (!places.lanes.any()) continue;
            loadUndefined(group, access, places, 0, result, lanesToLookUp<Scalar>(group, places, group[result]));
            if (group.traced) traceLoad(group, access, places, 0, result);
            checkRead(group, access, places, op.out.subspan(scalar, 1));
        }
        addresses.markUndefined(group, result);
    }
}

template <class Scalar>
VKSG_INLINE void loadRow(const Subgroup& group, const Places& places, const std::byte* data, bool isDense, Slot slot) {
    if (places.areOne()) {
        group.setUniform(slot, valueAt<Scalar>(data + places.lowest));
        return;
    }
    using Word = std::conditional_t<sizeof(Scalar) == 8, std::uint32_t, Scalar>;
    const std::uint32_t lanes = group.lanes();
    Row& result = group[slot];
    for (std::size_t plane = 0; plane < (sizeof(Scalar) == 8 ? 2U : 1U); ++plane, data += sizeof(Word)) {
        std::uint32_t* words = result.words() + plane * lanes;
        if (isDense && sizeof(Scalar) == sizeof(Word)) {
            const std::byte* first = data + places.lowest;
            for (std::uint32_t i = 0; i < lanes; i += chunkLanes, first += chunkLanes * sizeof(Word)) {
#pragma omp simd
                for (std::size_t j = 0; j < chunkLanes; ++j) (words + i)[j] = valueAt<Word>(first + j * sizeof(Word));
            }
            continue;
        }
        for (std::uint32_t i = 0; i < lanes; i += chunkLanes)
            storeChunk(words + i, gather<Word>(data, &places.offsets[i]));
    }
    result.setPlain(Row::varying);
}

template <class Scalar>
void load(Subgroup& group, const Op& op) {
    const Access& access = *op.as<Load>().access;
    Places places;
    if (!locate(group, op, access, places)) [[unlikely]] {
        loadLaneByLane<Scalar>(group, op);
        return;
    }
    const std::byte* data = places.region->bytes.data() + places.start;
    for (std::uint32_t scalar = 0; scalar < access.count; ++scalar) {
        const std::uint32_t skip = scalar * std::uint32_t{sizeof(Scalar)};
        const Slot result = op.out[scalar];
        loadRow<Scalar>(group, places, data + skip, places.areConsecutive && access.count == 1, result);
        if (const LaneMask lanes = lanesToLookUp<Scalar>(group, places, group[result]); lanes.any()) [[unlikely]]
            loadUndefined(group, access, places, skip, result, lanes);
        if (group.traced) [[unlikely]]
            traceLoad(group, access, places, skip, result);
    }
    Memory* memory = places.region->memory;
    if (memory != nullptr && !memory->history.tryFastRead(access, places)) checkRead(group, access, places, op.out);
}

[[gnu::noinline]] void storeUndefined(Subgroup& group, const Access& access, const Places& places, std::uint32_t skip,
                                      Slot value, LaneMask lanes) {
    lanes.forEach([&](std::uint32_t lane) {
        onValueWritten(group, access, *places.region, places.of(lane) + skip, lane, group.undefined(value, lane));
    });
}

/// Stores one scalar for each lane. Lanes write in ascending order, so the last wins if several share an address.
template <class Scalar>
VKSG_INLINE void storeRow(Subgroup& group, const Access& access, const Places& places, std::uint32_t skip, Slot slot) {
    std::byte* data = places.region->bytes.data() + places.start + skip;
    const Row& values = group[slot];
    LaneWords unchanged;
    if (places.areConsecutive && access.count == 1 && sizeof(Scalar) <= 4) {
        std::byte* first = data + places.lowest;
        for (std::uint32_t i = 0; i < group.lanes(); i += chunkLanes, first += chunkLanes * sizeof(Scalar)) {
            const std::uint32_t* words = values.words() + (i & values.spread);
            std::uint32_t* same = &unchanged[i];
#pragma omp simd
            for (std::size_t j = 0; j < chunkLanes; ++j) {
                const auto value = static_cast<Scalar>(words[j]);
                same[j] = valueAt<Scalar>(first + j * sizeof value) == value ? 1 : 0;
                std::memcpy(first + j * sizeof value, &value, sizeof value);
            }
        }
    } else {
        const std::uint32_t offsetSpread = places.areOne() ? Row::uniform : Row::varying;
        const std::uint32_t* offsets = places.areOne() ? &places.lowest : places.offsets.data();
        const std::uint32_t spread = values.spread;
        const std::uint32_t* words = values.words();
        const std::size_t high = group.lanes();
        places.lanes.forEach([&](std::uint32_t lane) {
            auto value = static_cast<Scalar>(words[lane & spread]);
            if constexpr (sizeof value == 8) value |= Scalar{words[high + (lane & spread)]} << 32;
            std::byte* place = data + offsets[lane & offsetSpread];
            unchanged[lane] = valueAt<Scalar>(place) == value ? 1 : 0;
            std::memcpy(place, &value, sizeof value);
        });
    }
    const LaneMask unusual = lanesToLookUp<Scalar>(group, places, values) | (values.undefined & places.lanes);
    if (unusual.any()) storeUndefined(group, access, places, skip, slot, unusual);
    if (group.traced) [[unlikely]]
        traceStore(group, access, places, skip, slot);
    onWrite(group, access, places, skip, access.bytes, unchanged, places.lanes);
}

template <class Scalar>
[[gnu::noinline]] void storeLaneByLane(Subgroup& group, const Op& op) {
    const Access& access = *op.as<Store>().access;
    for (std::uint32_t scalar = 0; scalar < access.count; ++scalar) {
        LaneAddresses addresses{group, op, access, scalar};
        for (Places places; addresses.next(places);)
            if (beforeWrite(group, places, access.bytes))
                storeRow<Scalar>(group, access, places, 0, op.in[access.addressOperands() + scalar]);
    }
}

template <class Scalar>
void store(Subgroup& group, const Op& op) {
    const Access& access = *op.as<Store>().access;
    Places places;
    if (!locate(group, op, access, places)) [[unlikely]] {
        storeLaneByLane<Scalar>(group, op);
        return;
    }
    if (!beforeWrite(group, places, access.count * access.bytes)) return;
    for (std::uint32_t scalar = 0; scalar < access.count; ++scalar)
        storeRow<Scalar>(group, access, places, scalar * access.bytes, op.in[access.addressOperands() + scalar]);
}

void arrayLength(Subgroup& group, const Op& op) {
    const auto& length = op.as<ArrayLength>();
    const Access& access = *length.access;
    const auto lengthAt = [&](std::uint64_t base) {
        const auto [region, start] = regionOf(group, access, base);
        const std::uint64_t offset = start + access.offset;
        const std::uint64_t bytes =
            region != nullptr ? std::max<std::uint64_t>(region->bytes.size(), offset) - offset : 0;
        return bytes / length.stride & ones(op.width);
    };
    group.setUniform(op.out[0], lengthAt(0));
    if (access.base == Access::Base::eVariable) return;
    group.makeVarying(op.out[0]);
    group.active().forEach([&](std::uint32_t lane) {
        const Cell base = group.read(op.in[0], lane, access.base == Access::Base::eDescriptor ? 32 : 64);
        group.write(op.out[0], lane, op.width, {lengthAt(base.bits), base.undefined.inAllBits()});
    });
}

} // namespace

Handler handlerFor(const Load& kind) {
    return forSizeOf(*kind.access, []<class Scalar>(Scalar) { return fastest<load<Scalar>>(); });
}

Handler handlerFor(const Store& kind) {
    return forSizeOf(*kind.access, []<class Scalar>(Scalar) { return fastest<store<Scalar>>(); });
}

Handler handlerFor(const ArrayLength& /*kind*/) { return arrayLength; }

} // namespace vksg::sim
