#pragma once

#include "verifier/goals.hpp"

namespace tools::verifier {

/// Derives new inputs from earlier ones, as a fuzzer does. It may return duplicates. The runner must outlive it.
class Mutator {
public:
    explicit Mutator(const Runner& runner);

    /// Returns the first input to try: random data, large lengths, and as many workgroups as the shader tells apart.
    [[nodiscard]] Choices first() const;
    /// Returns an input for each built-in data pattern, interleaved with inputs of other lengths and workgroup counts.
    [[nodiscard]] std::vector<Choices> standard(const Choices& base) const;
    /// Lowers every integer parameter to `length` at the most.
    [[nodiscard]] Choices withLength(Choices from, std::uint64_t length) const;
    /// Returns inputs that each change one specialization constant that the user left unset.
    [[nodiscard]] std::vector<Choices> ofConstants(const Choices& from) const;

    /// Changes that may give one operand of a comparison the value of the other, or a value beside it. `placements`
    /// say where in a buffer that value goes, as patternOf() reads them.
    [[nodiscard]] std::vector<Choices> atComparison(const Choices& from, const Targets& targets, double own,
                                                    double other, std::span<const std::string_view> placements) const;
    /// Changes that may make a loop longer.
    [[nodiscard]] std::vector<Choices> atLoop(const Choices& from, const Targets& targets) const;

    /// Each of the next three functions simplifies an input that failed: its data, its scalars or its workgroup count.
    [[nodiscard]] static Choices withTamerData(Choices from, const Targets& targets);
    [[nodiscard]] Choices withSmallerValues(Choices from, const Targets& targets) const;
    [[nodiscard]] static Choices withFewerGroups(Choices from);
    /// Returns inputs that each set one scalar parameter to a value typical of a flag, an offset or a stride.
    [[nodiscard]] std::vector<Choices> ofSingleValues(const Choices& from, const Targets& targets) const;

private:
    [[nodiscard]] bool isInteger(std::size_t parameter) const;
    [[nodiscard]] Choices withValue(Choices from, std::size_t parameter, double value) const;

    const Runner* runner_;
    Groups groups_{1, 1, 1};
    std::vector<std::uint64_t> lengths_; ///< The values to give all integer parameters at once, largest first.
};

} // namespace tools::verifier
