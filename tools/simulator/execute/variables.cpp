// Executes the operations on function and private variables, which are kept in registers.

#include "locate.hpp"
#include "trace.hpp"

namespace vksg::sim {
namespace {

VKSG_INLINE void copyRow(const Subgroup& group, Slot to, Slot from) {
    group.copy(group[to], group[from]);
    if (group.hasUndefined(from)) group.copyUndefined(to, from, group.active());
}

void copy(Subgroup& group, const Op& op) { copyRow(group, op.out[0], op.in[0]); }

void undefine(Subgroup& group, const Op& op) {
    const Undefined undefined{op.index, 0, op.as<Undefine>().cause};
    const bool keepsOthers = group.mustKeepInactive(op);
    for (const Slot slot : op.out) {
        group.setUniform(slot, 0);
        if (!keepsOthers) group.setAllUndefined(slot, group.active(), undefined);
        else group.active().forEach([&](std::uint32_t lane) { group.setUndefined(slot, lane, undefined); });
    }
}

void spoil(Subgroup& group, const Op& op) {
    const Slot condition = op.in[0];
    (group[condition].undefined & group.active()).forEach([&](std::uint32_t lane) {
        const Undefined undefined = group.undefined(condition, lane).inAllBits();
        for (const Slot slot : op.out) group.setUndefined(slot, lane, undefined);
    });
    group[condition].undefined &= ~group.active();
}

/// Computes offsets into a local variable. Returns its first register, and whether all indices are defined and valid.
VKSG_INLINE std::pair<Slot, bool> locateOwn(const Subgroup& group, const Op& op, const Access& access, Places& places) {
    const Variable& variable = group.program().variables[access.variable];
    places.start = access.offset;
    return {variable.start, addSubscripts(group, op, access, variable.block.layout->bytes, places)};
}

/// Returns one lane's offset in a local variable. `places` is null if the indices must be checked lane by lane.
VKSG_INLINE LaneAddress addressIn(const Places* places, Subgroup& group, const Op& op, const Access& access,
                                  std::uint32_t lane, std::uint32_t scalar) {
    if (places == nullptr) return onAddress(group, op, access, lane, scalar);
    return {.isInside = true, .offset = static_cast<Slot>(places->of(lane)) + scalar};
}

[[gnu::noinline]] void loadOwnLaneByLane(Subgroup& group, const Op& op, Slot first, const Places* places) {
    const Access& access = *op.as<LoadOwn>().access;
    for (std::uint32_t scalar = 0; scalar < access.count; ++scalar) {
        const Slot result = op.out[scalar];
        group[result].setPlain(Row::varying);
        group.active().forEach([&](std::uint32_t lane) {
            const LaneAddress address = addressIn(places, group, op, access, lane, scalar);
            Cell cell = address.isInside ? group.read(first + address.offset, lane, op.width) : Cell{};
            cell.bits &= ones(op.width);
            if (address.undefined) cell.undefined = address.undefined;
            if (group.traced && address.isInside)
                traceMove(group, result, first + address.offset, LaneMask::only(lane), false);
            group.write(result, lane, op.width, cell);
        });
    }
}

void loadOwn(Subgroup& group, const Op& op) {
    const Access& access = *op.as<LoadOwn>().access;
    Places places;
    const auto [first, isPlain] = locateOwn(group, op, access, places);
    if (!isPlain || !places.areOne()) {
        loadOwnLaneByLane(group, op, first, isPlain ? &places : nullptr);
        return;
    }
    for (std::uint32_t scalar = 0; scalar < access.count; ++scalar) {
        const Slot from = first + static_cast<Slot>(places.of(0)) + scalar;
        copyRow(group, op.out[scalar], from);
        if (group.traced) traceMove(group, op.out[scalar], from, group.active(), false);
    }
}

[[gnu::noinline]] void storeOwnLaneByLane(Subgroup& group, const Op& op, Slot first, const Places* places) {
    const Access& access = *op.as<StoreOwn>().access;
    for (std::uint32_t scalar = 0; scalar < access.count; ++scalar) {
        const Slot value = op.in[access.addressOperands() + scalar];
        group.active().forEach([&](std::uint32_t lane) {
            const Cell cell = group.read(value, lane, op.width);
            const LaneAddress address = addressIn(places, group, op, access, lane, scalar);
            if (!address.isInside) return;
            const Slot slot = first + address.offset;
            group.makeVarying(slot);
            group.write(slot, lane, op.width, cell);
            if (group.traced) traceMove(group, slot, value, LaneMask::only(lane), true);
        });
    }
}

void storeOwn(Subgroup& group, const Op& op) {
    const Access& access = *op.as<StoreOwn>().access;
    Places places;
    const auto [first, isPlain] = locateOwn(group, op, access, places);
    if (!isPlain || !places.areOne()) {
        storeOwnLaneByLane(group, op, first, isPlain ? &places : nullptr);
        return;
    }
    for (std::uint32_t scalar = 0; scalar < access.count; ++scalar) {
        const Slot to = first + static_cast<Slot>(places.of(0)) + scalar;
        const Slot from = op.in[access.addressOperands() + scalar];
        if (group.parked().empty()) group.copy(group[to], group[from]);
        else group.blend(group[to], group[from], group.active());
        if (group.hasUndefined(from)) group.copyUndefined(to, from, group.active());
        if (group.traced) traceMove(group, to, from, group.active(), true);
    }
}

} // namespace

Handler handlerFor(const Copy& /*kind*/) { return fastest<copy>(); }
Handler handlerFor(const Undefine& /*kind*/) { return fastest<undefine>(); }
Handler handlerFor(const Spoil& /*kind*/) { return spoil; }
Handler handlerFor(const LoadOwn& /*kind*/) { return fastest<loadOwn>(); }
Handler handlerFor(const StoreOwn& /*kind*/) { return fastest<storeOwn>(); }

} // namespace vksg::sim
