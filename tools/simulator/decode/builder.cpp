#include "builder.hpp"

#include "../execute/handlers.hpp"
#include "../floats.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace vksg::sim {
namespace {

constexpr std::size_t maxWork = std::size_t{1} << 24;
constexpr std::size_t maxSlots = std::size_t{1} << 20;
constexpr std::size_t maxOps = std::size_t{1} << opIndexBits;
constexpr std::size_t longestSelect = 1024;

bool setsVariable(const Op& op) {
    return op.run == handlers::copy || op.run == handlers::spoil || op.run == handlers::undefine;
}

bool turnsFloatIntoDecision(Code code) {
    return code == spv::OpConvertFToU || code == spv::OpConvertFToS ||
           (code >= spv::OpFOrdEqual && code <= spv::OpFUnordGreaterThanEqual);
}

} // namespace

Builder::Builder(Program& program) : program_(&program) {
    // Index 0 stands for no operation.
    program.ops.push_back({.run = handlers::retire, .endsBlock = true});
    labels_.push_back(0);
}

Slot Builder::addConstant(Cell cell) {
    spend(4);
    program_->constants.push_back(cell);
    return static_cast<Slot>(program_->constants.size() - 1) | constantBit;
}

Scalar Builder::constant(std::uint64_t bits, unsigned width) {
    const auto [entry, isNew] = plainConstants_.try_emplace(bits & ones(width));
    if (isNew) entry->second = addConstant({entry->first, {}});
    return {entry->second, width};
}

Scalar Builder::real(double value, unsigned width) { return constant(fromReal(value, width), width); }

std::optional<std::uint64_t> Builder::known(Scalar scalar) const {
    if ((scalar.slot & constantBit) == 0) return std::nullopt;
    return program_->constants[scalar.slot ^ constantBit].bits;
}

Slot Builder::table(const Value& constants) {
    const Slot first = static_cast<Slot>(program_->constants.size()) | constantBit;
    for (const Scalar scalar : constants) addConstant(program_->constants.at(scalar.slot ^ constantBit));
    return first;
}

Slot Builder::variable(std::uint64_t slots) {
    if (slots > maxSlots - program_->registers)
        refuseTooLarge("An invocation's variables have too many scalars", maxSlots);
    return std::exchange(program_->registers, program_->registers + static_cast<Slot>(slots));
}

Op Builder::scalarOp(Code code, unsigned width) const {
    const ScalarOperation& operation = *findScalar(code);
    Op op{.run = operation.run, .pure = true, .scalar = operation.apply};
    op.width = static_cast<std::uint8_t>(width);
    op.resultWidth = operation.givesBool ? 1 : op.width;
    if (rounding.contains(width)) op.rounding = rounding.at(width);
    op.flushes = flushes.contains(width);
    return op;
}

Scalar Builder::compute(Code code, const Op& op, std::initializer_list<Scalar> operands) {
    if (std::ranges::all_of(operands, [&](Scalar scalar) { return known(scalar).has_value(); })) {
        std::array<Cell, 3> cells;
        std::ranges::transform(operands, cells.begin(),
                               [&](Scalar x) { return program_->constants[x.slot ^ constantBit]; });
        const Cell result = op.scalar(op, cells[0], cells[1], cells[2]);
        if (result.shade.clear()) return constant(result.bits, op.resultWidth);
        // An undefined result is left to run, so that it has a place.
        if (!result.shade.undefined() || !inFunction) return {addConstant(result), op.resultWidth};
    }
    const Scalar result = produce(op, op.resultWidth, operands);
    return turnsFloatIntoDecision(code) ? produce({.run = handlers::decided, .pure = true}, result.width, {result})
                                        : result;
}

Scalar Builder::apply(Code code, Scalar a, Scalar b, Scalar c) {
    return compute(code, scalarOp(code, code == spv::OpSelect ? b.width : a.width), {a, b, c});
}

