#pragma once

#include "launch.hpp"
#include "places.hpp"
#include "zeroed_array.hpp"

namespace vksg::sim {

/// Keeps the original content of each page that a run overwrites, so that the run can start again.
class Backup {
public:
    /// `bytes` is the memory to back up. Pass an empty span for memory that never needs to be restored.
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

    void restore() const {
        for (std::size_t page = 0; page < isSaved_.size(); ++page) {
            if (!isSaved_[page]) continue;
            if (copy_) std::copy_n(&copy_[page * pageBytes], pageAt(page).size(), pageAt(page).begin());
            else std::ranges::fill(pageAt(page), std::byte{});
        }
    }

private:
    static constexpr std::size_t pageBytes = 4096;

    void save(const Launch& launch, std::uint64_t offset, std::uint64_t bytes) {
        for (std::uint64_t page = offset / pageBytes; page <= (offset + bytes - 1) / pageBytes; ++page)
            if (isSaved_.empty() || !isSaved_[page]) savePage(launch, page);
    }
    [[gnu::noinline]] void savePage(const Launch& launch, std::uint64_t page) {
        static constexpr std::array<std::byte, pageBytes> zeros{};
        isSaved_.resize(bytes_.size() / pageBytes + 1);
        isSaved_[page] = true;
        const std::span bytes = pageAt(page);
        if (std::memcmp(bytes.data(), zeros.data(), bytes.size()) == 0) return;
        if (!copy_) copy_ = ZeroedArray<std::byte>{bytes_.size(), launch.isLikelyToFill(bytes_.size() / 4)};
        std::ranges::copy(bytes, &copy_[page * pageBytes]);
    }
    [[nodiscard]] std::span<std::byte> pageAt(std::uint64_t page) const {
        return bytes_.subspan(page * pageBytes, std::min(bytes_.size() - page * pageBytes, pageBytes));
    }

    std::span<std::byte> bytes_;
    std::vector<bool> isSaved_;
    ZeroedArray<std::byte> copy_; ///< The saved pages. Pages of zeros are not copied, and so take no memory.
};

} // namespace vksg::sim
