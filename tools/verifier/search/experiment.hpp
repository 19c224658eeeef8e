#pragma once

#include "verifier/evidence.hpp"

namespace tools::verifier {

/// The generated values behind each fault, by the fault's identity.
using Causes = std::map<std::uint64_t, Targets>;

/// The runs of one input, which can be extended to more sizes once the first ones look promising.
class Experiment {
public:
    /// A workgroup is stopped after `stepLimit` steps, unless a run at another subgroup size shows how many it needs.
    Experiment(Runner& runner, const Choices& choices, std::uint64_t stepLimit)
        : input(runner.maker.make(choices)), runner_(&runner), stepLimit_(stepLimit) {}

    /// Runs the input at these subgroup sizes, enlarging generated buffers that are overrun. Throws TooMuchWork.
    void run(SizeSet sizes);
    /// Reruns fault-free sizes with workgroups interleaved, if the shader has atomics or fences. Throws TooMuchWork.
    void interleave();
    /// Summarizes the runs without comparing their results. Only `inFull` keeps the notes about races.
    Trial summarize(Causes& causes, bool inFull);
    /// Adds to `trial` how the fault-free sizes compare, except for the pairs in `settled`. Only `inFull` compares the
    /// two schedules of each size.
    void compare(Trial& trial, bool inFull, const std::set<std::pair<SubgroupSize, SubgroupSize>>& settled);

    [[nodiscard]] Yield yieldOf(const Run& run) const;
    [[nodiscard]] bool allTimedOut() const;
    /// Whether fault-free subgroup sizes differ in how much of some buffer they changed, or up to which offset.
    [[nodiscard]] bool coversUnequally() const;
    [[nodiscard]] const sim::Kernel& kernel() const { return *runs.begin()->second.kernel; }
    /// The generated values that decide when a loop ends.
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
