#pragma once

#include "launch.hpp"
#include "registers.hpp"

namespace vksg::sim {

struct Checks;
struct Region;
class Workgroup;

/// The lanes of a subgroup that are control-dependent on an atomic's result. Only taint tracking uses this.
struct ControlDependence {
    LaneMask lanes;              ///< The lanes under a branch that depends on the order of atomics.
    std::vector<Position> until; ///< For each dependent lane, the index of the operation where its branch reconverges.
};

/// Lanes that run in lockstep. When they diverge, those earliest in the code run, and the others wait ("are parked").
///
/// Only a mutable Subgroup gives access to the checks (races, bounds...). They get a const one, to keep them apart.
class Subgroup : public Registers {
public:
    enum class State { eRunning, eWaiting, eDone };
    /// A set of inactive lanes, and the index in Program::ops at which they will resume.
    struct Parked {
        Position next;
        LaneMask lanes;
    };

    /// The number of temporary registers for taint tracking, which lie after the program's own. After them come two
    /// more registers for every register so far, to hold its taint bits and its rounding errors.
    static constexpr Slot scratchRegisters = 5;

    Subgroup(const Registers& registers, const Launch& facts, Workgroup& workgroup, std::uint32_t place, Checks& checks,
             Outcome& outcome);

    void start();
    /// Runs until a workgroup barrier, or the end of the shader or time slice. Returns the scalar operation count.
    std::uint64_t resume();
    /// Yields to other subgroups: after this operation in an interleaved schedule, or else after this basic block.
    void yield() { turnEnd_ = 0; }

    [[nodiscard]] const Program& program() const { return *launch->program; }
    [[nodiscard]] const Dispatch& dispatch() const { return *launch->dispatch; }
    [[nodiscard]] const Workgroup& workgroup() const { return *workgroup_; }
    [[nodiscard]] Workgroup& workgroup() { return *workgroup_; }
    [[nodiscard]] Checks& checks() { return *checks_; }
    [[nodiscard]] Outcome& outcome() { return *outcome_; }
    /// Names a lane for a message: "invocation 40 (subgroup 1, lane 8) of workgroup 3".
    [[nodiscard]] std::string who(std::uint32_t lane) const;

    // These give a temporary register, and the registers that hold the taint bits and the rounding errors of `slot`.
    [[nodiscard]] Slot scratch(Slot index) const { return firstShadow_ - scratchRegisters + index; }
    [[nodiscard]] Row& tags(Slot slot) const { return (*this)[firstShadow_ + 2 * slot]; }
    [[nodiscard]] Row& errors(Slot slot) const { return (*this)[firstShadow_ + 2 * slot + 1]; }
    [[nodiscard]] Trace trace(Slot slot, std::uint32_t lane) const {
        return {tags(slot)[lane], std::bit_cast<float>(errors(slot)[lane])};
    }
    [[nodiscard]] TracedValue tracedValue(Slot slot, std::uint32_t lane, unsigned width) const {
        return {bits(slot, lane, width), trace(slot, lane)};
    }
    /// The taint bits of the inputs that a lane's value depends on, or 0 unless Dispatch::traced is set.
    [[nodiscard]] Sources sources(Slot slot, std::uint32_t lane) const {
        return traced ? static_cast<Sources>(tags(slot)[lane]) : Sources{};
    }

    [[nodiscard]] LaneMask active() const { return active_; }
    [[nodiscard]] std::uint32_t activeCount() const { return activeCount_; }
    /// Whether all lanes are active, including any that only pad the registers to a power of two.
    [[nodiscard]] bool isFull() const { return activeCount_ == lanes(); }
    [[nodiscard]] bool hasUndefined(Slot slot) const { return ((*this)[slot].undefined & active_).any(); }
    /// The diverged lanes that wait to resume, sorted so that those earliest in the code come last.
    [[nodiscard]] const std::vector<Parked>& parked() const { return parked_; }
    /// Whether inactive lanes may still need the values that the operation overwrites.
    [[nodiscard]] bool mustKeepInactive(const Op& op) const { return op.resultsNeededBefore > firstParked_; }

    /// Counts the scalar operations of the basic block that ends with `exit`, and records that the block ran.
    void countBlock(const Exit& exit) {
        steps_ += std::uint64_t{exit.steps} * activeCount_;
        blocksRun_[exit.block] = 1;
    }
    void jump(Position target) {
        if (target < firstParked_) next = target;
        else split(target, active_, target);
    }
    /// Branches the lanes in `some` to `target`, and the other active lanes to `otherwise`.
    void split(Position target, LaneMask some, Position otherwise);
    /// Ends the active lanes, and resumes the waiting lanes that are earliest in the code.
    void retire();
    void waitAt(const Op& op) {
        next = op.index + 1;
        barrier = &op;
        state = State::eWaiting;
        yield();
    }
    /// The number of scalar operations executed since resume() was last called.
    [[nodiscard]] std::uint64_t steps() const { return steps_; }

    const Launch* launch;
    const Region* regions; ///< The memory of each shader variable, as this subgroup's workgroup sees it.
    bool traced;
    std::uint32_t turn; ///< The subgroup's index in the order in which its workgroup's subgroups run.
    LaneMask present;   ///< The lanes that hold an invocation.
    Position next = 0;
    State state = State::eDone;
    const Op* barrier = nullptr; ///< The workgroup barrier at which the subgroup waits.
    ControlDependence control;

private:
    static void runBlocks(Subgroup& group);
    static void runKeepingInactive(Subgroup& group, const Op& op);
    void runOpByOp();
    void park(Position target, LaneMask lanes);
    void activate(const Parked& path) {
        next = path.next;
        active_ = path.lanes;
        activeCount_ = active_.count();
    }

    Workgroup* workgroup_;
    Checks* checks_;
    Outcome* outcome_;
    Slot firstShadow_;
    LaneMask active_;
    std::uint32_t activeCount_ = 0;
    Position firstParked_ = 0;
    std::uint64_t steps_ = 0;
    std::uint64_t turnEnd_ = 0;
    std::uint8_t* blocksRun_; ///< For each basic block, whether any subgroup has run it. The whole run shares it.
    Handler keepInactive_;
    std::vector<Parked> parked_;
};

} // namespace vksg::sim
