#pragma once

#include "../execute/zeroed_array.hpp"
#include "../shadow.hpp"

namespace vksg::sim {

/// Tracks which values in a workgroup's shared memory are undefined.
///
/// Invariant: a read is undefined if the value last written there was, or if this workgroup has written nothing there.
/// Unwritten memory is filled with the byte `filler`, so a read of any other value is known to be initialized. A write
/// whose value happens to consist of that byte is recorded explicitly.
class StoredUndefined {
public:
    static constexpr std::uint8_t filler = 0xA7;
    /// A scalar whose every byte is `filler`.
    template <class Scalar>
    static constexpr auto filled = static_cast<Scalar>(ones(64) / 255 * filler);

    StoredUndefined(std::span<std::byte> bytes, unsigned granuleShift, bool startsUnwritten);

    void startWorkgroup();

    /// Whether all accesses of this size must call load() or store(), or only those whose every byte equals `filler`.
    [[nodiscard]] bool needsAll(std::uint32_t bytes) const {
        return hasUndefined_ || (startsUnwritten_ && bytes != 1U << shift_);
    }
    /// Whether memory starts uninitialized. It is then filled with the byte `filler`, so that reads of it can be found.
    [[nodiscard]] bool startsUnwritten() const { return startsUnwritten_; }

    /// Returns why the stored value is undefined, if it is. Returns `ifUnwritten` for uninitialized memory.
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

/// Shadow memory that holds the taint bits and the rounding error of each value in a buffer, image or shared variable.
class StoredTraces {
public:
    StoredTraces(std::uint64_t bytes, unsigned granuleShift)
        : shift(granuleShift), granules_((bytes >> granuleShift) + 2) {}

    void clear() const;
    [[nodiscard]] Trace load(std::uint64_t offset, std::uint32_t bytes) const;
    void store(std::uint64_t offset, std::uint32_t bytes, const Trace& trace);

    /// Whether `bytes`, and the size of every store so far, equals the smallest access size, `1 << shift`.
    [[nodiscard]] bool isOneGranule(std::uint32_t bytes) const { return bytes == 1U << shift && !scalarBytes_; }
    /// Returns the data of one of the two shadow arrays (`tags` or `errors`), which is allocated on first use.
    std::uint32_t* allocated(ZeroedArray<std::uint32_t>& words) const {
        if (!words) words = ZeroedArray<std::uint32_t>{granules_};
        return words.data();
    }

    unsigned shift; ///< Memory is tracked in units of `1 << shift` bytes, which is the size of the smallest access.
    /// The taint bits and the rounding error of each tracked unit of memory. An array of only zeros is not allocated.
    ZeroedArray<std::uint32_t> tags;
    ZeroedArray<std::uint32_t> errors;

private:
    std::uint64_t granules_;
    ZeroedArray<std::uint8_t> scalarBytes_; ///< The byte size of each stored scalar, or 0 if it is `1 << shift`.
};

} // namespace vksg::sim
