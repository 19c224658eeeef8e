#include "verifier/inputs/given.hpp"

namespace tools::verifier {
namespace {

using Kind = sim::Layout::Kind;

/// Whether a buffer member or push constant needs a generated value: the shader may read it, and it has none yet.
bool needsValue(const Resources& resources, std::size_t index, const Member& member, const Subject& subject) {
    const Resource& resource = resources.all[index];
    const auto covers = [&](std::uint64_t start, std::uint64_t end) {
        return start <= member.offset && member.offset < end;
    };
    const auto isPushed = [&](SubgroupSize size) {
        return std::ranges::any_of(subject.kernel(size).interface().pushed,
                                   [&](const auto& range) { return covers(range.first, range.second); });
    };
    return !resource.given && resource.read &&
           std::ranges::none_of(resource.patches, [&](Patch x) { return covers(x.offset, x.offset + x.bytes); }) &&
           (index != Resources::pushConstants || std::ranges::any_of(subject.sizes(), isPushed));
}

/// Adds a generated buffer for each device address that the shader reads, recursively, up to a limit. With
/// `inIntegers`, 64-bit integers and pairs of 32-bit integers count as addresses too.
void addPointees(Resources& resources, const Subject& subject, bool inIntegers) {
    std::vector<Resource>& all = resources.all;
    const auto add = [&](const std::string& label, const Member& pointer) {
        const std::uint64_t address = (0x4000 + all.size()) << 40;
        const sim::Block block = pointeeBlock(label, *pointer.layout);
        all.push_back({{}, label, block, {}, address, block.layout->bytes, true, true});
        return address;
    };
    for (std::size_t index = 0, limit = all.size() + tuning::mostPointees; index < all.size() && all.size() < limit;
         ++index) {
        for (const Member& member : singleScalars(*all[index].block.layout, inIntegers)) {
            const bool isAddress = inIntegers ? mayHoldAddress(*member.layout) : member.layout->kind == Kind::eAddress;
            if (!isAddress || !needsValue(resources, index, member, subject)) continue;
            const std::uint64_t address = add(all[index].nameOf(member), member);
            all[index].patches.push_back({member.offset, 8, address});
        }
        const Member array = all[index].array();
        if (inIntegers || all[index].given || !all[index].read || array.layout == nullptr) continue;
        for (const Member& member : singleScalars(*array.layout->members[0].layout)) {
            if (member.layout->kind != Kind::eAddress) continue;
            const std::uint64_t address = add(array.name + (member.name.empty() ? "" : '.' + member.name), member);
            all[index].addressesInArray[member.offset] = address;
        }
    }
}

/// Whether the shader reads this buffer or image, and it holds bulk data rather than just a few scalars.
bool holdsData(const Resource& resource) {
    const Member array = resource.array();
    std::uint64_t singleBytes = 0;
    for (const Member& member : singleScalars(*resource.block.layout)) singleBytes += member.layout->bytes;
    return resource.read && (array.isRuntimeArray() || resource.block.layout->bytes > 4 * singleBytes ||
                             (array.layout != nullptr && array.layout->length > tuning::longestShortArray));
}

} // namespace

sim::Field Resource::scalarAt(std::uint64_t offset, bool withName) const {
    const auto view = std::ranges::find_if(
        views, [&](const View& x) { return offset >= x.offset && offset - x.offset < x.bytes.value_or(SIZE_MAX); });
    const sim::Block& type = view != views.end() ? view->block : block;
    const std::size_t start = view != views.end() ? view->offset : 0;
    sim::Field field = withName ? type.fieldAt(offset - start) : type.scalarAt(offset - start);
    field.offset += start;
    return field;
}

std::string Resource::describe(std::uint64_t offset, const sim::Extent& extent) const {
    const std::string element = name && name->element ? fmt::format("[{}]", *name->element) : "";
    if (image)
        return fmt::format("{} of {}{}",
                           nameOfTexel({image->format, {}, image->levels(extent)}, image->type.shape, offset, true),
                           block.name, element);
    const sim::Field field = scalarAt(offset, true);
    if (field.scalar == nullptr || field.offset != offset || field.name.empty())
        return fmt::format("byte {} of buffer {}", offset, label);
    return element.empty() ? field.name : fmt::format("{} of buffer {}", field.name, label);
}

std::string Resource::nameOf(const Member& member) const {
    const std::string path = member.name.empty() ? std::to_string(member.offset) : member.name;
    return label.empty() ? path : fmt::format("{}{}{}", label, member.name.empty() ? '+' : '.', path);
}

bool Resource::isBoundTo(const sim::Buffer& declared) const {
    return std::ranges::any_of(views, [&](const View& view) { return bindingOf(declared).covers(view.name); });
}

Resources planResources(const Job& job, const Subject& subject) {
    Resources resources = declareResources(job, subject);
    applyImageOptions(resources, job, subject);
    assignMembers(resources, job);
    applyBufferOptions(resources, job);
    checkImages(resources, job, subject);
    addPointees(resources, subject, false);
    if (subject.interface().usesAddresses && std::ranges::none_of(resources.all, [](auto& x) { return !!x.address; }))
        addPointees(resources, subject, true);
    applyFills(resources, job);
    // If a buffer without atomics holds bulk input data, buffers with atomics count as outputs and start at zero.
    const bool hasPlainData = std::ranges::any_of(resources.all, [](auto& x) { return !x.atomic && holdsData(x); });
    for (std::size_t index = 0; index < resources.all.size(); ++index) {
        Resource& resource = resources.all[index];
        resource.hasMadeUpData = !resource.given && holdsData(resource) && !(resource.atomic && hasPlainData);
        for (const Member& member : singleScalars(*resource.block.layout))
            if (member.layout->kind != Kind::eAddress && needsValue(resources, index, member, subject))
                resources.parameters.push_back({index, resource.nameOf(member), member.offset, typeOf(*member.layout)});
    }
    return resources;
}

} // namespace tools::verifier
