// Fetches, loads, samples and gathers, and what only asks about an image.

#include "../checks/texel_marks.hpp"
#include "../images/sampling.hpp"
#include "image_row.hpp"

#include <cmath>

namespace vksg::sim {
namespace {

using images::Texels;
using images::Words;
using Reading = ImageAccess::Reading;

/// What the texels that a row reads leave on each lane's results. A filter blends texels, so a result gets the marks of
/// them all, and the greatest of their errors.
class Watcher {
public:
    explicit Watcher(const ImageRow& row) : row_(&row) {}

    void read(std::span<const std::uint32_t> offsets) {
        Places places;
        row_->findPlaces(offsets, places);
        if (!places.lanes.any()) return;
        Subgroup& group = row_->group;
        const Access& access = row_->access;
        if (group.traced) places.lanes.forEach([&](std::uint32_t lane) { addStored(lane, places.of(lane)); });
        for (const Races::Taint& taint : onRead(group, access, places, row_->view->format->bytes)) {
            for (Marks& marks : marksOf(taint.lane)) {
                if (marks.undefined.cause != Cause::eRace) marks.undefined = {access.op, 0, taint.cause};
            }
        }
    }

    [[nodiscard]] LaneMask marked() const { return marked_; }
    [[nodiscard]] Marks marks(std::uint32_t lane, std::size_t result) const {
        return marked_.has(lane) ? marks_[lane][result] : Marks{};
    }

private:
    std::array<Marks, 4>& marksOf(std::uint32_t lane) {
        marks_.resize(row_->group.lanes());
        marked_ |= LaneMask::only(lane);
        return marks_[lane];
    }

    void addStored(std::uint32_t lane, std::uint64_t offset) {
        const ImageView& view = *row_->view;
        const Format& format = *view.format;
        const std::uint32_t bytes = format.scalarBytes();
        std::array<Marks, 4> scalars{};
        for (std::size_t index = 0; index < format.bytes / bytes; ++index)
            scalars[index] = marksInMemory(row_->group, row_->access, *row_->region, offset + index * bytes, bytes);
        if (std::ranges::none_of(scalars, &Marks::any)) return;
        const std::array<Marks, 4> components = marksOfComponents(format, &view.memory[offset], scalars);
        const ImageAccess& how = row_->access.image;
        for (std::size_t result = 0; result < 4; ++result) {
            const std::size_t shown = how.reading == Reading::eGather ? how.component : result;
            const std::optional<std::size_t> stored = images::sourceOf(view, shown);
            if (!stored) continue;
            Marks& marks = marksOf(lane)[result];
            const Marks& own = components[*stored];
            marks.inherit(own);
            if (std::abs(own.rounding.amount) >= std::abs(marks.rounding.amount)) marks.rounding = own.rounding;
        }
    }

    const ImageRow* row_;
    LaneMask marked_;
    std::vector<std::array<Marks, 4>> marks_;
};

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

/// Gives the lanes that are out of bounds.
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
    images::present(view, used.size(), texels);
    return row.noteOutside(offsets);
}

/// Where the coordinates were rounded, exact ones would have given another result.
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
            Marks marks = row.group.marks(row.op.out[result], lane);
            marks.rounding.ofFloat = isFloat;
            marks.rounding.amount += isFloat ? images::asFloat(theirs) - images::asFloat(ours)
                                             : static_cast<float>(signExtend(theirs - ours, 32));
            row.group.setMarks(row.op.out[result], lane, marks);
        });
    }
}

void markStray(const ImageRow& row, LaneMask lanes) {
    lanes.forEach([&](std::uint32_t lane) {
        for (const Slot result : row.op.out) row.group.setMarks(result, lane, row.strayMarks(lane));
    });
}

/// Zeros, which are undefined unless the device has null descriptors.
void readUnbound(const ImageRow& row) {
    for (std::size_t result = 0; result < row.op.out.size(); ++result) row.setResult(result, images::zeros);
    if (!row.group.dispatch().nullDescriptor) markStray(row, row.lanes);
}

/// An undefined coordinate can reach no other memory, so it is a fault only once the result is used.
void markResults(const ImageRow& row, const Watcher& watcher) {
    const Sources ofImage = row.group.traced ? row.region->sources : 0;
    (ofImage != 0 ? row.lanes : row.markedAddresses() | watcher.marked()).forEach([&](std::uint32_t lane) {
        const Marks address = row.marksOfAddress(lane);
        row.group.checks().races.addSources(row.access, address.sources);
        for (std::size_t result = 0; result < row.op.out.size(); ++result) {
            Marks marks = address.undefined ? address : watcher.marks(lane, result);
            marks.inherit(address);
            marks.inherit({.sources = ofImage});
            row.group.setMarks(row.op.out[result], lane, marks);
        }
    });
}

void readImage(Subgroup& group, const Op& op) {
    for (ImageRow row{group, op}; row.next();) {
        if (!row.isBound()) {
            readUnbound(row);
            continue;
        }
        Watcher watcher{row};
        images::OnRead onRead;
        if (row.region->memory != nullptr)
            onRead = [&](std::span<const std::uint32_t> offsets) { watcher.read(offsets); };
        Texels texels;
        const LaneMask strays = lookUp(row, onRead, texels);
        for (std::size_t result = 0; result < op.out.size(); ++result) row.setResult(result, texels[result]);
        markResults(row, watcher);
        if (group.traced) addErrorsOfCoordinates(row, texels);
        markStray(row, strays);
    }
}

/// An extent is no made-up value that could be to blame, so it has no sources.
void measureImage(Subgroup& group, const Op& op) {
    for (ImageRow row{group, op}; row.next();) {
        if (!row.isBound()) {
            readUnbound(row);
            continue;
        }
        const std::uint32_t* level = row.operand(ImageAccess::eLod);
        const images::Levels levels{*row.view, {level != nullptr ? level : images::zeros.data(), group.lanes()}};
        Words count;
        std::fill_n(count.begin(), group.lanes(), static_cast<std::uint32_t>(row.view->levels.size()));
        for (std::size_t axis = 0; axis < 3; ++axis) row.setResult(axis, levels.extent[axis]);
        row.setResult(3, count);
        row.markedAddresses().forEach([&](std::uint32_t lane) {
            for (const Slot result : op.out) group.setMarks(result, lane, row.marksOfAddress(lane));
        });
    }
}

/// An Atomic checks the index that this gives, as it checks any other.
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
        row.markedAddresses().forEach(
            [&](std::uint32_t lane) { group.setMarks(op.out[0], lane, row.marksOfAddress(lane)); });
    }
}

} // namespace

Handler handlerFor(const ReadImage& /*kind*/) { return readImage; }
Handler handlerFor(const MeasureImage& /*kind*/) { return measureImage; }
Handler handlerFor(const LocateTexel& /*kind*/) { return locateTexel; }

} // namespace vksg::sim
