#pragma once

#include "verifier/goals.hpp"

namespace tools::verifier {

/// Ways to get new choices from old ones. The results may repeat each other. It refers to the runner.
class Mutator {
public:
    explicit Mutator(const Runner& runner);

    /// Random data and large lengths, in as many workgroups as the shader tells apart.
    [[nodiscard]] Choices first() const;
    /// Each standard pattern, with other lengths and numbers of workgroups between them.
    [[nodiscard]] std::vector<Choices> standard(const Choices& base) const;
    /// Lowers every integer parameter to `length` at the most.
    [[nodiscard]] Choices withLength(Choices from, std::uint64_t length) const;
    /// Other values of one open constant each.
    [[nodiscard]] std::vector<Choices> ofConstants(const Choices& from) const;

    /// Changes that may give one operand of a comparison the value of the other, or a value beside it. `placements`
    /// say where in a buffer that value goes, as patternOf() reads them.
    [[nodiscard]] std::vector<Choices> atComparison(const Choices& from, const Targets& targets, double own,
                                                    double other, std::span<const std::string_view> placements) const;
    /// Changes that may make a loop longer.
    [[nodiscard]] std::vector<Choices> atLoop(const Choices& from, const Targets& targets) const;

    /// The next step from an input whose `targets` did not suit the shader, for their data and for their parameters.
    [[nodiscard]] static Choices withTamerData(Choices from, const Targets& targets);
    [[nodiscard]] Choices withSmallerValues(Choices from, const Targets& targets) const;
    [[nodiscard]] static Choices withFewerGroups(Choices from);
    /// Each of the parameters alone as a flag, an offset or a stride would be.
    [[nodiscard]] std::vector<Choices> ofSingleValues(const Choices& from, const Targets& targets) const;

private:
    [[nodiscard]] bool isInteger(std::size_t parameter) const;
    [[nodiscard]] Choices withValue(Choices from, std::size_t parameter, double value) const;

    const Runner* runner_;
    Groups groups_{1, 1, 1};
    std::vector<std::uint64_t> lengths_; ///< The values that all integers get together, from the largest.
};

} // namespace tools::verifier
