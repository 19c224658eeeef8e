#pragma once

#include "verifier/evidence.hpp"

namespace tools::verifier {

/// The generated buffers and scalars that each fault depends on, keyed by the fault's hash (Finding::identity).
using Causes = std::map<std::uint64_t, Targets>;

/// The simulator runs of one test input. More subgroup sizes can be added once the first ones look promising.
class Experiment {
public:
    /// `stepLimit` limits each workgroup's steps. Once a run finishes, later runs' limits come from its step count.
    Experiment(Runner& runner, const Choices& choices, std::uint64_t stepLimit)
        : input(runner.maker.make(choices)), runner_(&runner), stepLimit_(stepLimit) {}

    /// Runs the input at these subgroup sizes, enlarging generated buffers that are overrun. Throws TooMuchWork.
    void run(SizeSet sizes);
    /// Reruns each fault-free run with workgroups interleaved, if the shader has atomics or fences. Throws TooMuchWork.
    void interleave();
    /// Collects the runs' faults, without comparing output. Races that are only warnings are kept only if `inFull`.
    Trial summarize(Causes& causes, bool inFull);
    /// Compares the output of the fault-free subgroup sizes, and adds mismatches to `trial`. Pairs in `settled` are
    /// known to differ, and may be skipped. `inFull` also compares each size's in-order and interleaved runs.
    void compare(Trial& trial, bool inFull, const std::set<std::pair<SubgroupSize, SubgroupSize>>& settled);

    [[nodiscard]] Yield yieldOf(const Run& run) const;
    [[nodiscard]] bool allTimedOut() const;
    /// Whether fault-free subgroup sizes differ in how much of some buffer they changed, or up to which offset.
    [[nodiscard]] bool coversUnequally() const;
    [[nodiscard]] const sim::Kernel& kernel() const { return *runs.begin()->second.kernel; }
    /// Returns the generated buffers and scalars that any loop's exit condition depends on.
    [[nodiscard]] Targets loopBounds() const {
        return runner_->maker.madeUp(kernel(), originsOf(kernel(), ProbeKind::eLoop));
    }

    Input input;
    std::map<SubgroupSize, Run> runs;
    std::map<SubgroupSize, Run> interleaved;

private:
    [[nodiscard]] std::uint64_t stepLimitAt(SubgroupSize size) const;
    Targets causesOf(const Run& run, const sim::Fault& fault, Causes& known);
    Incident incidentOf(const Run& run, const sim::Fault& fault, Causes& known);
    void compareWithExpected(Comparer& comparer, Trial& trial);

    Runner* runner_;
    std::uint64_t stepLimit_;
};

} // namespace tools::verifier
