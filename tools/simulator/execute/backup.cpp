#include "backup.hpp"

namespace vksg::sim {

std::span<std::byte> Backup::pageAt(std::uint64_t page) const {
    const std::span rest = bytes_.subspan(page * pageBytes);
    return rest.first(std::min(rest.size(), pageBytes));
}

void Backup::savePage(std::uint64_t page) {
    static constexpr std::array<std::byte, pageBytes> zeros{};
    isSaved_.resize(bytes_.size() / pageBytes + 1);
    isSaved_[page] = true;
    const std::span bytes = pageAt(page);
    std::vector<std::byte>& copy = pages_.emplace_back(page, 0).second;
    if (std::memcmp(bytes.data(), zeros.data(), bytes.size()) != 0) copy.assign(bytes.begin(), bytes.end());
}

void Backup::restore() const {
    for (const auto& [page, copy] : pages_) {
        if (copy.empty()) std::ranges::fill(pageAt(page), std::byte{});
        else std::ranges::copy(copy, pageAt(page).begin());
    }
}

} // namespace vksg::sim
