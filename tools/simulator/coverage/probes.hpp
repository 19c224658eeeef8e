#pragma once

#include "../execute/lane_mask.hpp"
#include "../operations.hpp"

#include <unordered_map>

/// Probes work by taking the place of operations' handlers, so a kernel without them pays nothing.
namespace vksg::sim {

struct Program;

/// The probes of a program, and where they are attached.
struct Probes {
    static constexpr std::uint32_t none = ~0U;
    /// What is known of one operation. The numbers are indices into Survey::probes.
    struct Site {
        Handler run = nullptr; ///< The handler that the operation had before a probe took its place.
        std::uint32_t probe = none;
        std::uint32_t loopEntered = none;
        bool testsData = false;    ///< The operation is a branch whose condition has origins.
        bool testsBuiltIn = false; ///< The operation is a branch whose condition depends on a subgroup built-in.
    };
    Survey survey;
    std::vector<Site> sites;                         ///< By position.
    std::vector<std::vector<std::uint32_t>> inBlock; ///< The probes that each of Program::blocks reaches.
};

/// Finds the probes by a taint analysis, which must come before registers are allocated.
Probes findProbes(const Program& program, Slot temporaries);

/// Puts the probes in the place of handlers, once the program has those.
void attachProbes(Program& program);

/// What the probes have seen so far in one run.
class Recorder {
public:
    void record(Subgroup& group, const Op& op);
    /// `blocksRun` says which of Program::blocks ran.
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
        // A vote is compared between subgroups the first time that each of a workgroup's subgroups comes to it.
        std::uint64_t workgroup = 0;
        std::uint32_t nextSubgroup = 0;
        std::bitset<Observation::eEventCount> inWorkgroup;
    };

    void recordRound(const Subgroup& group, const Op& op, State& state);
    void recordCondition(const Subgroup& group, Slot condition, State& state) const;

    std::vector<State> states_;
    std::uint64_t workgroup_ = 0;
    /// The loops that each subgroup is in, with the innermost last, and the lanes that have been round them.
    std::unordered_map<const Subgroup*, std::vector<std::pair<Position, LaneMask>>> rounds_;
};

} // namespace vksg::sim
