#pragma once

#include "verifier/search/mutations.hpp"

namespace tools::verifier {

struct Candidate {
    Choices choices;
    /// Whether to run the input at all subgroup sizes, even if trial runs at two show no new coverage or fault.
    bool isCertain = false;
    bool isLong = false;              ///< Whether the input gets a higher step limit, as a retry after a timeout.
    std::function<bool()> isNeeded{}; ///< If set, returns false once other inputs have met this one's coverage goal.
};

/// The fuzzer's priority queue of test inputs. The constructor's arguments must outlive it.
class InputQueue {
public:
    /// Queues `first` as the first input if it is given and matches the shader's resources, and otherwise a default.
    InputQueue(const Runner& runner, Goals& goals, std::optional<Choices> first);

    /// Returns the next input worth trying. If `isStuck` (fuzzing makes no headway), random mutations are mixed in.
    std::optional<Candidate> next(bool isStuck);
    /// Restarts the queue from `first`, the first input with usable output, by queueing it with each data pattern.
    void startFrom(const Choices& first, const Targets& loopBounds);
    /// Queues simpler versions of an input that gave no usable output. `blamed` holds the values behind its faults.
    void repair(const Candidate& failed, const Targets& blamed, bool timedOut);
    /// Queues mutations of `from` with other specialization constants, or aimed at branch outcomes that `run` missed.
    void aim(const Choices& from, const Run& run);
    void markTriedInFull(const Choices& choices) { tried_[choices] = std::max(tried_[choices], 2); }

    const Mutator mutator;
    std::optional<Choices> base;
    bool groupsFollowSize = false; ///< Whether to scale workgroup counts to give each subgroup size the same work.

private:
    void add(std::size_t rank, Candidate candidate);
    bool isNew(Candidate& candidate);
    void aimAtProbe(const Choices& from, const Run& run, std::size_t index, const sim::Origins& ofUnreached);

    const Runner* runner_;
    Goals* goals_;
    std::multimap<std::size_t, Candidate> queue_; ///< The inputs to try, lowest rank first.
    std::size_t rank_ = 0;                        ///< The priority (key in `queue_`) of the input now being tried.
    std::size_t aims_ = 0;  ///< How many inputs were queued to reach new coverage. It is the next one's priority.
    std::size_t count_ = 0; ///< The number of inputs that next() has returned.
    std::size_t randomInputs_ = 0;
    std::map<Choices, int> tried_;  ///< How thoroughly each input was tried. Only a more thorough retry is run.
    std::set<const void*> aimedAt_; ///< The specialized shaders, loops and comparisons already targeted by mutations.
    std::vector<Choices> corpus_;   ///< The inputs that added coverage.
    std::vector<Choices> failures_; ///< The inputs that failed before any input gave usable output.
    Targets suspects_; ///< The inputs to mutate most: those that caused the last fault or control unreached code.
};

} // namespace tools::verifier
