// Executes the operations that fetch, load, sample and gather texels, and those that query an image.

#include "../checks/rounding.hpp"
#include "../images/sampling.hpp"
#include "../images/texels.hpp"
#include "image_row.hpp"
#include "trace.hpp"

#include <cmath>

namespace vksg::sim {
namespace {

using images::Texels;
using images::Words;
using Reading = ImageAccess::Reading;

/// Adds the taint bits and the rounding error of one texel to a lane's results. A filter blends texels, so a result
/// gets the taint bits of all of them, and the greatest of their errors.
void traceTexel(const ImageRow& row, std::uint32_t lane, std::uint64_t offset) {
    const Format& format = *row.view->format;
    const std::uint32_t bytes = format.scalarBytes();
    const std::byte* texel = &row.view->memory[offset];
    std::array<Trace, 4> scalars{};
    std::array<std::byte, 16> exact{};
    for (std::size_t index = 0; index < format.bytes / bytes; ++index) {
        scalars[index] = row.region->memory->traces.load(row.region->start + offset + index * bytes, bytes);
        const std::uint64_t bits = exactBits({scalarBits(format, texel, index), scalars[index]}, 8 * bytes);
        std::memcpy(&exact[index * bytes], &bits, bytes);
    }
    const bool decodes = !keepsBits(format) && std::memcmp(exact.data(), texel, format.bytes) != 0;
    const images::Texel values = decodes ? images::decodeOne(format, texel) : images::Texel{};
    const images::Texel exactValues = decodes ? images::decodeOne(format, exact.data()) : images::Texel{};
    const ImageAccess& how = row.access.image;
    for (std::size_t result = 0; result < row.op.out.size(); ++result) {
        const std::optional<std::size_t> component =
            images::sourceOf(*row.view, how.reading == Reading::eGather ? how.component : result);
        if (!component) continue;
        const Trace& stored = scalars[scalarOf(format, *component)];
        const Trace own = keepsBits(format)
                              ? stored
                              : traceBetween(exactValues[*component], values[*component], 32, !format.isInteger());
        const Trace soFar = row.group.trace(row.op.out[result], lane);
        setTrace(row.group, row.op.out[result], lane,
                 {soFar.tags | tagsAfterRead(own.tags | (stored.tags & ~tag::isFloat)),
                  std::abs(own.error) > std::abs(soFar.error) ? own.error : soFar.error});
    }
}

/// Checks each lane's read of one texel for races, and appends the lanes and bytes that raced to `raced`.
void checkTexels(const ImageRow& row, std::span<const std::uint32_t> offsets, std::vector<Races::Taint>& raced) {
    Places places;
    row.findPlaces(offsets, places);
    if (!places.lanes.any()) return;
    if (row.group.traced && row.region->memory->traces.tags)
        places.lanes.forEach([&](std::uint32_t lane) { traceTexel(row, lane, places.of(lane)); });
    std::ranges::copy(onRead(row.group, row.access, places, row.view->format->bytes), std::back_inserter(raced));
}

images::Lookups lookupsOf(ImageRow& row) {
    const auto vector = [&](std::size_t first) {
        return images::Lookups::Vector{row.operand(first), row.operand(first + 1), row.operand(first + 2)};
    };
    return {.count = row.group.lanes(),
            .shape = row.type.shape,
            .coordinates = vector(ImageAccess::eCoordinates),
            .layer = row.operand(ImageAccess::eLayer),
            .offset = vector(ImageAccess::eOffset),
            .lod = row.operand(ImageAccess::eLod),
            .gradients = {vector(ImageAccess::eGradients), vector(ImageAccess::eGradients + 3)},
            .minLod = row.operand(ImageAccess::eMinLod),
            .reference = row.operand(ImageAccess::eReference)};
}

/// Fetches, samples or gathers texels through one descriptor. Returns the lanes that read outside a texel buffer.
LaneMask lookUp(ImageRow& row, const images::OnRead& onRead, Texels& texels) {
    const ImageView& view = *row.view;
    const ImageAccess& how = row.access.image;
    if (how.reading == Reading::eSample) images::sample(view, *row.sampler, lookupsOf(row), onRead, texels);
    if (how.reading == Reading::eGather)
        images::gather(view, *row.sampler, lookupsOf(row), how.component, onRead, texels);
    if (how.reading == Reading::eLevel) images::queryLevel(view, *row.sampler, lookupsOf(row), texels);
    if (how.reading != Reading::eFetch) return {};
    Words offsets;
    row.locate(offsets);
    const std::span used{offsets.data(), row.group.lanes()};
    if (onRead) onRead(used);
    images::decode(*view.format, view.memory.data(), used, texels);
    images::applySwizzle(view, used.size(), texels);
    return row.noteOutside(offsets);
}

/// Repeats the read with coordinates corrected for rounding, and adds the difference to the results' rounding errors.
void addErrorsOfCoordinates(ImageRow& row, const Texels& texels) {
    if (!row.useExactOperands()) return;
    Texels exact;
    lookUp(row, {}, exact);
    const bool isFloat = row.type.numeric == Format::Numeric::eSfloat;
    for (std::size_t result = 0; result < row.op.out.size(); ++result) {
        row.lanes.forEach([&](std::uint32_t lane) {
            const std::uint32_t ours = texels[result][lane];
            const std::uint32_t theirs = exact[result][lane];
            if (ours == theirs) return;
            const Trace soFar = row.group.trace(row.op.out[result], lane);
            const Trace added = traceBetween(theirs, ours, 32, isFloat);
            setTrace(row.group, row.op.out[result], lane, {soFar.tags | added.tags, soFar.error + added.error});
        });
    }
}

/// Marks all results as undefined in `lanes`, whose coordinates are undefined or out of bounds.
void setResultsUndefined(const ImageRow& row, LaneMask lanes) {
    lanes.forEach([&](std::uint32_t lane) {
        for (const Slot result : row.op.out) row.group.setUndefined(result, lane, row.outOfBounds(lane));
    });
}

/// Advances to the next lanes that have an image bound, or returns false if none are left. The lanes that it skips get
/// zeros as their results, which count as undefined without nullDescriptor.
bool nextBound(ImageRow& row) {
    while (row.next()) {
        if (row.isBound()) return true;
        for (std::size_t result = 0; result < row.op.out.size(); ++result) row.setResult(result, images::zeros);
        if (!row.group.dispatch().nullDescriptor) setResultsUndefined(row, row.lanes);
    }
    return false;
}

void readImage(Subgroup& group, const Op& op) {
    for (ImageRow row{group, op}; nextBound(row);) {
        std::vector<Races::Taint> raced;
        images::OnRead onRead;
        if (row.region->memory != nullptr)
            onRead = [&](std::span<const std::uint32_t> offsets) { checkTexels(row, offsets, raced); };
        Texels texels;
        const LaneMask outside = lookUp(row, onRead, texels);
        for (std::size_t result = 0; result < op.out.size(); ++result) {
            row.setResult(result, texels[result]);
            for (const Races::Taint& taint : raced)
                group.setUndefined(op.out[result], taint.lane, {op.index, 0, taint.cause});
            if (group.traced) addTags(group, op.out[result], row.region->sources);
        }
        if (group.traced) addErrorsOfCoordinates(row, texels);
        // An undefined coordinate cannot access memory outside the image, so it is a fault only if the result is used.
        setResultsUndefined(row, row.undefinedAddresses() | outside);
    }
}

void measureImage(Subgroup& group, const Op& op) {
    for (ImageRow row{group, op}; nextBound(row);) {
        const images::Levels levels = row.levels();
        Words count;
        std::fill_n(count.begin(), group.lanes(), static_cast<std::uint32_t>(row.view->levels.size()));
        for (std::size_t axis = 0; axis < 3; ++axis) row.setResult(axis, levels.extent[axis]);
        row.setResult(3, count);
        setResultsUndefined(row, row.undefinedAddresses());
    }
}

/// Computes each lane's texel index for an image atomic. The atomic then checks the bounds, as it does in a buffer.
void locateTexel(Subgroup& group, const Op& op) {
    for (ImageRow row{group, op}; row.next();) {
        Words offsets;
        offsets.fill(images::nowhere);
        if (row.isBound()) {
            row.locate(offsets);
            row.noteOutside(offsets);
        }
        for (std::uint32_t& offset : std::span{offsets}.first(group.lanes())) offset /= row.access.bytes;
        row.setResult(0, offsets);
        setResultsUndefined(row, row.undefinedAddresses());
    }
}

} // namespace

Handler handlerFor(const ReadImage& /*kind*/) { return readImage; }
Handler handlerFor(const MeasureImage& /*kind*/) { return measureImage; }
Handler handlerFor(const LocateTexel& /*kind*/) { return locateTexel; }

} // namespace vksg::sim
