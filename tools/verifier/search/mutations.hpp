#pragma once

#include "verifier/goals.hpp"

namespace tools::verifier {

/// Derives new inputs from earlier ones, as a fuzzer does. It may return duplicates. The runner must outlive it.
class Mutator {
public:
    explicit Mutator(const Runner& runner);

    /// Returns the first input to try: random data, large integers, and several workgroups if that can matter.
    [[nodiscard]] Choices first() const;
    /// Returns an input for each built-in data pattern, interleaved with inputs of other lengths and workgroup counts.
    [[nodiscard]] std::vector<Choices> standard(const Choices& base) const;
    /// Returns `from` with every generated integer scalar (such as a push constant) capped at `length`.
    [[nodiscard]] Choices withLength(Choices from, std::uint64_t length) const;
    /// Returns inputs that vary the specialization constants the user left unset: one at a time, then several at once.
    [[nodiscard]] std::vector<Choices> ofConstants(const Choices& from) const;

    /// Returns inputs that try to move a comparison's operand from `own` to `other` (the opposite operand) or next to
    /// it. `placements` are patternOf() prefixes, such as "all:", that select the buffer elements to change.
    [[nodiscard]] std::vector<Choices> atComparison(const Choices& from, const Targets& targets, double own,
                                                    double other, std::span<const std::string_view> placements) const;
    /// Returns inputs that change `targets`, the values that control a loop's exit, to vary its iteration count.
    [[nodiscard]] std::vector<Choices> atLoop(const Choices& from, const Targets& targets) const;

    /// Each of the next three functions simplifies an input that failed: its data, its scalars or its workgroup count.
    [[nodiscard]] static Choices withTamerData(Choices from, const Targets& targets);
    [[nodiscard]] Choices withSmallerValues(Choices from, const Targets& targets) const;
    [[nodiscard]] static Choices withFewerGroups(Choices from);
    /// Returns inputs that each set one integer scalar to 0, 1 or a large value, as a flag or stride may need.
    [[nodiscard]] std::vector<Choices> ofSingleValues(const Choices& from, const Targets& targets) const;

private:
    [[nodiscard]] bool isInteger(std::size_t parameter) const;
    [[nodiscard]] Choices withValue(Choices from, std::size_t parameter, double value) const;

    const Runner* runner_;
    Groups groups_{1, 1, 1};
    std::vector<std::uint64_t> lengths_; ///< The values to give all integer parameters at once, largest first.
};

} // namespace tools::verifier
