#include "verifier/input.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace tools::verifier {
namespace {

constexpr std::size_t mostMadeUpBytes = std::size_t{1} << 24;

void store(Bytes& bytes, const Patch& patch) {
    if (patch.offset + patch.bytes <= bytes.size()) std::memcpy(&bytes[patch.offset], &patch.bits, patch.bytes);
}

bool startsHigh(const Resource& resource, const Fill& fill) {
    return !resource.given && resource.atomic && !resource.hasMadeUpData && fill.startsHigh;
}

/// Empty unless the resource ends in an array of unknown length.
std::optional<Member> openArray(const Resource& resource) {
    const Member array = lastArray(*resource.block.layout);
    return array.layout != nullptr && array.layout->length == 0 ? std::optional{array} : std::nullopt;
}

std::uint64_t saltOf(std::string_view text) {
    std::uint64_t hash = 0;
    for (const char letter : text) hash = scramble(hash ^ static_cast<unsigned char>(letter));
    return hash;
}

} // namespace

std::uint64_t InputMaker::invocations(const Groups& groups) const {
    return subject_->invocations() * groups[0] * groups[1] * groups[2];
}

Input InputMaker::make(const Recipe& recipe) const {
    Input input{recipe};
    for (std::size_t index = 0; index < resources_->all.size(); ++index) {
        const Resource& resource = resources_->all[index];
        const sim::Extent extent = input.extents.emplace_back(firstExtent(resource, recipe));
        const std::size_t size = resource.picture ? resource.picture->bytes(extent) : firstSize(resource, recipe);
        input.memory.push_back(resource.given ? resource.given : generate(index, recipe, size));
        const bool isMadeUp = resource.hasMadeUpData || resource.hasMadeUpMembers || startsHigh(resource, recipe.fill);
        input.sources.push_back(isMadeUp ? sourceBit(index) : sim::Sources{});
    }
    return input;
}

/// A shader that asks for the length of its data also gets one that ends within the last workgroup.
std::size_t InputMaker::firstSize(const Resource& resource, const Recipe& recipe) const {
    const std::optional<Member> array = openArray(resource);
    std::uint64_t size = resource.declaredBytes;
    if (array) {
        const std::uint64_t all = invocations(recipe.groups);
        const bool endsEarly = subject_->asksForLengths() && !resource.written && saltOf(recipe.fill.name) % 2 == 0;
        const std::uint64_t elements = endsEarly ? all - subject_->invocations() * 3 / 14 : 4 * all + 37;
        const std::uint64_t stride = std::max<std::uint64_t>(array->layout->stride, 1);
        size = array->offset +
               stride * std::clamp<std::uint64_t>(std::min(largestSize(recipe), mostMadeUpBytes) / stride, 1, elements);
    }
    for (const Patch& patch : resource.patches) size = std::max(size, patch.offset + patch.bytes);
    return size;
}

/// The same holds for an image whose extent the shader asks for.
sim::Extent InputMaker::firstExtent(const Resource& resource, const Recipe& recipe) const {
    if (!resource.picture) return {};
    const Picture& picture = *resource.picture;
    if (picture.givenExtent) return *picture.givenExtent;
    if (picture.type.isTexelBuffer) return picture.extentOfBuffer(firstSize(resource, recipe));
    const bool endsEarly = picture.type.isMeasured && saltOf(recipe.fill.name) % 2 == 0;
    return picture.firstExtent(recipe.groups, subject_->interface().workgroupSize, endsEarly, largestSize(recipe));
}

std::size_t InputMaker::largestSize(const Recipe& recipe) const {
    const std::size_t share = (std::size_t{1} << 30) / resources_->all.size();
    return std::min({std::max(mostMadeUpBytes, 64 * invocations(recipe.groups)), maxBufferBytes, share});
}

bool InputMaker::canGrow(const Recipe& recipe, const std::map<std::size_t, std::uint64_t>& neededBytes) const {
    return std::ranges::all_of(neededBytes, [&](const auto& need) { return need.second <= largestSize(recipe); });
}

bool InputMaker::grow(Input& input, const std::map<std::size_t, std::uint64_t>& neededBytes) const {
    const std::size_t largest = largestSize(input.recipe);
    if (!canGrow(input.recipe, neededBytes)) return false;
    bool grew = false;
    for (const auto& [index, needed] : neededBytes) {
        if (needed <= input.memory[index]->size()) continue;
        input.memory[index] = generate(index, input.recipe, std::min(largest, std::bit_ceil(needed + needed / 4)));
        if (const std::optional<Picture>& picture = resources_->all[index].picture)
            input.extents[index] = picture->extentOfBuffer(input.memory[index]->size());
        grew = true;
    }
    return grew;
}

bool InputMaker::grow(Input& input, const std::map<std::size_t, sim::ImageReach>& reaches) const {
    // All the images of an array grow together.
    const std::size_t largest = std::min(largestSize(input.recipe), 4 * mostMadeUpBytes / resources_->all.size());
    bool grew = false;
    for (const auto& [index, reach] : reaches) {
        const std::optional<Picture>& picture = resources_->all[index].picture;
        if (!picture) continue;
        const sim::Extent extent = picture->grown(input.extents[index], reach.extent);
        if (extent == input.extents[index] || picture->bytes(extent) > largest) continue;
        input.extents[index] = extent;
        input.memory[index] = generate(index, input.recipe, picture->bytes(extent));
        grew = true;
    }
    return grew;
}

