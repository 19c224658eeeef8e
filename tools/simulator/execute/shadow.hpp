#pragma once

#include "../cell.hpp"

#include <cstddef>
#include <unordered_map>
#include <vector>

namespace vksg::sim {

/// Who touched a place, and when. A clock of 0 is never.
struct Stamp {
    std::uint32_t clock = 0;
    std::uint32_t who = 0;

    [[nodiscard]] std::uint32_t op() const { return who & Shade::originMask; }
    /// Among the lanes of the workgroup.
    [[nodiscard]] std::uint32_t position() const { return who >> opIndexBits; }
};

/// What is known of a page of memory: an entry for each granule, which is as large as the smallest access so far.
class Page {
public:
    static constexpr std::size_t bytes = 1024;

    /// Takes no memory until it is first written.
    template <class T>
    class Plane {
    public:
        T operator[](std::size_t granule) const { return entries_.empty() ? T{} : entries_[granule]; }
        [[nodiscard]] bool empty() const { return entries_.empty(); }

    private:
        friend Page;
        std::vector<T> entries_;
    };

    template <class T>
    void set(Plane<T>& plane, std::size_t granule, T entry) {
        if (plane.entries_.empty()) plane.entries_.resize(bytes >> shift_);
        plane.entries_[granule] = entry;
    }

    [[nodiscard]] std::size_t granuleBytes() const { return std::size_t{1} << shift_; }
    [[nodiscard]] std::size_t granuleOf(std::uintptr_t address) const { return address % bytes >> shift_; }

    /// Makes the granules small enough for an access to cover whole ones.
    void fit(std::uintptr_t address, std::size_t size) {
        while ((address | size) % granuleBytes() != 0) {
            --shift_;
            halve(writes);
            halve(repeats);
            halve(reads);
            halve(atomics);
            halve(shades);
        }
    }

    /// The operation that says how wide the value is, or 0 if none has written it.
    [[nodiscard]] std::uint32_t writer(std::size_t granule) const {
        return (writes[granule].who != 0 ? writes : atomics)[granule].op();
    }

    Plane<Stamp> writes;  ///< The last plain write that changed the value.
    Plane<Stamp> repeats; ///< The last write of the same value that was not ordered after that one.
    /// The oldest plain read that the latest is not ordered after. A write that changes nothing counts as a read.
    Plane<Stamp> reads;
    Plane<Stamp> atomics; ///< Likewise of atomic writes.
    Plane<Shade> shades;

private:
    template <class T>
    static void halve(Plane<T>& plane) {
        plane.entries_.resize(2 * plane.entries_.size());
        for (std::size_t i = plane.entries_.size(); i-- > 0;) plane.entries_[i] = plane.entries_[i / 2];
    }

    unsigned shift_ = 3;
};

/// Pages by host address, so that bindings which overlap share them, and only what is touched costs anything.
class Shadow {
public:
    Page& pageOf(std::uintptr_t address) {
        const std::uintptr_t number = address / Page::bytes;
        auto& [cachedNumber, page] = recent_[number % recent_.size()];
        if (cachedNumber != number || page == nullptr) {
            cachedNumber = number;
            page = &pages_[number];
        }
        return *page;
    }

    [[nodiscard]] const Page* find(std::uintptr_t address) const {
        const auto found = pages_.find(address / Page::bytes);
        return found == pages_.end() ? nullptr : &found->second;
    }

private:
    std::unordered_map<std::uintptr_t, Page> pages_;
    std::vector<std::pair<std::uintptr_t, Page*>> recent_{509};
};

} // namespace vksg::sim
