#include "verifier/search/mutations.hpp"

#include <fmt/core.h>
#include <spirv/unified1/spirv.hpp>

#include <cmath>

namespace tools::verifier {
namespace {

Choices withFill(Choices from, const std::set<std::size_t>& buffers, std::string_view fill) {
    for (const std::size_t index : buffers) from.fills[index] = fill;
    return from;
}

} // namespace

Mutator::Mutator(const Runner& runner) : runner_(&runner) {
    const sim::Kernel& kernel = runner.subject.kernel(runner.subject.sizes().nearest(32));
    const std::array<bool, 3> reads = kernel.interface().readsWorkgroupId;
    const std::uint32_t across = kernel.survey().readsAtomics ? 4 : 3;
    if (runner.job.expectations.empty())
        groups_ = {reads[0] || kernel.survey().readsAtomics ? across : 1, reads[1] ? 2U : 1U, reads[2] ? 2U : 1U};
    groups_ = runner.job.groups.value_or(groups_);
    // The lengths to try are above, at and just below the total number of invocations, and near the workgroup size.
    const std::uint64_t workgroup = runner.subject.invocations(runner.subject.sizes().nearest(32));
    const std::uint64_t all = workgroup * groups_[0] * groups_[1] * groups_[2];
    std::set lengths{2 * all + workgroup / 2 + 5, all, all - workgroup * 3 / 14, workgroup + 1, workgroup};
    lengths.insert(tuning::smallValues.begin(), tuning::smallValues.end());
    lengths_.assign(lengths.rbegin(), lengths.rend());
}

bool Mutator::isInteger(std::size_t parameter) const {
    return runner_->resources.parameters[parameter].type.kind != ScalarType::Kind::eFloat;
}

Choices Mutator::withValue(Choices from, std::size_t parameter, double value) const {
    const ScalarType type = runner_->resources.parameters[parameter].type;
    if (!std::isfinite(value)) return from;
    const auto whole = static_cast<std::uint64_t>(static_cast<std::int64_t>(std::clamp(value, -0x1p62, 0x1p62)));
    // A length that does not fit a narrow integer becomes the largest that does.
    const std::uint64_t fitted =
        value > 0 && type.bytes < 4 ? std::min(whole, UINT64_MAX >> (65 - 8 * type.bytes)) : whole;
    from.values[parameter] = isInteger(parameter) ? fitted : floatBits(value, type.bytes);
    return from;
}

Choices Mutator::first() const {
    Choices choices{std::vector<std::string>(runner_->resources.all.size(), "random"),
                    std::vector<std::uint64_t>(runner_->resources.parameters.size()),
                    {},
                    groups_};
    for (std::size_t parameter = 0; parameter < choices.values.size(); ++parameter) {
        if (!isInteger(parameter)) choices.values[parameter] = runner_->maker.usualFloat(parameter);
        else if (runner_->job.expectations.empty())
            choices = withValue(std::move(choices), parameter, static_cast<double>(lengths_[0]));
    }
    return choices;
}

Choices Mutator::withLength(Choices from, std::uint64_t length) const {
    for (std::size_t parameter = 0; parameter < from.values.size(); ++parameter)
        if (isInteger(parameter)) from.values[parameter] = std::min(from.values[parameter], length);
    return from;
}

std::vector<Choices> Mutator::standard(const Choices& base) const {
    const Subject& subject = runner_->subject;
    // An atomic minimum or AND never changes a zero, so such shaders also need memory that starts at a large value.
    const bool lowers =
        std::ranges::any_of(std::array{spv::OpAtomicSMin, spv::OpAtomicUMin, spv::OpAtomicAnd, spv::OpAtomicFMinEXT},
                            [&](std::uint32_t x) { return subject.has(x); });
    std::vector<Choices> all;
    std::size_t number = 0;
    for (const Pattern& pattern : standardPatterns()) {
        if (pattern.startsHigh() && !lowers) continue;
        Choices choices = base;
        std::ranges::fill(choices.fills, fmt::format("{}{}", pattern.name, number % 2 == 1 ? shortSuffix : ""));
        // Faults between workgroups seldom depend on the data, so some data patterns run in just one workgroup.
        if (number % 4 > 1) choices.groups = {1, 1, 1};
        all.push_back(choices);
        if (++number < lengths_.size()) all.push_back(withLength(base, lengths_[number]));
        else if (number % 2 == 0) all.push_back(withLength(choices, lengths_[number / 2 % lengths_.size()]));
    }
    const sim::Survey& survey = subject.kernel(subject.sizes().nearest(32)).survey();
    const bool loopsOverOthers = originsOf(survey, sim::Probe::Kind::eLoop)[0];
    Choices several = base;
    several.groups = groups_;
    if (survey.readsAtomics) several.groups = {tuning::workgroupCounts[loopsOverOthers ? 0 : 2], 1, 1};
    all.insert(all.begin() + 4, several);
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
                                           std::span<const std::string_view> placements) const {
    const double step = std::abs(other) > 0x1p32 ? std::abs(other) / 2 : 1;
    std::vector<Choices> all;
    for (const double wanted :
         std::isfinite(other) ? std::vector{other, other + step, other - step} : std::vector{other}) {
        for (const std::string_view placement : placements)
            all.push_back(withFill(from, targets.buffers, fmt::format("{}{}", placement, wanted)));
        for (const std::size_t parameter : targets.parameters) {
            const std::uint32_t bytes = runner_->resources.parameters[parameter].type.bytes;
            const double value = isInteger(parameter) ? static_cast<double>(signedValue(from.values[parameter], bytes))
                                                      : floatValue(from.values[parameter], bytes);
            // The guesses assume that the operand is the parameter itself, a sum or product with it, or some of its
            // bits.
            const std::vector<double> guesses =
                value == own ? std::vector{wanted}
                             : std::vector{value + wanted - own, value * wanted / own, wanted, 255.0};
            for (const double guess : guesses)
                if (guess >= 0 || value == own || !isInteger(parameter))
                    all.push_back(withValue(from, parameter, guess));
        }
    }
    return all;
}

std::vector<Choices> Mutator::atLoop(const Choices& from, const Targets& targets) const {
    std::vector<Choices> all;
    for (const std::size_t parameter : targets.parameters) {
        const auto value = static_cast<double>(from.values[parameter]);
        for (const double longer : {4 * value + 1, static_cast<double>(lengths_[0]), 32 * value + 5, 0.0})
            if (isInteger(parameter)) all.push_back(withValue(from, parameter, longer));
    }
    for (const std::size_t buffer : targets.buffers)
        for (const std::string_view fill : {"ascending", "medium", "equal", "zeros"})
            all.push_back(withFill(from, {buffer}, fill));
    return all;
}

Choices Mutator::withTamerData(Choices from, const Targets& targets) {
    constexpr std::array<std::string_view, 5> fills{"permutation", "ascending", "small", "ones", "zeros"};
    for (const std::size_t index : targets.buffers) {
        const auto* known = std::ranges::find(fills, from.fills[index]);
        from.fills[index] = known == fills.end() ? fills[0] : *std::min(known + 1, &fills.back());
    }
    return from;
}

Choices Mutator::withSmallerValues(Choices from, const Targets& targets) const {
    std::uint64_t largest = 0;
    for (const std::size_t parameter : targets.parameters)
        largest = std::max(largest, isInteger(parameter) ? from.values[parameter] : 0);
    const auto next = std::ranges::find_if(lengths_, [&](std::uint64_t length) { return length < largest; });
    for (const std::size_t parameter : targets.parameters)
        if (isInteger(parameter))
            from.values[parameter] = std::min(from.values[parameter], next != lengths_.end() ? *next : 0);
    return from;
}

Choices Mutator::withFewerGroups(Choices from) {
    const auto* next =
        std::ranges::find_if(tuning::workgroupCounts, [&](std::uint32_t x) { return 2 * x < from.groups[0]; });
    from.groups = {next != tuning::workgroupCounts.end() ? *next : 1, 1, 1};
    return from;
}

std::vector<Choices> Mutator::ofSingleValues(const Choices& from, const Targets& targets) const {
    std::vector<Choices> all;
    for (const std::size_t parameter : targets.parameters)
        for (const double value : {0.0, 1.0, 4.0 * static_cast<double>(lengths_[0])})
            if (isInteger(parameter)) all.push_back(withValue(from, parameter, value));
    return all;
}

} // namespace tools::verifier
