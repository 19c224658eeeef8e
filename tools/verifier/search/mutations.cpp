#include "verifier/search/mutations.hpp"

#include <fmt/core.h>
#include <spirv/unified1/spirv.hpp>

#include <cmath>

namespace tools::verifier {
namespace {

/// Guesses values for an input scalar, which now holds `bits`, that may change a comparison's operand from `own` to
/// `wanted`. The operand is assumed to be the scalar itself, a sum or a product with it, or some of its bits.
std::vector<double> guessesFor(const Parameter& parameter, std::uint64_t bits, double own, double wanted) {
    const std::uint32_t bytes = parameter.type.bytes;
    const double value = parameter.isFloat() ? floatValue(bits, bytes) : static_cast<double>(signedValue(bits, bytes));
    std::vector guesses{value + wanted - own, value * wanted / own, wanted, 255.0};
    std::erase_if(guesses, [&](double guess) { return guess < 0 && !parameter.isFloat(); });
    return value == own ? std::vector{wanted} : guesses;
}

} // namespace

Choices withFill(Choices from, const std::set<std::size_t>& buffers, std::string_view fill) {
    for (const std::size_t index : buffers) from.fills[index] = fill;
    return from;
}

Choices withSimplerData(Choices from, const Targets& targets) {
    for (const std::size_t index : targets.buffers) {
        const auto* known = std::ranges::find(tuning::simpleFills, from.fills[index]);
        from.fills[index] = known == tuning::simpleFills.end() ? tuning::simpleFills[0]
                                                               : *std::min(known + 1, &tuning::simpleFills.back());
    }
    return from;
}

std::vector<Choices> withFewerGroups(const Choices& from) {
    const auto [x, y, z] = from.groups;
    const auto* next =
        std::ranges::find_if(tuning::workgroupCounts, [x = x](std::uint32_t count) { return 2 * count < x; });
    std::vector<Choices> all(2, from);
    all[0].groups = {next != tuning::workgroupCounts.end() ? *next : 1, 1, 1};
    if (y * z > 1) all[0].groups = {x, 1, 1};
    all[1].groups = y * z > 1 && x > 1 ? Groups{1, y, z} : all[0].groups;
    return all;
}

Mutator::Mutator(const Runner& runner) : runner_(&runner), parameters_(&runner.resources.parameters) {
    const std::array<bool, 3> reads = runner.subject.interface().readsWorkgroupId;
    if (runner.job.expectations.empty()) groups_ = {reads[0] ? 3U : 1U, reads[1] ? 2U : 1U, reads[2] ? 2U : 1U};
    if (runner.job.expectations.empty() && runner.subject.survey().readsAtomics) groups_[0] = 4;
    groups_ = runner.job.groups.value_or(groups_);
    // Integer inputs are often element counts, so values near the dispatch's and the workgroup's size are tried.
    const std::uint64_t workgroup = runner.subject.invocations();
    const std::uint64_t all = runner.subject.invocations({}, groups_);
    std::set lengths{2 * all + workgroup / 2 + 5, all, all - workgroup * 3 / 14, workgroup + 1, workgroup};
    lengths.insert(tuning::smallValues.begin(), tuning::smallValues.end());
    lengths_.assign(lengths.rbegin(), lengths.rend());
    // An atomic minimum or AND never changes a zero, so such shaders also need memory that starts at a large value.
    const bool lowers =
        std::ranges::any_of(std::array{spv::OpAtomicSMin, spv::OpAtomicUMin, spv::OpAtomicAnd, spv::OpAtomicFMinEXT},
                            [&](std::uint32_t x) { return runner.subject.opcodes.contains(x); });
    for (const Pattern& pattern : standardPatterns())
        if (lowers || !pattern.startsHigh()) patterns_.push_back(pattern);
}

Choices Mutator::withValue(Choices from, std::size_t parameter, double value) const {
    const ScalarType type = parameters_->at(parameter).type;
    // A value too large for an 8- or 16-bit integer is clamped to the signed maximum of that width.
    const double most =
        type.kind != ScalarType::Kind::eFloat && type.bytes < 4 ? (1 << (8 * type.bytes - 1)) - 1 : value;
    if (std::isfinite(value)) from.values[parameter] = bitsOf(std::min(value, most), type);
    return from;
}

Choices Mutator::first() const {
    Choices choices{std::vector<std::string>(runner_->resources.all.size(), "random"), {}, {}, groups_};
    const auto length = static_cast<double>(runner_->job.expectations.empty() ? lengths_[0] : 0);
    for (const Parameter& parameter : *parameters_) {
        const std::size_t number = choices.values.size();
        choices.values.push_back(parameter.isFloat() ? runner_->maker.usualFloat(parameter) : 0);
        if (!parameter.isFloat()) choices = withValue(std::move(choices), number, length);
    }
    return choices;
}

Choices Mutator::withSmallerValues(Choices from, const Targets& targets, std::optional<std::uint64_t> length) const {
    std::set<std::size_t> integers = targets.parameters;
    std::erase_if(integers, [&](std::size_t x) { return parameters_->at(x).isFloat(); });
    std::uint64_t largest = 0;
    for (const std::size_t number : integers) largest = std::max(largest, from.values[number]);
    const auto next = std::ranges::find_if(lengths_, [&](std::uint64_t x) { return x < largest; });
    for (const std::size_t number : integers)
        from.values[number] = std::min(from.values[number], length.value_or(next != lengths_.end() ? *next : 0));
    return from;
}

std::vector<Choices> Mutator::standard(const Choices& base) const {
    const Subject& subject = runner_->subject;
    const Targets everything = runner_->maker.madeUp();
    std::vector<Choices> all;
    for (std::size_t number = 0; const Pattern& pattern : patterns_) {
        Choices choices = base;
        std::ranges::fill(choices.fills, fmt::format("{}{}", pattern.name, number % 2 == 1 ? shortSuffix : ""));
        // Faults between workgroups seldom depend on the data, so some data patterns run in just one workgroup.
        if (number % 4 > 1) choices.groups = {1, 1, 1};
        all.push_back(choices);
        if (++number < lengths_.size()) all.push_back(withSmallerValues(base, everything, lengths_[number]));
        else if (number % 2 == 0)
            all.push_back(withSmallerValues(choices, everything, lengths_[number / 2 % lengths_.size()]));
    }
    // A float input that the shader compares may be a width or height, where a value below 1 idles most invocations.
    const sim::Kernel& kernel = subject.kernel(subject.usualSize());
    Choices extents = base;
    for (const std::size_t number : runner_->maker.madeUp(kernel, originsOf(kernel, ProbeKind::eComparison)).parameters)
        if (parameters_->at(number).isFloat()) extents = withValue(extents, number, tuning::smallValues[0]);
    all.insert(all.begin() + 6, extents);
    const bool loopsOverOthers = originsOf(kernel, ProbeKind::eLoop)[0];
    all.insert(all.begin() + 4, base)->groups =
        subject.survey().readsAtomics ? Groups{tuning::workgroupCounts[loopsOverOthers ? 0 : 2], 1, 1} : groups_;
    return all;
}

std::vector<Choices> Mutator::ofConstants(const Choices& from) const {
    std::vector<Choices> all;
    Choices together = from;
    for (const auto& [id, constant] : runner_->subject.constants) {
        std::vector<std::uint64_t> values(constant.compared.begin(), constant.compared.end());
        if (constant.isFlag) values = {0, 1};
        else if (constant.setsWorkgroup) values.assign(tuning::workgroupSizes.begin(), tuning::workgroupSizes.end());
        else if (constant.isPlaceholder())
            values.insert(values.end(), tuning::constantValues.begin(), tuning::constantValues.end());
        for (const std::uint64_t value : values) all.emplace_back(from).constants[id] = value;
        if (constant.isFlag || constant.usual == 0) together.constants[id] = 1;
    }
    all.push_back(together);
    return all;
}

std::vector<Choices> Mutator::atComparison(const Choices& from, const Targets& targets, double own, double other,
                                           std::initializer_list<std::string_view> placements) const {
    const double step = std::abs(other) > 0x1p32 ? std::abs(other) / 2 : 1;
    std::vector<Choices> all;
    // Shaders often compare an atomic counter with an input that holds the workgroup count, to find the last workgroup.
    const double groups = 1.0 * from.groups[0] * from.groups[1] * from.groups[2];
    for (const std::size_t number : targets.parameters)
        if (runner_->subject.survey().readsAtomics && other >= 0 && other <= groups)
            all.push_back(withValue(from, number, groups));
    for (const double wanted :
         std::isfinite(other) ? std::vector{other, other + step, other - step} : std::vector{other}) {
        for (const std::string_view placement : placements)
            all.push_back(withFill(from, targets.buffers, fmt::format("{}{}", placement, wanted)));
        for (const std::size_t number : targets.parameters)
            for (const double guess : guessesFor(parameters_->at(number), from.values[number], own, wanted))
                all.push_back(withValue(from, number, guess));
    }
    return all;
}

std::vector<Choices> Mutator::atLoop(const Choices& from, const Targets& targets) const {
    std::vector<Choices> all;
    for (const std::size_t number : targets.parameters) {
        const auto value = static_cast<double>(from.values[number]);
        for (const double longer : {4 * value + 1, static_cast<double>(lengths_[0]), 32 * value + 5, 0.0})
            if (!parameters_->at(number).isFloat()) all.push_back(withValue(from, number, longer));
    }
    for (const std::size_t buffer : targets.buffers)
        for (const std::string_view fill : {"ascending", "medium", "equal", "zeros"})
            all.push_back(withFill(from, {buffer}, fill));
    return all;
}

Choices Mutator::atRandom(Choices from, const Targets& targets, std::uint64_t seed) const {
    const auto below = [&](std::size_t end) { return (seed = scramble(seed)) % end; };
    const auto anyOf = [&](const auto& all) { return *std::next(all.begin(), static_cast<long>(below(all.size()))); };
    const Targets everything = runner_->maker.madeUp();
    for (std::size_t changes = 1 + below(4); changes > 0; --changes) {
        const Targets& some = targets.empty() || below(3) == 0 ? everything : targets;
        const std::string_view fill = below(2) == 0 ? anyOf(tuning::simpleFills) : anyOf(patterns_).name;
        const std::uint64_t value = below(2) == 0 ? anyOf(lengths_) : anyOf(tuning::flagValues);
        const std::size_t kind = below(10);
        if (kind == 0) std::ranges::fill(from.fills, fill);
        else if (kind == 1) from = withSmallerValues(from, some, value);
        else if (kind == 2) from = below(2) == 0 ? anyOf(ofConstants(from)) : anyOf(withFewerGroups(from));
        else if (kind < 6 && !some.buffers.empty()) from.fills[anyOf(some.buffers)] = fill;
        else if (!some.parameters.empty()) from = withValue(from, anyOf(some.parameters), static_cast<double>(value));
        else from = anyOf(ofConstants(from));
    }
    return from;
}

} // namespace tools::verifier
