#include "decoder.hpp"

#include <algorithm>

namespace vksg::sim {

Shader::Shader(std::span<const std::uint32_t> spirv) : module_(std::make_shared<const Module>(spirv)) {}

Kernel::Kernel(const Shader& shader, std::string_view entry, const Specialization& specialization, bool withProbes) {
    const auto program = std::make_shared<Program>(shader.module_);
    program->hasProbes = withProbes;
    try {
        Decoder{*program, specialization}.decode(entry);
    } catch (const std::logic_error& error) {
        throw Refusal{Refusal::Cause::eInternal,
                      std::string{"The simulator failed on a module that SPIRV-Tools finds valid ("} + error.what() +
                          "). This is a bug in vk-subgroup. Please report it with the module."};
    }
    program_ = program;
}

const Interface& Kernel::interface() const { return program_->interface; }

Decoder::Decoder(Program& program, const Specialization& specialization)
    : program_(&program), module_(program.module.get()), specialization_(&specialization), build_(program),
      types_(program.types) {
    program.variables.push_back({.block = {"", std::make_shared<Layout>()}});
}

void Decoder::decode(std::string_view entryName) {
    const Instruction& entryPoint = findEntry(entryName);
    const Id entry = entryPoint[1];
    constantVariables_ = findConstantVariables(*module_, entry);
    reconvergesMaximally_ = module_->reconvergesMaximally(entry);
    const std::vector<Instruction>& all = module_->instructions();
    for (const Instruction& in : all) {
        if (in.function == 0) declare(in);
        if (in.opcode == spv::OpVariable && in[0] == spv::StorageClassWorkgroup &&
            module_->decoration(module_->definition(in.type)[1], spv::DecorationBlock))
            hasSharedBlocks_ |= std::ranges::count(entryPoint.from(2), in.result) != 0;
    }
    for (const Instruction& in : all)
        if ((in.opcode == spv::OpExecutionMode || in.opcode == spv::OpExecutionModeId) && in[0] == entry)
            applyExecutionMode(in);
    // A constant that is decorated as WorkgroupSize overrules the execution mode.
    for (const Instruction& in : all)
        if (in.opcode == spv::OpDecorate && in[1] == spv::DecorationBuiltIn && in[2] == spv::BuiltInWorkgroupSize &&
            values_.contains(in[0]))
            setWorkgroupSize(value(in[0]));
    constexpr std::uint64_t maxInvocations = 4096;
    const auto [x, y, z] = program_->interface.workgroupSize;
    if (x == 0 || y == 0 || z == 0) refuseInvalid("its workgroup is empty with these specialization constants");
    if (std::max({x, y, z}) > maxInvocations || std::uint64_t{x} * y * z > maxInvocations)
        refuseTooLarge("The workgroup has too many invocations", maxInvocations);

    build_.inFunction = true;
    decodeCalls(entry, build_.newLabel());
    // The MakeVisible or MakeAvailable of a fence anywhere in the shader makes the NonPrivate accesses coherent.
    for (Access* access : nonPrivate_)
        access->coherence =
            std::max(access->coherence, access->role == Access::Role::eRead ? madeVisible_ : madeAvailable_);
    for (Variable& variable : program_->variables)
        variable.smallestAccess = std::min(variable.smallestAccess, smallestPointerAccess_);
    // Global variables are initialized in a prologue that is built last, when it is known which ones are used.
    build_.finish([&] {
        for (const Instruction* global : globals_) initialize(*global, variables_.at(global->result));
    });
}

const Instruction& Decoder::findEntry(std::string_view name) const {
    std::vector<const Instruction*> found;
    std::string names;
    for (const Instruction& in : module_->instructions()) {
        if (in.opcode != spv::OpEntryPoint || in[0] != spv::ExecutionModelGLCompute) continue;
        addToList(names, in.text(2));
        if (name.empty() || in.text(2) == name) found.push_back(&in);
    }
    if (found.size() == 1) return *found[0];
    if (found.empty() && names.empty()) refuseUnsupported("a stage other than compute");
    const std::string problem = found.empty() ? "has no compute entry point named " + std::string{name}
                                              : "has several compute entry points, so one must be named";
    throw Refusal{Refusal::Cause::eInvalid, "The module " + problem + ". It has " + names + "."};
}

void Decoder::declare(const Instruction& in) {
    if (in.opcode == spv::OpMemoryModel) usesVulkanMemoryModel_ = in[1] == spv::MemoryModelVulkan;
    if (in.opcode == spv::OpTypeForwardPointer || (in.result != 0 && in.opcodeName().starts_with("OpType"))) {
        types_.declare(in, in.opcode == spv::OpTypeArray ? constantOf(in[1]) : 0);
        return;
    }
    if (in.type == 0 || in.opcode == spv::OpVariable || module_->isNonSemantic(in)) return;
    switch (in.opcode) {
    case spv::OpConstant:
    case spv::OpConstantTrue:
    case spv::OpConstantFalse:
    case spv::OpSpecConstant:
    case spv::OpSpecConstantTrue:
    case spv::OpSpecConstantFalse: declareScalarConstant(in); break;
    case spv::OpConstantNull:
    case spv::OpUndef: break; // value() builds null and undefined constants on demand, since they can be huge.
    case spv::OpSpecConstantOp: define(in.result, expression({in[0], in.type, in.result, in.from(1), in.index})); break;
    default: define(in.result, expression(in));
    }
}

void Decoder::declareScalarConstant(const Instruction& in) {
    std::uint64_t bits = in.opcode == spv::OpConstantTrue || in.opcode == spv::OpSpecConstantTrue ? 1 : 0;
    if (!in.operands.empty()) bits = in.operands.size() > 1 ? std::uint64_t{in[1]} << 32 | in[0] : in[0];
    const unsigned width = widthOfType(in.type);
    const auto id = module_->decoration(in.result, spv::DecorationSpecId);
    if (id && specialization_->contains(*id)) bits = specialization_->at(*id);
    define(in.result, Value{build_.constant(width == 1 && bits != 0 ? 1 : bits, width)});
}

void Decoder::applyExecutionMode(const Instruction& in) {
    switch (in[1]) {
    case spv::ExecutionModeLocalSize: program_->interface.workgroupSize = {in[2], in[3], in[4]}; break;
    case spv::ExecutionModeLocalSizeId: setWorkgroupSize({scalar(in[2]), scalar(in[3]), scalar(in[4])}); break;
    case spv::ExecutionModeRoundingModeRTZ: build_.rounding[in[2]] = Rounding::eTowardZero; break;
    case spv::ExecutionModeDerivativeGroupQuadsNV: program_->quads = Quads::eSquare; break;
    case spv::ExecutionModeDerivativeGroupLinearNV: program_->quads = Quads::eLinear; break;
    case spv::ExecutionModeDenormFlushToZero: build_.flushes[in[2]] = true; break;
    default: break;
    }
}

void Decoder::setWorkgroupSize(const Value& size) {
    for (std::size_t i = 0; i < 3; ++i)
        program_->interface.workgroupSize.at(i) = static_cast<std::uint32_t>(build_.known(size.at(i)).value_or(0));
}

void Decoder::define(Id id, Value value) {
    build_.chargeWork(value.size());
    pointers_.erase(id);
    values_[id] = std::move(value);
}

void Decoder::define(Id id, Pointer pointer) {
    values_.erase(id);
    pointers_[id] = std::move(pointer);
}

void Decoder::alias(Id id, Id other) {
    if (pointers_.contains(other) || module_->definition(other).opcode == spv::OpVariable) define(id, pointer(other));
    else define(id, value(other));
}

Value Decoder::value(Id id) {
    if (const auto found = values_.find(id); found != values_.end()) {
        build_.chargeWork(found->second.size());
        return found->second;
    }
    const Instruction& in = module_->definition(id);
    if (in.opcode == spv::OpConstantNull)
        return fill(in.type, [&](unsigned width) { return build_.constant(0, width); });
    // An unreachable block may use an id from another unreachable block, which is never decoded.
    if (in.opcode == spv::OpUndef || (!build_.isReachable() && in.opcode != spv::OpVariable && !pointers_.contains(id)))
        return fill(in.type, [&](unsigned width) { return build_.undefined(Cause::eUnwritten, width); });
    if (in.opcode == spv::OpVariable && !variables_.contains(id)) return {address(declareVariable(in))};
    return {address(in.opcode == spv::OpVariable ? variables_.at(id) : pointers_.at(id))};
}

std::uint64_t Decoder::constantOf(Id id) {
    const std::optional<std::uint64_t> bits = build_.known(scalar(id));
    if (!bits) refuseInvalid("an operand that must be constant is not");
    return *bits;
}

Value Decoder::fill(Id type, const std::function<Scalar(unsigned)>& make) {
    Value value;
    for (const Part& part : partsOf(*types_[type].memory)) value.push_back(make(widthOf(*part.scalar)));
    build_.chargeWork(value.size());
    return value;
}

unsigned Decoder::widthOfType(Id type) const { return widthOf(*partsOf(*types_[type].memory).at(0).scalar); }

} // namespace vksg::sim
