#pragma once

#include "verifier/comparison/scalars.hpp"

/// Compares the results of runs, using the type and rounding error that the simulator recorded for each scalar.
namespace tools::verifier {

/// Compares the results of one input's runs. Runs that differ are repeated with tracking of rounding errors and of the
/// order of atomics. The constructor's arguments must outlive this object.
class Comparer {
public:
    Comparer(Runner& runner, const Input& input) : runner_(&runner), input_(&input) {}

    /// Compares the results of two runs. If `b` is null, compares `a` with the results that the user gave in --expect.
    Comparison compare(const Run& a, const Run* b);

private:
    using Traced = std::shared_ptr<const Run>;

    Traced trace(const Run& run, std::uint32_t schedule, bool unrounded);
    [[nodiscard]] Contents contentsOf(std::size_t index, const Run* run) const;
    Comparison compareResource(std::size_t index, const Run& a, const Run* b);
    /// Compares buffer `index` of two runs. If they used exact arithmetic, `rounded` holds the same runs with rounding.
    Comparison compareScalars(std::size_t index, const Run& a, const Run* b, std::span<const Traced> rounded = {});
    Comparison compareRescheduled(std::size_t index, const Run& a, const Run& b, std::size_t written,
                                  const Difference& inPlace);

    Runner* runner_;
    const Input* input_;
    std::map<std::tuple<std::uint32_t, std::uint32_t, sim::LaneOrder, std::uint32_t, bool>, Traced> traced_;
};

/// Turns a mismatch into a finding for the report. `labels` name the two runs compared, as in "at size 32".
Finding findingOf(const Comparison& comparison, const std::array<std::string, 2>& labels);

} // namespace tools::verifier
