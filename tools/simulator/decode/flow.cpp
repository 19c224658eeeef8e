// Decodes blocks, branches and calls. Every function call is inlined, as a driver would do.

#include "decoder.hpp"

#include <algorithm>

namespace vksg::sim {
namespace {

CodeBlock describe(const Module& module, const BasicBlock& block) {
    const auto acts = [&](const Instruction& in) {
        constexpr std::array idle{spv::OpLabel,     spv::OpBranch, spv::OpReturn,  spv::OpUnreachable,
                                  spv::OpLoopMerge, spv::OpPhi,    spv::OpVariable};
        return !module.isNonSemantic(in) &&
               std::ranges::count(idle, static_cast<spv::Op>(in.opcode & spv::OpCodeMask)) == 0;
    };
    const auto first = std::ranges::find_if(block.instructions, acts);
    const bool isEmpty = first == block.instructions.end();
    return {module.place(isEmpty ? block.instructions.back().index : first->index), isEmpty};
}

} // namespace

void Decoder::decodeCalls(Id entry, Builder::Label end) {
    enter(entry, nullptr, end);
    while (!frames_.empty()) {
        Frame& frame = frames_.back();
        if (!frame.unrolling.empty() && frame.block == frame.unrolling.back().loop.end) restartLoop();
        if (frame.block == frame.function->order.size()) {
            leave();
            continue;
        }
        const BasicBlock& block = frame.function->blocks.at(frame.function->order[frame.block]);
        const Instruction& in = block.instructions[frame.instruction++];
        build_.chargeWork(1 + in.operands.size() / 4);
        build_.instruction = in.index;
        if (frame.instruction == block.instructions.size()) {
            frame.instruction = 0;
            ++frame.block;
            writePhiInputs(block);
        }
        if (module_->isNonSemantic(in) || decodeFlow(in, block) || decodeBarrier(in) || decodeImage(in) ||
            decodeMemory(in) || decodeAtomic(in) || decodeSubgroup(in))
            continue;
        define(in.result, expression(in));
    }
}

void Decoder::enter(Id function, const Instruction* call, Builder::Label after) {
    constexpr std::size_t maxDepth = 256;
    if (frames_.size() == maxDepth) refuseTooLarge("Calls are nested too deeply", maxDepth);
    if (!functions_.contains(function)) functions_[function] = readFunction(*module_, function);
    Frame frame{.function = &functions_.at(function), .call = call, .start = build_.position(), .after = after};
    if (call != nullptr) {
        for (std::size_t i = 0; i < frame.function->parameters.size(); ++i)
            alias(frame.function->parameters[i], (*call)[i + 1]);
        frame.result = newVariables(call->type);
    }
    frames_.push_back(std::move(frame));
    build_.jump(label(frames_.back().function->order.front()));
}

void Decoder::leave() {
    const Frame& frame = frames_.back();
    build_.place(frame.after);
    if (frame.call != nullptr) {
        build_.join(frame.start);
        define(frame.call->result, copyOf(frame.result));
    }
    frames_.pop_back();
}

bool Decoder::decodeFlow(const Instruction& in, const BasicBlock& block) {
    switch (in.opcode) {
    case spv::OpLabel: startBlock(in.result, block); break;
    case spv::OpPhi: define(in.result, phiValue(in, block)); break;
    case spv::OpUndef:
    case spv::OpAssumeTrueKHR:
    case spv::OpSelectionMerge:
    case spv::OpLoopMerge: break;
    case spv::OpBranch: build_.jump(label(in[0])); break;
    case spv::OpBranchConditional:
    case spv::OpSwitch: decodeBranch(in, block); break;
    case spv::OpReturnValue: {
        const Value result = value(in[0]);
        for (std::size_t i = 0; i < result.size(); ++i) build_.write(frames_.back().result.at(i).slot, result[i]);
        [[fallthrough]];
    }
    case spv::OpUnreachable:
    case spv::OpReturn: build_.jump(frames_.back().after); break;
    case spv::OpFunctionCall: enter(in[0], &in, build_.newLabel()); break;
    default: return false;
    }
    return true;
}

void Decoder::startBlock(Id id, const BasicBlock& block) {
    const bool unrolls = unrollsFrom(block);
    build_.place(label(id), block.exits.size() == 2 && !unrolls);
    // When unrolling, forget the header's label, so that the back edge jumps to the next iteration's copy of it.
    if (unrolls) frames_.back().labels.erase(id);
    const auto [entry, isNew] = codeBlocks_.try_emplace(id, codeBlocks_.size());
    if (isNew) program_->interface.blocks.push_back(describe(*module_, block));
    build_.cover(entry->second);
    if (!frames_.back().branches.contains(id)) return;
    const auto [branch, isShortCircuit] = frames_.back().branches.at(id);
    build_.join(branch, isShortCircuit ? std::optional{incoming(*block.phis.at(0)).at(0).slot} : std::nullopt);
}

void Decoder::decodeBranch(const Instruction& in, const BasicBlock& block) {
    if (decodeUnrolledTest(in, block)) return;
    const Scalar condition = scalar(in[0]);
    if (block.exits.size() == 1)
        frames_.back().branches[block.exits[0]] = {build_.position(), block.shortCircuit && !build_.known(condition)};
    if (in.opcode == spv::OpSwitch) decodeSwitch(in);
    else build_.branch(condition, label(in[1]), label(in[2]));
}

void Decoder::decodeSwitch(const Instruction& in) {
    const Scalar selector = scalar(in[0]);
    const std::size_t literalWords = selector.width > 32 ? 2 : 1;
    for (std::size_t i = 2; i < in.operands.size(); i += literalWords + 1) {
        const std::uint64_t literal = literalWords == 2 ? std::uint64_t{in[i + 1]} << 32 | in[i] : in[i];
        const Builder::Label next = build_.newLabel();
        build_.branch(build_.apply(spv::OpIEqual, selector, build_.constant(literal, selector.width)),
                      label(in[i + literalWords]), next);
        build_.place(next);
    }
    build_.jump(label(in[1]));
}

/// Writes the variables that carry values to the OpPhis of all of `block`'s successors. When a lane reaches an OpPhi,
/// the last write was therefore made by the predecessor that the lane came from.
void Decoder::writePhiInputs(const BasicBlock& block) {
    if (!build_.isReachable()) return;
    const Id from = block.instructions.front().result;
    for (const Id successor : std::set(block.successors.begin(), block.successors.end())) {
        for (const Instruction* phi : frames_.back().function->blocks.at(successor).phis) {
            build_.chargeWork(phi->operands.size());
            std::size_t operand = 0;
            while ((*phi)[operand + 1] != from) operand += 2;
            Value input = value((*phi)[operand]);
            if (block.shortCircuit && block.shortCircuit->second == from) {
                const Value condition = value(block.shortCircuit->condition);
                input = block.shortCircuit->isAnd
                            ? build_.each(spv::OpLogicalAnd, condition, input)
                            : build_.each(spv::OpLogicalOr, build_.each(spv::OpLogicalNot, condition), input);
            }
            writePhiInput(*phi, input);
        }
    }
}

void Decoder::writePhiInput(const Instruction& phi, const Value& value) {
    const auto [entry, isFirst] = frames_.back().commonInputs.try_emplace(phi.result, value.size());
    for (std::size_t i = 0; i < value.size(); ++i) {
        build_.write(incoming(phi).at(i).slot, value[i]);
        std::optional<Slot>& same = entry->second.at(i);
        same = isFirst || same == value[i].slot ? std::optional{value[i].slot} : std::nullopt;
    }
}

/// Returns an OpPhi's value. A component that is the same from all predecessors is used directly, so it stays defined
/// even if the branch condition is undefined.
Value Decoder::phiValue(const Instruction& phi, const BasicBlock& block) {
    Value value = copyOf(incoming(phi));
    // Remove the phi's entry, so that the next unrolled iteration starts afresh. Unreachable blocks have no entry.
    const auto same = frames_.back().commonInputs.extract(phi.result);
    const bool awaitsBackEdge = block.exits.size() == 2;
    if (awaitsBackEdge || same.empty()) return value;
    for (std::size_t i = 0; i < value.size(); ++i) value[i].slot = same.mapped().at(i).value_or(value[i].slot);
    return value;
}

Builder::Label Decoder::label(Id block) {
    const auto [entry, isNew] = frames_.back().labels.try_emplace(block);
    if (isNew) entry->second = build_.newLabel();
    return entry->second;
}

const Value& Decoder::incoming(const Instruction& phi) {
    const auto [entry, isNew] = frames_.back().incoming.try_emplace(phi.result);
    if (isNew) entry->second = newVariables(phi.type);
    return entry->second;
}

Value Decoder::newVariables(Id type) {
    return fill(type, [&](unsigned width) { return Scalar{build_.variable(1), width}; });
}

Value Decoder::copyOf(Value variables) {
    for (Scalar& part : variables) part = build_.read(part);
    return variables;
}

} // namespace vksg::sim