SharedBytes InputMaker::generate(std::size_t index, const Recipe& recipe, std::size_t size) const {
    const Resource& resource = resources_->all[index];
    auto bytes = std::make_shared<Bytes>(size);
    if (resource.hasMadeUpData) fillData(*bytes, index, recipe.fill);
    fillMembers(*bytes, index, recipe);
    // These bytes make a large number of any type, and no NaN.
    if (startsHigh(resource, recipe.fill)) std::ranges::fill(*bytes, std::byte{0x7B});
    for (std::size_t number = 0; number < recipe.values.size(); ++number) {
        const Parameter& parameter = resources_->parameters[number];
        const bool staysHigh = recipe.values[number] == 0 && startsHigh(resource, recipe.fill);
        if (parameter.resource == index && !staysHigh)
            store(*bytes, {parameter.offset, parameter.type.bytes, recipe.values[number]});
    }
    for (const Patch& patch : resource.patches) store(*bytes, patch);
    return bytes;
}

void InputMaker::fillData(Bytes& bytes, std::size_t index, const Fill& fill) const {
    const Resource& resource = resources_->all[index];
    const Member array = lastArray(*resource.block.layout);
    const sim::Layout* element = array.layout != nullptr ? array.layout->members[0].layout.get() : nullptr;
    const bool isFlat = element != nullptr && isScalar(*element) && array.layout->stride == element->bytes;
    const std::uint64_t stride = element != nullptr ? std::max<std::uint64_t>(array.layout->stride, 1) : 1;
    const std::uint64_t salt = scramble(scramble(job_->seed) ^ index);
    const std::uint64_t workgroup = subject_->invocations();
    const bool forHalves = subject_->usesHalves();
    const bool withInfinities = subject_->expectsInfinities();
    if (resource.picture) {
        resource.picture->fill(bytes, fill, {0, salt, workgroup, forHalves, withInfinities});
        return;
    }
    for (std::uint64_t offset = 0; offset < bytes.size();) {
        const bool inArray = element != nullptr && offset >= array.offset;
        const sim::Field field = inArray && isFlat ? sim::Field{"", offset, element} : resource.block.scalarAt(offset);
        if (field.scalar == nullptr || field.offset != offset) {
            ++offset;
            continue;
        }
        const std::uint64_t within = inArray ? offset - array.offset : offset;
        const bool isRecord = inArray && element->kind == sim::Layout::Kind::eStruct;
        const Slot slot{within / (isRecord ? stride : field.scalar->bytes), scramble(salt + offset), workgroup,
                        forHalves, withInfinities};
        std::uint64_t bits = 0;
        if (field.scalar->kind != sim::Layout::Kind::eAddress) bits = fill.bitsAt(slot, typeOf(*field.scalar));
        else if (resource.addressesInArray.contains(within % stride))
            bits = resource.addressesInArray.at(within % stride);
        store(bytes, {offset, field.scalar->bytes, bits});
        offset += field.scalar->bytes;
    }
}

/// A loose float is a factor or a threshold, for which a tame value suits every fill.
void InputMaker::fillMembers(Bytes& bytes, std::size_t index, const Recipe& recipe) const {
    const Resource& resource = resources_->all[index];
    if (!resource.hasMadeUpMembers) return;
    for (const Member& member : looseScalars(*resource.block.layout)) {
        if (member.layout->kind != sim::Layout::Kind::eFloat) continue;
        const std::uint64_t noise =
            scramble(scramble(job_->seed ^ saltOf(recipe.fill.name)) + (index << 32) + member.offset);
        const double value = resource.atomic ? 0 : static_cast<double>(1 + noise % 15) / 16;
        store(bytes, {member.offset, member.layout->bytes, floatBits(value, typeOf(*member.layout).bytes)});
    }
}

MadeUp InputMaker::describe(const Recipe& recipe) const {
    MadeUp madeUp;
    const auto followsFill = [&](const Resource& resource) {
        return resource.hasMadeUpData || resource.hasMadeUpMembers || startsHigh(resource, recipe.fill);
    };
    if (!job_->fill && std::ranges::any_of(resources_->all, followsFill)) madeUp.fill = recipe.fill;
    if (!job_->groups && job_->expectations.empty() &&
        std::ranges::count(subject_->interface().readsWorkgroupId, true) != 0)
        madeUp.groups = recipe.groups;
    const auto countOf = [&](std::uint64_t value) { return value == 0 ? 0 : std::ranges::count(recipe.values, value); };
    const auto usual = std::ranges::max_element(recipe.values, {}, countOf);
    if (usual != recipe.values.end() && countOf(*usual) > 2 && !job_->length) madeUp.length = *usual;
    for (std::size_t number = 0; number < recipe.values.size(); ++number) {
        const Parameter& parameter = resources_->parameters[number];
        const std::optional<std::uint64_t> length = job_->length ? job_->length : madeUp.length;
        // Counters start at zero unasked.
        const bool isCounter = recipe.values[number] == 0 && parameter.mayBeCounter &&
                               (!length || startsHigh(resources_->all[parameter.resource], recipe.fill));
        if (isCounter || recipe.values[number] == length) continue;
        madeUp.values.push_back(
            {parameter.resource == Resources::pushConstants, parameter.member, recipe.values[number]});
    }
    return madeUp;
}

std::uint64_t hashOf(const Bytes& bytes) {
    return std::hash<std::string_view>{}({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

std::uint64_t fingerprint(const Input& input, const Resources& resources) {
    std::uint64_t hash = input.recipe.patient ? 1 : 0;
    for (const std::uint32_t count : input.recipe.groups) hash = scramble(hash ^ count);
    for (std::size_t index = 0; index < input.memory.size(); ++index) {
        if (input.sources[index] == 0 && resources.all[index].given) continue;
        hash = scramble(hash ^ hashOf(*input.memory[index]));
    }
    return hash;
}

} // namespace tools::verifier
