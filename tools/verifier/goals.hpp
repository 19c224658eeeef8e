#pragma once

#include "verifier/runner.hpp"

/// Tracks coverage goals: what the runs must have exercised for a pass to be meaningful.
namespace tools::verifier {

using Event = sim::Observation::Event;
using Events = decltype(sim::Observation::events);

/// Returns the inputs that affect any probe (an instrumented point in the shader) of this kind.
sim::Origins originsOf(const sim::Survey& survey, sim::Probe::Kind kind);

/// A coverage goal that no input met at some subgroup sizes.
struct UnmetGoal {
    sim::Probe::Kind kind;
    Event event;
    Place place;
    SizeSet sizes;
    std::vector<Choice> controls{}; ///< The generated values that decide whether the goal is met.
};

/// The coverage of each probe (an instrumented point in the shader) at each subgroup size, over all runs.
class Goals {
public:
    /// Registers a kernel's coverage goals, so that they are reported even if no run of it is usable.
    void expect(const sim::Kernel& kernel) { goalsOf(kernel); }
    /// Whether a run added code coverage. Unless `onlyGoals` is set, a new outcome of a comparison also counts.
    [[nodiscard]] bool isAdvancedBy(const Run& run, bool onlyGoals);
    void add(const Run& run);
    [[nodiscard]] Events seen(const sim::Kernel& kernel, std::size_t probe, SubgroupSize size);

    [[nodiscard]] bool leavesCodeUnreached(SubgroupSize size) const;
    /// Returns the unmet coverage goals, merged by source line. Subgroup code and barriers that never ran come first.
    [[nodiscard]] std::vector<UnmetGoal> unmet(SizeSet sizes, SizeSet holdingWorkgroup, const InputMaker& maker) const;
    /// Returns how many basic blocks ran at any of these subgroup sizes, and the total number of blocks.
    [[nodiscard]] std::pair<std::size_t, std::size_t> countBlocks(SizeSet sizes) const;

private:
    static constexpr std::size_t sizeCount = SizeSet::all().size();
    struct Goal {
        const sim::Kernel* kernel = nullptr; ///< The first kernel that had the probe.
        const sim::Probe* probe = nullptr;
        std::array<Events, sizeCount> seen{};
        /// The events that every run reported, by probe and subgroup size. They tell whether the code is reachable.
        std::map<std::pair<const sim::Probe*, std::uint32_t>, Events> always{};
    };

    const std::vector<Goal*>& goalsOf(const sim::Kernel& kernel);
    static Events missing(const Goal& goal, SubgroupSize size, bool isOneSubgroup);

    std::map<std::tuple<sim::Probe::Kind, std::uint32_t, std::size_t>, Goal> goals_;
    std::map<const sim::Kernel*, std::vector<Goal*>> byKernel_;
};

} // namespace tools::verifier
