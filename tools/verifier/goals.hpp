#pragma once

#include "verifier/runner.hpp"

/// Tracks coverage goals: what the runs must have exercised for a pass to be meaningful.
namespace tools::verifier {

using Event = sim::Observation::Event;
using Events = decltype(sim::Observation::events);
using ProbeKind = sim::Probe::Kind;

/// Returns the shader inputs that affect any probe (an instruction instrumented for coverage) of this kind.
sim::Origins originsOf(const sim::Kernel& kernel, ProbeKind kind);
/// Returns the outcomes, such as "reached" or "true in all lanes", that the fuzzer seeks at a coverage point.
Events eventsOfInterest(ProbeKind kind);

/// A coverage goal that no input met at some subgroup sizes.
struct UnmetGoal {
    bool isCritical; ///< The goal is to reach code that depends on subgroups.
    Event event;
    Place place;
    std::vector<Choice> controls{}; ///< The generated values that decide whether the goal is met.
    SizeSet sizes{};
};

/// The coverage of each probe (an instrumented point in the shader) at each subgroup size, over all runs.
class Goals {
public:
    /// Registers a specialized shader's coverage goals, so that they are reported as unmet even if no run succeeds.
    void expect(const sim::Kernel& kernel);
    void add(const Run& run);
    /// Whether a run adds coverage. Unless `onlyGoals` is set, a new outcome of a comparison in the shader counts too.
    [[nodiscard]] bool isAdvancedBy(const Run& run, bool onlyGoals);
    [[nodiscard]] Events seen(const sim::Kernel& kernel, std::size_t probe, SubgroupSize size);
    /// Whether any basic block (eBlock), or subgroup-dependent instruction (eCritical), has yet to run at this size.
    [[nodiscard]] bool leavesUnreached(ProbeKind kind, SubgroupSize size) const;
    /// Returns the unmet coverage goals, merged by source line. Subgroup code and barriers that never ran come first.
    [[nodiscard]] std::vector<UnmetGoal> unmet(SizeSet sizes, const Runner& runner) const;

private:
    struct Goal {
        const sim::Kernel* kernel = nullptr;
        const sim::Probe* probe = nullptr;
        std::array<Events, SizeSet::all().size()> seen{};
        /// The events that occurred in every run, by instrumented point and subgroup size, such as "is reachable".
        std::map<std::pair<const sim::Probe*, SubgroupSize>, Events> always{};

        [[nodiscard]] Events missing(SubgroupSize size, bool isOneSubgroup) const;
    };

    std::map<std::tuple<ProbeKind, std::uint32_t, std::size_t>, Goal> goals_;
    std::map<const sim::Kernel*, std::vector<Goal*>> byKernel_;
};

} // namespace tools::verifier
