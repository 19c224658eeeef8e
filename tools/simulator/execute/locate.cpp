#include "locate.hpp"

namespace vksg::sim {

bool locateBase(const Subgroup& group, const Op& op, const Access& access, Places& places) {
    const Slot slot = op.in[0];
    if (group.hasActiveMarks(slot)) return false;
    const bool isDescriptor = access.base == Access::Base::eDescriptor;
    const unsigned width = isDescriptor ? 32 : 64;
    const std::uint64_t first = group.bits(slot, group.active().first(), width);
    const auto [region, start] = regionOf(*group.run, access, first);
    if (region == nullptr || start > region->bytes.size()) return false;
    places.region = region;
    if (group[slot].spread == Row::uniform) {
        places.start = start;
        return true;
    }
    // The subscripts may add as much again without passing 32 bits.
    const std::uint64_t furthest = isDescriptor ? 0 : ones(31);
    for (std::uint32_t lane = 0; lane < group.lanes(); ++lane) {
        const std::uint64_t offset = group.active().has(lane) ? group.bits(slot, lane, width) - first + start : start;
        if (offset > furthest) return false;
        places.add(lane, static_cast<std::uint32_t>(offset));
    }
    return true;
}

LaneAddresses::LaneAddresses(Subgroup& group, const Op& op, const Access& access, std::uint32_t scalar)
    : addresses_(group.lanes()) {
    group.active().forEach([&](std::uint32_t lane) {
        const LaneAddress& address = addresses_[lane] = checkAddress(group, op, access, lane, scalar);
        if (address.region != nullptr) rest_ |= LaneMask::only(lane);
    });
}

bool LaneAddresses::next(Places& places) {
    if (!rest_.any()) return false;
    places.region = addresses_[rest_.first()].region;
    places.lanes = {};
    places.start = 0;
    places.areConsecutive = false;
    rest_.forEach([&](std::uint32_t lane) {
        if (addresses_[lane].region == places.region) places.add(lane, addresses_[lane].offset);
    });
    rest_ &= ~places.lanes;
    return true;
}

} // namespace vksg::sim
