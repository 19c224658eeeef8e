#pragma once

#include "../execute/lane_mask.hpp"
#include "../operations.hpp"

#include <unordered_map>

/// Code coverage is recorded by wrapping operations' handler functions, so a kernel without it runs at full speed.
namespace vksg::sim {

struct Program;

/// The instrumentation points (probes) at which a program records code coverage, and the operations that have them.
struct Probes {
    static constexpr std::uint32_t none = ~0U;
    /// How one operation is instrumented for coverage. `probe` and `loopEntered` are indices into Survey::probes.
    struct Site {
        Handler run = nullptr; ///< The function that executes the operation, which the coverage wrapper calls.
        std::uint32_t probe = none;
        std::uint32_t loopEntered = none;
        bool testsData = false;    ///< The operation is a branch whose condition depends on the shader's inputs.
        bool testsBuiltIn = false; ///< The operation is a branch whose condition depends on a subgroup built-in.
    };
    Survey survey;
    std::vector<Site> sites;                         ///< How each operation of the program is instrumented.
    std::vector<std::vector<std::uint32_t>> inBlock; ///< For each basic block, the probes that count as hit if it runs.
};

/// Chooses the instructions to record coverage for, by a taint analysis. Call this before register allocation.
Probes findProbes(const Program& program, Slot temporaries);

/// Wraps the handler of each probed operation in one that records coverage. The handlers must already be set.
void attachProbes(Program& program);

/// Collects the coverage of one run of a kernel.
class Recorder {
public:
    void record(Subgroup& group, const Op& op);
    /// Returns the coverage of each instrumented instruction. `blocksRun` is nonzero for each basic block that ran.
    std::vector<Observation> finish(const Program& program, std::span<const std::uint8_t> blocksRun);

private:
    struct Invocations {
        std::uint32_t first = ~0U;
        std::uint32_t last = 0;
        void add(const Subgroup& group, LaneMask lanes);
    };
    struct State {
        Observation observation;
        Invocations entered;
        Invocations repeated;
        // The next three members detect a condition whose first outcome differs between a workgroup's subgroups.
        std::uint64_t workgroup = 0;
        std::uint32_t nextSubgroup = 0;
        std::bitset<Observation::eEventCount> inWorkgroup;
    };

    void recordRound(const Subgroup& group, const Op& op, State& state);
    void recordCondition(const Subgroup& group, Slot condition, State& state) const;

    std::vector<State> states_;
    std::uint64_t workgroup_ = 0;
    /// For each subgroup, the loops that it is in (innermost last), each with the lanes that took the back edge.
    std::unordered_map<const Subgroup*, std::vector<std::pair<Position, LaneMask>>> rounds_;
};

} // namespace vksg::sim
