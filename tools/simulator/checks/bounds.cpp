#include "bounds.hpp"

#include "../execute/workgroup.hpp"
#include "../images/description.hpp"

#include <fmt/core.h>

namespace vksg::sim {
namespace {

using Base = Access::Base;

struct Indexing {
    std::uint64_t base = 0;
    std::uint64_t offset = 0; ///< The byte offset of the access. A negative one wraps around.
    Undefined undefined;      ///< Set if an index or the base of the address is undefined, and says why.
    Undefined outsideArray;   ///< Describes the first index that lies outside its array, if there is one.
    Sources sources = 0;
};

Indexing indexingOf(const Subgroup& group, const Op& op, const Access& access, std::uint32_t lane) {
    Indexing result{.offset = access.offset};
    const auto take = [&](std::size_t operand, unsigned width) {
        const Cell cell = group.read(op.in[operand], lane, width);
        if (!result.undefined) result.undefined = cell.undefined.inAllBits();
        result.sources |= group.sources(op.in[operand], lane);
        return cell;
    };
    if (access.base != Base::eVariable) result.base = take(0, access.base == Base::eDescriptor ? 32 : 64).bits;
    for (std::size_t i = 0; i < access.subscripts.size(); ++i) {
        const Subscript& subscript = access.subscripts[i];
        const Cell index = take(access.firstSubscript() + i, 32);
        result.offset += static_cast<std::uint64_t>(signExtend(index.bits, 32) * subscript.stride);
        if (result.outsideArray || index.bits <= (subscript.length != 0 ? subscript.length - 1 : ones(31))) continue;
        result.outsideArray = {
            op.index, static_cast<std::uint32_t>(index.bits), Cause::eOutOfBounds,
            false,    static_cast<std::uint8_t>(i + 1),       group.sources(op.in[access.firstSubscript() + i], lane)};
    }
    return result;
}

const ImageType* imageTypeOf(const Program& program, const Access& access) {
    const Variable& variable = program.variables[access.variable];
    if (variable.home != Variable::Home::eBuffer) return nullptr;
    const std::optional<ImageType>& type = program.interface.buffers[variable.start].image;
    return type ? &*type : nullptr;
}

/// For an access past a buffer's end, records the size needed. Returns whether the device makes the access harmless.
bool overrun(const Subgroup& group, const Access& access, const Region* region, std::uint64_t offset,
             Outcome& outcome) {
    const auto raise = [&](std::uint64_t& needed) { needed = std::max(needed, std::min(offset, ones(32)) + 8); };
    if (access.base == Base::eAddress) {
        if (region != nullptr) raise(outcome.addressOverruns[MemoryMap::addressRangeOf(*region)]);
        return false;
    }
    const Variable& variable = group.program().variables[access.variable];
    const bool givesZeros = robustnessOf(group, access) == BufferRobustness::eAccess2;
    if (variable.home != Variable::Home::eBuffer) return givesZeros;
    if (const ImageType* type = imageTypeOf(group.program(), access); type != nullptr && !type->isTexelBuffer)
        return group.dispatch().nullDescriptor || (region != nullptr && region->image != nullptr);
    if (givesZeros || (group.dispatch().nullDescriptor && (region == nullptr || region->bytes.empty()))) return true;
    raise(outcome.overruns[variable.start]);
    return false;
}

} // namespace

std::pair<const Region*, std::uint64_t> regionOf(const Subgroup& group, const Access& access, std::uint64_t base) {
    const SharedMemory& memory = group.workgroup().shared;
    switch (access.base) {
    case Base::eAddress: return memory.map->atAddress(base);
    case Base::ePointer:
        return {memory.region(pointer::variable(base), pointer::descriptor(base)), pointer::offset(base)};
    default: return {memory.region(access.variable, static_cast<std::uint32_t>(base)), 0};
    }
}

LaneAddress checkAddress(const Subgroup& group, const Op& op, const Access& access, std::uint32_t lane,
                         std::uint32_t scalar, Faults& faults, Outcome& outcome) {
    const Variable& variable = group.program().variables[access.variable];
    const bool isLocal = access.base == Base::eVariable && variable.home == Variable::Home::eRegisters;
    Indexing indexing = indexingOf(group, op, access, lane);
    indexing.offset += std::uint64_t{scalar} * access.bytes;
    // A device address is looked up after the offset is added, since the offset may lead into another buffer.
    if (access.base == Base::eAddress) indexing.base += std::exchange(indexing.offset, 0);
    const auto [region, start] = regionOf(group, access, indexing.base);
    const std::uint64_t offset = start + indexing.offset;
    std::uint64_t size = region != nullptr ? region->bytes.size() : 0;
    if (isLocal) size = variable.block.layout->bytes;

    LaneAddress address{.isInside = offset <= size && access.bytes <= size - offset,
                        .hasUndefinedIndex = bool{indexing.undefined},
                        .offset = static_cast<std::uint32_t>(std::min(offset, ones(32))),
                        .undefined = indexing.undefined};
    if (address.isInside) address.region = region;
    if (address.hasUndefinedIndex) return address;
    if (address.isInside ? !indexing.outsideArray : overrun(group, access, region, offset, outcome)) return address;

    const Undefined place = indexing.outsideArray
                                ? indexing.outsideArray
                                : Undefined{op.index, address.offset, Cause::eOutOfBounds, false, 0, indexing.sources};
    if (access.role == Access::Role::eRead || access.isAtomic) address.undefined = place;
    if (access.role != Access::Role::eRead) reportWriteOutside(group, op, lane, place, faults);
    return address;
}

BufferRobustness robustnessOf(const Subgroup& group, const Access& access) {
    const Program& program = group.program();
    const Dispatch& dispatch = group.dispatch();
    const Variable& variable = program.variables[access.variable];
    if (variable.home != Variable::Home::eBuffer)
        return access.base == Base::ePointer ? dispatch.robust.storageBuffers : BufferRobustness::eNone;
    const Buffer& buffer = program.interface.buffers[variable.start];
    if (buffer.image && !buffer.image->isTexelBuffer) return BufferRobustness::eNone;
    return buffer.isUniform ? dispatch.robust.uniformBuffers : dispatch.robust.storageBuffers;
}

void reportWriteOutside(const Subgroup& group, const Op& op, std::uint32_t lane, const Undefined& place,
                        Faults& faults) {
    const bool isContained = place.subscript == 0 && robustnessOf(group, *op.access()) == BufferRobustness::eAccess;
    const auto describe = [&] {
        return fmt::format("{} writes {}{}", group.who(lane), describeOutOfBounds(group.program(), place),
                           isContained ? ". robustBufferAccess lets that change any value of the buffer" : "");
    };
    faults.report(FaultKind::eOutOfBounds, op, place.sources, describe,
                  isContained ? Faults::Severity::eNote : Faults::Severity::eFault);
}

void noteReadOutsideImage(const Subgroup& group, const Op& op, std::uint32_t lane, Faults& faults) {
    if (group.dispatch().robust.images) return;
    faults.note(FaultKind::eOutOfBounds, op, [&] {
        return fmt::format("{} reads outside the image {}. Without robustImageAccess, what it gets is undefined",
                           group.who(lane), op.access()->name);
    });
}

std::string nameAt(const Program& program, const Access& access, std::uint64_t offset, const ImageView* image) {
    if (const ImageType* type = imageTypeOf(program, access); type != nullptr && image != nullptr)
        return fmt::format("{} of {}", nameOfTexel(*image, type->shape, offset, false), access.name);
    if (access.variable == 0) return access.name;
    return program.variables[access.variable].block.fieldAt(offset).name;
}

std::string describeOutOfBounds(const Program& program, const Undefined& place) {
    const Access& access = *program.ops[place.origin].access();
    if (place.partial) return access.name + ", out of bounds";
    if (place.subscript != 0 && place.subscript <= access.subscripts.size()) {
        const Subscript& subscript = access.subscripts[place.subscript - 1U];
        std::string element = fmt::format("{}[{}]", subscript.array, signExtend(place.detail, 32));
        if (subscript.length == 0) return element;
        return fmt::format("{}, though {} has {} element{}", element, subscript.array, subscript.length,
                           subscript.length == 1 ? "" : "s");
    }
    if (const ImageType* type = imageTypeOf(program, access)) {
        if (place.subscript != 0 || !type->isTexelBuffer)
            return access.name + ", which has no image or no sampler bound";
        const std::int64_t texel = access.isAtomic ? place.detail / access.bytes : signExtend(place.detail, 32);
        return fmt::format("texel ({}) of {}, outside that texel buffer", texel, access.name);
    }
    if (access.base == Base::eAddress) return access.name + ", at an address that is in no buffer";
    if (access.variable == 0) return fmt::format("{} at offset {}, past its end", access.name, place.detail);
    return nameAt(program, access, place.detail) + ", past the end of its memory";
}

} // namespace vksg::sim
