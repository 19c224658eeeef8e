#include "decoder.hpp"

namespace vksg::sim {
namespace {

/// The arithmetic that each atomic instruction applies to the old value. Loads, stores and exchanges have none.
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

/// Whether an atomic leaves memory unchanged. Older shaders use such operations as loads, as in atomicOr(x, 0).
bool onlyReads(const Builder& build, std::uint32_t opcode, Scalar operand, Scalar comparator) {
    switch (opcode) {
    case spv::OpAtomicLoad: return true;
    case spv::OpAtomicIAdd:
    case spv::OpAtomicISub:
    case spv::OpAtomicOr:
    case spv::OpAtomicXor:
    case spv::OpAtomicUMax: return build.known(operand) == 0;
    case spv::OpAtomicAnd: return build.known(operand) == ones(operand.width);
    case spv::OpAtomicCompareExchange: return operand.slot == comparator.slot;
    default: return false;
    }
}

} // namespace

bool Decoder::decodeAtomic(const Instruction& in) {
    if (!atomics.contains(in.opcode)) return false;
    const Pointer target = pointer(in[0]);
    if (target.inRegisters()) refuseInvalid("an atomic is private to an invocation");
    Value old;
    for (const Part& part : partsOf(*target.layout)) old.push_back(atomicOn(in, target, part, old.size()));
    if (in.result != 0) define(in.result, old);
    return true;
}

Scalar Decoder::atomicOn(const Instruction& in, const Pointer& target, const Part& part, std::size_t component) {
    const unsigned width = 8 * static_cast<unsigned>(part.scalar->bytes);
    const bool compares = in.opcode == spv::OpAtomicCompareExchange;
    const Scalar operand =
        in.operands.size() > 3 ? value(in[compares ? 4 : 3]).at(component) : build_.constant(1, width);
    const Scalar comparator = compares ? scalar(in[5]) : Scalar{};
    const bool reads = onlyReads(build_, in.opcode, operand, comparator);
    noteUse(target, false, !reads, true);
    auto [access, operands] = newAccess(target, part, 1, reads ? Access::Role::eRead : Access::Role::eAtomicWrite);
    access->isAtomic = true;
    const Fence fence = fenceOf(in[1], in[2]);
    access->coherence = fence.scope;
    access->isReadModifyWrite = !reads && in.opcode != spv::OpAtomicStore;
    if (fence.releases) access->releases = fence.orders;
    if (fence.acquires) access->acquires = fence.orders;
    program_->hasNarrowAtomics |=
        access->coherence < (target.storage == spv::StorageClassWorkgroup ? Scope::eWorkgroup : Scope::eDevice);
    if (reads) return build_.produce(Load{{}, {access}}, width, operands);
    const std::optional<Code> code = atomics.at(in.opcode);
    access->overwrites = !code && !compares;
    operands.insert(operands.end(), {operand, comparator});
    const Arithmetic update = code ? build_.arithmetic(*code, width) : Arithmetic{};
    const bool accumulates =
        code == spv::OpIAdd || code == spv::OpISub || code == spv::OpFAdd || code == spv::OpBitwiseXor;
    const bool isIdempotent = code ? !accumulates : build_.known(operand).has_value();
    return build_.produce(
        Atomic{
            {}, {access}, update, code == spv::OpIAdd, compares, isIdempotent, compares && !build_.known(comparator)},
        width, operands);
}

} // namespace vksg::sim
