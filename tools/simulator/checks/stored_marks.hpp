#pragma once

#include "../execute/zeroed_array.hpp"
#include "../marks.hpp"

namespace vksg::sim {

/// The marks of the values in one memory, by granule.
///
/// Invariant: a read gets the marks of what was last written there, and shared memory that this workgroup has not
/// written is undefined. Such memory is filled with `filler`, so a value that looks otherwise needs no second look. A
/// value that happens to look like it is recorded as written.
class StoredMarks {
public:
    static constexpr std::uint8_t filler = 0xA7;

    StoredMarks(std::span<std::byte> bytes, unsigned granuleShift, bool startsUnwritten);

    /// For shared memory.
    void startWorkgroup();

    /// Whether each scalar of this size must be shown to load() or store(), whatever its value.
    [[nodiscard]] bool needsAll(std::uint32_t bytes) const {
        return hasMarks_ || (startsUnwritten_ && bytes != 1U << shift_);
    }
    /// If not: whether those that look like filler must.
    [[nodiscard]] bool startsUnwritten() const { return startsUnwritten_; }

    /// The origin of an unwritten value is left for the caller to set.
    [[nodiscard]] Marks load(std::uint64_t offset, std::uint32_t bytes) const;
    void store(std::uint64_t offset, std::uint32_t bytes, const Marks& marks);

private:
    struct Flags {
        OrderDependence order;
        bool isWritten : 1 = false;
        bool isUndefined : 1 = false;
        bool ofFloat : 1 = false;
        bool packsHalves : 1 = false;
        bool hasError : 1 = false;
        std::uint8_t scalarShift : 2 = 0; ///< Of the size of the scalar that was written.

        bool operator==(const Flags&) const = default;
    };

    [[nodiscard]] bool isUnwritten(std::uint64_t granule) const;

    std::span<std::byte> bytes_;
    unsigned shift_;
    std::uint64_t granules_;
    bool startsUnwritten_;
    bool hasMarks_ = false;
    bool hasFlags_ = false;
    // Each takes memory only where it is not zero, and all but the flags count only where those say so.
    ZeroedArray<Flags> flags_;
    ZeroedArray<Undefined> undefined_;
    ZeroedArray<float> errors_;
    ZeroedArray<Sources> sources_;
};

} // namespace vksg::sim
