#pragma once

#include "../execute/places.hpp"
#include "../execute/subgroup.hpp"
#include "vector_clock.hpp"

namespace vksg::sim {

/// The accesses that one workgroup made with one instruction, between two of its synchronization points.
struct AccessEvent {
    /// Special values of the member `clock`, for accesses so old that their logical time has been discarded.
    static constexpr Clock forgotten = 0;
    static constexpr Clock inAFinishedWorkgroup = 1;
    static constexpr std::uint64_t unknownWorkgroup = ~std::uint64_t{0};

    Clock clock = forgotten;
    const Access* access = nullptr;
    std::uint64_t workgroup = unknownWorkgroup;
};

/// An earlier memory access of one invocation, which the race check compares with the current one.
struct Earlier : AccessEvent {
    std::uint32_t turn = 0; ///< The index of the accessing subgroup in its workgroup's execution order.
    std::uint32_t lane = 0;
    bool changedNothing = false; ///< The access wrote the value that was already there.
};

/// A set of accesses that happen before some point, as a vector clock each for shared, buffer and image memory. For
/// each workgroup, clock 0 applies to all its subgroups, and clock `i + 1` to subgroup `i` alone.
using StorageClocks = std::array<VectorClock, storageKinds>;

/// The part of the happens-before order that all workgroups of a run share.
struct DeviceOrder {
    Clock clock = Earlier::inAFinishedWorkgroup;
    std::uint64_t oldestLiveWorkgroup = 0;
    /// For the atomic variable at each address, the accesses that were released through it at device scope.
    std::unordered_map<const std::byte*, StorageClocks> released;
};

/// Decides whether an earlier access happens before an access of this workgroup.
///
/// Invariant: the accesses of two invocations are ordered only by a barrier that both reached, or by a chain of
/// release-acquire pairs. In each, one subgroup does a release and writes an atomic variable, and another reads that
/// variable and does an acquire. Every scope must include both subgroups, and the data must be `coherent`:
///
///     data = 1;                      while (atomicOr(flag, 0) == 0) {}
///     memoryBarrierBuffer();         memoryBarrierBuffer();
///     atomicExchange(flag, 1);       use(data);
///
/// Barriers are tracked for each lane. A fence or an atomic counts for all lanes of its subgroup.
class Ordering {
public:
    enum class Relation {
        eOrdered,
        // In the next two cases a barrier or an atomic orders the accesses on real GPUs, but the fence is missing.
        eBarrierWithoutFence,
        eAtomicWithoutFence,
        // In the remaining cases, no barrier or atomic orders the two accesses.
        eSameSubgroupFenced, ///< Both accesses are in one subgroup, with a subgroup-scope fence between them.
        eSameSubgroup,
        eOtherSubgroup,
        eOtherWorkgroup,
    };

    Ordering(const Launch& launch, DeviceOrder& device);

    [[nodiscard]] Relation relation(const Earlier& earlier, const Subgroup& group, std::uint32_t lane,
                                    const Access& access, Storage storage) const;

    /// The narrowest scope that includes both the invocation of an earlier access and `group`.
    [[nodiscard]] Scope distanceTo(const Earlier& earlier, const Subgroup& group) const {
        if (earlier.workgroup != workgroup_) return Scope::eDevice;
        return earlier.turn == group.turn ? Scope::eSubgroup : Scope::eWorkgroup;
    }

    [[nodiscard]] const DeviceOrder& device() const { return *device_; }
    [[nodiscard]] std::uint64_t workgroup() const { return workgroup_; }
    /// The logical time of this workgroup's start or latest synchronization. No other workgroup has the same time.
    [[nodiscard]] Clock now() const { return now_; }
    /// The time of the last workgroup barrier, or else of the workgroup's start.
    [[nodiscard]] Clock lastBarrier() const { return lastBarrier_; }
    /// The time of the last workgroup barrier that covered shared memory, or else of the workgroup's start.
    [[nodiscard]] Clock sharedBarrier() const { return sharedBarrier_; }
    /// Whether some lanes of the subgroup have passed a subgroup barrier without the rest.
    [[nodiscard]] bool hadPartialBarrier(const Subgroup& group) const {
        return subgroups_[group.turn].partialBarrier > std::max(lastBarrier_, subgroups_[group.turn].fullBarrier);
    }

    void onWorkgroupStart(std::uint64_t number);
    void onWorkgroupBarrier(const Fence& fence);
    void onSubgroupBarrier(const Subgroup& group);
    void onFence(std::uint32_t turn, const Fence& fence);
    /// Call these after an atomic or volatile access. For a read-modify-write, call onAtomicRead() first.
    void onAtomicRead(std::uint32_t turn, const Access& access, const Places& places, LaneMask lanes);
    void onAtomicWrite(std::uint32_t turn, const Access& access, const Places& places, LaneMask lanes);

private:
    /// When a subgroup last passed each kind of barrier or fence.
    struct Clocks {
        Clock fullBarrier = 0;    ///< The time of the last subgroup barrier that all lanes reached.
        Clock partialBarrier = 0; ///< The time of the last subgroup barrier that only some lanes reached.
        Clock subgroupFence = 0;
        std::array<Clock, storageKinds> fenced{}; ///< The time of the last release fence of workgroup scope or wider.
        std::array<Clock, storageKinds> published{}; ///< The value of `fenced` at the last workgroup barrier.
    };
    /// A subgroup's last release fence for one kind of storage and one scope.
    struct Release {
        Clock fence = 0;
        Clock lastBarrier = 0;
        VectorClock covered; ///< The accesses that the fence releases. Ordering::coveredBy() completes it on demand.
    };
    /// What one subgroup has released and acquired. The arrays of four are indexed by Scope.
    struct SyncState {
        std::array<std::array<Release, storageKinds>, 4> releases;
        std::array<StorageClocks, 4>
            observed; ///< The accesses released through the atomics that the subgroup has read.
        StorageClocks acquired;
    };

    [[nodiscard]] const VectorClock& coveredBy(Release& release, std::uint32_t turn) const;
    /// Returns the accesses released at `scope` through the atomic at `place`. If none, null unless `creates` is set.
    StorageClocks* releasedAt(const std::byte* place, Scope scope, std::uint32_t turn, bool creates);
    void mergeSyncStates();
    [[nodiscard]] std::optional<Relation> relationByAtomics(const Earlier& earlier, const Subgroup& group,
                                                            const Access& access, Storage storage) const;

    DeviceOrder* device_;
    std::uint64_t workgroup_ = 0;
    Clock now_ = 0;
    Clock lastBarrier_ = 0;
    Clock sharedBarrier_ = 0;
    std::vector<Clocks> subgroups_;
    /// For each subgroup and lane pair (a, b), the time up to which subgroup barriers order b's accesses before a's.
    std::vector<std::vector<Clock>> laneBarriers_;
    std::vector<SyncState> syncStates_; ///< Each subgroup's releases and acquires. Empty if the shader has none.
    bool hasUnmergedSync_ = false;      ///< Whether a subgroup has releases or acquires that the others do not know of.
    /// The accesses released within this workgroup since its last barrier, by the atomic's address and by scope.
    std::map<std::pair<const std::byte*, std::uint32_t>, StorageClocks> releasedLocally_;
};

} // namespace vksg::sim
