#pragma once

#include "verifier/inputs/input.hpp"

namespace tools::verifier {

/// Thrown when a dispatch exceeds its limit on the total number of simulated steps.
struct TooMuchWork : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// The simulator's settings for one run. sim::Dispatch documents the members that follow `behaviour`.
struct RunSettings {
    sim::Behaviour behaviour;
    std::uint64_t stepLimit = sim::defaultStepLimit;
    std::uint32_t schedule = sim::inOrder;
    bool traced = false;
    bool unrounded = false;

    [[nodiscard]] std::uint32_t lanes() const { return behaviour.lanes != 0 ? behaviour.lanes : behaviour.size; }
    [[nodiscard]] SubgroupSize size() const { return SizeSet::all().nearest(behaviour.size); }
};

struct Run {
    RunSettings settings;
    const sim::Kernel* kernel = nullptr;
    Groups groups{};
    std::vector<SharedBytes> memory{}; ///< The final contents of each buffer and image, by resource index.
    sim::Outcome outcome{};            ///< The simulator's report. It has data on each write only if settings.traced.
    bool isClean = false;              ///< The run finished with no fault, apart from any that the user allowed.
    Overruns overruns{};
    std::set<std::size_t> writtenParameters{};
};

/// Runs a shader on the simulator, and counts the work against the fuzzing budget. The Job must outlive the Runner.
class Runner {
public:
    /// Throws BadInput, TooMuchWork and sim::Refusal.
    Runner(const Job& asked, const sim::Shader& shader);

    /// Runs an input once for each of `settings`, in parallel if runs are long. The simulator must accept the input's
    /// specialization constants at each subgroup size. Throws TooMuchWork.
    std::vector<Run> run(const Input& input, std::span<const RunSettings> settings);
    Run run(const Input& input, const RunSettings& settings) { return std::move(run(input, {&settings, 1})[0]); }

    /// Returns a workgroup's step limit for subgroups of `lanes` lanes, based on a finished run of the same input.
    [[nodiscard]] std::uint64_t stepLimitBeside(const Run& finished, std::uint32_t lanes) const;
    [[nodiscard]] std::size_t writableBytes(const Input& input) const;
    /// Estimates a run's cost, in units of about a nanosecond, if each subgroup had `lanes` active lanes.
    static std::uint64_t workOf(const Run& run, std::uint32_t lanes);
    [[nodiscard]] double budgetLeft() const;
    /// Whether the work is so far over budget that no more runs may start. Always false if the user gave every input.
    [[nodiscard]] bool isOverdrawn() const;

    const Job& job;
    const Subject subject;
    const Resources resources;
    InputMaker maker{job, subject, resources};
    std::uint64_t work = 0;          ///< The cost of the runs and comparisons so far.
    std::set<std::size_t> reordered; ///< The indices of buffers whose element order was seen to depend on atomics.
    std::set<std::size_t> ranges;    ///< The indices of buffers that hold offsets allocated with an atomic counter.

private:
    [[nodiscard]] Run execute(const Input& input, Run run) const;

    std::uint64_t lastSteps_ = 0;
};

} // namespace tools::verifier
