#include "trace.hpp"

#include "../checks/rounding.hpp"
#include "events.hpp"

#include <cmath>

namespace vksg::sim {
namespace {

using Floats = float __attribute__((vector_size(sizeof(Chunk))));
using Doubles = double __attribute__((vector_size(2 * sizeof(Chunk))));

template <class To, class From>
VKSG_INLINE To bitsAs(From vector) {
    return __builtin_bit_cast(To, vector);
}

VKSG_INLINE void fill(Row& row, std::uint32_t word) {
    storeChunk(row.words(), splat(word));
    row.spread = Row::uniform;
}

/// Sets each chunk of a row from the number of its first lane. The row may be among those that `chunkAt` reads.
VKSG_INLINE void setChunks(const Subgroup& group, Row& row, std::uint32_t spread, auto chunkAt) {
    // The first chunk comes last, since a uniform row has no other.
    for (std::uint32_t i = group.lastChunk() & spread; i != 0; i -= chunkLanes) storeChunk(row.words() + i, chunkAt(i));
    storeChunk(row.words(), chunkAt(0));
    row.spread = spread;
}

VKSG_INLINE void copyWords(const Subgroup& group, Row& to, const Row& from) {
    setChunks(group, to, from.spread, [&](std::uint32_t i) VKSG_INLINED { return loadChunk(from.words() + i); });
}

/// Copies some lanes of a row. Two equal uniform rows stay uniform.
VKSG_INLINE void blendWords(const Subgroup& group, Row& to, const Row& from, LaneMask lanes) {
    if ((to.spread | from.spread) == Row::uniform && to[0] == from[0]) return;
    setChunks(group, to, Row::varying,
              [&](std::uint32_t i) VKSG_INLINED { return isIn(lanes, i) ? from.chunk(i) : to.chunk(i); });
}

VKSG_INLINE bool isZero(const Row& row) { return (row.spread | *row.words()) == 0; }

VKSG_INLINE bool anyLane(const Subgroup& group, LaneMask lanes, std::uint32_t spread, auto test) {
    return spread == Row::uniform ? test(0)[0] != 0 : (lanes & lanesWhere(group.lanes(), test)).any();
}

VKSG_INLINE bool hasErrors(const Subgroup& group, Slot slot) {
    const Row& errors = group.errors(slot);
    return !isZero(errors) && anyLane(group, group.active(), errors.spread,
                                      [&](std::uint32_t i) VKSG_INLINED { return errors.chunk(i) << 1 != 0; });
}

/// The tags that any of some lanes has.
VKSG_INLINE std::uint32_t tagsAmong(const Subgroup& group, const Row& tags, LaneMask lanes) {
    if (tags.spread == Row::uniform) return tags[0];
    Chunk all{};
    for (std::uint32_t i = 0; i < group.lanes(); i += chunkLanes) all |= isIn(lanes, i) ? tags.chunk(i) : Chunk{};
    return unionOf(all);
}

VKSG_INLINE void mergeTags(const Subgroup& group, Row& to, std::span<const Slot> operands, std::uint32_t kept,
                           std::uint32_t added) {
    std::uint32_t spread = Row::uniform;
    for (const Slot slot : operands) spread |= group.tags(slot).spread;
    setChunks(group, to, spread, [&](std::uint32_t i) VKSG_INLINED {
        Chunk all{};
        for (const Slot slot : operands) all |= group.tags(slot).chunk(i);
        return (all & splat(kept)) | splat(added);
    });
}

VKSG_INLINE void setUniformTrace(const Subgroup& group, Slot slot, const Trace& trace) {
    fill(group.tags(slot), trace.tags);
    fill(group.errors(slot), std::bit_cast<std::uint32_t>(trace.error));
}

/// While an access runs, this row has the tags of its address.
VKSG_INLINE Row& addressTags(const Subgroup& group) { return group.tags(group.scratch(0)); }

[[gnu::noinline]] void traceEachLane(const Subgroup& group, const Op& op) {
    const auto& arithmetic = op.as<Arithmetic>();
    group.active().forEach([&](std::uint32_t lane) {
        std::array<TracedValue, 3> in{};
        for (std::size_t i = 0; i < op.in.size(); ++i) in[i] = group.tracedValue(op.in[i], lane, arithmetic.widths[i]);
        setTrace(group, op.out[0], lane, tracedResult(arithmetic, in[0], in[1], in[2]).trace);
    });
}

/// Finds the errors of an integer or a Boolean by computing it twice, from the operands and from their exact values.
VKSG_INLINE void traceIntegerErrors(Subgroup& group, const Op& op) {
    std::array<Slot, 3> exactOperands{group.scratch(0), group.scratch(1), group.scratch(2)};
    std::array<Slot, 2> results{group.scratch(3), group.scratch(4)};
    for (std::size_t i = 0; i < op.in.size(); ++i) {
        const Row& value = group[op.in[i]];
        const Row& tags = group.tags(op.in[i]);
        const Row& errors = group.errors(op.in[i]);
        setChunks(group, group[exactOperands[i]], value.spread | errors.spread | tags.spread,
                  [&](std::uint32_t first) VKSG_INLINED {
                      const Floats error = bitsAs<Floats>(errors.chunk(first));
                      const Floats small = error > -0x1p31F && error < 0x1p31F ? error : Floats{};
                      const Chunk exact =
                          (tags.chunk(first) & tag::isFloat) != 0
                              ? bitsAs<Chunk>(bitsAs<Floats>(value.chunk(first)) + error)
                              : value.chunk(first) + bitsAs<Chunk>(__builtin_convertvector(small, SignedChunk));
                      return error != 0 ? exact : value.chunk(first);
                  });
    }
    Op twin = op;
    twin.run = op.as<Arithmetic>().operation->narrow;
    twin.out = std::span{results}.first(1);
    twin.run(group, twin);
    twin.in = std::span{exactOperands}.first(op.in.size());
    twin.out = std::span{results}.last(1);
    twin.run(group, twin);
    const Row& real = group[results[0]];
    const Row& exact = group[results[1]];
    const unsigned unused = 32U - op.width;
    setChunks(group, group.errors(op.out[0]), real.spread | exact.spread, [&](std::uint32_t i) VKSG_INLINED {
        return bitsAs<Chunk>(
            __builtin_convertvector(bitsAs<SignedChunk>((exact.chunk(i) - real.chunk(i)) << unused) >> unused, Floats));
    });
    if (!hasErrors(group, op.out[0])) fill(group.errors(op.out[0]), 0);
}

VKSG_INLINE void traceSelection(const Subgroup& group, const Op& op) {
    const Row& condition = group[op.in[0]];
    const auto select = [&](Row& to, const Row& yes, const Row& no, const Row& added, std::uint32_t kept) VKSG_INLINED {
        const bool areAlike = (yes.spread | no.spread) == Row::uniform && yes[0] == no[0];
        setChunks(group, to, added.spread | yes.spread | no.spread | (areAlike ? Row::uniform : condition.spread),
                  [&](std::uint32_t i) VKSG_INLINED {
                      return (condition.chunk(i) != 0 ? yes.chunk(i) : no.chunk(i)) | (added.chunk(i) & splat(kept));
                  });
    };
    select(group.errors(op.out[0]), group.errors(op.in[1]), group.errors(op.in[2]), group.errors(op.in[1]), 0);
    select(group.tags(op.out[0]), group.tags(op.in[1]), group.tags(op.in[2]), group.tags(op.in[0]), tag::inherited);
}

/// Sets the errors of a row of floats from the exact values. Infinities and NaNs are left to floatTrace().
VKSG_INLINE void setFloatErrors(const Subgroup& group, const Op& op, const ExactRow& exact) {
    const Row& result = group[op.out[0]];
    Row& errors = group.errors(op.out[0]);
    SignedChunk isIrregular{};
    setChunks(group, errors, exact.spread | result.spread, [&](std::uint32_t i) VKSG_INLINED {
        Chunk bits = result.chunk(i);
        if (op.width == 16) {
            const Chunk widened = bitsAs<Chunk>(bitsAs<Floats>((bits & 0x7FFF) << 13) * 0x1p112F) | (bits & 0x8000)
                                                                                                        << 16;
            bits = (bits & 0x7C00) == 0x7C00 ? ~Chunk{} : widened;
        }
        Doubles wanted;
        std::memcpy(&wanted, &exact.values[i & exact.spread], sizeof wanted);
        const auto error = bitsAs<Chunk>(
            __builtin_convertvector(wanted - __builtin_convertvector(bitsAs<Floats>(bits), Doubles), Floats));
        isIrregular |= (error & 0x7F80'0000) == 0x7F80'0000;
        return error;
    });
    if (!isAny(isIrregular)) return;
    const auto isIrregularAt = [&](std::uint32_t i)
                                   VKSG_INLINED { return (errors.chunk(i) & 0x7F80'0000) == 0x7F80'0000; };
    (group.active() & lanesWhere(group.lanes(), isIrregularAt)).forEach([&](std::uint32_t lane) {
        const Trace trace = floatTrace(exact.values[lane & exact.spread], result[lane], op.width);
        setTrace(group, op.out[0], lane, {trace.tags | group.tags(op.out[0])[lane], trace.error});
    });
}

/// Whether every operand's error can simply be added to its value. That is not so for a float made of an integer's
/// bits.
VKSG_INLINE bool haveErrorsOfTheirType(const Subgroup& group, const Op& op) {
    const std::uint32_t expected = op.as<Arithmetic>().operation->takesFloats ? tag::isFloat : 0;
    return std::ranges::none_of(op.in, [&](Slot slot) {
        const Row& tags = group.tags(slot);
        const Row& errors = group.errors(slot);
        if (tags.spread == Row::uniform && (tags[0] & (tag::isFloat | tag::packsHalves)) == expected) return false;
        return anyLane(group, group.active(), tags.spread | errors.spread, [&](std::uint32_t i) VKSG_INLINED {
            return ((tags.chunk(i) & tag::isFloat) != splat(expected) && errors.chunk(i) << 1 != 0) ||
                   (tags.chunk(i) & tag::packsHalves) != 0;
        });
    });
}

VKSG_INLINE void runTracedFloats(Subgroup& group, const Op& op, Handler run) {
    const auto& arithmetic = op.as<Arithmetic>();
    const bool isByRows = arithmetic.widths[0] <= 32 && op.width <= 32 && haveErrorsOfTheirType(group, op);
    // The builder widens half floats, so the only operation that takes one is that conversion, which is exact.
    const bool widens = arithmetic.operation->takesFloats && arithmetic.widths[0] == 16;
    ExactRow exact;
    if (!isByRows) traceEachLane(group, op);
    else if (widens) copyWords(group, group.errors(op.out[0]), group.errors(op.in[0]));
    else arithmetic.operation->exactRow(&group, &op, &exact);
    if (isByRows) mergeTags(group, group.tags(op.out[0]), op.in, tag::inherited, tag::isFloat);
    run(group, op);
    if (isByRows && !widens) setFloatErrors(group, op, exact);
}

/// Rounding has changed how floats compare, or what integer they convert to, in the lanes where the result has an
/// error.
[[gnu::noinline]] void onRoundingDecided(Subgroup& group, const Op& op) {
    group.outcome().roundingDecided = true;
    if (!group.dispatch().unrounded) return;
    group.makeVarying(op.out[0]);
    group.active().forEach([&](std::uint32_t lane) {
        group.setBits(op.out[0], lane, op.width, exactBits(group.tracedValue(op.out[0], lane, op.width), op.width));
    });
    fill(group.errors(op.out[0]), 0);
}

VKSG_INLINE void runTracedIntegers(Subgroup& group, const Op& op, Handler run) {
    const auto& arithmetic = op.as<Arithmetic>();
    const bool selects = arithmetic.operation->hides == Hides::eBySelect;
    bool anyErrors = false;
    for (const Slot slot : selects ? op.in.first(1) : op.in) anyErrors = anyErrors || hasErrors(group, slot);
    if (anyErrors && (selects || arithmetic.widths[0] != 32 || !isNarrow(arithmetic))) {
        traceEachLane(group, op);
    } else if (selects) {
        traceSelection(group, op);
    } else {
        if (anyErrors) traceIntegerErrors(group, op);
        else fill(group.errors(op.out[0]), 0);
        mergeTags(group, group.tags(op.out[0]), op.in, tag::inherited | tag::packsHalves, 0);
    }
    run(group, op);
    if (anyErrors && arithmetic.operation->takesFloats && hasErrors(group, op.out[0])) onRoundingDecided(group, op);
}

VKSG_INLINE void traceShuffle(const Subgroup& group, const Op& op) {
    const Row& source = group[op.in[1]];
    LaneWords offsets;
    const auto shuffle = [&](Row& to, const Row& from) VKSG_INLINED {
        setChunks(group, to, from.spread & source.spread, [&](std::uint32_t i) VKSG_INLINED {
            storeChunk(&offsets[i], (source.chunk(i) & splat((group.lanes() - 1) & from.spread)) * 4);
            return gather<std::uint32_t>(from.words(), &offsets[i]);
        });
    };
    shuffle(group.tags(op.out[0]), group.tags(op.in[0]));
    shuffle(group.errors(op.out[0]), group.errors(op.in[0]));
    Row& tags = group.tags(op.out[0]);
    const Row& ofSource = group.tags(op.in[1]);
    if (isZero(ofSource)) return;
    setChunks(group, tags, tags.spread | ofSource.spread,
              [&](std::uint32_t i) VKSG_INLINED { return tags.chunk(i) | (ofSource.chunk(i) & tag::dependences); });
}

VKSG_INLINE void traceBranch(Subgroup& group, const Op& op) {
    const Row& tags = group.tags(op.in[0]);
    const std::uint32_t all = tagsAmong(group, tags, group.active());
    ControlDependence& control = group.control;
    control.sources |= static_cast<Sources>(all);
    if ((all & tag::dependences & ~tag::sources) == 0) return;
    const Position rejoin = op.as<Branch>().rejoin;
    control.until.resize(group.lanes());
    group.active().forEach([&](std::uint32_t lane) {
        if ((tags[lane] & tag::dependences & ~tag::sources) == 0) return;
        control.until[lane] = control.lanes.has(lane) ? std::max(control.until[lane], rejoin) : rejoin;
        control.lanes |= LaneMask::only(lane);
    });
}

/// For an access, and for any other operation whose results depend on its operands in the same lane and have no error.
VKSG_INLINE void traceAddress(Subgroup& group, const Op& op) {
    const Access* access = op.access();
    std::size_t operands = op.in.size();
    if (op.is<Store>() || op.is<StoreOwn>() || op.is<Atomic>()) operands = access->addressOperands();
    if (op.is<WriteImage>()) operands = access->image.operands[ImageAccess::eTexel] - 1U;
    Row& tags = addressTags(group);
    mergeTags(group, tags, op.in.first(operands), tag::dependences, op.is<ReadClock>() ? tag::orderOfValue : 0);
    if (access != nullptr && !isZero(tags))
        group.checks().races.addSources(*access, static_cast<Sources>(tagsAmong(group, tags, group.active())));
    for (const Slot result : op.out) {
        copyWords(group, group.tags(result), tags);
        fill(group.errors(result), 0);
    }
}

VKSG_INLINE void traceOther(Subgroup& group, const Op& op) {
    if (op.is<Copy>() || op.is<RequireUniform>()) {
        copyWords(group, group.tags(op.out[0]), group.tags(op.in[0]));
        copyWords(group, group.errors(op.out[0]), group.errors(op.in[0]));
    } else if (op.is<Branch>()) {
        traceBranch(group, op);
    } else if (op.is<Shuffle>()) {
        traceShuffle(group, op);
    } else if (op.is<FirstLane>()) {
        setUniformTrace(group, op.out[0], group.trace(op.in[0], group.active().first()));
    } else if (op.is<Ballot>() || op.is<Match>()) {
        const std::uint32_t tags = tagsAmong(group, group.tags(op.in[0]), group.active()) & tag::dependences;
        for (const Slot word : op.out) setUniformTrace(group, word, {tags});
    } else if (!op.is<Spoil>()) {
        traceAddress(group, op);
    }
}

/// Adds tag::orderOfBranch to a variable that some lanes have set, in those of them that are control dependent.
VKSG_INLINE void addControlTags(const Subgroup& group, Slot variable, LaneMask lanes) {
    Row& tags = group.tags(variable);
    const LaneMask dependent = group.control.lanes & lanes;
    if (!dependent.any()) return;
    setChunks(group, tags, Row::varying, [&](std::uint32_t i) VKSG_INLINED {
        return tags.chunk(i) | (isIn(dependent, i) ? splat(tag::orderOfBranch) : Chunk{});
    });
}

void runTracedOp(Subgroup& group, const Op& op, Handler run) {
    // Tracing overwrites the shadow registers in all lanes, so they are saved if inactive lanes may need them.
    const std::size_t saved = group.mustKeepInactive(op) ? op.out.size() : 0;
    Row* spare =
        saved != 0 ? group.workgroup().spareRows(3 * saved * group.stride()) + saved * group.stride() : nullptr;
    for (std::size_t i = 0; i < saved; ++i) {
        copyWords(group, spare[2 * i * group.stride()], group.tags(op.out[i]));
        copyWords(group, spare[(2 * i + 1) * group.stride()], group.errors(op.out[i]));
    }
    if (!op.is<Arithmetic>()) {
        traceOther(group, op);
        run(group, op);
    } else if (op.as<Arithmetic>().operation->givesFloat) {
        runTracedFloats(group, op, run);
    } else {
        runTracedIntegers(group, op, run);
    }
    for (std::size_t i = 0; i < saved; ++i) {
        blendWords(group, group.tags(op.out[i]), spare[2 * i * group.stride()], ~group.active());
        blendWords(group, group.errors(op.out[i]), spare[(2 * i + 1) * group.stride()], ~group.active());
    }
    if (op.setsVariable && group.control.lanes.any())
        for (const Slot slot : op.out) addControlTags(group, slot, group.active());
}

/// One scalar of an access by all active lanes.
struct RowAccess {
    const Subgroup* group;
    const Places* places;
    std::uint64_t start; ///< The offset in the Memory that the places' offsets count from.
    Slot slot;
};

void loadTraces(const RowAccess* access) {
    const Subgroup* group = access->group;
    const Places* places = access->places;
    const Slot slot = access->slot;
    const StoredTraces& stored = places->region->memory->traces;
    const std::uint32_t spread = places->areOne() ? Row::uniform : Row::varying;
    const bool isDense = places->areConsecutive && places->highest - places->lowest == (group->lanes() - 1)
                                                                                           << stored.shift;
    const auto load = [&](const ZeroedArray<std::uint32_t>& words, std::uint32_t i) VKSG_INLINED {
        const std::uint32_t* base = words.data() + (access->start >> stored.shift);
        if (spread == Row::uniform) return splat(base[places->lowest >> stored.shift]);
        if (isDense) return loadChunk(base + (places->lowest >> stored.shift) + i);
        const auto at = [&](std::uint32_t lane) { return base[places->offsets[i + lane] >> stored.shift]; };
        return Chunk{at(0), at(1), at(2), at(3), at(4), at(5), at(6), at(7)};
    };
    if (stored.errors)
        setChunks(*group, group->errors(slot), spread,
                  [&](std::uint32_t i) VKSG_INLINED { return load(stored.errors, i); });
    if (!stored.tags) return;
    Row& tags = group->tags(slot);
    SignedChunk differs{};
    const Chunk last = tagsAfterRead(load(stored.tags, group->lastChunk())) | tags.chunk(group->lastChunk());
    setChunks(*group, tags, spread | tags.spread, [&](std::uint32_t i) VKSG_INLINED {
        const Chunk loaded = tagsAfterRead(load(stored.tags, i)) | tags.chunk(i);
        differs |= loaded != splat(last[0]);
        return loaded;
    });
    if (!isAny(differs)) tags.spread = Row::uniform;
}

void storeTraces(const RowAccess* access) {
    const Subgroup& group = *access->group;
    const Places& places = *access->places;
    StoredTraces& stored = places.region->memory->traces;
    const unsigned shift = stored.shift;
    const bool isDense = places.areConsecutive && places.highest - places.lowest == (group.lanes() - 1) << shift;
    const auto store = [&](ZeroedArray<std::uint32_t>& words, const Row& row) {
        if (!words && isZero(row)) return;
        std::uint32_t* base = stored.allocated(words) + (access->start >> shift);
        if (isDense)
            for (std::uint32_t i = 0; i < group.lanes(); i += chunkLanes)
                storeChunk(base + (places.lowest >> shift) + i, row.chunk(i));
        else
            places.lanes.forEach(
                [&](std::uint32_t lane) { base[(places.of(lane) - places.start) >> shift] = row[lane]; });
    };
    const Row& ofValue = group.tags(access->slot);
    const Row& ofAddress = addressTags(group);
    Row& tags = group.tags(group.scratch(1));
    setChunks(group, tags, ofValue.spread | ofAddress.spread, [&](std::uint32_t i) VKSG_INLINED {
        return ofValue.chunk(i) | ((ofAddress.chunk(i) & ~tag::sources) != 0 ? splat(tag::orderOfAddress) : Chunk{});
    });
    addControlTags(group, group.scratch(1), places.lanes);
    store(stored.tags, tags);
    store(stored.errors, group.errors(access->slot));
}

} // namespace

void runTraced(Subgroup& group, const Op& op, Handler run) {
    static const auto fastestRun = fastest<runTracedOp>();
    fastestRun(group, op, run);
}

void traceBlock(Subgroup& group) {
    ControlDependence& control = group.control;
    (control.lanes & group.active()).forEach([&](std::uint32_t lane) {
        if (control.until[lane] <= group.next) control.lanes &= ~LaneMask::only(lane);
    });
}

[[gnu::noinline]] void setTrace(const Subgroup& group, Slot slot, std::uint32_t lane, const Trace& trace) {
    const auto set = [&](Row& row, std::uint32_t word) {
        if (row[lane] == word) return;
        if (row.spread == Row::uniform) std::fill_n(row.words(), group.lanes(), row[0]);
        row.spread = Row::varying;
        row.words()[lane] = word;
    };
    set(group.tags(slot), trace.tags);
    set(group.errors(slot), std::bit_cast<std::uint32_t>(trace.error));
}

void addTags(const Subgroup& group, Slot slot, std::uint32_t tags) {
    Row& row = group.tags(slot);
    if (tags != 0)
        setChunks(group, row, row.spread, [&](std::uint32_t i) VKSG_INLINED { return row.chunk(i) | splat(tags); });
}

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
    const RowAccess row{&group, &places, region.start + places.start + skip, result};
    if (places.isWholeRow && region.memory->traces.isOneGranule(access.bytes)) return fastestLoad(&row);
    places.lanes.forEach([&](std::uint32_t lane) {
        const Trace trace = region.memory->traces.load(region.start + places.of(lane) + skip, access.bytes);
        setTrace(group, result, lane, {tagsAfterRead(trace.tags) | group.tags(result)[lane], trace.error});
    });
}

[[gnu::noinline]] void traceStore(const Subgroup& group, const Access& access, const Places& places, std::uint32_t skip,
                                  Slot value) {
    static const auto fastestStore = fastest<storeTraces>();
    const Region& region = *places.region;
    const RowAccess row{&group, &places, region.start + places.start + skip, value};
    if (region.memory->traces.isOneGranule(access.bytes)) return fastestStore(&row);
    places.lanes.forEach([&](std::uint32_t lane) {
        const Trace trace = group.trace(value, lane);
        region.memory->traces.store(region.start + places.of(lane) + skip, access.bytes,
                                    {trace.tags | tagsOfWrite(group, lane), trace.error});
    });
}

[[gnu::noinline]] void traceAtomic(const Subgroup& group, const Op& op, const Places& places, std::uint32_t lane,
                                   std::uint64_t old) {
    const auto& atomic = op.as<Atomic>();
    const Access& access = *atomic.access;
    StoredTraces& stored = places.region->memory->traces;
    const std::uint64_t offset = places.region->start + places.of(lane);
    Trace found = stored.load(offset, access.bytes);
    found.tags = tagsAfterRead(found.tags) | places.region->sources;
    TracedValue value = group.tracedValue(op.in[access.addressOperands()], lane, op.width);
    // The last lane to exchange wins, and so does the first to claim an empty slot. A loop that retries a
    // compare-and-swap is an update like any other, whose result does not depend on the order.
    if (atomic.update.operation == nullptr)
        value.trace.tags =
            (value.trace.tags & ~(tag::orderOfValue | tag::orderOfBranch)) | (atomic.retries ? 0 : tag::orderOfValue);
    else if (atomic.adds && found.error == 0 && value.trace.error == 0)
        value.trace.tags = (value.trace.tags | found.tags) & tag::inherited;
    else value = tracedResult(atomic.update, {old, found}, value);
    if (!atomic.compares || old == group.bits(op.in.back(), lane, op.width))
        stored.store(offset, access.bytes, {value.trace.tags | tagsOfWrite(group, lane), value.trace.error});
    if (access.isUsed) setTrace(group, op.out[0], lane, {found.tags | tag::orderOfValue, found.error});
}

[[gnu::noinline]] void traceCombine(const Subgroup& group, const Op& op, LaneMask lanes) {
    const auto& combine = op.as<Combine>();
    const Row& tags = group.tags(op.in[0]);
    // The result has the tags of the operands in the same lane already, which is right if all lanes have the same.
    if (!combine.arithmetic.operation->givesFloat && tags.spread == Row::uniform && isZero(group.errors(op.in[0])))
        return;
    TracedValue total = group.tracedValue(op.in[1], lanes.first(), op.width);
    lanes.forEach([&](std::uint32_t lane) {
        if (combine.extent == Combine::Extent::eExclusive) setTrace(group, op.out[0], lane, total.trace);
        const TracedValue value = group.tracedValue(op.in[0], lane, op.width);
        total = lane == lanes.first() ? value : tracedResult(combine.arithmetic, total, value);
        if (combine.extent == Combine::Extent::eInclusive) setTrace(group, op.out[0], lane, total.trace);
    });
    if (combine.extent != Combine::Extent::eAll) return;
    if (lanes == group.active()) setUniformTrace(group, op.out[0], total.trace);
    else lanes.forEach([&](std::uint32_t lane) { setTrace(group, op.out[0], lane, total.trace); });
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
