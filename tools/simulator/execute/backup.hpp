#pragma once

#include "places.hpp"

namespace vksg::sim {

/// What a run has overwritten in a memory, by page, so that the run can start again.
class Backup {
public:
    /// Keeps nothing of a memory that is empty here.
    explicit Backup(std::span<std::byte> bytes) : bytes_(bytes) {}

    /// Before each lane writes `bytes` at its place.
    void save(const Places& places, std::uint32_t bytes) {
        if (bytes_.empty()) return;
        const std::uint64_t start = places.region->start;
        if (places.highest - places.lowest < pageBytes) {
            save(start + places.start + places.lowest, places.highest - places.lowest + bytes);
            return;
        }
        places.lanes.forEach([&](std::uint32_t lane) { save(start + places.of(lane), bytes); });
    }
    void save(std::uint64_t offset, std::uint64_t bytes) {
        if (bytes_.empty()) return;
        for (std::uint64_t page = offset / pageBytes; page <= (offset + bytes - 1) / pageBytes; ++page)
            if (isSaved_.empty() || !isSaved_[page]) savePage(page);
    }

    void restore() const;

private:
    static constexpr std::size_t pageBytes = 4096;

    [[nodiscard]] std::span<std::byte> pageAt(std::uint64_t page) const;
    void savePage(std::uint64_t page);

    std::span<std::byte> bytes_;
    std::vector<bool> isSaved_;
    std::vector<std::pair<std::uint64_t, std::vector<std::byte>>> pages_; ///< One of zeros is empty.
};

} // namespace vksg::sim
