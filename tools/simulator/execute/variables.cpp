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

void poison(Subgroup& group, const Op& op) {
    const Slot condition = op.in[0];
    (group[condition].undefined & group.active()).forEach([&](std::uint32_t lane) {
        const Undefined undefined = group.undefined(condition, lane).inAllBits();
        for (const Slot slot : op.out) group.setUndefined(slot, lane, undefined);
    });
    group[condition].undefined &= ~group.active();
}

/// Finds the register that each scalar of an access to a local variable lies in. It calls `inAllLanes` if every lane
/// uses the same one, and otherwise `inOneLane` for each lane, whose address may then be out of bounds.
VKSG_INLINE void forEachElement(Subgroup& group, const Op& op, const Access& access, auto inAllLanes, auto inOneLane) {
    const Variable& variable = group.program().variables[access.variable];
    Places places;
    places.start = access.offset;
    const bool isValid = addSubscripts(group, op, access, variable.block.layout->bytes, places);
    for (std::uint32_t scalar = 0; scalar < access.count; ++scalar) {
        const auto inLane = [&](std::uint32_t lane) {
            const LaneAddress address =
                isValid ? LaneAddress{.isInside = true, .offset = static_cast<Slot>(places.of(lane)) + scalar}
                        : onAddress(group, op, access, lane, scalar);
            inOneLane(scalar, variable.start + address.offset, lane, address);
        };
        if (isValid && places.areOne()) inAllLanes(scalar, variable.start + static_cast<Slot>(places.of(0)) + scalar);
        else group.active().forEach(inLane);
    }
}

void loadLocal(Subgroup& group, const Op& op) {
    const auto inAllLanes = [&](std::uint32_t scalar, Slot element) {
        copyRow(group, op.out[scalar], element);
        if (group.traced) traceMove(group, op.out[scalar], element, group.active(), false);
    };
    const auto inOneLane = [&](std::uint32_t scalar, Slot element, std::uint32_t lane, const LaneAddress& address) {
        Cell cell = address.isInside ? group.read(element, lane, op.width) : Cell{};
        cell.bits &= ones(op.width);
        if (address.undefined) cell.undefined = address.undefined;
        if (group.traced && address.isInside) traceMove(group, op.out[scalar], element, LaneMask::only(lane), false);
        group.write(op.out[scalar], lane, op.width, cell);
    };
    for (const Slot result : op.out) group[result].setPlain(Row::varying);
    forEachElement(group, op, *op.as<LoadLocal>().access, inAllLanes, inOneLane);
}

void storeLocal(Subgroup& group, const Op& op) {
    const Access& access = *op.as<StoreLocal>().access;
    const std::span values = op.in.last(access.count);
    const auto inAllLanes = [&](std::uint32_t scalar, Slot element) {
        if (group.parked().empty()) group.copy(group[element], group[values[scalar]]);
        else group.blend(group[element], group[values[scalar]], group.active());
        if (group.hasUndefined(values[scalar])) group.copyUndefined(element, values[scalar], group.active());
        if (group.traced) traceMove(group, element, values[scalar], group.active(), true);
    };
    const auto inOneLane = [&](std::uint32_t scalar, Slot element, std::uint32_t lane, const LaneAddress& address) {
        if (!address.isInside) return;
        group.makeVarying(element);
        group.write(element, lane, op.width, group.read(values[scalar], lane, op.width));
        if (group.traced) traceMove(group, element, values[scalar], LaneMask::only(lane), true);
    };
    forEachElement(group, op, access, inAllLanes, inOneLane);
}

} // namespace

Handler handlerFor(const Copy& /*kind*/) { return fastest<copy>(); }
Handler handlerFor(const Undefine& /*kind*/) { return fastest<undefine>(); }
Handler handlerFor(const Poison& /*kind*/) { return poison; }
Handler handlerFor(const LoadLocal& /*kind*/) { return fastest<loadLocal>(); }
Handler handlerFor(const StoreLocal& /*kind*/) { return fastest<storeLocal>(); }

} // namespace vksg::sim
