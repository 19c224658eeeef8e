#pragma once

#include "verifier/goals.hpp"

namespace tools::verifier {

/// The fuzzer's mutator, which derives new test inputs from earlier ones. The Runner must outlive it.
class Mutator {
public:
    explicit Mutator(const Runner& runner);

    /// Returns the first input to try: random data, large integers, and several workgroups if that can matter.
    [[nodiscard]] Choices first() const;
    /// Returns a copy of `base` for each built-in data pattern, and copies with other integers or workgroup counts.
    [[nodiscard]] std::vector<Choices> standard(const Choices& base) const;
    /// Returns inputs that vary the specialization constants the user left unset: one at a time, then several at once.
    [[nodiscard]] std::vector<Choices> ofConstants(const Choices& from) const;
    /// Returns mutations of `from` that try to flip a comparison in the shader, by changing `targets` so that an
    /// operand goes from `own` to about `other`. `placements`, such as "all:", select the buffer elements to change.
    [[nodiscard]] std::vector<Choices> atComparison(const Choices& from, const Targets& targets, double own,
                                                    double other,
                                                    std::initializer_list<std::string_view> placements) const;
    /// Returns mutations of `from` that vary a loop's iteration count. `targets` are the inputs that control its exit.
    [[nodiscard]] std::vector<Choices> atLoop(const Choices& from, const Targets& targets) const;
    /// Makes a few random changes to an input, mostly to the buffers and scalars in `targets`. `seed` decides them.
    [[nodiscard]] Choices atRandom(Choices from, const Targets& targets, std::uint64_t seed) const;

    /// Caps the integer scalars in `targets` at `length`, or else at a likely element count below their maximum.
    [[nodiscard]] Choices withSmallerValues(Choices from, const Targets& targets,
                                            std::optional<std::uint64_t> length = {}) const;

private:
    /// Returns `from` with one generated scalar, such as a push constant, set to `value` if that is finite.
    [[nodiscard]] Choices withValue(Choices from, std::size_t parameter, double value) const;

    const Runner* runner_;
    const std::vector<Parameter>* parameters_;
    Groups groups_{1, 1, 1};
    std::vector<Pattern> patterns_;      ///< The built-in data patterns that suit the shader.
    std::vector<std::uint64_t> lengths_; ///< Likely element counts, largest first, to try as integer shader inputs.
};

Choices withFill(Choices from, const std::set<std::size_t>& buffers, std::string_view fill);
/// Refills each buffer in `targets` with the next pattern in tuning::simpleFills, to make out-of-range indices rarer.
Choices withSimplerData(Choices from, const Targets& targets);
/// Returns copies of an input whose dispatch has fewer dimensions or, if it has only one, fewer workgroups.
std::vector<Choices> withFewerGroups(const Choices& from);

} // namespace tools::verifier
