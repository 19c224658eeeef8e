// Stores to images and texel buffers.

#include "../checks/rounding.hpp"
#include "../images/texels.hpp"
#include "image_row.hpp"
#include "trace.hpp"

#include <fmt/core.h>

namespace vksg::sim {
namespace {

void reportOutside(const ImageRow& row, LaneMask lanes) {
    (lanes & ~row.undefinedAddresses()).forEach([&](std::uint32_t lane) {
        reportWriteOutside(row.group, row.op, lane, row.outOfBounds(lane), row.group.checks().faults);
    });
}

/// The registers of the texel components to store. Components that the format lacks are left out, and may be undefined.
std::span<const Slot> componentsOf(const ImageRow& row) {
    const std::span<const Slot> given = row.op.in.subspan(row.access.image.operands[ImageAccess::eTexel] - 1U);
    std::size_t count = 0;
    while (count < given.size() && row.view->format->components[count].bits != 0) ++count;
    return given.first(count);
}

/// Stores the taint bits and rounding errors of written texels. A texel has an error only if rounding could change its
/// encoding: in 8-bit UNORM, 0.5001 and 0.5002 both give 128, but a value very near 0.5 may give 127 or 128.
void traceTexels(const ImageRow& row, const Places& places, images::Texels& texels) {
    const Subgroup& group = row.group;
    const Format& format = *row.view->format;
    const std::span<const Slot> components = componentsOf(row);
    const std::uint32_t bytes = format.scalarBytes();
    images::Words offsets;
    offsets.fill(images::nowhere);
    std::array<std::array<std::uint32_t, 4>, maxLanes> tags;
    places.lanes.forEach([&](std::uint32_t lane) {
        tags[lane].fill(tagsOfWrite(group, lane));
        for (std::size_t index = 0; index < components.size(); ++index) {
            const Trace trace = group.trace(components[index], lane);
            tags[lane][scalarOf(format, index)] |= trace.tags & tag::inherited;
            if (trace.error == 0) continue;
            // Double the rounding error, so that an exact value on the boundary between two encodings crosses it.
            texels[index][lane] =
                static_cast<std::uint32_t>(exactBits({texels[index][lane], {trace.tags, 2 * trace.error}}, 32));
        }
        offsets[lane] = 16 * lane;
    });
    std::array<std::byte, std::size_t{16} * maxLanes> exact{};
    images::encode(format, texels, {offsets.data(), group.lanes()}, exact.data());
    places.lanes.forEach([&](std::uint32_t lane) {
        for (std::size_t index = 0; index < format.bytes / bytes; ++index) {
            const std::uint64_t stored = scalarBits(format, &row.view->memory[places.of(lane)], index);
            const std::uint64_t wanted = scalarBits(format, &exact[offsets[lane]], index);
            Trace trace;
            if (keepsBits(format) && index < components.size()) trace = group.trace(components[index], lane);
            else if (wanted != stored) trace = traceBetween(wanted, stored, 8 * bytes, format.hasFloatScalars());
            row.region->memory->traces.store(row.region->start + places.of(lane) + index * bytes, bytes,
                                             {trace.tags | tags[lane][index], trace.error});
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
    for (std::size_t index = 0; index < texels.size(); ++index)
        std::copy_n(images::orZeros(row.operand(ImageAccess::eTexel + index)), group.lanes(), texels[index].begin());
    LaneWords unchanged;
    images::encode(format, texels, {offsets.data(), group.lanes()}, row.view->memory.data(), unchanged.data());
    for (const Slot component : componentsOf(row)) {
        (group[component].undefined & places.lanes).forEach([&](std::uint32_t lane) {
            onValueWritten(group, row.access, *row.region, places.of(lane), lane, group.undefined(component, lane));
        });
    }
    if (group.traced) traceTexels(row, places, texels);
    onWrite(group, row.access, places, 0, format.bytes, unchanged, places.lanes);
}

void writeImage(Subgroup& group, const Op& op) {
    for (ImageRow row{group, op}; row.next();) {
        row.undefinedAddresses().forEach([&](std::uint32_t lane) {
            onUndefinedUse(group, op, lane, row.undefinedAddress(lane),
                           [&] { return fmt::format("addresses {} with", row.access.name); });
        });
        if (!row.isBound()) {
            if (!group.dispatch().nullDescriptor) reportOutside(row, row.lanes);
            continue;
        }
        images::Words offsets;
        row.locate(offsets);
        reportOutside(row, row.noteOutside(offsets));
        writeTexels(row, offsets);
    }
}

} // namespace

Handler handlerFor(const WriteImage& /*kind*/) { return writeImage; }

} // namespace vksg::sim
