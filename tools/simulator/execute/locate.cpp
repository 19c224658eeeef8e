#include "locate.hpp"

namespace vksg::sim {

LaneAddresses::LaneAddresses(Subgroup& group, const Op& op, const Access& access, std::uint32_t scalar)
    : addresses_(group.lanes()) {
    group.active().forEach([&](std::uint32_t lane) {
        const LaneAddress& address = addresses_[lane] = onAddress(group, op, access, lane, scalar);
        if (address.region != nullptr) rest_ |= LaneMask::only(lane);
    });
}

bool LaneAddresses::next(Places& places) {
    if (!rest_.any()) return false;
    places.region = addresses_[rest_.first()].region;
    places.lanes = {};
    places.start = 0;
    places.areConsecutive = places.isWholeRow = false;
    rest_.forEach([&](std::uint32_t lane) {
        if (addresses_[lane].region == places.region) places.add(lane, addresses_[lane].offset);
    });
    rest_ &= ~places.lanes;
    return true;
}

} // namespace vksg::sim
