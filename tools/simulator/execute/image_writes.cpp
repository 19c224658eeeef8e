// Stores to images and texel buffers.

#include "../checks/texel_marks.hpp"
#include "image_row.hpp"

#include <fmt/core.h>

namespace vksg::sim {
namespace {

void reportStrays(const ImageRow& row, LaneMask lanes) {
    lanes.forEach([&](std::uint32_t lane) {
        if (!row.marksOfAddress(lane).undefined)
            row.group.checks().bounds.onWriteOutside(row.group, row.op, lane, row.strayMarks(lane));
    });
}

void checkAddresses(const ImageRow& row) {
    row.markedAddresses().forEach([&](std::uint32_t lane) {
        const Marks address = row.marksOfAddress(lane);
        row.group.checks().races.addSources(row.access, address.sources);
        if (address.undefined)
            onUndefinedUse(row.group, row.op, lane, address,
                           [&] { return fmt::format("addresses {} with", row.access.name); });
    });
}

/// A component that the format lacks is not stored, and so may be undefined.
void storeMarks(const ImageRow& row, const Places& places) {
    Subgroup& group = row.group;
    const Region& region = *row.region;
    const Format& format = *row.view->format;
    const std::span<const Slot> given = row.op.in.subspan(row.access.image.operands[ImageAccess::eTexel] - 1U);
    LaneMask lanes = group.traced ? places.lanes : LaneMask{};
    for (const Slot slot : given) lanes |= group[slot].marked & places.lanes;
    lanes.forEach([&](std::uint32_t lane) {
        std::array<Cell, 4> components{};
        for (std::size_t index = 0; index < given.size(); ++index)
            components[index] = group.read(given[index], lane, 32);
        const std::array<Marks, 4> scalars = marksOfScalars(format, components);
        const Marks address = row.marksOfAddress(lane);
        const std::uint32_t bytes = format.scalarBytes();
        for (std::size_t index = 0; index < format.bytes / bytes; ++index) {
            const std::uint64_t offset = places.of(lane) + index * bytes;
            const Marks marks = marksToStore(group, row.access, region, offset, lane, scalars[index], address);
            if (group.traced) region.memory->marks.store(region.start + offset, bytes, marks);
        }
    });
}

void writeTexels(ImageRow& row, const images::Words& offsets) {
    Subgroup& group = row.group;
    const Format& format = *row.view->format;
    Places places;
    row.findPlaces(offsets, places);
    if (!places.lanes.any() || !beforeWrite(group, places, format.bytes)) return;
    images::Texels texels;
    for (std::size_t index = 0; index < texels.size(); ++index) {
        const std::uint32_t* words = row.operand(ImageAccess::eTexel + index);
        std::copy_n(words != nullptr ? words : images::zeros.data(), group.lanes(), texels[index].begin());
    }
    LaneWords unchanged;
    images::encode(format, texels, {offsets.data(), group.lanes()}, row.view->memory.data(), unchanged.data());
    storeMarks(row, places);
    onWrite(group, row.access, places, 0, format.bytes, unchanged, places.lanes);
}

void writeImage(Subgroup& group, const Op& op) {
    for (ImageRow row{group, op}; row.next();) {
        checkAddresses(row);
        if (!row.isBound()) {
            if (!group.dispatch().nullDescriptor) reportStrays(row, row.lanes);
            continue;
        }
        images::Words offsets;
        row.locate(offsets);
        reportStrays(row, row.noteOutside(offsets));
        writeTexels(row, offsets);
    }
}

} // namespace

Handler handlerFor(const WriteImage& /*kind*/) { return writeImage; }

} // namespace vksg::sim
