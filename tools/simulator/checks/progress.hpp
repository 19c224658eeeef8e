#pragma once

#include "../execute/workgroup.hpp"
#include "faults.hpp"

namespace vksg::sim {

/// Finds dispatches that never end.
///
/// Invariant: while no buffer or image changes, what a workgroup does depends only on its own registers and shared
/// memory. So once every live workgroup has come back to an earlier state, none of them will ever end.
class Progress {
public:
    explicit Progress(Faults& faults) : faults_(&faults) {}

    /// Whether no buffer or image has changed in this round of time slices, and no workgroup ended in the round before.
    [[nodiscard]] bool isIdle() const { return isIdle_; }
    void onMemoryChange() { isIdle_ = false; }
    /// Call this once every running workgroup has had a time slice. If none can ever end, it reports and returns true.
    bool onRound(std::span<Workgroup* const> live, bool anyEnded, bool anyPaused, std::uint64_t unstarted);
    /// Reports an endless loop in one of the workgroup's invocations. `reason` is the end of the message.
    void reportEndless(const Workgroup& workgroup, const std::string& reason);

private:
    struct Snapshot {
        std::size_t stateHash;
        std::uint64_t polls;
    };

    void reportStuck(std::span<Workgroup* const> live, std::uint64_t unstarted);

    Faults* faults_;
    bool isIdle_ = false;
    std::uint64_t idleRounds_ = 0;
    std::vector<Snapshot> snapshots_;
    std::size_t repeated_ = 0; ///< How many running workgroups have come back to an earlier state, and so are stuck.
};

} // namespace vksg::sim
