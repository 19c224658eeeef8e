#pragma once

#include "verifier/comparison/scalars.hpp"

/// The fourth part of the verifier, which compares results by their own marks, whatever the input was made of.
namespace tools::verifier {

/// Compares the finished runs of one input, and repeats them with tracing where they differ. It refers to its
/// arguments.
class Comparer {
public:
    Comparer(Runner& runner, const Input& input) : runner_(&runner), input_(&input) {}

    /// Compares two runs, or without `b`, one with what the job expects. The order of atomics excuses nothing there.
    Comparison compare(const Run& a, const Run* b);

private:
    using Traced = std::shared_ptr<const Run>;

    Traced trace(Way way, std::uint32_t schedule, bool unrounded);
    [[nodiscard]] Contents contentsOf(std::size_t index, const Run* run) const;
    Comparison compareResource(std::size_t index, const Run& a, const Run* b);
    /// `rounded` has the two runs whose comparisons rounding decided, if `a` and `b` are the same runs without that.
    Comparison compareScalars(std::size_t index, const Run& a, const Run* b, std::span<const Traced> rounded = {});

    Runner* runner_;
    const Input* input_;
    std::map<std::tuple<std::uint32_t, std::uint32_t, sim::LaneOrder, std::uint32_t, bool>, Traced> traced_;
};

/// The finding for a comparison that is not Relation::eSame. `labels` are such as "at size 32".
Finding findingOf(const Comparison& comparison, const std::array<std::string, 2>& labels);

} // namespace tools::verifier
