#include "verifier/inputs/input.hpp"

#include <fmt/format.h>
#include <spirv/unified1/spirv.hpp>

#include <bit>
#include <cmath>
#include <cstring>

namespace tools::verifier {
namespace {

void store(Bytes& bytes, const Patch& patch) {
    if (patch.offset + patch.bytes <= bytes.size()) std::memcpy(&bytes[patch.offset], &patch.bits, patch.bytes);
}

bool isFloat(const Parameter& parameter) { return parameter.type.kind == ScalarType::Kind::eFloat; }

} // namespace

std::string InputMaker::settledFill(const Resource& resource, const std::string& fill) const {
    std::string name = resource.givenFill.empty() ? fill : resource.givenFill;
    const bool isShort = name.ends_with(shortSuffix);
    if (isShort) name.resize(name.size() - shortSuffix.size());
    if (!resource.hasMadeUpData)
        name = resource.atomic && !resource.given && name.starts_with("high-") ? "high-dense" : "zeros";
    const bool isMeasured = resource.image ? resource.image->type.isMeasured && !resource.image->givenExtent
                                           : subject_->has(spv::OpArrayLength) && resource.hasMadeUpData;
    return isShort && isMeasured ? name.append(shortSuffix) : name;
}

Choices InputMaker::settled(Choices choices) const {
    for (std::size_t index = 0; index < choices.fills.size(); ++index)
        choices.fills[index] = settledFill(resources_->all[index], choices.fills[index]);
    for (std::size_t number = 0; number < choices.values.size(); ++number) {
        const Parameter& parameter = resources_->parameters[number];
        std::uint64_t& value = choices.values[number];
        if (job_->length) value = isFloat(parameter) ? usualFloat(number) : *job_->length;
        if (parameter.type.bytes < 8) value &= (std::uint64_t{1} << 8 * parameter.type.bytes) - 1;
        if (counters_.contains(number)) value = 0;
    }
    std::erase_if(choices.constants, [&](const auto& x) { return subject_->constants.at(x.first).usual == x.second; });
    choices.groups = job_->groups.value_or(choices.groups);
    return choices;
}

std::uint64_t InputMaker::usualFloat(std::size_t parameter) const {
    const Parameter& member = resources_->parameters[parameter];
    const std::uint64_t noise = scramble(scramble(job_->seed) + (member.resource << 32) + member.offset);
    return floatBits(static_cast<double>(1 + noise % 15) / 16, member.type.bytes);
}

std::uint64_t InputMaker::workgroupOf(const Choices& choices) const {
    return subject_->invocations(subject_->sizes().nearest(32), choices.constants);
}

std::size_t InputMaker::largestSize(const Choices& choices) const {
    const auto [x, y, z] = choices.groups;
    const std::size_t share = (std::size_t{1} << 30) / resources_->all.size();
    return std::min({std::max(tuning::mostMadeUpBytes, 64 * workgroupOf(choices) * x * y * z), maxBufferBytes, share});
}

std::size_t InputMaker::firstSize(std::size_t index, const Choices& choices) const {
    const Resource& resource = resources_->all[index];
    const Member array = lastArray(*resource.block.layout);
    std::uint64_t size = resource.declaredBytes;
    if (array.layout != nullptr && array.layout->length == 0) {
        const std::uint64_t all = workgroupOf(choices) * choices.groups[0] * choices.groups[1] * choices.groups[2];
        const bool isShort = choices.fills[index].ends_with(shortSuffix);
        const std::uint64_t stride = std::max<std::uint64_t>(array.layout->stride, 1);
        const std::uint64_t elements = isShort ? all - workgroupOf(choices) * 3 / 14 : 4 * all + 37;
        size = array.offset +
               stride * std::clamp<std::uint64_t>(std::min(largestSize(choices), 4 * tuning::mostMadeUpBytes) / stride,
                                                  1, elements);
    }
    for (const Patch& patch : resource.patches) size = std::max(size, patch.offset + patch.bytes);
    return size;
}

Input InputMaker::make(const Choices& choices) {
    const std::size_t count = resources_->all.size();
    Input input{choices, std::vector<SharedBytes>(count), std::vector<sim::Sources>(count),
                std::vector<sim::Extent>(count)};
    const Groups workgroup =
        subject_->find(subject_->sizes().nearest(32), choices.constants)->interface().workgroupSize;
    for (std::size_t index = 0; index < count; ++index) {
        const Resource& resource = resources_->all[index];
        std::size_t size = firstSize(index, choices);
        if (const std::optional<Image>& image = resource.image) {
            const bool isShort = choices.fills[index].ends_with(shortSuffix);
            input.extents[index] = image->givenExtent.value_or(
                image->type.isTexelBuffer
                    ? image->extentOfBuffer(size)
                    : image->firstExtent(choices.groups, workgroup, isShort, largestSize(choices)));
            size = image->bytes(input.extents[index]);
        }
        if (resource.given) input.memory[index] = resource.given;
        else generate(input, index, size);
        if (resource.hasMadeUpData || choices.fills[index].starts_with("high-"))
            input.sources[index] = sourceBit(index);
    }
    for (const std::size_t parameter : targetsOf(UINT16_MAX).parameters) {
        const std::size_t index = resources_->parameters[parameter].resource;
        input.sources[index] = sourceBit(index);
    }
    return input;
}

bool InputMaker::grow(Input& input, const std::map<std::size_t, std::uint64_t>& neededBytes,
                      const std::map<std::size_t, sim::ImageReach>& reaches) {
    const std::size_t largest = largestSize(input.choices);
    if (std::ranges::any_of(neededBytes, [&](const auto& need) { return need.second > largest; })) return false;
    const std::vector<SharedBytes> before = input.memory;
    for (const auto& [index, needed] : neededBytes) {
        if (needed <= input.memory[index]->size()) continue;
        const std::size_t size = std::min(largest, std::bit_ceil(needed + needed / 4));
        if (const std::optional<Image>& image = resources_->all[index].image)
            input.extents[index] = image->extentOfBuffer(size);
        generate(input, index, size);
    }
    for (const auto& [index, reach] : reaches) {
        const std::optional<Image>& image = resources_->all[index].image;
        const sim::Extent extent = image ? image->grown(input.extents[index], reach.extent) : input.extents[index];
        // A shader may have many images that all grow, so the memory limit is divided among the resources.
        const std::size_t share = std::min(largest, 16 * tuning::mostMadeUpBytes / resources_->all.size());
        if (!image || extent == input.extents[index] || image->bytes(extent) > share) continue;
        input.extents[index] = extent;
        generate(input, index, image->bytes(extent));
    }
    return input.memory != before;
}

void InputMaker::generate(Input& input, std::size_t index, std::size_t size) {
    const Resource& resource = resources_->all[index];
    const Pattern pattern = patternOf(input.choices.fills[index]).value_or(standardPatterns()[0]);
    const Slot slot{0, scramble(scramble(job_->seed) ^ index), workgroupOf(input.choices), subject_->usesHalves,
                    subject_->hasInfinity || subject_->has(spv::OpIsInf)};
    const bool hasInfinities = slot.withInfinities && (pattern.name == "infinite" || pattern.name == "masked");
    input.isFinite &= !hasInfinities && std::isfinite(pattern.value);
    const std::string key =
        fmt::format("{} {} {}", input.choices.fills[index], slot.workgroup, input.extents[index][0]);
    auto& [madeFor, data] = recent_[{index, size}];
    if (std::exchange(madeFor, key) != key) {
        // Bytes of 0x7B make a large number of any type, and no NaN.
        data = std::make_shared<Bytes>(size, pattern.startsHigh() ? std::byte{0x7B} : std::byte{});
        if (resource.hasMadeUpData && resource.image)
            resource.image->fill(*data, pattern, slot, input.extents[index][0], subject_->interface().workgroupSize);
        else if (resource.hasMadeUpData) fillData(*data, index, pattern, slot);
        work_ += size * (resource.hasMadeUpData ? tuning::workPerMadeUpByte : 1);
    }
    std::vector<Patch> patches = resource.patches;
    for (std::size_t number = 0; number < input.choices.values.size(); ++number) {
        const Parameter& parameter = resources_->parameters[number];
        const bool staysHigh = counters_.contains(number) && pattern.startsHigh() && !resource.hasMadeUpData;
        if (parameter.resource == index && !staysHigh)
            patches.push_back({parameter.offset, parameter.type.bytes, input.choices.values[number]});
    }
    input.memory[index] = patches.empty() ? data : std::make_shared<Bytes>(*data);
    for (const Patch& patch : patches) store(*input.memory[index], patch);
}

void InputMaker::fillData(Bytes& bytes, std::size_t index, const Pattern& pattern, Slot slot) const {
    const Resource& resource = resources_->all[index];
    const Member array = lastArray(*resource.block.layout);
    const sim::Layout* element = array.layout != nullptr ? array.layout->members[0].layout.get() : nullptr;
    const bool isFlat = element != nullptr && isScalar(*element) && array.layout->stride == element->bytes;
    const std::uint64_t stride = element != nullptr ? std::max<std::uint64_t>(array.layout->stride, 1) : 1;
    const std::uint64_t salt = slot.noise;
    for (std::uint64_t offset = 0; offset < bytes.size(); ++offset) {
        const bool inArray = element != nullptr && offset >= array.offset;
        const sim::Field field = inArray && isFlat ? sim::Field{"", offset, element} : resource.block.scalarAt(offset);
        if (field.scalar == nullptr || field.offset != offset) continue;
        const std::uint64_t within = inArray ? offset - array.offset : offset;
        // A struct's scalars use one position in the data pattern. So do a vector's, if the pattern selects elements.
        const bool isRecord = inArray && (element->kind == sim::Layout::Kind::eStruct || pattern.holdsValue != nullptr);
        slot.index = within / (isRecord ? stride : field.scalar->bytes);
        slot.noise = scramble(salt + offset);
        std::uint64_t bits = 0;
        if (field.scalar->kind != sim::Layout::Kind::eAddress) bits = pattern.bitsAt(slot, typeOf(*field.scalar));
        else if (resource.addressesInArray.contains(within % stride))
            bits = resource.addressesInArray.at(within % stride);
        store(bytes, {offset, field.scalar->bytes, bits});
        offset += field.scalar->bytes - 1;
    }
}

Targets InputMaker::targetsOf(sim::Sources sources) const {
    Targets targets;
    for (std::size_t index = 0; index < resources_->all.size(); ++index)
        if (resources_->all[index].hasMadeUpData && (sources & sourceBit(index)) != 0) targets.buffers.insert(index);
    for (std::size_t number = 0; number < resources_->parameters.size(); ++number)
        if (!counters_.contains(number) && (sources & sourceBit(resources_->parameters[number].resource)) != 0)
            targets.parameters.insert(number);
    return targets;
}

void InputMaker::addTargets(std::size_t index, const sim::Origin& origin, Targets& targets) const {
    bool isData = resources_->all[index].hasMadeUpData;
    for (std::size_t number = 0; number < resources_->parameters.size(); ++number) {
        const Parameter& parameter = resources_->parameters[number];
        if (parameter.resource != index || (origin.offset ? origin.offset != parameter.offset : isData)) continue;
        if (!counters_.contains(number)) targets.parameters.insert(number);
        isData = false;
    }
    if (isData) targets.buffers.insert(index);
}

Targets InputMaker::targetsOf(const sim::Kernel& kernel, const sim::Origins& origins) const {
    using enum sim::Origin::Kind;
    Targets targets;
    for (std::size_t bit = 1; bit < kernel.survey().origins.size(); ++bit) {
        const sim::Origin& origin = kernel.survey().origins[bit];
        for (std::size_t index = 0; origins[bit] && index < resources_->all.size(); ++index) {
            const Resource& resource = resources_->all[index];
            const bool isMeant = origin.kind == eBuffer
                                     ? resource.isBoundTo(kernel.interface().buffers[origin.buffer])
                                     : (origin.kind == eAddress && resource.address) ||
                                           (origin.kind == ePushConstants && index == Resources::pushConstants);
            if (isMeant) addTargets(index, origin, targets);
        }
    }
    return targets;
}

Choice InputMaker::choiceOf(std::size_t parameter, std::uint64_t bits) const {
    const auto& [resource, member, offset, type] = resources_->parameters[parameter];
    if (resource == Resources::pushConstants)
        return {Choice::Kind::ePushConstant, member, scalarText(bits, type), member};
    return {Choice::Kind::eMember, member, scalarText(bits, type), resources_->all[resource].describe(offset)};
}

std::vector<Choice> InputMaker::describe(const Targets& targets) const {
    std::vector<Choice> all;
    all.reserve(targets.parameters.size() + targets.buffers.size());
    for (const std::size_t parameter : targets.parameters) all.push_back(choiceOf(parameter, 0));
    for (const std::size_t index : targets.buffers) {
        const Resource& resource = resources_->all[index];
        const std::string array = resource.image ? resource.block.name : lastArray(*resource.block.layout).name;
        all.push_back(
            {Choice::Kind::eFill, resource.label, "", array.empty() ? "buffer " + resource.label : array + "[]"});
    }
    return all;
}

/// Appends --length with the commonest integer value, and a --push or --set option for each scalar that needs its own.
void InputMaker::describeValues(const Choices& choices, std::vector<Choice>& all) const {
    const std::set<std::size_t> parameters = job_->length ? std::set<std::size_t>{} : targetsOf(UINT16_MAX).parameters;
    std::map<std::uint64_t, std::size_t> counts;
    for (const std::size_t number : parameters)
        counts[isFloat(resources_->parameters[number]) ? 0 : choices.values[number]] +=
            isFloat(resources_->parameters[number]) ? 0U : 1U;
    const auto usual = std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; });
    if (usual != counts.end()) all.push_back({Choice::Kind::eLength, "", std::to_string(usual->first)});
    for (const std::size_t number : parameters)
        if (choices.values[number] != (isFloat(resources_->parameters[number]) ? usualFloat(number) : usual->first))
            all.push_back(choiceOf(number, choices.values[number]));
}

