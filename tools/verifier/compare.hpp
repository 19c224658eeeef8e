#pragma once

#include "verifier/order.hpp"

#include <mutex>
#include <tuple>

namespace tools::verifier {

/// Compares the finished runs of one input. A difference is excused only if further runs show a harmless cause for it.
/// Any number of threads may use it at once. It refers to its arguments.
class Comparer {
public:
    Comparer(Runner& runner, const Input& input) : runner_(&runner), input_(&input) {}

    [[nodiscard]] bool areIdentical(const Run& a, const Run& b) const;
    Comparison compare(const Run& a, const Run& b);
    /// The order of atomics excuses nothing here.
    Comparison compareWithExpected(const Run& run);

private:
    struct Rerun {
        std::once_flag once;
        Run run;
    };
    using Traced = std::shared_ptr<const Run>;

    Traced trace(Way way, std::uint32_t schedule = 0, bool unrounded = false);
    /// Without `b`, with what is expected.
    Comparison compareAll(const Run& a, const Run* b);
    Comparison compareResource(std::size_t index, const Run& a, const Run* b);
    Comparison compareUpTo(std::size_t end, std::size_t index, const Run& a, const Run* b);
    Comparison compareOtherOrders(std::size_t index, const Run& a, const Run& b, std::size_t end,
                                  const Difference& inPlace);
    Comparison compareTraced(const Run& a, const Run* b);

    Runner* runner_;
    const Input* input_;
    std::mutex mutex_;
    std::map<std::tuple<std::uint32_t, std::uint32_t, sim::LaneOrder, std::uint32_t, bool>, std::shared_ptr<Rerun>>
        reruns_;
};

/// The finding for a comparison that is not Relation::eSame. `labels` are such as "at size 32".
Finding findingOf(const Comparison& comparison, const std::array<std::string, 2>& labels, const Resources& resources);

} // namespace tools::verifier
