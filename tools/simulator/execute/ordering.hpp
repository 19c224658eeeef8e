#pragma once

#include "shadow.hpp"
#include "subgroup.hpp"

#include <algorithm>

namespace vksg::sim {

/// Decides whether an earlier access is ordered before the present one. One clock serves the whole run, and ticks at
/// each event that can order something.
///
/// Barriers are followed exactly. A handover through atomics is followed generously, in constant space: an access is
/// handed over if its subgroup later wrote an atomic, and the present subgroup has since acted on an atomic it read.
class Ordering {
public:
    enum class Relation { eOrdered, eSameSubgroup, eOtherSubgroup, eOtherWorkgroup };

    Ordering(std::uint32_t subgroups, std::uint32_t lanes) : lanes_(lanes), subgroups_(subgroups) {}

    [[nodiscard]] Stamp stamp(const Subgroup& group, std::size_t lane, const Op& op) const {
        return {clock_, (group.first + static_cast<std::uint32_t>(lane)) << opIndexBits | op.index};
    }
    [[nodiscard]] bool inThisWorkgroup(Stamp stamp) const { return stamp.clock >= workgroupStart_; }

    [[nodiscard]] Relation relation(Stamp earlier, const Subgroup& group, std::size_t lane, bool shared) const {
        if (earlier.clock < phaseStart_) {
            if (shared || earlier.clock == 0 || inThisWorkgroup(earlier)) return Relation::eOrdered;
            return handedAcrossWorkgroups(earlier, group) ? Relation::eOrdered : Relation::eOtherWorkgroup;
        }
        const std::uint32_t otherLane = earlier.position() - group.first;
        if (otherLane == lane) return Relation::eOrdered;
        const Clocks& own = subgroups_[group.id];
        if (otherLane < lanes_ && earlier.clock < own.barrier) return Relation::eOrdered;
        if (earlier.clock < own.acquired.workgroup && earlier.clock < subgroups_[earlier.position() / lanes_].released)
            return Relation::eOrdered;
        return otherLane < lanes_ ? Relation::eSameSubgroup : Relation::eOtherSubgroup;
    }

    void startWorkgroup() {
        workgroupStart_ = phaseStart_ = tick();
        std::ranges::fill(subgroups_, Clocks{});
    }

    void passWorkgroupBarrier() {
        phaseStart_ = tick();
        Clocks all;
        for (const Clocks& clocks : subgroups_) {
            all.seen.device = std::max(all.seen.device, clocks.seen.device);
            all.acquired.device = std::max(all.acquired.device, clocks.acquired.device);
        }
        if (all.seen.device != 0) std::ranges::fill(subgroups_, all);
    }

    void passSubgroupBarrier(const Subgroup& group) { subgroups_[group.id].barrier = tick(); }

    /// The subgroup writes an atomic.
    void release(const Subgroup& group, bool shared) {
        subgroups_[group.id].released = tick();
        if (shared) return;
        if (releases_.empty() || releases_.back().workgroupStart != workgroupStart_)
            releases_.push_back({workgroupStart_, 0});
        releases_.back().last = clock_;
    }

    /// The subgroup reads what an atomic wrote.
    void see(const Subgroup& group, bool shared) {
        Horizon& seen = subgroups_[group.id].seen;
        seen = {clock_, shared ? seen.device : clock_};
    }

    /// The subgroup branches on what it saw, or passes a memory barrier.
    void acquire(const Subgroup& group) { subgroups_[group.id].acquired = subgroups_[group.id].seen; }

private:
    /// An atomic in shared memory hands nothing to another workgroup.
    struct Horizon {
        std::uint32_t workgroup = 0;
        std::uint32_t device = 0;
    };
    struct Clocks {
        std::uint32_t barrier = 0;
        std::uint32_t released = 0;
        Horizon seen;
        Horizon acquired;
    };
    struct Release {
        std::uint32_t workgroupStart;
        std::uint32_t last;
    };

    std::uint32_t tick() {
        if (clock_ == ~0U) refuseTooLarge("The dispatch has too many workgroups, barriers and atomics", clock_);
        return ++clock_;
    }

    [[nodiscard]] bool handedAcrossWorkgroups(Stamp earlier, const Subgroup& group) const {
        if (earlier.clock >= subgroups_[group.id].acquired.device) return false;
        const auto after = std::ranges::upper_bound(releases_, earlier.clock, {}, &Release::workgroupStart);
        return after != releases_.begin() && earlier.clock < std::prev(after)->last;
    }

    std::uint32_t lanes_;
    std::uint32_t clock_ = 0;
    std::uint32_t workgroupStart_ = 0;
    std::uint32_t phaseStart_ = 0; ///< The last workgroup barrier.
    std::vector<Clocks> subgroups_;
    std::vector<Release> releases_;
};

} // namespace vksg::sim
