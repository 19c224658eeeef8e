#pragma once

#include "../execute/places.hpp"
#include "../execute/subgroup.hpp"
#include "faults.hpp"

namespace vksg::sim {

/// Where one lane accesses one scalar.
struct LaneAddress {
    const Region* region = nullptr; ///< Null if the place is out of bounds, or in an invocation's own variable.
    bool isInside = false;
    bool hasUndefinedIndex = false;
    std::uint32_t offset = 0;
    Undefined undefined; ///< Why a value read from there is undefined: the index is, or the place is out of bounds.
};

/// Finds accesses out of bounds.
///
/// Invariant: no lane reaches memory outside its region. A write outside its array or region is a fault. Such a read
/// gives an undefined value, and so is a fault only if the value is used. Robust access covers only the end of a
/// buffer or a texel buffer. Outside an image, a write does nothing, and a read gives zeros and is at most a note.
class Bounds {
public:
    explicit Bounds(Faults& faults) : faults_(&faults) {}

    /// Works out and checks the place at which one lane accesses one scalar.
    LaneAddress onAddress(const Subgroup& group, const Op& op, const Access& access, std::uint32_t lane,
                          std::uint32_t scalar);
    /// A lane writes out of bounds. `place` describes where, as it would for a read from there.
    void onWriteOutside(const Subgroup& group, const Op& op, std::uint32_t lane, const Undefined& place);
    void onReadOutsideImage(const Subgroup& group, const Op& op, std::uint32_t lane);

    /// These become the members of Outcome that have the same names.
    std::map<std::size_t, std::uint64_t> overruns;
    std::map<std::size_t, std::uint64_t> addressOverruns;

private:
    bool overrun(const Subgroup& group, const Access& access, const Region* region, std::uint64_t offset);

    Faults* faults_;
};

/// The region that an access reaches when its base operand has this value, and the base's offset in that region.
std::pair<const Region*, std::uint64_t> regionOf(const Subgroup& group, const Access& access, std::uint64_t base);

/// What the device promises for the buffer that an access goes to.
BufferRobustness robustnessOf(const Subgroup& group, const Access& access);

/// Names the place at an offset in an access's region: "sums[3]", or "texel (3, 1) of picture".
std::string nameAt(const Program& program, const Access& access, std::uint64_t offset,
                   const ImageView* image = nullptr);

/// Describes the place that a read out of bounds asked for: "sums[8], though sums has 8 elements".
std::string describeOutOfBounds(const Program& program, const Undefined& place);

} // namespace vksg::sim
