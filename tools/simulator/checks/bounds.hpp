#pragma once

#include "../execute/places.hpp"
#include "../execute/subgroup.hpp"
#include "faults.hpp"

/// Finds accesses out of bounds.
///
/// Invariant: no lane touches memory outside the variable or buffer that it addresses. A write out of bounds is a
/// fault. A read out of bounds gives an undefined value, which is a fault only if it is used. Robust access excuses
/// only accesses past the end of a buffer or texel buffer. Outside an image, a write does nothing, and a read gives
/// zeros and at most a warning.
namespace vksg::sim {

/// The bounds-checked address at which one lane accesses one scalar.
struct LaneAddress {
    const Region* region = nullptr; ///< The memory accessed. Null if out of bounds, or for a local variable.
    bool isInside = false;
    bool hasUndefinedIndex = false;
    std::uint32_t offset = 0;
    Undefined undefined; ///< Set if a read gives an undefined value, since an index is undefined or out of bounds.
};

/// Computes the address at which one lane accesses one scalar, and checks its bounds. `outcome` receives the size that
/// a buffer would have needed, if the access is past its end.
LaneAddress checkAddress(const Subgroup& group, const Op& op, const Access& access, std::uint32_t lane,
                         std::uint32_t scalar, Faults& faults, Outcome& outcome);
/// Reports that a lane writes out of bounds. `place` holds the offending index or offset, for the message.
void reportWriteOutside(const Subgroup& group, const Op& op, std::uint32_t lane, const Undefined& place,
                        Faults& faults);
void noteReadOutsideImage(const Subgroup& group, const Op& op, std::uint32_t lane, Faults& faults);

/// Returns the memory region that `base` (a descriptor index, pointer or address) selects, and its offset in it.
std::pair<const Region*, std::uint64_t> regionOf(const Subgroup& group, const Access& access, std::uint64_t base);

BufferRobustness robustnessOf(const Subgroup& group, const Access& access);

/// Names the element at a byte offset in the accessed variable: "sums[3]", or "texel (3, 1) of picture".
std::string nameAt(const Program& program, const Access& access, std::uint64_t offset,
                   const ImageView* image = nullptr);

/// Describes an access out of bounds for a message: "sums[8], though sums has 8 elements".
std::string describeOutOfBounds(const Program& program, const Undefined& place);

} // namespace vksg::sim
