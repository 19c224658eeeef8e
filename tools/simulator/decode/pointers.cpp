// Access chains, loads, stores and atomics.

#include "../execute/handlers.hpp"
#include "decoder.hpp"

namespace vksg::sim {
namespace {

/// What each atomic instruction does to the old value. The rest load, or replace it.
const std::map<std::uint32_t, std::optional<Code>> atomics{
    {spv::OpAtomicLoad, {}},
    {spv::OpAtomicStore, {}},
    {spv::OpAtomicExchange, {}},
    {spv::OpAtomicCompareExchange, {}},
    {spv::OpAtomicIIncrement, spv::OpIAdd},
    {spv::OpAtomicIDecrement, spv::OpISub},
    {spv::OpAtomicIAdd, spv::OpIAdd},
    {spv::OpAtomicISub, spv::OpISub},
    {spv::OpAtomicSMin, glsl(GLSLstd450SMin)},
    {spv::OpAtomicUMin, glsl(GLSLstd450UMin)},
    {spv::OpAtomicSMax, glsl(GLSLstd450SMax)},
    {spv::OpAtomicUMax, glsl(GLSLstd450UMax)},
    {spv::OpAtomicAnd, spv::OpBitwiseAnd},
    {spv::OpAtomicOr, spv::OpBitwiseOr},
    {spv::OpAtomicXor, spv::OpBitwiseXor},
    {spv::OpAtomicFAddEXT, spv::OpFAdd},
    {spv::OpAtomicFMinEXT, glsl(GLSLstd450FMin)},
    {spv::OpAtomicFMaxEXT, glsl(GLSLstd450FMax)},
};

std::uint32_t flagsOf(const Pointer& pointer) {
    if (pointer.storage == spv::StorageClassPhysicalStorageBuffer) return handlers::ePhysical;
    const bool bound = pointer.storage == spv::StorageClassStorageBuffer || pointer.storage == spv::StorageClassUniform;
    return bound ? handlers::eDescriptor : 0U;
}

/// Shaders that predate atomic loads pass flags between workgroups through volatile buffers, and that works.
bool actsAsAtomic(const Pointer& pointer) { return pointer.isVolatile && flagsOf(pointer) != 0; }

Pointer withAccess(Pointer pointer, std::span<const std::uint32_t> memoryOperands) {
    pointer.isVolatile |= !memoryOperands.empty() && (memoryOperands[0] & spv::MemoryAccessVolatileMask) != 0;
    return pointer;
}

} // namespace

bool Decoder::decodeMemory(const Instruction& in) {
    switch (in.opcode) {
    case spv::OpVariable: initialize(in, pointer(in.result)); break;
    case spv::OpCopyObject: alias(in.result, in[0]); break;
    case spv::OpAccessChain:
    case spv::OpInBoundsAccessChain:
    case spv::OpPtrAccessChain: define(in.result, accessChain(in)); break;
    case spv::OpLoad: define(in.result, load(withAccess(pointer(in[0]), in.from(1)))); break;
    case spv::OpStore:
        if (!constantVariables_.contains(in[0])) store(withAccess(pointer(in[0]), in.from(2)), value(in[1]));
        break;
    case spv::OpCopyMemory: store(pointer(in[0]), load(pointer(in[1]))); break;
    case spv::OpArrayLength: {
        const Pointer block = pointer(in[0]);
        const Layout::Member& array = block.layout->members.at(in[1]);
        const Op op{.run = handlers::arrayLength,
                    .pure = true,
                    .amount = block.offset + array.offset,
                    .limit = std::max<std::uint64_t>(array.layout->stride, 1)};
        define(in.result, Value{build_.produce(op, widthOfType(in.type), {block.base})});
        break;
    }
    default:
        if (!atomics.contains(in.opcode)) return false;
        decodeAtomic(in, atomics.at(in.opcode));
    }
    return true;
}

Pointer Decoder::accessChain(const Instruction& in) {
    Pointer result = pointer(in[0]);
    if (in.opcode == spv::OpPtrAccessChain) {
        const Scalar element = scalar(in[1]);
        const auto stride = module_->decoration(module_->definition(in[0]).type, spv::DecorationArrayStride);
        const Op op{.run = handlers::index,
                    .width = static_cast<std::uint8_t>(element.width),
                    .pure = true,
                    .mode = flagsOf(result) | handlers::eSignedIndex,
                    .amount = stride ? *stride : result.layout->bytes};
        result.base = build_.produce(op, 64, {address(result), element});
        result.offset = 0;
    }
    for (const Id index : in.from(in.opcode == spv::OpPtrAccessChain ? 2 : 1)) descend(result, index);
    return result;
}

void Decoder::descend(Pointer& pointer, Id indexId) {
    const Layout& layout = *pointer.layout;
    const Instruction& type = module_->definition(pointer.pointee);
    if (layout.kind == Layout::Kind::eStruct) {
        const auto index = static_cast<std::uint32_t>(constantOf(indexId));
        const Layout::Member& member = layout.members.at(index);
        pointer.isVolatile |= module_->decoration(pointer.pointee, spv::DecorationVolatile, index).has_value();
        pointer.offset += member.offset;
        pointer.layout = member.layout.get();
        pointer.pointee = type[index];
        pointer.name += (pointer.name.empty() ? "" : ".") + member.name;
        return;
    }
    const Scalar index = scalar(indexId);
    const std::optional<std::uint64_t> known = build_.known(index);
    if (known && *known < layout.length && !pointer.atDescriptors) {
        pointer.offset += *known * layout.stride;
    } else {
        const Op op{.run = handlers::index,
                    .width = static_cast<std::uint8_t>(index.width),
                    .pure = true,
                    .mode = flagsOf(pointer),
                    .amount = pointer.atDescriptors ? ones(pointer::offsetBits) + 1 : layout.stride,
                    .limit = layout.length,
                    .name = nameIndex(pointer.name)};
        pointer.base = build_.produce(op, 64, {pointer.base, index});
    }
    pointer.atDescriptors = false;
    pointer.layout = layout.members.at(0).layout.get();
    pointer.pointee = type[0];
    pointer.name += "[" + (known ? std::to_string(*known) : "...") + "]";
}

Op Decoder::accessOp(Handler handler, const Pointer& pointer, const Part& part) {
    return {.run = handler,
            .width = static_cast<std::uint8_t>(widthOf(*part.scalar)),
            .mode = flagsOf(pointer) | (part.scalar->kind == Layout::Kind::eFloat ? handlers::eFloat : 0U),
            .amount = pointer.offset + part.offset,
            .name = nameIndex(pointer.name),
            .variable = pointer.variable};
}

std::optional<Slot> Decoder::fixedSlot(const Pointer& pointer, const Part& part) const {
    if (!pointer.inRegisters() || pointer.variable == 0 || !build_.known(pointer.base)) return std::nullopt;
    const Variable& variable = program_->variables[pointer.variable];
    const std::uint64_t offset = pointer.offset + part.offset;
    if (offset >= variable.block.layout->bytes) return std::nullopt;
    return variable.start + static_cast<Slot>(offset);
}

Value Decoder::load(const Pointer& pointer) {
    noteUse(pointer, !actsAsAtomic(pointer), false, actsAsAtomic(pointer));
    const std::vector<Part> parts = partsOf(*pointer.layout);
    Value value = fill(pointer.pointee, [](unsigned width) { return Scalar{noSlot, width}; });
    for (std::size_t i = 0; i < value.size(); ++i) {
        const unsigned width = value[i].width;
        if (const std::optional<Slot> slot = fixedSlot(pointer, parts.at(i))) {
            value[i] = (*slot & constantBit) != 0 ? Scalar{*slot, width} : copyOf({{*slot, width}})[0];
            continue;
        }
        Op op = accessOp(pointer.inRegisters() ? handlers::gather : handlers::load, pointer, parts[i]);
        op.pure = true;
        if (actsAsAtomic(pointer)) {
            op.run = handlers::atomic;
            op.mode |= handlers::eOnlyReads;
        }
        value[i] = build_.produce(op, width, {pointer.base});
    }
    return value;
}

void Decoder::store(const Pointer& pointer, const Value& value) {
    noteUse(pointer, false, true);
    const std::vector<Part> parts = partsOf(*pointer.layout);
    const Handler toMemory = actsAsAtomic(pointer) ? handlers::atomic : handlers::store;
    for (std::size_t i = 0; i < value.size(); ++i) {
        if (const std::optional<Slot> slot = fixedSlot(pointer, parts.at(i))) build_.copy(*slot, value[i]);
        else
            build_.emit(accessOp(pointer.inRegisters() ? handlers::scatter : toMemory, pointer, parts[i]),
                        {pointer.base, value[i]});
    }
}

void Decoder::decodeAtomic(const Instruction& in, std::optional<Code> code) {
    const std::uint32_t acquiring = std::uint32_t{spv::MemorySemanticsAcquireMask} |
                                    spv::MemorySemanticsAcquireReleaseMask |
                                    spv::MemorySemanticsSequentiallyConsistentMask;
    const Pointer target = pointer(in[0]);
    if (target.inRegisters()) refuseInvalid("an atomic is private to an invocation");
    const bool onlyReads = in.opcode == spv::OpAtomicLoad;
    const bool compares = in.opcode == spv::OpAtomicCompareExchange;
    noteUse(target, false, !onlyReads, true);
    const std::vector<Part> parts = partsOf(*target.layout);
    Value old;
    for (std::size_t i = 0; i < parts.size(); ++i) {
        Op op = accessOp(handlers::atomic, target, parts[i]);
        if (code) op.scalar = findScalar(*code)->apply;
        if (onlyReads) op.mode |= handlers::eOnlyReads;
        if (compares) op.mode |= handlers::eCompares;
        if ((constantOf(in[2]) & acquiring) != 0) op.mode |= handlers::eAcquires;
        const Scalar operand =
            in.operands.size() > 3 ? value(in[compares ? 4 : 3]).at(i) : build_.constant(1, op.width);
        old.push_back(build_.produce(op, op.width, {target.base, operand, compares ? scalar(in[5]) : Scalar{}}));
    }
    if (in.result != 0) define(in.result, old);
}

} // namespace vksg::sim
