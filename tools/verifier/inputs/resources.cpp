#include "verifier/inputs/resources.hpp"

#include "support/files.hpp"
#include "support/text.hpp"
#include "verifier/inputs/given.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

namespace tools::verifier {
namespace {

using Kind = sim::Layout::Kind;

constexpr std::uint64_t maxPushBytes = 4096;

/// Returns the declared type that covers byte `offset` of a resource, and the offset at which that type starts.
std::pair<const sim::Block*, std::uint64_t> blockAt(const Resource& resource, std::uint64_t offset) {
    for (const View& view : resource.views) {
        if (offset >= view.offset && offset - view.offset < view.bytes.value_or(SIZE_MAX))
            return {&view.block, view.offset};
    }
    return {&resource.block, 0};
}

Resource pushConstantsOf(const Job& job, const Subject& subject) {
    Resource push{.block = subject.interface().pushConstants};
    push.read = push.block.layout != nullptr;
    if (!push.read) push.block.layout = std::make_shared<const sim::Layout>(sim::Layout{Kind::eStruct, 0, 0, 0, {}});
    push.declaredBytes = push.block.layout->bytes;
    if (push.declaredBytes > maxPushBytes)
        throw BadInput{job.shader, fmt::format("Its push constants take more than {} bytes.", maxPushBytes)};
    if (!job.pushBytes) return push;
    push.given = std::make_shared<Bytes>(*std::get<SharedBytes>(job.pushBytes->contents));
    for (const auto& [start, end] : subject.interface().pushed) {
        if (end > push.given->size())
            throw BadInput{job.pushBytes->origin, fmt::format("The file has {}, and the shader reads up to byte {}.",
                                                              counted(push.given->size(), "byte"), end)};
    }
    push.given->resize(std::max<std::size_t>(push.given->size(), push.declaredBytes));
    return push;
}

bool isPushed(const Subject& subject, std::uint64_t offset) {
    return std::ranges::any_of(subject.sizes(), [&](SubgroupSize size) {
        return std::ranges::any_of(subject.kernel(size).interface().pushed,
                                   [&](const auto& range) { return range.first <= offset && offset < range.second; });
    });
}

/// Whether a member needs a generated value: the shader may read it, and it has no value yet.
bool isOpen(const Resources& resources, std::size_t index, const Member& member, const Subject& subject) {
    const Resource& resource = resources.all[index];
    return !resource.given && resource.read && !resource.isPatched(member.offset) &&
           (index != Resources::pushConstants || isPushed(subject, member.offset));
}

/// Adds a generated buffer for a pointer to refer to, and returns the buffer's device address.
std::uint64_t addPointee(Resources& resources, const std::string& label, const sim::Layout& address) {
    const std::uint64_t place = (0x4000 + resources.all.size()) << 40;
    const sim::Block block = pointeeBlock(label, address);
    resources.all.push_back({.label = label,
                             .block = block,
                             .address = place,
                             .declaredBytes = block.layout->bytes,
                             .read = true,
                             .written = true});
    return place;
}

void addPointeesOfArray(Resources& resources, std::size_t index) {
    const sim::Block block = resources.all[index].block;
    const Member array = lastArray(*block.layout);
    if (resources.all[index].given || !resources.all[index].read || array.layout == nullptr) return;
    const sim::Layout& element = *array.layout->members[0].layout;
    for (const Member& member : isScalar(element) ? std::vector<Member>{{"", 0, &element}} : singleScalars(element)) {
        if (member.layout->kind != Kind::eAddress) continue;
        const std::string label = array.name + (member.name.empty() ? "" : '.' + member.name);
        const std::uint64_t address = addPointee(resources, label, *member.layout);
        resources.all[index].addressesInArray[member.offset] = address;
    }
}

/// Adds a generated buffer for each pointer, recursively. After about tuning::mostPointees buffers, pointers stay null.
void addPointees(Resources& resources, const Subject& subject, bool inIntegers) {
    const std::size_t limit = resources.all.size() + tuning::mostPointees;
    for (std::size_t index = 0; index < resources.all.size() && resources.all.size() < limit; ++index) {
        const sim::Block block = resources.all[index].block;
        for (const Member& member : singleScalars(*block.layout, inIntegers)) {
            const bool isAddress = inIntegers ? mayHoldAddress(*member.layout) : member.layout->kind == Kind::eAddress;
            if (!isAddress || !isOpen(resources, index, member, subject)) continue;
            const std::uint64_t address = addPointee(resources, memberName(resources, index, member), *member.layout);
            resources.all[index].patches.push_back({member.offset, 8, address});
        }
        if (!inIntegers) addPointeesOfArray(resources, index);
    }
}

void addParameters(Resources& resources, const Subject& subject) {
    for (std::size_t index = 0; index < resources.all.size(); ++index) {
        const Resource& resource = resources.all[index];
        for (const Member& member : singleScalars(*resource.block.layout)) {
            if (member.layout->kind == Kind::eAddress || !isOpen(resources, index, member, subject)) continue;
            resources.parameters.push_back(
                {index, memberName(resources, index, member), member.offset, typeOf(*member.layout)});
        }
    }
}

void applyPatches(Resource& resource) {
    if (!resource.given || resource.patches.empty()) return;
    resource.given = std::make_shared<Bytes>(*resource.given);
    for (const Patch& patch : resource.patches) std::memcpy(&(*resource.given)[patch.offset], &patch.bits, patch.bytes);
}

bool hasLongArray(const Resource& resource) {
    const sim::Layout& block = *resource.block.layout;
    const Member array = lastArray(block);
    std::uint64_t singleBytes = 0;
    for (const Member& member : singleScalars(block)) singleBytes += member.layout->bytes;
    return (array.layout != nullptr &&
            (array.layout->length == 0 || array.layout->length > tuning::longestShortArray)) ||
           block.bytes > 4 * singleBytes;
}

/// Chooses the buffers that get generated data. A buffer with atomics gets none if another holds the shader's input.
void markMadeUpData(Resources& resources) {
    const auto holdsData = [](const Resource& resource) { return resource.read && hasLongArray(resource); };
    const bool hasPlainData = std::ranges::any_of(
        resources.all, [&](const Resource& resource) { return holdsData(resource) && !resource.atomic; });
    for (Resource& resource : resources.all)
        resource.hasMadeUpData = !resource.given && holdsData(resource) && !(resource.atomic && hasPlainData);
}

} // namespace

bool Resource::isPatched(std::uint64_t offset) const {
    return std::ranges::any_of(
        patches, [&](const Patch& patch) { return offset >= patch.offset && offset < patch.offset + patch.bytes; });
}

sim::Field Resource::scalarAt(std::uint64_t offset) const {
    const auto [declaring, start] = blockAt(*this, offset);
    sim::Field field = declaring->scalarAt(offset - start);
    field.offset += start;
    return field;
}

std::string Resource::describe(std::uint64_t offset, const sim::Extent& extent) const {
    if (image) {
        const std::string element = name && name->element ? fmt::format("[{}]", *name->element) : "";
        return fmt::format("{} of {}{}", image->describe(offset, extent), block.name, element);
    }
    const auto [declaring, start] = blockAt(*this, offset);
    const sim::Field field = declaring->fieldAt(offset - start);
    if (field.scalar == nullptr || field.offset + start != offset || field.name.empty())
        return fmt::format("byte {} of buffer {}", offset, label);
    return name && name->element ? fmt::format("{} of buffer {}", field.name, label) : field.name;
}

bool Resource::isBoundTo(const sim::Buffer& declared) const {
    const BufferName binding{{}, declared.set, declared.binding};
    return std::ranges::any_of(views, [&](const View& view) { return binding.covers(view.name); });
}

Resources planResources(const Job& job, const Subject& subject) {
    Resources resources{{pushConstantsOf(job, subject)}, {}};
    addDeclaredBuffers(resources, job, subject);
    addAliases(resources, job);
    applyGivenImages(resources, job);
    addSamplers(resources, job, subject);
    assignMembers(resources, job);
    applyGivenBuffers(resources, job);
    checkGivenImages(resources, job, subject);
    checkMembersFit(resources, job);
    addPointees(resources, subject, false);
    const bool hasAddresses =
        std::ranges::any_of(resources.all, [](const Resource& x) { return x.address.has_value(); });
    if (subject.interface().usesAddresses && !hasAddresses) addPointees(resources, subject, true);
    addParameters(resources, subject);
    markMadeUpData(resources);
    applyGivenFills(resources, job);
    for (Resource& resource : resources.all) applyPatches(resource);
    return resources;
}

} // namespace tools::verifier
