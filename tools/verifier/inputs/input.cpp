#include "verifier/inputs/input.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>

namespace tools::verifier {
namespace {

void fillBuffer(Bytes& bytes, const Resource& resource, const Pattern& pattern, Position at) {
    const Member array = resource.array();
    const sim::Layout* element = array.layout != nullptr ? array.layout->members[0].layout.get() : nullptr;
    const bool isFlat = element != nullptr && isScalar(*element) && array.stride() == element->bytes;
    const std::uint64_t salt = at.noise;
    for (std::uint64_t offset = 0; offset < bytes.size(); ++offset) {
        const bool inArray = element != nullptr && offset >= array.offset;
        const sim::Field field = inArray && isFlat ? sim::Field{"", offset, element} : resource.block.scalarAt(offset);
        if (field.scalar == nullptr || field.offset != offset) continue;
        const std::uint64_t within = inArray ? offset - array.offset : offset;
        // A struct's scalars share one index into the data pattern. So do a vector's, for a pattern such as "rare:7".
        const bool isRecord = inArray && (element->kind == sim::Layout::Kind::eStruct || pattern.holdsValue != nullptr);
        at.index = within / (isRecord ? array.stride() : field.scalar->bytes);
        at.noise = scramble(salt + offset);
        Patch patch{offset, field.scalar->bytes, 0};
        if (field.scalar->kind != sim::Layout::Kind::eAddress) patch.bits = pattern.bitsAt(at, typeOf(*field.scalar));
        else if (resource.addressesInArray.contains(within % array.stride()))
            patch.bits = resource.addressesInArray.at(within % array.stride());
        patch.storeIn(bytes);
        offset += patch.bytes - 1;
    }
}

} // namespace

std::size_t InputMaker::largestSize(const Choices& choices) const {
    const std::size_t forDispatch = 64 * subject_->invocations(choices.constants, choices.groups);
    return std::min(
        {std::max(tuning::mostMadeUpBytes, forDispatch), maxBufferBytes, maxTotalBytes / choices.fills.size()});
}

Input InputMaker::make(const Choices& choices) {
    Input input{choices, std::vector<SharedBytes>(choices.fills.size()),
                std::vector<sim::Extent>(choices.fills.size())};
    const Groups workgroup = subject_->find(subject_->usualSize(), choices.constants)->interface().workgroupSize;
    const std::uint64_t all = subject_->invocations(choices.constants, choices.groups);
    const std::size_t largest = largestSize(choices);
    for (std::size_t index = 0; const Resource& resource : resources_->all) {
        const bool isShort = choices.fills[index].ends_with(shortSuffix);
        std::uint64_t size = resource.declaredBytes;
        if (const Member array = resource.array(); array.isRuntimeArray()) {
            const std::uint64_t elements =
                isShort ? all - subject_->invocations(choices.constants) * 3 / 14 : 4 * all + 37;
            const std::uint64_t most = std::min(largest, 4 * tuning::mostMadeUpBytes) / array.stride();
            size = array.offset + array.stride() * std::clamp<std::uint64_t>(most, 1, elements);
        }
        for (const Patch& patch : resource.patches) size = std::max(size, patch.offset + patch.bytes);
        if (const std::optional<Image>& image = resource.image) {
            input.extents[index] = image->givenExtent.value_or(
                image->type.isTexelBuffer ? image->extentOfBuffer(size)
                                          : image->firstExtent(choices.groups, workgroup, isShort, largest));
            size = image->bytes(input.extents[index]);
        }
        if (resource.given) input.memory[index++] = resource.given;
        else generate(input, index++, size);
    }
    return input;
}

bool InputMaker::grow(Input& input, const Overruns& overruns) {
    const std::size_t largest = largestSize(input.choices);
    if (std::ranges::any_of(overruns.buffers, [&](const auto& x) { return x.second > largest; })) return false;
    const std::vector<SharedBytes> before = input.memory;
    for (const auto& [index, needed] : overruns.buffers) {
        if (needed <= input.memory[index]->size()) continue;
        const std::size_t size = std::min(largest, std::bit_ceil(needed + needed / 4));
        if (const auto& image = resources_->all[index].image) input.extents[index] = image->extentOfBuffer(size);
        generate(input, index, size);
    }
    // Every image that the shader overran is enlarged below, so each gets only an equal share of the memory limit.
    const std::size_t share = std::min(largest, 16 * tuning::mostMadeUpBytes / before.size());
    for (const auto& [index, reach] : overruns.images) {
        const std::optional<Image>& image = resources_->all[index].image;
        const sim::Extent extent = image ? image->grown(input.extents[index], reach.extent) : input.extents[index];
        if (image && extent != input.extents[index] && image->bytes(extent) <= share)
            generate(input, index, image->bytes(input.extents[index] = extent));
    }
    return input.memory != before;
}

void InputMaker::generate(Input& input, std::size_t index, std::size_t size) {
    const Resource& resource = resources_->all[index];
    const std::uint32_t width = input.extents[index][0];
    const Pattern pattern = patternOf(input.choices.fills[index]).value_or(standardPatterns()[0]);
    const Position at{0, scramble(scramble(job_->seed) ^ index), subject_->invocations(input.choices.constants),
                      subject_->usesHalves, subject_->expectsInfinity};
    const bool hasInfinities = at.withInfinities && (pattern.name == "infinite" || pattern.name == "masked");
    input.isFinite &= !hasInfinities && std::isfinite(pattern.value);
    const std::string key = fmt::format("{} {} {}", input.choices.fills[index], at.workgroup, width);
    auto& [madeFor, data] = recent_[{index, size}];
    if (std::exchange(madeFor, key) != key) {
        // Bytes of 0x7B make a large number of any type, and no NaN.
        data = std::make_shared<Bytes>(size, pattern.startsHigh() ? std::byte{0x7B} : std::byte{});
        if (resource.hasMadeUpData && resource.image)
            resource.image->fill(*data, pattern, at, width, subject_->interface().workgroupSize);
        else if (resource.hasMadeUpData) fillBuffer(*data, resource, pattern, at);
        work += size * (resource.hasMadeUpData ? tuning::workPerMadeUpByte : 1);
    }
    std::vector<Patch> patches = resource.patches;
    const bool startsHigh = pattern.startsHigh() && !resource.hasMadeUpData;
    for (std::size_t number = 0; number < input.choices.values.size(); ++number)
        if (const Parameter& x = resources_->parameters[number];
            x.resource == index && !(startsHigh && counters.contains(number)))
            patches.push_back({x.offset, x.type.bytes, input.choices.values[number]});
    input.memory[index] = patches.empty() ? data : std::make_shared<Bytes>(*data);
    for (const Patch& patch : patches) patch.storeIn(*input.memory[index]);
}

} // namespace tools::verifier
