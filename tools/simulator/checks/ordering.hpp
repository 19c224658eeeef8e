#pragma once

#include "../execute/places.hpp"
#include "../execute/subgroup.hpp"
#include "vector_clock.hpp"

namespace vksg::sim {

/// An access that was made before the one being checked.
struct Earlier {
    /// These two clocks replace the true ones of very old accesses. See Timeline.
    static constexpr Clock forgotten = 0;
    static constexpr Clock inAFinishedWorkgroup = 1;
    static constexpr std::uint64_t unknownWorkgroup = ~std::uint64_t{0};

    Clock clock = forgotten;
    const Access* access = nullptr;
    std::uint64_t workgroup = unknownWorkgroup;
    std::uint32_t turn = 0; ///< Identifies the subgroup, as Subgroup::turn does.
    std::uint32_t lane = 0;
    bool changedNothing = false; ///< The access wrote the value that was already there.
};

/// For each kind of Storage, the accesses that happen before some point. Of a workgroup's clocks, the first covers all
/// its subgroups, and the others cover one subgroup each.
using Frontier = std::array<VectorClock, storageKinds>;

/// The part of the happens-before order that all workgroups of a run share.
struct DeviceOrder {
    Clock clock = Earlier::inAFinishedWorkgroup;
    std::uint64_t oldestLiveWorkgroup = 0;
    /// What has been released to the whole device through the atomic variable at each address.
    std::unordered_map<const std::byte*, Frontier> released;
};

/// Decides whether an earlier access happens before an access of this workgroup.
///
/// Invariant: the accesses of two invocations are ordered only by a barrier that both reached, or by a chain of
/// handovers. In a handover, one subgroup releases the memory and writes an atomic variable, and another reads that
/// same variable and acquires the memory. The scope of each step must include both, and the data must be `coherent`:
///
///     data = 1;                      while (atomicOr(flag, 0) == 0) {}
///     memoryBarrierBuffer();         memoryBarrierBuffer();
///     atomicExchange(flag, 1);       use(data);
///
/// Barriers are followed for each lane. A fence or an atomic counts for all lanes of its subgroup.
class Ordering {
public:
    enum class Relation {
        eOrdered,
        // For the next two, GPUs are known to keep the order, but Vulkan does not promise it.
        eBarrierWithoutFence,
        eHandoverWithoutFence,
        // For the rest, nothing orders the two accesses.
        eSameSubgroupFenced, ///< The lanes run in lockstep, with a fence of subgroup scope between the accesses.
        eSameSubgroup,
        eOtherSubgroup,
        eOtherWorkgroup,
    };

    Ordering(const Launch& launch, DeviceOrder& device);

    [[nodiscard]] Relation relation(const Earlier& earlier, const Subgroup& group, std::uint32_t lane,
                                    const Access& access, Storage storage) const;

    [[nodiscard]] const DeviceOrder& device() const { return *device_; }
    [[nodiscard]] std::uint64_t workgroup() const { return workgroup_; }
    /// The time of this workgroup's latest tick. No other workgroup ever has the same time.
    [[nodiscard]] Clock now() const { return now_; }
    /// The time of the last workgroup barrier, or else of the workgroup's start.
    [[nodiscard]] Clock lastBarrier() const { return lastBarrier_; }
    /// The time of the last workgroup barrier that covered shared memory, or else of the workgroup's start.
    [[nodiscard]] Clock sharedBarrier() const { return sharedBarrier_; }
    /// Whether some lanes of the subgroup have passed a subgroup barrier without the rest.
    [[nodiscard]] bool hasPartedLanes(const Subgroup& group) const {
        return subgroups_[group.turn].partlyMet > std::max(lastBarrier_, subgroups_[group.turn].met);
    }

    void onWorkgroupStart(std::uint64_t number);
    void onWorkgroupBarrier(const Fence& fence);
    void onSubgroupBarrier(const Subgroup& group);
    void onFence(std::uint32_t turn, const Fence& fence);
    /// Call these two after an atomic or volatile access has read or written `places`, the read first.
    void onAtomicRead(std::uint32_t turn, const Access& access, const Places& places, LaneMask lanes);
    void onAtomicWrite(std::uint32_t turn, const Access& access, const Places& places, LaneMask lanes);

private:
    /// When a subgroup last passed each kind of barrier or fence.
    struct Clocks {
        Clock met = 0;       ///< The last subgroup barrier that all lanes reached.
        Clock partlyMet = 0; ///< The last subgroup barrier that only some lanes reached.
        Clock subgroupFence = 0;
        std::array<Clock, storageKinds> fenced{};    ///< The last release fence of workgroup scope or wider.
        std::array<Clock, storageKinds> published{}; ///< The last such fence that a workgroup barrier has followed.
    };
    /// A subgroup's last release fence for one kind of storage and one scope.
    struct Release {
        Clock fence = 0;
        Clock lastBarrier = 0;
        VectorClock covered; ///< What the subgroup had acquired at the fence. coveredBy() adds its own accesses.
    };
    /// A subgroup's part in handovers. The arrays have an element for each Scope.
    struct Handovers {
        std::array<std::array<Release, storageKinds>, 4> releases;
        std::array<Frontier, 4> observed; ///< What was released through the atomics that the subgroup has read.
        Frontier acquired;
    };

    [[nodiscard]] const VectorClock& coveredBy(Release& release, std::uint32_t turn) const;
    /// What has been released at `scope` through one atomic variable, or null if nothing has and `creates` is false.
    Frontier* releasedAt(const std::byte* place, Scope scope, std::uint32_t turn, bool creates);
    void shareHandovers();
    [[nodiscard]] std::optional<Relation> handover(const Earlier& earlier, const Subgroup& group, const Access& access,
                                                   Storage storage) const;

    DeviceOrder* device_;
    std::uint64_t workgroup_ = 0;
    Clock now_ = 0;
    Clock lastBarrier_ = 0;
    Clock sharedBarrier_ = 0;
    std::vector<Clocks> subgroups_;
    /// For each subgroup and each pair of its lanes, the time up to which barriers order the one after the other.
    std::vector<std::vector<Clock>> lanesMet_;
    std::vector<Handovers> handovers_;  ///< One for each subgroup, or none if the program cannot hand data over.
    bool hasUnsharedHandovers_ = false; ///< Whether a subgroup has learnt or released something since the last barrier.
    /// What has been released within this workgroup since its last barrier, by address and by who may acquire it.
    std::map<std::pair<const std::byte*, std::uint32_t>, Frontier> releasedLocally_;
};

} // namespace vksg::sim
