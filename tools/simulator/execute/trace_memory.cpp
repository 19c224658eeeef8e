// Copies taint bits and rounding errors between registers and memory.

#include "../checks/rounding.hpp"
#include "shadow_rows.hpp"
#include "trace.hpp"

namespace vksg::sim {
namespace {

// In the next two functions, a lane's byte offset in the shadow memory is `start` plus its offset in `places`.
void loadTraces(const Subgroup& group, const Places& places, std::uint64_t start, Slot slot) {
    const StoredTraces& stored = places.region->memory->traces;
    const std::uint32_t spread = places.areOne() ? Row::uniform : Row::varying;
    const bool isDense = places.areConsecutive && places.highest - places.lowest == (group.lanes() - 1) << stored.shift;
    const auto load = [&](const ZeroedArray<std::uint32_t>& words, std::uint32_t i) VKSG_INLINED {
        const std::uint32_t* base = words.data() + ((start + places.start) >> stored.shift);
        if (spread == Row::uniform) return splat(base[places.lowest >> stored.shift]);
        if (isDense) return loadChunk(base + (places.lowest >> stored.shift) + i);
        const auto at = [&](std::uint32_t lane) { return base[places.offsets[i + lane] >> stored.shift]; };
        return Chunk{at(0), at(1), at(2), at(3), at(4), at(5), at(6), at(7)};
    };
    if (stored.errors)
        setChunks(group, group.errors(slot), spread,
                  [&](std::uint32_t i) VKSG_INLINED { return load(stored.errors, i); });
    if (!stored.tags) return;
    Row& tags = group.tags(slot);
    SignedChunk differs{};
    const Chunk last = tagsAfterRead(load(stored.tags, group.lastChunk())) | tags.chunk(group.lastChunk());
    setChunks(group, tags, spread | tags.spread, [&](std::uint32_t i) VKSG_INLINED {
        const Chunk loaded = tagsAfterRead(load(stored.tags, i)) | tags.chunk(i);
        differs |= loaded != splat(last[0]);
        return loaded;
    });
    if (!isAny(differs)) tags.spread = Row::uniform;
}

void storeTraces(const Subgroup& group, const Places& places, std::uint64_t start, Slot slot) {
    StoredTraces& stored = places.region->memory->traces;
    const unsigned shift = stored.shift;
    const bool isDense = places.areConsecutive && places.highest - places.lowest == (group.lanes() - 1) << shift;
    const auto store = [&](ZeroedArray<std::uint32_t>& words, const Row& row) {
        if (!words && isZero(row)) return;
        std::uint32_t* base = stored.allocated(words) + ((start + places.start) >> shift);
        if (isDense)
            for (std::uint32_t i = 0; i < group.lanes(); i += chunkLanes)
                storeChunk(base + (places.lowest >> shift) + i, row.chunk(i));
        else
            places.lanes.forEach(
                [&](std::uint32_t lane) { base[(places.of(lane) - places.start) >> shift] = row[lane]; });
    };
    const Row& ofValue = group.tags(slot);
    const Row& ofAddress = addressTags(group);
    Row& tags = group.tags(group.scratch(1));
    setChunks(group, tags, ofValue.spread | ofAddress.spread, [&](std::uint32_t i) VKSG_INLINED {
        return ofValue.chunk(i) | ((ofAddress.chunk(i) & ~tag::sources) != 0 ? splat(tag::orderOfAddress) : Chunk{});
    });
    addControlTags(group, group.scratch(1), places.lanes);
    store(stored.tags, tags);
    store(stored.errors, group.errors(slot));
}

} // namespace

std::uint32_t tagsOfWrite(const Subgroup& group, std::uint32_t lane) {
    return ((addressTags(group)[lane] & ~tag::sources) != 0 ? tag::orderOfAddress : 0) |
           (group.control.lanes.has(lane) ? tag::orderOfBranch : 0);
}

[[gnu::noinline]] void traceLoad(const Subgroup& group, const Access& access, const Places& places, std::uint32_t skip,
                                 Slot result) {
    static const auto fastestLoad = fastest<loadTraces>();
    const Region& region = *places.region;
    addTags(group, result, region.sources | (access.isAtomic && region.memory != nullptr ? tag::orderOfValue : 0));
    if (region.memory == nullptr) return;
    const StoredTraces& stored = region.memory->traces;
    if (places.isWholeRow && stored.isOneGranule(access.bytes)) fastestLoad(group, places, region.start + skip, result);
    else
        places.lanes.forEach([&](std::uint32_t lane) {
            const Trace trace = stored.load(region.start + places.of(lane) + skip, access.bytes);
            setTrace(group, result, lane, {tagsAfterRead(trace.tags) | group.tags(result)[lane], trace.error});
        });
}

[[gnu::noinline]] void traceStore(const Subgroup& group, const Access& access, const Places& places, std::uint32_t skip,
                                  Slot value) {
    static const auto fastestStore = fastest<storeTraces>();
    const Region& region = *places.region;
    StoredTraces& stored = region.memory->traces;
    if (stored.isOneGranule(access.bytes)) fastestStore(group, places, region.start + skip, value);
    else
        places.lanes.forEach([&](std::uint32_t lane) {
            const Trace trace = group.trace(value, lane);
            stored.store(region.start + places.of(lane) + skip, access.bytes,
                         {trace.tags | tagsOfWrite(group, lane), trace.error});
        });
}

[[gnu::noinline]] void traceAtomic(const Subgroup& group, const Op& op, const Places& places, std::uint32_t lane,
                                   std::uint64_t old) {
    const auto& atomic = op.as<Atomic>();
    const Access& access = *atomic.access;
    StoredTraces& stored = places.region->memory->traces;
    const std::uint64_t offset = places.region->start + places.of(lane);
    const Slot operand = op.in[access.addressOperands()];
    if (atomic.adds && !access.isUsed && stored.isOneGranule(access.bytes) && !stored.errors &&
        isZero(group.errors(operand))) {
        stored.allocated(stored.tags)[offset >> stored.shift] |=
            (group.tags(operand)[lane] & tag::inherited) | tagsOfWrite(group, lane);
        return;
    }
    Trace found = stored.load(offset, access.bytes);
    found.tags = tagsAfterRead(found.tags) | places.region->sources;
    TracedValue value = group.tracedValue(operand, lane, op.width);
    // The value left by an exchange, or by a compare-and-swap against a constant, depends on which lane ran first. A
    // compare-and-swap in a retry loop is assumed to leave the same value in any order, as an addition does.
    if (atomic.update.operation == nullptr)
        value.trace.tags =
            (value.trace.tags & ~(tag::orderOfValue | tag::orderOfBranch)) | (atomic.retries ? 0 : tag::orderOfValue);
    else value = tracedResult(atomic.update, {old, found}, value);
    if (!atomic.compares || old == group.bits(op.in.back(), lane, op.width))
        stored.store(offset, access.bytes, {value.trace.tags | tagsOfWrite(group, lane), value.trace.error});
    if (access.isUsed) setTrace(group, op.out[0], lane, {found.tags | tag::orderOfValue, found.error});
}

[[gnu::noinline]] void traceMove(const Subgroup& group, Slot to, Slot from, LaneMask lanes, bool isStore) {
    if (lanes.first() == lanes.last()) {
        const Trace trace = group.trace(from, lanes.first());
        setTrace(group, to, lanes.first(), {trace.tags | addressTags(group)[lanes.first()], trace.error});
    } else {
        Row& tags = group.tags(group.scratch(1));
        mergeTags(group, tags, std::array{from, group.scratch(0)}, ~0U, 0);
        blendWords(group, group.tags(to), tags, lanes);
        blendWords(group, group.errors(to), group.errors(from), lanes);
    }
    if (isStore) addControlTags(group, to, lanes);
}

} // namespace vksg::sim
