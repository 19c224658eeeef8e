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
    /// Returns inputs that vary the specialization constants the user left unset: one at a time, then several at once.
    [[nodiscard]] std::vector<Choices> ofConstants(const Choices& from) const;
    /// Returns inputs that try to move a comparison's operand from `own` to `other` (the opposite operand) or next to
    /// it. `placements` are patternOf() prefixes, such as "all:", that select the buffer elements to change.
    [[nodiscard]] std::vector<Choices> atComparison(const Choices& from, const Targets& targets, double own,
                                                    double other,
                                                    std::initializer_list<std::string_view> placements) const;
    /// Returns inputs that change `targets`, the values that control a loop's exit, to vary its iteration count.
    [[nodiscard]] std::vector<Choices> atLoop(const Choices& from, const Targets& targets) const;
    /// Changes a few choices at random, mostly among `targets`. Equal seeds give equal results.
    [[nodiscard]] Choices atRandom(Choices from, const Targets& targets, std::uint64_t seed) const;

    /// Caps the integers among `targets` at `length`, or by default at the next length below the largest of them.
    [[nodiscard]] Choices withSmallerValues(Choices from, const Targets& targets,
                                            std::optional<std::uint64_t> length = {}) const;

private:
    /// Returns `from` with one parameter changed, or unchanged if `value` is not finite.
    [[nodiscard]] Choices withValue(Choices from, std::size_t parameter, double value) const;

    const Runner* runner_;
    const std::vector<Parameter>* parameters_;
    Groups groups_{1, 1, 1};
    std::vector<Pattern> patterns_;      ///< The built-in data patterns that suit the shader.
    std::vector<std::uint64_t> lengths_; ///< The values to give all integer parameters at once, largest first.
};

Choices withFill(Choices from, const std::set<std::size_t>& buffers, std::string_view fill);
/// Gives each buffer among `targets` the next of a list of patterns whose values are ever safer to use as indices.
Choices withSimplerData(Choices from, const Targets& targets);
/// Returns inputs with fewer axes of workgroups, or with fewer workgroups if they have only one axis.
std::vector<Choices> withFewerGroups(const Choices& from);

} // namespace tools::verifier
