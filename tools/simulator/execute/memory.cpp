// Loads, stores and atomics in buffers and shared memory.

#include "access.hpp"
#include "bounds.hpp"
#include "handlers.hpp"

#include <cstring>

namespace vksg::sim::handlers {
namespace {

static_assert(std::endian::native == std::endian::little);

inline std::uint64_t readBits(const Access& access) {
    std::uint64_t bits = 0;
    if (access.size == 4) std::memcpy(&bits, access.data, 4);
    else if (access.size == 2) std::memcpy(&bits, access.data, 2);
    else if (access.size == 1) std::memcpy(&bits, access.data, 1);
    else std::memcpy(&bits, access.data, 8);
    return bits & ones(access.op->width);
}

/// The region that a pointer is in, or null, and its offset there.
inline std::pair<const Region*, std::uint64_t> locate(const Run& run, const Op& op, std::uint64_t bits) {
    if ((op.mode & ePhysical) != 0) {
        const auto after = std::ranges::upper_bound(run.addressable, bits + op.amount, {}, &Region::address);
        if (after == run.addressable.begin()) return {};
        return {&*std::prev(after), bits + op.amount - std::prev(after)->address};
    }
    if (pointer::variable(bits) >= run.regions.size()) return {};
    const std::vector<Region>& descriptors = run.regions[pointer::variable(bits)];
    if (pointer::descriptor(bits) >= descriptors.size()) return {};
    return {&descriptors[pointer::descriptor(bits)], pointer::offset(bits) + op.amount};
}

/// Nothing reaches memory but through the result's `data`.
inline Access resolve(Subgroup& group, const Op& op, std::size_t lane, const Cell& address) {
    const auto [region, offset] = locate(*group.run, op, address.bits);
    const std::size_t size = op.width == 1 ? 4 : op.width / 8U;
    const bool inside = region != nullptr && offset <= region->memory.size() && size <= region->memory.size() - offset;
    return {&group, &op, lane, region, inside ? region->memory.data() + offset : nullptr, size};
}

void writeCell(const Access& access, const Cell& address, Cell value, bool atomic) {
    Run& run = *access.group->run;
    if (!access.region->shared) {
        run.outcome.wrote = true;
        if (value.shade.undefined()) {
            run.faults.reportUse(*access.op, value.shade, [&] {
                return run.who(*access.group, access.lane) + " sets " + access.name() + " to";
            });
            value.shade = {};
        }
        if ((access.op->mode & eFloat) != 0 && value.shade.detail == 0) value.shade.tag |= Shade::isFloat;
    }
    if (address.shade.has(Shade::ordered) || access.group->steered) value.shade.tag |= Shade::placed;
    access.write(value.shade, readBits(access) != value.bits, atomic);
    if (access.size == 4) std::memcpy(access.data, &value.bits, 4);
    else std::memcpy(access.data, &value.bits, access.size);
}

/// Notes when the order of invocations, which the subgroup size changes, decides what an atomic gives them.
void watchCompetition(const Access& access) {
    Run& run = *access.group->run;
    if (run.outcome.atomicsCompeted) return;
    const auto position = access.group->first + static_cast<std::uint32_t>(access.lane);
    run.outcome.atomicsCompeted = run.atomicTakers.try_emplace(access.data, position).first->second != position;
}

/// Returns the old value.
Cell modify(const Access& access, const Cell& address, Cell value, const Cell& expected) {
    const Op& op = *access.op;
    Cell old{readBits(access), access.read(true)};
    if ((op.mode & eOnlyReads) != 0) return old;
    const bool compares = (op.mode & eCompares) != 0;
    if (op.result != noSlot || op.scalar == nullptr) watchCompetition(access);
    if (op.scalar != nullptr) value = op.scalar(op, old, value, {});
    // The last to exchange wins, and so does the first to claim an empty slot. A loop that retries from the value it
    // found is an update like any other.
    else if (!compares || (op.in[2] & constantBit) != 0) value.shade.tag |= Shade::ordered;
    else value.shade.tag &= ~Shade::ordered;
    if (!compares || old.bits == expected.bits) {
        writeCell(access, address, value, true);
        access.group->run->ordering.release(*access.group, access.region->shared);
    }
    old.shade.tag |= Shade::ordered;
    return old;
}

} // namespace

void load(Subgroup& group, const Op& op) {
    const Row address = group.in(op.in[0]);
    Cell* result = group.out(op.result);
    for (const std::size_t lane : group.active()) {
        const Access access = resolve(group, op, lane, address[lane]);
        Cell cell{access.data != nullptr ? readBits(access) : 0, {}};
        if (access.data == nullptr || address[lane].shade.undefined())
            cell.shade = checkPointer(group, op, lane, address[lane], access.data != nullptr, false);
        else if (access.region->watched) cell.shade = access.read(false);
        cell.shade.tag |= address[lane].shade.tag & Shade::ordered;
        result[lane] = cell;
    }
}

void store(Subgroup& group, const Op& op) {
    const Row address = group.in(op.in[0]);
    const Row value = group.in(op.in[1]);
    for (const std::size_t lane : group.active()) {
        const Access access = resolve(group, op, lane, address[lane]);
        if (access.data == nullptr || address[lane].shade.undefined())
            checkPointer(group, op, lane, address[lane], access.data != nullptr, true);
        if (access.data != nullptr && access.region->watched) writeCell(access, address[lane], value[lane], false);
    }
}

void atomic(Subgroup& group, const Op& op) {
    const Row address = group.in(op.in[0]);
    const bool writes = (op.mode & eOnlyReads) == 0;
    for (const std::size_t lane : group.active()) {
        const Access access = resolve(group, op, lane, address[lane]);
        const Shade stray = checkPointer(group, op, lane, address[lane], access.data != nullptr, writes);
        Cell old;
        if (access.data != nullptr && (access.region->watched || !writes))
            old = modify(access, address[lane], group.in(op.in[1])[lane], group.in(op.in[2])[lane]);
        if (stray.undefined()) old.shade = stray;
        old.shade.tag |= Shade::fromAtomic;
        if (op.result != noSlot) group.out(op.result)[lane] = old;
    }
    if ((op.mode & eAcquires) != 0) group.run->ordering.acquire(group);
    if (group.run->dispatch->rescheduled) group.giveWay();
}

void arrayLength(Subgroup& group, const Op& op) {
    for (const std::size_t lane : group.active()) {
        const auto [region, offset] = locate(*group.run, op, group.in(op.in[0])[lane].bits);
        const std::uint64_t bytes =
            region != nullptr ? std::max<std::uint64_t>(region->memory.size(), offset) - offset : 0;
        group.out(op.result)[lane] = {bytes / op.limit & ones(op.resultWidth), {}};
    }
}

} // namespace vksg::sim::handlers
