// Places each SPIR-V variable in registers, shared memory or a buffer, and lists the buffers in the Interface.

#include "decoder.hpp"

#include <algorithm>

namespace vksg::sim {
namespace {

constexpr std::uint64_t maxSharedBytes = std::uint64_t{1} << 20;

bool isZeroedShared(const Instruction& in) {
    return in.opcode == spv::OpVariable && in[0] == spv::StorageClassWorkgroup && in.operands.size() > 1;
}

bool isBuiltInOfCompute(std::uint32_t builtIn) {
    return (builtIn >= spv::BuiltInNumWorkgroups && builtIn <= spv::BuiltInLocalInvocationIndex) ||
           (builtIn >= spv::BuiltInSubgroupSize && builtIn <= spv::BuiltInSubgroupLocalInvocationId) ||
           (builtIn >= spv::BuiltInSubgroupEqMask && builtIn <= spv::BuiltInSubgroupLtMask) ||
           builtIn == spv::BuiltInDeviceIndex;
}

} // namespace

Pointer Decoder::pointer(Id id) {
    if (pointers_.contains(id)) return pointers_.at(id);
    const Instruction& in = module_->definition(id);
    if (in.opcode == spv::OpVariable) return variables_.contains(id) ? variables_.at(id) : declareVariable(in);
    const Instruction& type = module_->definition(in.type);
    const bool isAddress = type[0] == spv::StorageClassPhysicalStorageBuffer;
    Pointer pointer{.base = isAddress ? Access::Base::eAddress : Access::Base::ePointer,
                    .root = scalar(id),
                    .pointee = type[1],
                    .storage = type[0],
                    .name = module_->name(type[1])};
    if (pointer.inRegisters()) refuseInvalid("a pointer to an invocation's own variable is chosen at run time");
    pointer.layout = layoutOf(pointer).get();
    pointer.isNonUniform = true;
    if (pointer.name.empty()) pointer.name = "pointer";
    return pointer;
}

const LayoutPointer& Decoder::layoutOf(const Pointer& pointer) const {
    const Type& type = types_[pointer.pointee];
    if (pointer.inRegisters()) return type.slots;
    return hasExplicitLayout(pointer) ? type.memory : type.packed;
}

std::uint64_t Decoder::strideOf(Id pointerId) {
    const Pointer base = pointer(pointerId);
    const auto stride = module_->decoration(module_->definition(pointerId).type, spv::DecorationArrayStride);
    return stride && hasExplicitLayout(base) ? *stride : packedStride(*base.layout);
}

Pointer Decoder::declareVariable(const Instruction& in) {
    Pointer pointer{.pointee = module_->definition(in.type)[1], .storage = in[0], .name = module_->name(in.result)};
    pointer.variable = static_cast<std::uint32_t>(program_->variables.size());
    pointer.isVolatile = module_->decoration(in.result, spv::DecorationVolatile).has_value();
    if (module_->decoration(in.result, spv::DecorationCoherent)) pointer.coherence = Scope::eDevice;
    const bool hasMembers = layoutOf(pointer)->kind == Layout::Kind::eStruct;
    if (pointer.name.empty() && (!hasMembers || module_->name(pointer.pointee, 0).empty()))
        pointer.name = (pointer.storage == spv::StorageClassWorkgroup ? "shared %" : "%") + std::to_string(in.result);
    Variable variable{.block = {pointer.name, layoutOf(pointer)}};
    pointer.layout = variable.block.layout.get();
    switch (pointer.storage) {
    case spv::StorageClassFunction:
    case spv::StorageClassPrivate:
    case spv::StorageClassInput: declareInRegisters(in, pointer, variable); break;
    case spv::StorageClassWorkgroup: declareShared(in, variable); break;
    case spv::StorageClassUniform:
    case spv::StorageClassStorageBuffer: declareBuffer(in, pointer, variable); break;
    case spv::StorageClassUniformConstant: declareImage(in, pointer, variable); break;
    case spv::StorageClassPushConstant:
        variable.home = Variable::Home::ePushConstants;
        program_->interface.pushConstants = variable.block;
        break;
    default: refuseUnsupported("storage class " + std::to_string(pointer.storage));
    }
    program_->variables.push_back(std::move(variable));
    return variables_[in.result] = pointer;
}

void Decoder::declareInRegisters(const Instruction& in, Pointer& pointer, Variable& variable) {
    if (const auto constant = constantVariables_.find(in.result); constant != constantVariables_.end()) {
        const Value& table = values_.at(constant->second);
        if (table.size() != pointer.layout->bytes) refuseInvalid("a constant does not fit its variable");
        variable.home = Variable::Home::eTable;
        build_.chargeWork(table.size());
        for (const Scalar part : table) variable.table.push_back(build_.known(part).value_or(0));
        tables_[pointer.variable] = &table;
        if (const std::string name = module_->name(constant->second); !name.empty()) pointer.name = name;
        return;
    }
    variable.start = build_.variable(pointer.layout->bytes);
    if (pointer.storage != spv::StorageClassFunction) globals_.push_back(&in);
}

void Decoder::declareShared(const Instruction& in, Variable& variable) {
    std::uint64_t& total = program_->interface.sharedBytes;
    variable.home = Variable::Home::eShared;
    variable.start = hasSharedBlocks_ ? 0 : static_cast<std::uint32_t>((total + 7) / 8 * 8);
    // Shared Block variables alias, so a zero initializer on one clears them all, even if that one is unused.
    variable.zeroed =
        hasSharedBlocks_ ? std::ranges::any_of(module_->instructions(), isZeroedShared) : isZeroedShared(in);
    total = std::max(total, variable.start + variable.block.layout->bytes);
    if (total > maxSharedBytes) refuseTooLarge("The shader has too many bytes of shared memory", maxSharedBytes);
}

void Decoder::declareBuffer(const Instruction& in, Pointer& pointer, Variable& variable) {
    Buffer buffer;
    buffer.set = module_->decoration(in.result, spv::DecorationDescriptorSet).value_or(0);
    buffer.binding = module_->decoration(in.result, spv::DecorationBinding).value_or(0);
    if (pointer.name.starts_with('%')) pointer.name = variable.block.name = "binding" + std::to_string(buffer.binding);
    pointer.atDescriptors = pointer.layout->kind == Layout::Kind::eArray;
    if (pointer.atDescriptors) {
        constexpr std::uint64_t most = std::uint64_t{1} << pointer::descriptorBits;
        if (pointer.layout->length > most) refuseTooLarge("An array has too many buffers", most);
        buffer.descriptors = static_cast<std::uint32_t>(pointer.layout->length);
        variable.block.layout = pointer.layout->members[0].layout;
    }
    const Id block = pointer.atDescriptors ? module_->definition(pointer.pointee)[0] : pointer.pointee;
    buffer.isUniform =
        pointer.storage == spv::StorageClassUniform && !module_->decoration(block, spv::DecorationBufferBlock);
    static_cast<Block&>(buffer) = variable.block;
    variable.home = Variable::Home::eBuffer;
    variable.start = static_cast<std::uint32_t>(program_->interface.buffers.size());
    program_->interface.buffers.push_back(std::move(buffer));
}

void Decoder::initialize(const Instruction& in, const Pointer& pointer) {
    const Variable& variable = program_->variables[pointer.variable];
    const auto slots = static_cast<std::uint32_t>(pointer.layout->bytes);
    if (variable.home != Variable::Home::eRegisters || slots == 0) return;
    build_.instruction = in.index;
    if (pointer.storage == spv::StorageClassInput) {
        const std::uint32_t which = module_->decoration(in.result, spv::DecorationBuiltIn).value_or(0);
        if (!isBuiltInOfCompute(which)) refuseUnsupported("the built-in variable " + pointer.name);
        store(pointer, builtIn(static_cast<spv::BuiltIn>(which), slots));
    } else if (in.operands.size() > 1) {
        store(pointer, value(in[1]));
    } else {
        build_.undefine(variable.start, slots, pointer.name);
    }
}

void Decoder::noteUse(const Pointer& pointer, bool reads, bool writes, bool atomic) {
    if (pointer.storage == spv::StorageClassPhysicalStorageBuffer) {
        program_->interface.usesAddresses = true;
        program_->readsAddresses |= reads || atomic;
        program_->writesAddresses |= writes;
    }
    const Variable& variable = program_->variables[pointer.variable];
    if (variable.home == Variable::Home::ePushConstants) {
        std::uint64_t& end = program_->interface.pushed[pointer.offset];
        end = std::max(end, pointer.subscripts.empty() ? pointer.offset + pointer.layout->bytes
                                                       : variable.block.layout->bytes);
    }
    if (variable.home != Variable::Home::eBuffer) return;
    Buffer& buffer = program_->interface.buffers[variable.start];
    buffer.read |= reads;
    buffer.written |= writes;
    buffer.atomic |= atomic;
}

Scalar Decoder::address(const Pointer& pointer) {
    if (pointer.inRegisters()) refuseInvalid("a pointer to an invocation's own variable is kept as a value");
    if (pointer.variable >= pointer::maxVariables)
        refuseTooLarge("A shader with variable pointers has too many variables", pointer::maxVariables);
    if (pointer.variable != 0) noteUse(pointer, true, true);
    const bool isNamed = pointer.base == Access::Base::eVariable || pointer.base == Access::Base::eDescriptor;
    Scalar sum = isNamed ? build_.constant(pointer::to(pointer.variable), 64) : pointer.root;
    if (pointer.base == Access::Base::eDescriptor)
        sum = advance(sum, pointer.root, std::uint64_t{1} << pointer::offsetBits);
    for (std::size_t i = 0; i < pointer.indices.size(); ++i)
        sum = advance(sum, pointer.indices[i], pointer.subscripts[i].stride);
    return build_.apply(spv::OpIAdd, sum, build_.constant(pointer.offset, 64));
}

Scalar Decoder::advance(Scalar address, Scalar index, std::uint64_t stride) {
    const Scalar steps = build_.convert(spv::OpSConvert, index, 64);
    return build_.apply(spv::OpIAdd, address, build_.apply(spv::OpIMul, steps, build_.constant(stride, 64)));
}

} // namespace vksg::sim
