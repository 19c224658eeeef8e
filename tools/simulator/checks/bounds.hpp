#pragma once

#include "../execute/places.hpp"
#include "../program.hpp"

/// Accesses out of bounds.
///
/// Invariant: no lane reaches memory outside its region. A write outside its array or region is a fault. Such a read
/// gives an undefined value, and so is a fault only if that is used. Robust access excuses only the end of a buffer
/// or a texel buffer. Outside an image a read gives zeros and a write does nothing, which is no fault.
namespace vksg::sim {

/// Where one lane accesses one scalar.
struct LaneAddress {
    const Region* region = nullptr; ///< Null if it is outside, or in an invocation's own variable.
    bool isInside = false;
    std::uint32_t offset = 0;
    /// What a value that is read from there inherits. It is undefined if the access is out of bounds.
    Marks marks;
};

/// The exact way, for a row with an index that has marks, or that is not plainly within bounds. It reports faults.
LaneAddress checkAddress(Subgroup& group, const Op& op, const Access& access, std::uint32_t lane, std::uint32_t scalar);

/// The region of an access that starts from a base with this value, and how far into it that lies. It may be outside.
std::pair<const Region*, std::uint64_t> regionOf(const Run& run, const Access& access, std::uint64_t base);

/// What the device promises for the buffer that an access goes to.
BufferRobustness robustnessOf(const Program& program, const Dispatch& dispatch, const Access& access);

/// Reports a lane's write out of bounds. `stray` describes the place, as the value read from there would.
void reportStrayWrite(const Subgroup& group, const Op& op, std::uint32_t lane, const Marks& stray);

/// "sums[3]", for an offset in the region, or "texel (3, 1) of picture" if that has an image.
std::string nameAt(const Program& program, const Access& access, std::uint64_t offset,
                   const ImageView* image = nullptr);

/// What a stray read asked for: "sums[8], though sums has 8 elements".
std::string describeStray(const Program& program, const Undefined& stray);

} // namespace vksg::sim
