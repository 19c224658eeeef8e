#pragma once

#include "verifier/search/mutations.hpp"

namespace tools::verifier {

struct Candidate {
    Choices choices;
    /// Whether to run the input at all subgroup sizes even if the first two show no new coverage and no new fault.
    bool isCertain = false;
    bool isLong = false;              ///< Whether the input runs with the higher step limit, tuning::longRun.
    std::function<bool()> isNeeded{}; ///< If set, tells whether the coverage that this input aims at is still missing.
};

/// Chooses the inputs to try, and their order. The constructor's arguments must outlive it.
class InputQueue {
public:
    /// Starts with `first`, if that is given and suits the shader.
    InputQueue(const Runner& runner, Goals& goals, std::optional<Choices> first);

    /// Returns the next input that is still worth trying. A search that `isStuck` also gets random ones.
    std::optional<Candidate> next(bool isStuck);
    /// Takes the first input with comparable results as the base, and queues it again with each data pattern.
    void startFrom(const Choices& first, const Targets& loopBounds);
    /// Queues simpler versions of an input that gave no usable result. `blamed` holds the values at fault, if known.
    void repair(const Candidate& failed, const Targets& blamed, bool timedOut);
    /// Queues inputs that try other constants, and the loop and comparison outcomes that `run` left missing.
    void aim(const Choices& from, const Run& run);
    void markTriedInFull(const Choices& choices) { tried_[choices] = std::max(tried_[choices], 2); }

    const Mutator mutator;
    std::optional<Choices> base;
    bool groupsFollowSize = false; ///< Later inputs get as many workgroups as give each size the same work.

private:
    void add(std::size_t rank, Candidate candidate);
    bool isNew(Candidate& candidate);
    void aimAtProbe(const Choices& from, const Run& run, std::size_t index, const sim::Origins& ofUnreached);

    const Runner* runner_;
    Goals* goals_;
    std::multimap<std::size_t, Candidate> queue_; ///< The inputs to try, lowest rank first.
    std::size_t rank_ = 0;                        ///< The key in `queue_` of the input that is being tried.
    std::size_t aims_ = 0;                        ///< Counts coverage-directed inputs, to rank the next one.
    std::size_t count_ = 0;                       ///< The number of inputs that next() has returned.
    std::size_t randomInputs_ = 0;
    std::map<Choices, int> tried_;  ///< How thoroughly each input has been run: 1, 2 if in full, 4 if for longer.
    std::set<const void*> aimedAt_; ///< The kernels, loops and comparisons that queued inputs have aimed at.
    std::vector<Choices> corpus_;   ///< The inputs that added coverage.
    std::vector<Choices> failures_; ///< The inputs that failed before there was a base.
    Targets suspects_;              ///< The values behind the latest fault, or those that guard unreached code.
};

} // namespace tools::verifier
