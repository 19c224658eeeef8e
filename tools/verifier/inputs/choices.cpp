#include "verifier/inputs/input.hpp"

#include <fmt/format.h>
#include <spirv/unified1/spirv.hpp>

namespace tools::verifier {
namespace {

bool holds(const Resource& resource, const sim::Origin& origin, const sim::Kernel& kernel) {
    using enum sim::Origin::Kind;
    if (origin.kind == eBuffer) return resource.isBoundTo(kernel.interface().buffers[origin.buffer]);
    return origin.kind == eAddress ? resource.address.has_value()
                                   : origin.kind == ePushConstants && resource.label.empty();
}

template <class Value>
std::vector<Choice> shortest(const std::set<Value>& common, const auto& optionsWith) {
    std::vector<Choice> best;
    for (const Value& value : common)
        if (auto options = optionsWith(value); best.empty() || options.size() < best.size()) best = std::move(options);
    return best;
}

Choice optionFor(const Resources& resources, std::size_t number, std::uint64_t bits) {
    const auto& [resource, member, offset, type] = resources.parameters[number];
    if (resource == Resources::pushConstants)
        return {Choice::Kind::ePushConstant, member, scalarText(bits, type), member};
    return {Choice::Kind::eMember, member, scalarText(bits, type), resources.all[resource].describe(offset)};
}

} // namespace

std::string InputMaker::normalized(const Resource& resource, const std::string& fill) const {
    std::string name = resource.givenFill.empty() ? fill : resource.givenFill;
    const bool isShort = name.ends_with(shortSuffix);
    if (isShort) name.resize(name.size() - shortSuffix.size());
    if (!resource.hasMadeUpData)
        name = resource.atomic && !resource.given && name.starts_with("high-") ? "high-dense" : "zeros";
    const bool isMeasured = resource.image ? resource.image->type.isMeasured && !resource.image->givenExtent
                                           : subject_->opcodes.contains(spv::OpArrayLength) && resource.hasMadeUpData;
    return isShort && isMeasured ? name.append(shortSuffix) : name;
}

Choices InputMaker::normalized(Choices choices) const {
    for (std::size_t index = 0; index < choices.fills.size(); ++index)
        choices.fills[index] = normalized(resources_->all[index], choices.fills[index]);
    for (std::size_t number = 0; std::uint64_t& value : choices.values) {
        const Parameter& parameter = resources_->parameters[number];
        if (job_->length) value = parameter.isFloat() ? usualFloat(parameter) : *job_->length;
        value &= counters.contains(number++) ? 0 : UINT64_MAX >> (64 - 8 * parameter.type.bytes);
    }
    std::erase_if(choices.constants, [&](const auto& x) { return subject_->constants.at(x.first).usual == x.second; });
    choices.groups = job_->groups.value_or(choices.groups);
    return choices;
}

std::uint64_t InputMaker::usualFloat(const Parameter& parameter) const {
    const std::uint64_t noise = scramble(scramble(job_->seed) + (parameter.resource << 32) + parameter.offset);
    return floatBits(static_cast<double>(1 + noise % 15) / 16, parameter.type.bytes);
}

sim::Sources InputMaker::taintOf(std::size_t index) const {
    const Resource& resource = resources_->all[index];
    return static_cast<sim::Sources>(resource.read && !resource.given ? 1U << std::min<std::size_t>(index, 15) : 0);
}

Targets InputMaker::madeUp(sim::Sources taint) const {
    Targets targets;
    for (std::size_t index = 0; index < resources_->all.size(); ++index)
        if (resources_->all[index].hasMadeUpData && (taint & taintOf(index)) != 0) targets.buffers.insert(index);
    for (std::size_t number = 0; number < resources_->parameters.size(); ++number)
        if (!counters.contains(number) && (taint & taintOf(resources_->parameters[number].resource)) != 0)
            targets.parameters.insert(number);
    return targets;
}

Targets InputMaker::madeUp(const sim::Kernel& kernel, const sim::Origins& origins) const {
    Targets targets;
    const auto add = [&](std::size_t index, std::optional<std::uint64_t> offset) {
        bool isData = resources_->all[index].hasMadeUpData;
        for (std::size_t number = 0; number < resources_->parameters.size(); ++number) {
            const Parameter& parameter = resources_->parameters[number];
            if (parameter.resource != index || (offset ? offset != parameter.offset : isData)) continue;
            if (!counters.contains(number)) targets.parameters.insert(number);
            isData = false;
        }
        if (isData) targets.buffers.insert(index);
    };
    for (std::size_t bit = 0; const sim::Origin& origin : kernel.survey().origins)
        for (std::size_t index = 0, end = origins[bit++] ? resources_->all.size() : 0; index < end; ++index)
            if (holds(resources_->all[index], origin, kernel)) add(index, origin.offset);
    return targets;
}

std::vector<Choice> InputMaker::describe(const Targets& targets) const {
    std::vector<Choice> all;
    all.reserve(targets.parameters.size() + targets.buffers.size());
    for (const std::size_t number : targets.parameters) all.push_back(optionFor(*resources_, number, 0));
    for (const std::size_t index : targets.buffers) {
        const Resource& buffer = resources_->all[index];
        const std::string name = buffer.image ? buffer.block.name : buffer.array().name;
        all.push_back({Choice::Kind::eFill, buffer.label, "", name.empty() ? "buffer " + buffer.label : name + "[]"});
    }
    return all;
}

std::vector<Choice> InputMaker::describe(const Choices& choices) const {
    const auto withFill = [&](const std::string& fill) {
        std::vector<Choice> options{{Choice::Kind::eFill, "", fill}};
        for (std::size_t index = 0; index < choices.fills.size(); ++index)
            if (normalized(resources_->all[index], fill) != choices.fills[index])
                options.push_back({Choice::Kind::eFill, resources_->all[index].label, choices.fills[index]});
        return options;
    };
    const std::set<std::size_t> numbers = madeUp().parameters;
    const auto withLength = [&](std::uint64_t length) {
        std::vector<Choice> options{{Choice::Kind::eLength, "", std::to_string(length)}};
        for (const std::size_t number : numbers)
            if (const Parameter& x = resources_->parameters[number];
                choices.values[number] != (x.isFloat() ? usualFloat(x) : length))
                options.push_back(optionFor(*resources_, number, choices.values[number]));
        return options;
    };
    std::vector<Choice> all;
    // Omit --fill if two opposite data patterns both reproduce this input, since the pattern then has no effect.
    if (withFill("high-rising:short").size() + withFill("random").size() > 2)
        all = shortest(std::set(choices.fills.begin(), choices.fills.end()), withFill);
    if (!job_->groups && job_->expectations.empty() && !choices.groupsFollowSize)
        all.push_back({Choice::Kind::eGroups, "", fmt::format("{}", fmt::join(choices.groups, ","))});
    std::set<std::uint64_t> lengths;
    for (const std::size_t number : numbers)
        lengths.insert(resources_->parameters[number].isFloat() ? 0 : choices.values[number]);
    if (!job_->length) std::ranges::move(shortest(lengths, withLength), std::back_inserter(all));
    for (const auto& [id, constant] : subject_->constants)
        if (choices.constants.contains(id) || constant.setsWorkgroup) all.push_back(choices.optionFor(constant));
    return all;
}

Choice Choices::optionFor(const OpenConstant& constant) const {
    const std::string text =
        constant.isFlag ? fmt::format("{}", valueOf(constant) != 0) : std::to_string(valueOf(constant));
    return {Choice::Kind::eConstant, std::to_string(constant.id), text, constant.name};
}

} // namespace tools::verifier
