#pragma once

#include "verifier/evidence.hpp"

namespace tools::verifier {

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
    /// Summarizes the runs without comparing results. `causes` caches each fault's causes by the fault's identity.
    Trial summarize(std::map<std::uint64_t, Targets>& causes, bool withRaceNotes);
    /// Adds to `trial` the comparisons between fault-free sizes, except for pairs for which `isSettled` is true.
    void compare(Trial& trial, bool withSchedules, const std::function<bool(SubgroupSize, SubgroupSize)>& isSettled);

    [[nodiscard]] Trial::Result resultOf(const Run& run) const;
    /// Whether fault-free subgroup sizes differ in how much of some buffer they changed, or up to which offset.
    [[nodiscard]] bool coversUnequally() const;

    Input input;
    std::map<SubgroupSize, Run> runs;
    std::map<SubgroupSize, Run> interleaved;

private:
    [[nodiscard]] std::uint64_t stepLimitAt(SubgroupSize size) const;
    [[nodiscard]] std::vector<Way> waysDue(SizeSet sizes) const;
    void classify(const Run& run, const sim::Fault& fault, Incident& incident) const;
    void compareWithExpected(Comparer& comparer, Trial& trial);
    Targets causesOf(const Run& run, const sim::Fault& fault, std::map<std::uint64_t, Targets>& known);

    Runner* runner_;
    std::uint64_t stepLimit_;
};

} // namespace tools::verifier
