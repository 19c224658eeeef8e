#pragma once

#include "../execute/zeroed_array.hpp"
#include "../shadow.hpp"

namespace vksg::sim {

/// Which values in a workgroup's shared memory are undefined. It is kept for each granule, as a History is.
///
/// Invariant: a read finds what was last written there, and memory that this workgroup has not written is undefined.
/// Such memory is filled with `filler`, so any other value needs no look-up. A written value that happens to equal the
/// filler is recorded as written.
class StoredUndefined {
public:
    static constexpr std::uint8_t filler = 0xA7;

    StoredUndefined(std::span<std::byte> bytes, unsigned granuleShift, bool startsUnwritten);

    void startWorkgroup();

    /// Whether every access to a scalar of this size must go through load() or store(), whatever its value.
    [[nodiscard]] bool needsAll(std::uint32_t bytes) const {
        return hasUndefined_ || (startsUnwritten_ && bytes != 1U << shift_);
    }
    /// Whether the accesses whose value equals the filler must go through load() or store().
    [[nodiscard]] bool startsUnwritten() const { return startsUnwritten_; }

    /// Gives `ifUnwritten` for memory that nothing has written.
    [[nodiscard]] Undefined load(std::uint64_t offset, std::uint32_t bytes, const Undefined& ifUnwritten) const;
    void store(std::uint64_t offset, std::uint32_t bytes, const Undefined& undefined);

private:
    struct Granule {
        std::uint8_t scalarBytes : 7 = 0; ///< The size of the scalar that was written, or 0 if none was recorded.
        bool isUndefined : 1 = false;
        bool operator==(const Granule&) const = default;
    };

    std::span<std::byte> bytes_;
    unsigned shift_;
    std::uint64_t granules_;
    bool startsUnwritten_;
    bool hasUndefined_ = false;
    ZeroedArray<Granule> written_;
    ZeroedArray<Undefined> undefined_;
};

/// The Trace of each value in one Memory, in a traced run. It is kept for each granule, as a History is.
class StoredTraces {
public:
    StoredTraces(std::uint64_t bytes, unsigned granuleShift)
        : shift(granuleShift), granules_((bytes >> granuleShift) + 2) {}

    void clear() const;
    [[nodiscard]] Trace load(std::uint64_t offset, std::uint32_t bytes) const;
    void store(std::uint64_t offset, std::uint32_t bytes, const Trace& trace);

    /// Whether scalars of this size, and all stored so far, are one granule each. Only then may the arrays be used.
    [[nodiscard]] bool isOneGranule(std::uint32_t bytes) const { return bytes == 1U << shift && !scalarBytes_; }
    /// Allocates one of the two arrays if need be, and returns its elements.
    std::uint32_t* allocated(ZeroedArray<std::uint32_t>& words) const {
        if (!words) words = ZeroedArray<std::uint32_t>{granules_};
        return words.data();
    }

    unsigned shift; ///< The base-2 logarithm of a granule's size.
    /// The two members of each granule's Trace, as words. An array stays unallocated while it holds only zeros.
    ZeroedArray<std::uint32_t> tags;
    ZeroedArray<std::uint32_t> errors;

private:
    std::uint64_t granules_;
    ZeroedArray<std::uint8_t> scalarBytes_; ///< The size of the scalar in each granule, or 0 if that is one granule.
};

} // namespace vksg::sim
