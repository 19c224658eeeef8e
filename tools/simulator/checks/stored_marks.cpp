#include "stored_marks.hpp"

#include <algorithm>
#include <bit>

namespace vksg::sim {

StoredMarks::StoredMarks(std::span<std::byte> bytes, unsigned granuleShift, bool startsUnwritten)
    : bytes_(bytes), shift_(granuleShift), granules_((bytes.size() >> granuleShift) + 2),
      startsUnwritten_(startsUnwritten) {}

void StoredMarks::startWorkgroup() {
    std::ranges::fill(bytes_, std::byte{startsUnwritten_ ? filler : std::uint8_t{0}});
    if (hasFlags_ && flags_) std::fill_n(flags_.data(), granules_, Flags{});
    if (hasMarks_ && sources_) std::fill_n(sources_.data(), granules_, Sources{});
    hasMarks_ = hasFlags_ = false;
}

bool StoredMarks::isUnwritten(std::uint64_t granule) const {
    if (!startsUnwritten_ || flags_.get(granule).isWritten) return false;
    const std::span rest = bytes_.subspan(granule << shift_);
    return std::ranges::all_of(rest.first(std::min(rest.size(), std::size_t{1} << shift_)),
                               [](std::byte byte) { return byte == std::byte{filler}; });
}

Marks StoredMarks::load(std::uint64_t offset, std::uint32_t bytes) const {
    Marks marks;
    for (std::uint64_t granule = offset >> shift_; granule <= (offset + bytes - 1) >> shift_; ++granule) {
        if (isUnwritten(granule)) return {.undefined = {.cause = Cause::eUnwritten}};
        if (!hasMarks_) continue;
        const Flags flags = flags_.get(granule);
        const bool isWhole = bytes == 1U << flags.scalarShift;
        if (flags.isUndefined) {
            const Undefined undefined = undefined_.get(granule);
            return {isWhole ? undefined : undefined.inAllBits(), {}, flags.order, sources_.get(granule)};
        }
        marks.inherit({.order = flags.order, .sources = sources_.get(granule)});
        marks.order.ofAddress = marks.order.ofAddress || flags.order.ofAddress;
        // A float's error means nothing to a read of another width.
        if (isWhole) marks.rounding = {flags.hasError ? errors_.get(granule) : 0, flags.ofFloat, flags.packsHalves};
        else marks.rounding.packsHalves = marks.rounding.packsHalves || flags.hasError || flags.packsHalves;
    }
    return marks;
}

void StoredMarks::store(std::uint64_t offset, std::uint32_t bytes, const Marks& marks) {
    const bool isMarked = marks.any();
    Flags flags{marks.order,
                startsUnwritten_,
                bool{marks.undefined},
                marks.rounding.ofFloat,
                marks.rounding.packsHalves,
                marks.rounding.amount != 0};
    if (isMarked) flags.scalarShift = static_cast<unsigned>(std::countr_zero(bytes)) & 3U;
    hasMarks_ = hasMarks_ || isMarked;
    hasFlags_ = true;
    for (std::uint64_t granule = offset >> shift_; granule <= (offset + bytes - 1) >> shift_; ++granule) {
        flags_.set(granule, flags, granules_);
        sources_.set(granule, marks.sources, granules_);
        if (flags.isUndefined) undefined_.set(granule, marks.undefined, granules_);
        if (flags.hasError) errors_.set(granule, marks.rounding.amount, granules_);
    }
}

} // namespace vksg::sim