std::vector<Choice> InputMaker::describe(const Choices& choices) const {
    std::vector<Choice> all;
    const auto exceptionsTo = [&](const std::string& fill) {
        std::vector<Choice> exceptions;
        for (std::size_t index = 0; index < choices.fills.size(); ++index)
            if (settledFill(resources_->all[index], fill) != choices.fills[index])
                exceptions.push_back({Choice::Kind::eFill, resources_->all[index].label, choices.fills[index]});
        return exceptions;
    };
    if (!exceptionsTo("high-rising:short").empty() || !exceptionsTo("random").empty()) {
        const std::string common = std::ranges::min(std::set(choices.fills.begin(), choices.fills.end()), {},
                                                    [&](const std::string& fill) { return exceptionsTo(fill).size(); });
        all = exceptionsTo(common);
        all.insert(all.begin(), {Choice::Kind::eFill, "", common});
    }
    if (!job_->groups && job_->expectations.empty() && !choices.groupsFollowSize)
        all.push_back({Choice::Kind::eGroups, "", fmt::format("{}", fmt::join(choices.groups, ","))});
    describeValues(choices, all);
    for (const auto& [id, constant] : subject_->constants) {
        const std::uint64_t value = choices.constants.contains(id) ? choices.constants.at(id) : constant.usual;
        const std::string text = constant.isFlag ? fmt::format("{}", value != 0) : std::to_string(value);
        if (value != constant.usual || constant.setsWorkgroup)
            all.push_back({Choice::Kind::eConstant, std::to_string(id), text, constant.name});
    }
    return all;
}

} // namespace tools::verifier
