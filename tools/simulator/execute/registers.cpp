// Pointer arithmetic, and the variables that each invocation has to itself.

#include "bounds.hpp"
#include "handlers.hpp"
#include "shading.hpp"

namespace vksg::sim::handlers {
namespace {

/// The slot that a pointer names, if it lies within its variable.
std::optional<Slot> slotAt(const Program& program, const Cell& address, const Op& op) {
    const std::size_t index = pointer::variable(address.bits);
    if (index >= program.variables.size()) return std::nullopt;
    const Variable& variable = program.variables[index];
    const std::uint64_t offset = pointer::offset(address.bits) + op.amount;
    if (variable.storage != Variable::Storage::eRegisters || offset >= variable.block.layout->bytes)
        return std::nullopt;
    return variable.start + static_cast<Slot>(offset);
}

} // namespace

void copy(Subgroup& group, const Op& op) {
    const Row value = group.in(op.in[0]);
    Cell* result = group.out(op.result);
    for (const std::size_t lane : group.active()) result[lane] = value[lane];
}

void undefine(Subgroup& group, const Op& op) {
    const Cell nothing{0, Shade::undefinedBy(static_cast<Cause>(op.mode), op.index)};
    for (Slot slot = op.result; slot < op.result + op.cost; ++slot)
        for (const std::size_t lane : group.active()) group.out(slot)[lane] = nothing;
}

void spoil(Subgroup& group, const Op& op) {
    const Row condition = group.in(op.in[0]);
    Cell* result = group.out(op.result);
    for (const std::size_t lane : group.active())
        if (condition[lane].shade.undefined()) result[lane].shade = condition[lane].shade.spread();
}

void decided(Subgroup& group, const Op& op) {
    const Row value = group.in(op.in[0]);
    Cell* result = group.out(op.result);
    for (const std::size_t lane : group.active()) {
        result[lane] = value[lane];
        if (value[lane].shade.error() == 0) continue;
        group.run->outcome.roundingDecided = true;
        if (group.run->dispatch->unrounded)
            result[lane] = {exactBits(value[lane], op.resultWidth), {value[lane].shade.tag, 0}};
    }
}

void index(Subgroup& group, const Op& op) {
    const Row base = group.in(op.in[0]);
    const Row element = group.in(op.in[1]);
    Cell* result = group.out(op.result);
    const bool physical = (op.mode & ePhysical) != 0;
    // Only the index into an array of descriptors may leave the buffer.
    const unsigned freeBits = pointer::offsetBits + (pointer::offset(op.amount) == 0 ? pointer::descriptorBits : 0);
    const std::uint64_t anyLength = (op.mode & eSignedIndex) != 0 ? ones(64) : ones(63);
    const std::uint64_t last = op.limit != 0 ? op.limit - 1 : anyLength;
    for (const std::size_t lane : group.active()) {
        const Cell& from = base[lane];
        const Cell& by = element[lane];
        const auto steps = static_cast<std::uint64_t>(signExtend(by.bits, op.width));
        Cell to{from.bits + steps * op.amount, {(from.shade.tag | by.shade.tag) & Shade::inherited, 0}};
        if (!physical && (to.bits ^ from.bits) >> freeBits != 0) to.bits = from.bits | ones(pointer::offsetBits);
        if (from.shade.undefined()) to.shade = from.shade;
        else if (by.shade.undefined()) to.shade = by.shade.spread();
        else if (steps > last) to.shade = Shade::undefinedBy(Cause::eStrayIndex, op.index, steps);
        result[lane] = to;
    }
}

void gather(Subgroup& group, const Op& op) {
    const Row address = group.in(op.in[0]);
    Cell* result = group.out(op.result);
    for (const std::size_t lane : group.active()) {
        const std::optional<Slot> slot = slotAt(*group.run->program, address[lane], op);
        result[lane] = slot ? group.in(*slot)[lane] : Cell{};
        if (slot && !address[lane].shade.undefined()) continue;
        const Shade stray = checkPointer(group, op, lane, address[lane], slot.has_value(), false);
        if (stray.undefined()) result[lane].shade = stray;
    }
}

void scatter(Subgroup& group, const Op& op) {
    const Row address = group.in(op.in[0]);
    const Row value = group.in(op.in[1]);
    for (const std::size_t lane : group.active()) {
        const std::optional<Slot> slot = slotAt(*group.run->program, address[lane], op);
        if (!slot || address[lane].shade.undefined())
            checkPointer(group, op, lane, address[lane], slot.has_value(), true);
        if (slot && (*slot & constantBit) == 0) group.out(*slot)[lane] = value[lane];
    }
}

} // namespace vksg::sim::handlers
