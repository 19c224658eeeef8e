#include "decoder.hpp"

namespace vksg::sim {
namespace {

using Base = Access::Base;
using Role = Access::Role;

/// The most scalars that one load or store operation moves.
constexpr std::size_t longestAccess = 16;
/// The bytes that each scalar takes in a constant array (a lookup table), whatever its type.
constexpr std::uint32_t tableStride = sizeof(std::uint64_t);

/// How many scalars, starting at `first`, one load or store can move. They must be adjacent and of one type.
std::size_t runFrom(const std::vector<Part>& parts, const Value& value, std::size_t first) {
    const Part& start = parts.at(first);
    std::size_t count = 1;
    for (; first + count < parts.size() && count < longestAccess; ++count) {
        const Part& next = parts[first + count];
        if (next.offset != start.offset + count * start.scalar->bytes || next.scalar->kind != start.scalar->kind ||
            next.scalar->bytes != start.scalar->bytes || value.at(first + count).width != value[first].width)
            break;
    }
    return count;
}

/// Sets the greatest index at which each subscript needs no bounds check, keeping the total offset below 2^31.
void limitSubscripts(std::vector<Subscript>& subscripts) {
    for (Subscript& subscript : subscripts) {
        const std::uint64_t share = ones(31) / subscripts.size() / std::max(subscript.stride, 1U);
        subscript.greatestSafe = static_cast<std::uint32_t>(std::min<std::uint64_t>(share, subscript.length - 1U));
    }
}

} // namespace

bool Decoder::decodeMemory(const Instruction& in) {
    switch (in.opcode) {
    case spv::OpVariable: initialize(in, pointer(in.result)); break;
    case spv::OpCopyObject:
        alias(in.result, in[0]);
        if (pointers_.contains(in.result) && module_->decoration(in.result, spv::DecorationNonUniform))
            pointers_.at(in.result).isNonUniform = true;
        break;
    case spv::OpAccessChain:
    case spv::OpInBoundsAccessChain:
    case spv::OpPtrAccessChain: define(in.result, accessChain(in)); break;
    case spv::OpLoad: define(in.result, load(withAccess(pointer(in[0]), in.from(1)))); break;
    case spv::OpStore:
        if (!constantVariables_.contains(in[0])) store(withAccess(pointer(in[0]), in.from(2)), value(in[1]));
        break;
    case spv::OpCopyMemory: store(pointer(in[0]), load(pointer(in[1]))); break;
    case spv::OpArrayLength: {
        Pointer block = pointer(in[0]);
        if (block.inRegisters()) refuseInvalid("an array of unknown length is private to an invocation");
        block.isNonUniform = true; // Compilers often omit NonUniform on OpArrayLength, which accesses no memory.
        const Layout::Member& array = block.layout->members.at(in[1]);
        const Layout longest{.kind = Layout::Kind::eUnsigned, .bytes = 8, .members = {}};
        const auto [access, operands] = newAccess(block, {array.offset, &longest}, 1, Role::eRead);
        const ArrayLength length{{}, {access}, std::max<std::uint64_t>(array.layout->stride, 1)};
        define(in.result, Value{build_.produce(length, widthOfType(in.type), operands)});
        break;
    }
    default: return false;
    }
    return true;
}

Pointer Decoder::accessChain(const Instruction& in) {
    Pointer result = pointer(in[0]);
    result.isNonUniform |= module_->decoration(in.result, spv::DecorationNonUniform).has_value();
    if (in.opcode == spv::OpPtrAccessChain) rebase(result, scalar(in[1]), strideOf(in[0]));
    for (const Id index : in.from(in.opcode == spv::OpPtrAccessChain ? 2 : 1)) descend(result, index);
    return result;
}

void Decoder::rebase(Pointer& pointer, Scalar index, std::uint64_t stride) {
    pointer.root = advance(address(pointer), index, stride);
    if (pointer.base != Base::eAddress) pointer.base = Base::ePointer;
    pointer.offset = 0;
    pointer.subscripts.clear();
    pointer.indices.clear();
}

/// Narrows an index to 32 bits. A 64-bit index is clamped first, so one that is too large stays out of bounds.
Scalar Decoder::subscriptOf(Scalar index) {
    if (index.width == 64)
        index =
            build_.apply(glsl(GLSLstd450SClamp), index, build_.constant(~ones(31), 64), build_.constant(ones(31), 64));
    return build_.convert(spv::OpSConvert, index, 32);
}

void Decoder::descend(Pointer& pointer, Id indexId) {
    const Layout& layout = *pointer.layout;
    const Instruction& type = module_->definition(pointer.pointee);
    if (layout.kind == Layout::Kind::eStruct) {
        const auto index = static_cast<std::uint32_t>(constantOf(indexId));
        const Layout::Member& member = layout.members.at(index);
        pointer.isVolatile |= module_->decoration(pointer.pointee, spv::DecorationVolatile, index).has_value();
        if (module_->decoration(pointer.pointee, spv::DecorationCoherent, index)) pointer.coherence = Scope::eDevice;
        pointer.offset += member.offset;
        pointer.layout = member.layout.get();
        pointer.pointee = type[index];
        pointer.name += (pointer.name.empty() ? "" : ".") + member.name;
        return;
    }
    const Scalar index = scalar(indexId);
    const std::optional<std::uint64_t> known = build_.known(index);
    if (pointer.atDescriptors) {
        pointer.base = Base::eDescriptor;
        pointer.root = subscriptOf(index);
        pointer.isNonUniform |= module_->decoration(indexId, spv::DecorationNonUniform).has_value();
    } else if (known && *known < (layout.length != 0 ? layout.length : ones(std::min(index.width - 1, 24U)))) {
        pointer.offset += *known * layout.stride;
    } else if (pointer.base == Base::eAddress && layout.length == 0 && index.width == 64) {
        rebase(pointer, index, layout.stride);
    } else {
        const auto fitted = [](std::uint64_t number) { return static_cast<std::uint32_t>(std::min(number, ones(31))); };
        pointer.subscripts.push_back({fitted(layout.stride), fitted(layout.length), pointer.name});
        pointer.indices.push_back(subscriptOf(index));
        if (pointer.storage == spv::StorageClassPushConstant && !known)
            build_.emit(CheckPushIndex{}, {pointer.indices.back()});
    }
    pointer.atDescriptors = false;
    pointer.layout = layout.members.at(0).layout.get();
    pointer.pointee = type[0];
    pointer.name += "[" + (known ? std::to_string(*known) : "...") + "]";
}

std::pair<Access*, Value> Decoder::newAccess(const Pointer& pointer, const Part& first, std::size_t count, Role role) {
    build_.chargeWork(16 + (1 + pointer.subscripts.size()) * pointer.name.size() / 4);
    Access& access = program_->accesses.emplace_back();
    access = {.base = pointer.base,
              .variable = pointer.variable,
              .offset = pointer.offset + first.offset,
              .subscripts = pointer.subscripts,
              .count = static_cast<std::uint32_t>(count),
              .bytes = static_cast<std::uint32_t>(first.scalar->bytes),
              .isFloat = first.scalar->kind == Layout::Kind::eFloat,
              .name = pointer.name,
              .role = role,
              .isVolatile = pointer.isVolatile,
              .coherence = pointer.isVolatile || pointer.storage == spv::StorageClassWorkgroup ? Scope::eDevice
                                                                                               : pointer.coherence,
              .site = static_cast<std::uint32_t>(program_->accesses.size() - 1)};
    if (pointer.isNonPrivate) nonPrivate_.push_back(&access);

    Variable& variable = program_->variables[pointer.variable];
    variable.isIndexed = pointer.inRegisters() && variable.home == Variable::Home::eRegisters;
    if (variable.home == Variable::Home::eTable) {
        access.offset *= tableStride;
        for (Subscript& subscript : access.subscripts) subscript.stride *= tableStride;
    }
    limitSubscripts(access.subscripts);
    // Clamp the offset so that adding to it cannot wrap. An offset of 2^40 is still past the end of every buffer.
    access.offset = std::min(access.offset, ones(40));

    // The race detector's granularity is the largest power of two that divides the size and offset of every access.
    std::uint64_t multiples = access.bytes | access.offset;
    for (const Subscript& subscript : access.subscripts) multiples |= subscript.stride;
    std::uint32_t* smallest = &variable.smallestAccess;
    if (pointer.base == Base::ePointer) smallest = &smallestPointerAccess_;
    if (pointer.base == Base::eAddress) smallest = &program_->smallestAddressedAccess;
    *smallest = 1U << std::countr_zero(multiples | *smallest | (pointer.base == Base::ePointer ? 4 : 8));

    Value operands = pointer.indices;
    // A descriptor index must be uniform unless it is decorated NonUniform (VUID-RuntimeSpirv-subgroupSize-10149).
    const bool mustBeUniform = pointer.base == Base::eDescriptor && !pointer.isNonUniform;
    if (pointer.base != Base::eVariable)
        operands.insert(operands.begin(),
                        mustBeUniform ? uniform(pointer.root, "an index into descriptors that lacks nonuniformEXT")
                                      : pointer.root);
    return {&access, operands};
}

std::optional<Slot> Decoder::fixedSlot(const Pointer& pointer, const Part& part) const {
    if (!pointer.inRegisters() || !pointer.subscripts.empty()) return std::nullopt;
    const Variable& variable = program_->variables[pointer.variable];
    const std::uint64_t offset = pointer.offset + part.offset;
    if (offset >= variable.block.layout->bytes) refuseInvalid("an access chain leaves its variable");
    return variable.start + static_cast<Slot>(offset);
}

Value Decoder::load(const Pointer& pointer) {
    noteUse(pointer, true, false);
    const std::vector<Part> parts = partsOf(*pointer.layout);
    const bool isTable = tables_.contains(pointer.variable);
    Value value = fill(pointer.pointee, [](unsigned width) { return Scalar{.width = width}; });
    for (std::size_t i = 0, count = 1; i < value.size(); i += std::exchange(count, 1)) {
        const unsigned width = value[i].width;
        if (const std::optional<Slot> slot = fixedSlot(pointer, parts.at(i))) {
            value[i] = isTable ? tables_.at(pointer.variable)->at(*slot) : build_.read({*slot, width});
            continue;
        }
        if (!isTable) count = runFrom(parts, value, i);
        const auto [access, operands] = newAccess(pointer, parts[i], count, Role::eRead);
        if (isTable) access->bytes = std::max(width / 8, 1U);
        const bool isLocal = pointer.inRegisters() && !isTable;
        const Value scalars = isLocal ? build_.emit(LoadLocal{{}, {access}}, operands, count, width)
                                      : build_.emit(Load{{}, {access}}, operands, count, 8 * access->bytes);
        // A Boolean is stored in memory as an integer, so a loaded one is converted by comparing it with 0.
        for (std::size_t j = 0; j < count; ++j)
            value[i + j] = scalars[j].width == width
                               ? scalars[j]
                               : build_.apply(spv::OpINotEqual, scalars[j], build_.constant(0, scalars[j].width));
    }
    return value;
}

void Decoder::store(const Pointer& pointer, const Value& value) {
    if (tables_.contains(pointer.variable)) refuseInvalid("a constant is written");
    noteUse(pointer, false, true);
    const std::vector<Part> parts = partsOf(*pointer.layout);
    for (std::size_t i = 0, count = 1; i < value.size(); i += std::exchange(count, 1)) {
        if (const std::optional<Slot> slot = fixedSlot(pointer, parts.at(i))) {
            build_.write(*slot, value[i]);
            continue;
        }
        count = runFrom(parts, value, i);
        auto [access, operands] = newAccess(pointer, parts[i], count, Role::eWrite);
        const std::span scalars = std::span{value}.subspan(i, count);
        operands.insert(operands.end(), scalars.begin(), scalars.end());
        if (pointer.inRegisters()) build_.emit(StoreLocal{{}, {access}}, operands, 0, value[i].width);
        else build_.emit(Store{{}, {access}}, operands, 0, 8 * access->bytes);
    }
}

} // namespace vksg::sim
