#include "trace.hpp"

#include "../checks/rounding.hpp"
#include "events.hpp"
#include "shadow_rows.hpp"

namespace vksg::sim {
namespace {

using Floats = float __attribute__((vector_size(sizeof(Chunk))));
using Doubles = double __attribute__((vector_size(2 * sizeof(Chunk))));

template <class To, class From>
VKSG_INLINE To bitsAs(From vector) {
    return __builtin_bit_cast(To, vector);
}

[[gnu::noinline]] void traceEachLane(const Subgroup& group, const Op& op) {
    const auto& arithmetic = op.as<Arithmetic>();
    group.active().forEach([&](std::uint32_t lane) {
        std::array<TracedValue, 3> in{};
        for (std::size_t i = 0; i < op.in.size(); ++i) in[i] = group.tracedValue(op.in[i], lane, arithmetic.widths[i]);
        setTrace(group, op.out[0], lane, tracedResult(arithmetic, in[0], in[1], in[2]).trace);
    });
}

/// Finds the rounding error of an integer or Boolean result, by computing it from both the actual and exact operands.
VKSG_INLINE void traceIntegerErrors(Subgroup& group, const Op& op) {
    std::array<Slot, 3> exactOperands{group.scratch(0), group.scratch(1), group.scratch(2)};
    std::array<Slot, 2> results{group.scratch(3), group.scratch(4)};
    for (std::size_t i = 0; i < op.in.size(); ++i) {
        const Row& value = group[op.in[i]];
        const Row& tags = group.tags(op.in[i]);
        const Row& errors = group.errors(op.in[i]);
        setChunks(group, group[exactOperands[i]], value.spread | errors.spread | tags.spread,
                  [&](std::uint32_t first) VKSG_INLINED {
                      const auto error = bitsAs<Floats>(errors.chunk(first));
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
    if (!hasErrors(group, op.out[0])) fillRow(group.errors(op.out[0]), 0);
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

/// Sets each lane's rounding error to the exact result minus the actual one, with a slow path for infinity and NaN.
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

/// Whether each operand's rounding error is of the type (float or integer) that the operation takes, so that it can be
/// added to the operand. After a bit cast it is not.
VKSG_INLINE bool haveErrorsOfTheirType(const Subgroup& group, const Op& op) {
    const std::uint32_t expected = op.as<Arithmetic>().operation->takesFloats ? tag::isFloat : 0;
    return std::ranges::none_of(op.in, [&](Slot slot) {
        const Row& tags = group.tags(slot);
        const Row& errors = group.errors(slot);
        return anyLane(group, group.active(), tags.spread | errors.spread, [&](std::uint32_t i) VKSG_INLINED {
            return ((tags.chunk(i) & tag::isFloat) != splat(expected) && errors.chunk(i) << 1 != 0) ||
                   (tags.chunk(i) & tag::packsHalves) != 0;
        });
    });
}

/// Runs an operation that gives a float of at most 32 bits, and sets the result's rounding errors.
VKSG_INLINE void runWithFloatErrors(Subgroup& group, const Op& op, Handler run) {
    const auto& arithmetic = op.as<Arithmetic>();
    // The only operation that takes a 16-bit float is the conversion that widens it, which adds no rounding error.
    if (arithmetic.operation->takesFloats && arithmetic.widths[0] == 16) {
        copyWords(group, group.errors(op.out[0]), group.errors(op.in[0]));
        run(group, op);
        return;
    }
    ExactRow exact;
    arithmetic.operation->exactRow(&group, &op, &exact);
    run(group, op);
    setFloatErrors(group, op, exact);
}

VKSG_INLINE void runTracedFloats(Subgroup& group, const Op& op, Handler run) {
    if (op.as<Arithmetic>().widths[0] > 32 || op.width > 32 || !haveErrorsOfTheirType(group, op)) {
        traceEachLane(group, op);
        run(group, op);
        return;
    }
    mergeTags(group, group.tags(op.out[0]), op.in, tag::inherited, tag::isFloat);
    runWithFloatErrors(group, op, run);
}

/// Records that rounding changed the result of a float comparison or of a conversion to an integer. If the dispatch
/// asks for unrounded decisions, that result is also replaced by the exact one.
[[gnu::noinline]] void onRoundingDecided(Subgroup& group, const Op& op) {
    group.outcome().roundingDecided = true;
    if (!group.dispatch().unrounded) return;
    group.makeVarying(op.out[0]);
    group.active().forEach([&](std::uint32_t lane) {
        group.setBits(op.out[0], lane, op.width, exactBits(group.tracedValue(op.out[0], lane, op.width), op.width));
    });
    fillRow(group.errors(op.out[0]), 0);
}

VKSG_INLINE void runTracedIntegers(Subgroup& group, const Op& op, Handler run) {
    const auto& arithmetic = op.as<Arithmetic>();
    const bool selects = arithmetic.operation->masking == Masking::eBySelect;
    bool anyErrors = false;
    for (const Slot slot : selects ? op.in.first(1) : op.in) anyErrors = anyErrors || hasErrors(group, slot);
    if (anyErrors && (selects || arithmetic.widths[0] != 32 || !isNarrow(arithmetic))) {
        traceEachLane(group, op);
    } else if (selects) {
        traceSelection(group, op);
    } else {
        if (anyErrors) traceIntegerErrors(group, op);
        else fillRow(group.errors(op.out[0]), 0);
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
    setChunks(group, tags, tags.spread | ofSource.spread,
              [&](std::uint32_t i) VKSG_INLINED { return tags.chunk(i) | (ofSource.chunk(i) & tag::dependences); });
}

VKSG_INLINE void traceBranch(Subgroup& group, const Op& op) {
    const Row& tags = group.tags(op.in[0]);
    constexpr std::uint32_t ofOrder = tag::orderOfValue | tag::orderOfBranch;
    if ((tagsAmong(group, tags, group.active()) & ofOrder) == 0) return;
    ControlDependence& control = group.control;
    const Position rejoin = op.as<Branch>().rejoin;
    control.until.resize(group.lanes());
    group.active().forEach([&](std::uint32_t lane) {
        if ((tags[lane] & ofOrder) == 0) return;
        control.until[lane] = control.lanes.has(lane) ? std::max(control.until[lane], rejoin) : rejoin;
        control.lanes |= LaneMask::only(lane);
    });
}

/// Gives the results the taint bits of the operands, leaving out any value being stored, and a rounding error of 0.
VKSG_INLINE void traceAddress(Subgroup& group, const Op& op) {
    const Access* access = op.access();
    std::size_t operands = op.in.size();
    if (op.is<Store>() || op.is<StoreLocal>() || op.is<Atomic>()) operands = access->addressOperands();
    if (op.is<WriteImage>()) operands = access->image.operands[ImageAccess::eTexel] - 1U;
    Row& tags = addressTags(group);
    mergeTags(group, tags, op.in.first(operands), tag::dependences, op.is<ReadClock>() ? tag::orderOfValue : 0);
    if (access != nullptr && !isZero(tags))
        group.checks().races.addSources(*access, static_cast<Sources>(tagsAmong(group, tags, group.active())));
    for (const Slot result : op.out) {
        copyWords(group, group.tags(result), tags);
        fillRow(group.errors(result), 0);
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
    } else if (!op.is<Poison>()) {
        traceAddress(group, op);
    }
}

void runTracedInFull(Subgroup& group, const Op& op, Handler run) {
    // Save the old taint bits and rounding errors of the result registers if inactive lanes may still need them.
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

/// Returns the combined taint bits of an Arithmetic operation's operands, if each operand has the same taint in all
/// lanes and only floats have rounding errors. Nearly all operations are like that, and take a fast path.
VKSG_INLINE std::optional<std::uint32_t> plainTagsOf(const Subgroup& group, const Op& op) {
    const auto& arithmetic = op.as<Arithmetic>();
    const ScalarOperation& operation = *arithmetic.operation;
    if (operation.masking == Masking::eBySelect ||
        (operation.givesFloat && (arithmetic.widths[0] > 32 || op.width > 32)))
        return std::nullopt;
    const std::uint32_t mayHaveError = operation.exact != nullptr ? tag::isFloat : 0;
    std::uint32_t tags = 0;
    for (const Slot slot : op.in) {
        const Row& own = group.tags(slot);
        if (own.spread != Row::uniform || ((*own.words() & mayHaveError) == 0 && !isZero(group.errors(slot))))
            return std::nullopt;
        tags |= *own.words();
    }
    if ((tags & tag::packsHalves) != 0) return std::nullopt;
    return tags & tag::inherited;
}

void runTracedOp(Subgroup& group, const Op& op, Handler run) {
    static const TracedHandler fastestInFull = fastest<runTracedInFull>();
    std::optional<std::uint32_t> tags;
    if (op.is<Arithmetic>() && !group.mustKeepInactive(op) && !group.control.lanes.any()) tags = plainTagsOf(group, op);
    if (!tags) {
        fastestInFull(group, op, run);
    } else if (op.as<Arithmetic>().operation->givesFloat) {
        fillRow(group.tags(op.out[0]), *tags | tag::isFloat);
        runWithFloatErrors(group, op, run);
    } else {
        setUniformTrace(group, op.out[0], {*tags});
        run(group, op);
    }
}

} // namespace

TracedHandler tracedHandler() { return fastest<runTracedOp>(); }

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

[[gnu::noinline]] void traceCombine(const Subgroup& group, const Op& op, LaneMask lanes) {
    const auto& combine = op.as<Combine>();
    const Row& tags = group.tags(op.in[0]);
    // The result already has the operand's taint bits. That is enough for exact integers with one taint in all lanes.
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

} // namespace vksg::sim
