#pragma once

#include "verifier/runner.hpp"

namespace tools::verifier {

/// What an input is good for.
enum class Worth : std::uint8_t {
    eShows,
    eNothingWritten, ///< Its faults count, but their absence does not.
    eMostlyOutside,  ///< The same. Most accesses lay outside a made-up image that could not grow to hold them.
    eNothingFinite,  ///< The same.
    eUnsuitable,     ///< What was made up is at fault, and not the shader.
    eTooSlow,        ///< What was made up keeps the shader busy for too long.
    eGroupsCollide,  ///< A made-up number of workgroups race with each other at every size.
    eGroupsOverrun,  ///< They run out of bounds at every size.
};

/// One input, run at several sizes with full subgroups in index order.
struct Experiment {
    Input input;
    Worth worth = Worth::eShows;
    std::vector<Run> runs{}; ///< Those nearest to size 32 first.
    /// The fault that keeps the input from counting, at all sizes or only at the `spared` ones.
    std::optional<sim::Fault> obstacle{};
    SizeSet spared{}; ///< At these, a made-up parameter is no lane of the subgroup or makes a shift too long.

    [[nodiscard]] bool counts() const { return worth <= Worth::eNothingFinite; }
};

/// Grows the input to fit every size, runs it, and asks who is to blame for its faults. `longestRun` is the most steps
/// that a workgroup has needed so far.
Experiment conduct(Runner& runner, Input input, SizeSet sizes, std::uint64_t longestRun);

/// The steps that a run with so many lanes may take, given one that ended.
std::uint64_t stepLimitBeside(const Run& finished, std::uint32_t lanes, const Job& job);

bool isFault(const sim::Fault& fault, const Job& job);
bool hasFault(const Run& run, const Job& job);

/// From the size nearest to 32 to the farthest.
std::vector<SubgroupSize> byDistanceFrom32(SizeSet sizes);

} // namespace tools::verifier