Scalar Builder::convert(Code code, Scalar a, unsigned width, std::optional<Rounding> mode) {
    Op op = scalarOp(code, width);
    op.width = static_cast<std::uint8_t>(a.width);
    op.rounding = mode.value_or(op.rounding);
    return compute(code, op, {a});
}

Value Builder::each(Code code, const Value& a, const Value& b, const Value& c) {
    Value result(std::max({a.size(), b.size(), c.size()}));
    for (std::size_t i = 0; i < result.size(); ++i) {
        const auto component = [&](const Value& value) { return value.at(value.size() == 1 ? 0 : i); };
        result[i] = apply(code, component(a), component(b), component(c));
    }
    return result;
}

Scalar Builder::fold(Code code, const Value& value) {
    Scalar total = value.at(0);
    for (std::size_t i = 1; i < value.size(); ++i) total = apply(code, total, value[i]);
    return total;
}

Scalar Builder::undefined(Cause cause, unsigned width, std::uint32_t name) {
    if (!inFunction) return {addConstant({0, Shade::undefinedBy(cause, 0)}), width};
    return produce({.run = handlers::undefine, .pure = true, .mode = static_cast<std::uint32_t>(cause), .name = name},
                   width);
}

void Builder::emit(Op op, std::initializer_list<Scalar> operands) {
    if (!inFunction) refuseInvalid("a constant cannot be computed");
    if (program_->ops.size() == maxOps)
        refuseTooLarge("The shader has too many operations once its calls are inlined", maxOps);
    std::ranges::transform(operands, op.in.begin(), &Scalar::slot);
    op.instruction = instruction;
    program_->ops.push_back(op);
}

Scalar Builder::produce(Op op, unsigned width, std::initializer_list<Scalar> operands) {
    op.result = temporaries_++ | temporaryBit;
    op.resultWidth = static_cast<std::uint8_t>(width);
    emit(op, operands);
    return {op.result, width};
}

void Builder::copy(Slot to, Scalar from) {
    if ((to & constantBit) == 0) emit({.run = handlers::copy, .result = to}, {from});
}

Builder::Label Builder::newLabel() {
    labels_.push_back(0);
    return static_cast<Label>(labels_.size() - 1);
}

void Builder::place(Label label) { labels_.at(label) = static_cast<std::uint32_t>(program_->ops.size()); }

void Builder::jump(Label label) { emit({.run = handlers::jump, .endsBlock = true, .targets = {label, 0}}); }

void Builder::join(std::size_t start, std::optional<Slot> result) {
    const std::size_t end = position();
    if (end - start > longestSelect) return;
    std::set<Slot> written;
    std::vector<Op*> branches;
    for (std::size_t i = start; i < end; ++i) {
        Op& op = program_->ops[i];
        const auto staysInside = [&](Label target) { return labels_[target] > i && labels_[target] <= end; };
        if (op.run == handlers::branch && !staysInside(op.targets[1])) return;
        if (op.endsBlock && !staysInside(op.targets[0])) return;
        if (op.run == handlers::branch && op.mode == handlers::ePlain) branches.push_back(&op);
        if (op.endsBlock || op.pure) continue;
        if (!setsVariable(op)) return;
        written.insert(op.result);
    }
    if (branches.empty()) return;
    const Scalar doubt{variable(1), 1};
    for (Op* branch : branches) {
        branch->mode = result && branch == branches.front() ? handlers::eShortCircuit : handlers::eSelects;
        branch->result = doubt.slot;
    }
    if (result && branches.size() == 1) written.erase(*result);
    for (const Slot slot : written) emit({.run = handlers::spoil, .result = slot}, {doubt});
    // Clears it for the next time. As a pure operation, it is nothing that an outer branch would spoil.
    emit({.run = handlers::copy, .result = doubt.slot, .pure = true});
}

void Builder::spend(std::size_t work) {
    work_ += work;
    if (work_ > maxWork) refuseTooLarge("The shader has too many scalars once its calls are inlined", maxWork);
}

void Builder::finish(Label entry) {
    program_->entry = entry;
    allocateRegisters(*program_, labels_);
}

} // namespace vksg::sim
