#pragma once

#include "verifier/runner.hpp"

/// The second part of the verifier, which knows what the runs should have done for a pass to mean something.
namespace tools::verifier {

using Event = sim::Observation::Event;
using Events = decltype(sim::Observation::events);

/// The origins of all the probes of one kind.
sim::Origins originsOf(const sim::Survey& survey, sim::Probe::Kind kind);

/// Something that no input made the shader do at these sizes.
struct UnmetGoal {
    sim::Probe::Kind kind;
    Event event;
    Place place;
    SizeSet sizes;
    std::vector<Choice> controls{}; ///< The made-up things that decide it.
};

/// The events that each probe of a shader has seen at each size, over all inputs and all choices of constants.
class Goals {
public:
    /// Makes goals of a kernel's probes, even if no run of it ever counts.
    void expect(const sim::Kernel& kernel) { goalsOf(kernel); }
    /// Whether a run met a goal that was unmet at its size, or unless `onlyGoals`, gave a comparison a new outcome.
    [[nodiscard]] bool isAdvancedBy(const Run& run, bool onlyGoals);
    /// Counts the goals that a run met.
    void add(const Run& run);
    [[nodiscard]] Events seen(const sim::Kernel& kernel, std::size_t probe, SubgroupSize size);

    [[nodiscard]] bool leavesCodeUnreached(SubgroupSize size) const;
    /// The unmet goals, each once for a line, with unreached subgroup code first.
    [[nodiscard]] std::vector<UnmetGoal> unmet(SizeSet sizes, SizeSet holdingWorkgroup, const InputMaker& maker) const;
    /// The number of blocks that any of these sizes has reached, and the number that there are.
    [[nodiscard]] std::pair<std::size_t, std::size_t> countBlocks(SizeSet sizes) const;

private:
    static constexpr std::size_t sizeCount = SizeSet::all().size();
    struct Goal {
        const sim::Kernel* kernel = nullptr; ///< The first kernel that had the probe.
        const sim::Probe* probe = nullptr;
        std::array<Events, sizeCount> seen{};
        /// For each kernel's probe and size: the events that all its runs had, which say whether it is reachable.
        std::map<std::pair<const sim::Probe*, std::uint32_t>, Events> always{};
    };

    const std::vector<Goal*>& goalsOf(const sim::Kernel& kernel);
    static Events missing(const Goal& goal, SubgroupSize size, bool isOneSubgroup);

    std::map<std::tuple<sim::Probe::Kind, std::uint32_t, std::size_t>, Goal> goals_;
    std::map<const sim::Kernel*, std::vector<Goal*>> byKernel_;
};

} // namespace tools::verifier
