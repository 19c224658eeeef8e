#pragma once

#include "launch.hpp"
#include "places.hpp"
#include "zeroed_array.hpp"

namespace vksg::sim {

/// Keeps the original content of each page that a run overwrites, so that the run can start again.
class Backup {
public:
    /// Pass an empty span for memory that never needs to be restored.
    explicit Backup(std::span<std::byte> bytes) : bytes_(bytes) {}

    /// Saves the pages that are about to change when each lane writes `bytes` bytes at its offset in `places`.
    void save(const Launch& launch, const Places& places, std::uint32_t bytes) {
        if (bytes_.empty()) return;
        const std::uint64_t start = places.region->start;
        if (places.highest - places.lowest < pageBytes) {
            save(launch, start + places.start + places.lowest, places.highest - places.lowest + bytes);
            return;
        }
        places.lanes.forEach([&](std::uint32_t lane) { save(launch, start + places.of(lane), bytes); });
    }

    void restore() const;

private:
    static constexpr std::size_t pageBytes = 4096;

    void save(const Launch& launch, std::uint64_t offset, std::uint64_t bytes) {
        for (std::uint64_t page = offset / pageBytes; page <= (offset + bytes - 1) / pageBytes; ++page)
            if (isSaved_.empty() || !isSaved_[page]) savePage(launch, page);
    }
    void savePage(const Launch& launch, std::uint64_t page);
    [[nodiscard]] std::span<std::byte> pageAt(std::uint64_t page) const;

    std::span<std::byte> bytes_;
    std::vector<bool> isSaved_;
    ZeroedArray<std::byte> copy_; ///< The saved pages. Pages of zeros are not copied, and so take no memory.
};

} // namespace vksg::sim
