#pragma once

#include "registers.hpp"

namespace vksg::sim {

/// Lanes that run in step. When they part, those that are furthest behind run, and the others are parked.
class Subgroup : public Registers {
public:
    enum class State { eRunning, eWaiting, eDone };
    struct Parked {
        Position next;
        LaneMask lanes;
    };

    Subgroup(Run& owner, const Registers& registers, std::uint32_t subgroupId, std::uint32_t place,
             std::uint32_t count);

    void start();
    /// Runs until a barrier, the end, or the time to let others run. Returns the steps taken.
    std::uint64_t resume();
    /// Lets the others run at the end of this block.
    void giveWay() { turnEnd_ = 0; }

    [[nodiscard]] LaneMask active() const { return active_; }
    [[nodiscard]] std::uint32_t activeCount() const { return activeCount_; }
    /// Whether every lane of a row is active.
    [[nodiscard]] bool isFull() const { return activeCount_ == lanes(); }
    [[nodiscard]] bool hasActiveMarks(Slot slot) const { return ((*this)[slot].marked & active_).any(); }
    /// With the one that is furthest behind last.
    [[nodiscard]] const std::vector<Parked>& parked() const { return parked_; }
    /// Whether inactive lanes may still need what the operation overwrites.
    [[nodiscard]] bool mustKeepInactive(const Op& op) const { return op.resultsNeededBefore > firstParked_; }

    /// Counts the block that an exit ends.
    void account(const Exit& exit) {
        steps_ += std::uint64_t{exit.steps} * activeCount_;
        blocksRun_[exit.block] = 1;
    }
    /// Sends all active lanes on.
    void jump(Position target) {
        if (target < firstParked_) next = target;
        else split(target, active_, target);
    }
    /// Sends some active lanes to one target, and the rest to another.
    void split(Position target, LaneMask some, Position otherwise);
    /// Ends the active lanes, and goes on with those that are furthest behind.
    void retire();
    void waitAt(const Op& op) {
        barrier = &op;
        state = State::eWaiting;
        giveWay();
    }
    /// Of this turn.
    [[nodiscard]] std::uint64_t steps() const { return steps_; }

    Run* run;
    bool traced;
    std::uint32_t id;   ///< gl_SubgroupID.
    std::uint32_t turn; ///< Its place in the order in which subgroups run.
    LaneMask present;   ///< The lanes that hold an invocation.
    Position next = 0;
    State state = State::eDone;
    const Op* barrier = nullptr; ///< Where it waits.

private:
    static void runBlocks(Subgroup& group);
    static void runKeepingInactive(Subgroup& group, const Op& op);
    void runTracedBlocks();
    void park(Position target, LaneMask lanes);

    LaneMask active_;
    std::uint32_t activeCount_ = 0;
    Position firstParked_ = 0;
    std::uint64_t steps_ = 0;
    std::uint64_t turnEnd_ = 0;
    std::uint8_t* blocksRun_;
    Handler keepInactive_;
    std::vector<Parked> parked_;
};

} // namespace vksg::sim
