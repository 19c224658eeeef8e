#pragma once

#include "../execute/subgroup.hpp"

namespace vksg::sim {

/// One clock serves a whole run, and ticks at each event that can order two accesses.
using Clock = std::uint64_t;

/// An access that lies behind.
struct Earlier {
    /// Clocks that stand for many, once a run has outgrown its record: see Timeline.
    static constexpr Clock forgotten = 0;
    static constexpr Clock inAnEarlierWorkgroup = 1;

    Clock clock = forgotten;
    const Access* access = nullptr;
    std::uint32_t turn = 0; ///< Of its subgroup.
    std::uint32_t lane = 0;
    bool changedNothing = false; ///< It wrote the value that was there.
};

/// Decides whether an earlier access is ordered before a present one.
///
/// Invariant: two invocations' accesses are ordered only by a barrier that both reached, or by a handover. In a
/// handover the first subgroup passes a fence for that memory and then writes an atomic, and the second reads an atomic
/// that was written no earlier. Between workgroups, the fence and the atomics need the device's scope, and the data
/// `coherent`:
///
///     data = 1; memoryBarrierBuffer(); atomicAdd(flag, 1);    |    if (atomicAdd(flag, 0) != 0) use(data);
///
/// Barriers are followed lane by lane. Handovers are followed by subgroup and by time, and not by which atomic was
/// read.
class Ordering {
public:
    enum class Relation {
        eOrdered,
        // One comes after the other, and GPUs are known to keep to that, but Vulkan does not promise it.
        eBarrierWithoutFence,
        eHandoverWithoutFence,
        // Nothing orders them.
        eSameSubgroupFenced, ///< They run in step, with a fence of the subgroup's scope between them.
        eSameSubgroup,
        eOtherSubgroup,
        eOtherWorkgroup,
    };

    Ordering(std::uint32_t subgroups, bool handsOver);

    [[nodiscard]] Relation relation(const Earlier& earlier, const Subgroup& group, std::uint32_t lane,
                                    const Access& access, Storage storage) const;

    [[nodiscard]] Clock now() const { return now_; }
    [[nodiscard]] Clock workgroupStart() const { return workgroupStart_; }
    /// The last workgroup barrier, or else the workgroup's start.
    [[nodiscard]] Clock phaseStart() const { return phaseStart_; }
    /// No access to shared memory before this can race with one after it.
    [[nodiscard]] Clock sharedSettled() const { return sharedSettled_; }
    [[nodiscard]] bool handsOver() const { return !lastSignals_.empty(); }
    /// Whether some lanes of the subgroup have passed a barrier without the rest.
    [[nodiscard]] bool hasPartedLanes(const Subgroup& group) const {
        return subgroups_[group.turn].partlyMet > std::max(phaseStart_, subgroups_[group.turn].met);
    }

    void startWorkgroup();
    void passWorkgroupBarrier(const Fence& fence);
    void passSubgroupBarrier(const Subgroup& group);
    void passFence(const Subgroup& group, const Fence& fence);

    // Only for a program that hands over. A subgroup signals once for a row, and then each lane listens and leaves a
    // mark.
    void signal(const Subgroup& group, bool toDevice);
    void leaveSignalAt(const std::byte* place) { lastSignalAt(place) = now_; }
    /// Returns whether an earlier workgroup was the last to signal there.
    bool listen(const Subgroup& group, const std::byte* place, bool toDevice);

private:
    /// The latest signal that has been read. One in shared memory hands nothing to another workgroup.
    struct Horizon {
        Clock workgroup = 0;
        Clock device = 0;
    };
    struct Clocks {
        Clock met = 0;       ///< The last subgroup barrier that all lanes reached.
        Clock partlyMet = 0; ///< The last that only some reached.
        Clock fencedInStep = 0;
        Horizon heard;
        Horizon signalled;
        std::array<Clock, storageKinds> fenced{};
        std::array<Clock, storageKinds> published{};  ///< The last fence that a workgroup barrier has followed.
        std::array<Horizon, storageKinds> acquired{}; ///< What it had heard at its last fence.
    };
    /// A fence, or a signal that follows one.
    struct Release {
        static constexpr std::uint32_t allSubgroups = ~0U;
        Clock clock;
        Clock phaseStart;
        Clock workgroupStart;
        std::uint32_t turn;
        std::array<bool, storageKinds> fences; ///< None for a signal.
        bool toDevice;
    };

    void applyFence(Clocks& clocks, const Fence& fence) const;
    void logFence(std::uint32_t turn, const Fence& fence);
    [[nodiscard]] Clock releaseOf(const Earlier& earlier, Storage storage, bool toDevice, Clock latest) const;
    [[nodiscard]] std::optional<Relation> handover(const Earlier& earlier, const Subgroup& group, const Access& access,
                                                   Storage storage) const;
    /// Places share entries, which errs toward a later time, and so toward fewer races.
    Clock& lastSignalAt(const std::byte* place) {
        return lastSignals_[std::bit_cast<std::uintptr_t>(place) / 4 % signalEntries];
    }

    static constexpr std::size_t signalEntries = 4096;

    Clock now_ = Earlier::inAnEarlierWorkgroup;
    Clock workgroupStart_ = 0;
    Clock phaseStart_ = 0;
    Clock sharedSettled_ = 0;
    Clock lastFence_ = 0;
    Clock lastDeviceSignal_ = 0;
    Clock deviceHeard_ = 0; ///< By any subgroup of this workgroup.
    std::vector<Clocks> subgroups_;
    /// For each subgroup and each pair of its lanes: up to when the one has met the other, directly or not.
    std::vector<std::vector<Clock>> lanesMet_;
    std::vector<Release> releases_;
    std::vector<Clock> lastSignals_;
};

} // namespace vksg::sim
