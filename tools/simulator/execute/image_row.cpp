#include "image_row.hpp"

#include "../checks/rounding.hpp"

#include <fmt/core.h>

namespace vksg::sim {
namespace {

static_assert(maxLanes <= images::maxBatch);

std::size_t bufferOf(const Subgroup& group, const Access& access) {
    return group.program().variables[access.variable].start;
}

void findPlacesInRow(const Subgroup* group, LaneMask lanes, const std::uint32_t* offsets, std::uint32_t bytes,
                     Places* places) {
    Chunk lowest = ~Chunk{};
    Chunk highest{};
    Chunk gaps{};
    places->lanes = lanesWhere(group->lanes(), [&](std::uint32_t i) {
        const Chunk offset = loadChunk(offsets + i);
        const SignedChunk counts = isIn(lanes, i) && offset != images::nowhere;
        storeChunk(&places->offsets[i], offset);
        lowest = counts && offset < lowest ? offset : lowest;
        highest = counts && offset > highest ? offset : highest;
        gaps |= counts ? offset ^ (laneNumbers(i) * bytes + offsets[0]) : ~Chunk{};
        return counts;
    });
    places->lowest = ~greatestOf(~lowest);
    places->highest = greatestOf(highest);
    places->areConsecutive = unionOf(gaps) == 0;
}

} // namespace

ImageRow::ImageRow(Subgroup& subgroup, const Op& operation)
    : group(subgroup), op(operation), access(*operation.access()),
      type(*subgroup.program().interface.buffers[bufferOf(subgroup, access)].image), rest_(subgroup.active()) {}

const Region* ImageRow::takeDescriptor(std::size_t which, std::uint32_t variable) {
    const Row& elements = group[slotOf(which)];
    const std::uint32_t element = elements[lanes.first()];
    if (elements.spread != Row::uniform) lanes = lanes.where([&](auto lane) { return elements[lane] == element; });
    return group.workgroup().shared.region(variable, element);
}

bool ImageRow::next() {
    if (!rest_.any()) return false;
    lanes = rest_;
    isExact_ = false;
    region = takeDescriptor(ImageAccess::eImage, access.variable);
    view = region != nullptr ? region->image : nullptr;
    const Region* ofSampler = needsSampler() ? takeDescriptor(ImageAccess::eSampler, access.image.sampler) : nullptr;
    sampler = ofSampler != nullptr ? ofSampler->sampler : nullptr;
    rest_ &= ~lanes;
    if (view == nullptr || view->format->hasTexels() || op.is<MeasureImage>()) return true;
    const bool isCompressed = view->format->numeric == Format::Numeric::eCompressed;
    throw Refusal{Refusal::Cause::eUnsupported,
                  fmt::format("The shader reads {}, which is in {}, and the simulator does not decode {} images.",
                              access.name, view->format->name, isCompressed ? "compressed" : "multi-planar")};
}

const std::uint32_t* ImageRow::operand(std::size_t which) {
    if (access.image.operands[which] == 0) return nullptr;
    const Slot slot = slotOf(which);
    const Row& row = group[slot];
    if (row.spread == Row::varying && !isExact_) return row.words();
    images::Words& words = spread_[which];
    std::fill_n(words.begin(), group.lanes(), row[0]);
    if (isExact_) {
        lanes.forEach([&](std::uint32_t lane) {
            words[lane] = static_cast<std::uint32_t>(exactBits(group.tracedValue(slot, lane, 32), 32));
        });
    }
    return words.data();
}

std::span<const Slot> ImageRow::address() const {
    const std::uint8_t firstOfTexel = access.image.operands[ImageAccess::eTexel];
    return firstOfTexel == 0 ? op.in : op.in.first(firstOfTexel - 1U);
}

bool ImageRow::useExactOperands() {
    for (const Slot slot : address()) {
        const Row& errors = group.errors(slot);
        isExact_ |= (lanes & lanesWhere(group.lanes(), [&](auto i) { return errors.chunk(i) << 1 != 0; })).any();
    }
    return isExact_;
}

Undefined ImageRow::undefinedAddress(std::uint32_t lane) const {
    for (const Slot slot : address())
        if (group[slot].undefined.has(lane)) return group.undefined(slot, lane).inAllBits();
    return {};
}

LaneMask ImageRow::undefinedAddresses() const {
    LaneMask undefined;
    for (const Slot slot : address()) undefined |= group[slot].undefined;
    return undefined & lanes;
}

void ImageRow::locate(images::Words& offsets) {
    const auto coordinate = [&](std::size_t axis) {
        return images::orZeros(operand(ImageAccess::eCoordinates + axis));
    };
    images::locate(levels(), {coordinate(0), coordinate(1), coordinate(2)}, offsets);
    (LaneMask::below(group.lanes()) & ~lanes).forEach([&](std::uint32_t lane) { offsets[lane] = images::nowhere; });
}

void ImageRow::findPlaces(std::span<const std::uint32_t> offsets, Places& places) const {
    static const auto find = fastest<findPlacesInRow>();
    places.region = region;
    find(&group, lanes, offsets.data(), view->format->bytes, &places);
}

LaneMask ImageRow::noteOutside(const images::Words& offsets) {
    const auto isNowhere = [&](std::uint32_t i) { return loadChunk(&offsets[i]) == images::nowhere; };
    const LaneMask outside = lanes & lanesWhere(group.lanes(), isNowhere);
    ImageReach& total = group.outcome().imageReach[bufferOf(group, access)];
    total.accesses += lanes.count();
    if (!outside.any() || robustnessOf(group, access) == BufferRobustness::eAccess2) return {};
    const auto valueOf = [&](std::size_t which, std::uint32_t lane) {
        return access.image.operands[which] == 0 ? 0 : group[slotOf(which)][lane];
    };
    if (!type.isTexelBuffer && !op.is<WriteImage>())
        noteReadOutsideImage(group, op, outside.first(), group.checks().faults);
    total.outside += outside.count();
    Extent& reach = total.extent;
    outside.forEach([&](std::uint32_t lane) {
        const std::uint32_t level = valueOf(ImageAccess::eLod, lane);
        for (std::size_t axis = 0; axis < reach.size() && level < view->levels.size(); ++axis) {
            const std::uint64_t index = valueOf(ImageAccess::eCoordinates + axis, lane);
            const std::uint64_t length = (index + 1) << (axis < type.shape.dimensions ? level : 0);
            // A negative coordinate wraps to a huge length. Ignore it, since no larger image would contain that texel.
            if (length <= maxImageBytes) reach[axis] = std::max(reach[axis], static_cast<std::uint32_t>(length));
        }
    });
    return type.isTexelBuffer ? outside : LaneMask{};
}

Undefined ImageRow::outOfBounds(std::uint32_t lane) const {
    if (const Undefined undefined = undefinedAddress(lane)) return undefined;
    Sources sources = 0;
    for (const Slot slot : address()) sources |= group.sources(slot, lane);
    const std::uint32_t detail = group[slotOf(isBound() ? ImageAccess::eCoordinates : ImageAccess::eImage)][lane];
    return {op.index, detail, Cause::eOutOfBounds, false, static_cast<std::uint8_t>(isBound() ? 0 : 1), sources};
}

void ImageRow::setResult(std::size_t index, const images::Words& words) const {
    Row& row = group[op.out[index]];
    if (lanes == group.active() || lanes.has(group.active().first())) {
        std::copy_n(words.begin(), group.lanes(), row.words());
        row.setPlain(Row::varying);
        return;
    }
    lanes.forEach([&](std::uint32_t lane) { row.words()[lane] = words[lane]; });
}

} // namespace vksg::sim
