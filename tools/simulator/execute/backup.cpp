#include "backup.hpp"

namespace vksg::sim {

std::span<std::byte> Backup::pageAt(std::uint64_t page) const {
    const std::span rest = bytes_.subspan(page * pageBytes);
    return rest.first(std::min(rest.size(), pageBytes));
}

[[gnu::noinline]] void Backup::savePage(const Launch& launch, std::uint64_t page) {
    static constexpr std::array<std::byte, pageBytes> zeros{};
    isSaved_.resize(bytes_.size() / pageBytes + 1);
    isSaved_[page] = true;
    const std::span bytes = pageAt(page);
    if (std::memcmp(bytes.data(), zeros.data(), bytes.size()) == 0) return;
    if (!copy_) copy_ = ZeroedArray<std::byte>{bytes_.size(), launch.isLikelyToFill(bytes_.size() / 4)};
    std::ranges::copy(bytes, &copy_[page * pageBytes]);
}

void Backup::restore() const {
    for (std::size_t page = 0; page < isSaved_.size(); ++page) {
        if (!isSaved_[page]) continue;
        if (copy_) std::copy_n(&copy_[page * pageBytes], pageAt(page).size(), pageAt(page).begin());
        else std::ranges::fill(pageAt(page), std::byte{});
    }
}

} // namespace vksg::sim
