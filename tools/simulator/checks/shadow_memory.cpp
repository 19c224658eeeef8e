#include "shadow_memory.hpp"

#include <algorithm>
#include <bit>

namespace vksg::sim {

StoredUndefined::StoredUndefined(std::span<std::byte> bytes, unsigned granuleShift, bool startsUnwritten)
    : bytes_(bytes), shift_(granuleShift), granules_((bytes.size() >> granuleShift) + 2),
      startsUnwritten_(startsUnwritten) {}

void StoredUndefined::startWorkgroup() {
    std::ranges::fill(bytes_, std::byte{startsUnwritten_ ? filler : std::uint8_t{0}});
    if (written_) std::fill_n(written_.data(), granules_, Granule{});
    hasUndefined_ = false;
}

Undefined StoredUndefined::load(std::uint64_t offset, std::uint32_t bytes, const Undefined& ifUnwritten) const {
    for (std::uint64_t index = offset >> shift_; index <= (offset + bytes - 1) >> shift_; ++index) {
        const Granule granule = written_.get(index);
        if (granule.isUndefined)
            return granule.scalarBytes == bytes ? undefined_[index] : undefined_[index].inAllBits();
        if (!startsUnwritten_ || granule.scalarBytes != 0) continue;
        const std::span rest = bytes_.subspan(index << shift_);
        const std::span content = rest.first(std::min(rest.size(), std::size_t{1} << shift_));
        if (std::ranges::all_of(content, [](std::byte byte) { return byte == std::byte{filler}; })) return ifUnwritten;
    }
    return {};
}

void StoredUndefined::store(std::uint64_t offset, std::uint32_t bytes, const Undefined& undefined) {
    hasUndefined_ = hasUndefined_ || undefined;
    for (std::uint64_t index = offset >> shift_; index <= (offset + bytes - 1) >> shift_; ++index) {
        written_.set(index, {static_cast<std::uint8_t>(bytes % 128), bool{undefined}}, granules_);
        if (undefined) undefined_.set(index, undefined, granules_);
    }
}

void StoredTraces::clear() const {
    if (tags) std::fill_n(tags.data(), granules_, 0);
    if (errors) std::fill_n(errors.data(), granules_, 0);
}

Trace StoredTraces::load(std::uint64_t offset, std::uint32_t bytes) const {
    Trace trace;
    for (std::uint64_t index = offset >> shift; index <= (offset + bytes - 1) >> shift; ++index) {
        const auto error = std::bit_cast<float>(errors.get(index));
        trace.tags |= tags.get(index);
        if (bytes == std::max<std::uint32_t>(scalarBytes_.get(index), 1U << shift)) trace.error = error;
        // A stored rounding error is meaningless to a read of a different width, so flag that the error was lost.
        else trace.tags = (trace.tags & ~tag::isFloat) | (error != 0 ? tag::packsHalves : 0);
    }
    return trace;
}

void StoredTraces::store(std::uint64_t offset, std::uint32_t bytes, const Trace& trace) {
    for (std::uint64_t index = offset >> shift; index <= (offset + bytes - 1) >> shift; ++index) {
        tags.set(index, trace.tags, granules_);
        errors.set(index, std::bit_cast<std::uint32_t>(trace.error), granules_);
        scalarBytes_.set(index, static_cast<std::uint8_t>(bytes != 1U << shift ? bytes : 0), granules_);
    }
}

} // namespace vksg::sim
