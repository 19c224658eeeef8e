#include "builder.hpp"

#include "../floats.hpp"

#include <algorithm>
#include <utility>

namespace vksg::sim {
namespace {

constexpr std::size_t maxWork = std::size_t{1} << 24;
constexpr std::size_t maxSlots = std::size_t{1} << 20;
constexpr std::size_t maxOps = std::size_t{1} << 20;
constexpr std::size_t longestSelect = 1024;
/// To bound decoding time, constants are not propagated out of a block that tracks more variables than this.
constexpr std::size_t mostKnownValues = 512;

std::uint8_t narrowed(unsigned width) { return static_cast<std::uint8_t>(width); }

} // namespace

Slot Builder::addConstant(const Cell& cell) {
    chargeWork(4);
    constants_.push_back(cell);
    return static_cast<Slot>(constants_.size() - 1) | constantBit;
}

Scalar Builder::constant(std::uint64_t bits, unsigned width) {
    const auto [entry, isNew] = plainConstants_.try_emplace(bits & ones(width));
    if (isNew) entry->second = addConstant({entry->first, {}});
    return {entry->second, width};
}

Scalar Builder::real(double value, unsigned width) { return constant(fromReal(value, width), width); }

std::optional<std::uint64_t> Builder::known(Scalar scalar) const {
    if (!isConstant(scalar.slot)) return std::nullopt;
    return constants_[scalar.slot ^ constantBit].bits;
}

Scalar Builder::undefined(Cause cause, unsigned width) {
    if (!inFunction) return {addConstant({0, {.cause = cause}}), width};
    return produce(Undefine{{}, cause, &*program_->names.emplace().first}, width);
}

Scalar Builder::builtIn(spv::BuiltIn which, std::uint32_t component) {
    const auto [entry, isNew] = builtIns_.try_emplace({which, component});
    if (isNew) program_->builtIns.push_back({entry->second = variable(1), which, component});
    return {entry->second, 32};
}

Slot Builder::variable(std::uint64_t slots) {
    if (slots > maxSlots - program_->registers)
        refuseTooLarge("An invocation's variables have too many scalars", maxSlots);
    return std::exchange(program_->registers, program_->registers + static_cast<Slot>(slots));
}

Scalar Builder::read(Scalar variable) {
    if (!knownValues_.contains(variable.slot))
        knownValues_[variable.slot] = produce(Copy{}, variable.width, {variable}).slot;
    return {knownValues_[variable.slot], variable.width};
}

void Builder::write(Slot variable, Scalar value) {
    append(Copy{}, {value}, std::array{variable}, value.width);
    knownValues_[variable] = value.slot;
}

void Builder::undefine(Slot first, std::uint32_t slots, const std::string& name) {
    chargeWork(slots);
    std::vector<Slot> all(slots);
    for (Slot i = 0; i < slots; ++i) all[i] = first + i;
    knownValues_.erase(knownValues_.lower_bound(first), knownValues_.lower_bound(first + slots));
    append(Undefine{{}, Cause::eUnwritten, &*program_->names.insert(name).first}, {}, all);
}

Arithmetic Builder::arithmetic(Code code, unsigned width) const {
    const ScalarOperation* operation = findScalar(code);
    Arithmetic result{{}, operation, {narrowed(width), narrowed(width), narrowed(width)}};
    result.resultWidth = operation->givesBool ? 1 : narrowed(width);
    if (!operation->givesFloat) return result;
    if (rounding.contains(width)) result.rounding = rounding.at(width);
    result.flushes = flushes.contains(width);
    return result;
}

Scalar Builder::computeAsIs(Arithmetic arithmetic, const std::array<Scalar, 3>& operands) {
    const Value used(operands.begin(), operands.begin() + arithmetic.operation->operands);
    for (std::size_t i = 0; i < 3; ++i) arithmetic.widths[i] = narrowed(used[i < used.size() ? i : 0].width);
    if (std::ranges::all_of(used, isConstant, &Scalar::slot)) {
        Operands cells;
        std::ranges::transform(used, cells.begin(), [&](Scalar x) { return constants_[x.slot ^ constantBit]; });
        // A GPU's compiler folds the remainder of negative constants correctly, so fold as if maintenance8 were on.
        Dispatch folding;
        folding.maintenance8 = true;
        const Cell result = evaluate(arithmetic, cells, 0, folding);
        if (!result.undefined) return constant(result.bits, arithmetic.resultWidth);
        // An undefined result is not folded inside a function, so that a fault can name the instruction that made it.
        if (!inFunction) return {addConstant(result), arithmetic.resultWidth};
    }
    const std::array slots{operands[0].slot, operands[1].slot, operands[2].slot};
    const auto [entry, isNew] =
        computed_.try_emplace({arithmetic.operation, slots, arithmetic.widths[0], arithmetic.resultWidth,
                               arithmetic.rounding, arithmetic.flushes});
    if (isNew) entry->second = produce(arithmetic, arithmetic.resultWidth, used).slot;
    return {entry->second, arithmetic.resultWidth};
}

/// Applies a scalar operation. Half floats are computed in 32 bits, which is enough to round the result correctly.
Scalar Builder::compute(Arithmetic arithmetic, std::array<Scalar, 3> operands) {
    const ScalarOperation* conversion = findScalar(spv::OpFConvert);
    if (arithmetic.operation == conversion) return computeAsIs(arithmetic, operands);
    for (Scalar& operand : operands)
        if (arithmetic.operation->takesFloats && operand.width == 16)
            operand = computeAsIs({{}, conversion}, {operand});
    if (!arithmetic.operation->givesFloat || arithmetic.resultWidth != 16) return computeAsIs(arithmetic, operands);
    const Scalar wide = computeAsIs({{}, arithmetic.operation, {}, 32, arithmetic.rounding}, operands);
    arithmetic.operation = conversion;
    return computeAsIs(arithmetic, {wide});
}

/// Simplifies x + 0, x * 1 and the like, which specialization constants often leave behind.
std::optional<Scalar> Builder::shortcut(Code code, Scalar a, Scalar b, Scalar c) {
    const auto is = [&](Scalar x, std::uint64_t bits) { return x.slot == constant(bits, x.width).slot; };
    const auto otherThan = [&](std::uint64_t identity) {
        if (is(a, identity)) return std::optional{b};
        return is(b, identity) ? std::optional{a} : std::nullopt;
    };
    switch (code) {
    case spv::OpIAdd:
    case spv::OpLogicalOr:
    case spv::OpBitwiseOr: return otherThan(0);
    case spv::OpIMul:
    case spv::OpLogicalAnd: return otherThan(1);
    case spv::OpSelect:
        if (is(a, 1)) return b;
        return is(a, 0) ? std::optional{c} : std::nullopt;
    default: return std::nullopt;
    }
}

Scalar Builder::apply(Code code, Scalar a, Scalar b, Scalar c) {
    if (const std::optional<Scalar> result = shortcut(code, a, b, c)) return *result;
    if (const std::uint64_t divisor = known(b).value_or(0); std::has_single_bit(divisor)) {
        const Scalar distance = constant(static_cast<unsigned>(std::countr_zero(divisor)));
        if (code == spv::OpUDiv) return compute(arithmetic(spv::OpShiftRightLogical, a.width), {a, distance});
        if (code == spv::OpUMod)
            return compute(arithmetic(spv::OpBitwiseAnd, a.width), {a, constant(divisor - 1, a.width)});
    }
    return compute(arithmetic(code, code == spv::OpSelect ? b.width : a.width), {a, b, c});
}

Scalar Builder::convert(Code code, Scalar a, unsigned width, std::optional<Rounding> mode) {
    if (a.width == width && (code == spv::OpUConvert || code == spv::OpSConvert)) return a;
    Arithmetic conversion = arithmetic(code, width);
    conversion.rounding = mode.value_or(conversion.rounding);
    return compute(conversion, {a});
}

Value Builder::convertEach(Code code, Value value, unsigned width, std::optional<Rounding> mode) {
    for (Scalar& part : value) part = convert(code, part, width, mode);
    return value;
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

void Builder::append(const Payload& payload, const Value& operands, std::span<const Slot> results, unsigned width) {
    if (!inFunction) refuseInvalid("a constant cannot be computed");
    if (!isReachable_) return;
    if (program_->ops.size() == maxOps)
        refuseTooLarge("The shader has too many operations once its calls are inlined", maxOps);
    const std::size_t count = operands.size() + results.size();
    const std::span slots{std::pmr::polymorphic_allocator<Slot>{&program_->operands}.allocate(count), count};
    std::ranges::copy(results, std::ranges::transform(operands, slots.begin(), &Scalar::slot).out);
    program_->hasWideValues |= width > 32 || std::ranges::any_of(operands, [](Scalar x) { return x.width > 32; });
    program_->ops.push_back({.width = narrowed(width),
                             .in = slots.first(operands.size()),
                             .out = slots.last(results.size()),
                             .payload = payload,
                             .instruction = instruction});
}

Value Builder::emit(const Payload& payload, const Value& operands, std::size_t results, unsigned width) {
    chargeWork(results);
    std::vector<Slot> slots;
    Value value;
    for (std::size_t i = 0; i < results; ++i)
        value.push_back({slots.emplace_back(temporaries_++ | temporaryBit), width});
    append(payload, operands, slots, width);
    if (const auto* store = std::get_if<StoreLocal>(&payload)) {
        const Variable& own = program_->variables[store->access->variable];
        knownValues_.erase(knownValues_.lower_bound(own.start),
                           knownValues_.lower_bound(own.start + static_cast<Slot>(own.block.layout->bytes)));
    }
    return value;
}

Builder::Label Builder::newLabel() {
    labels_.emplace_back();
    return static_cast<Label>(labels_.size() - 1);
}

void Builder::forget() {
    knownValues_.clear();
    computed_.clear();
}

void Builder::place(Label label, bool isLoopHeader) {
    std::vector<Op>& ops = program_->ops;
    Target& target = labels_.at(label);
    isReachable_ = target.jumps != 0;
    covered_.clear();
    const bool fallsThrough =
        target.jumps == 1 && !isLoopHeader && ops.back().is<Jump>() && ops.back().exit()->targets[0] == label;
    if (fallsThrough) {
        ops.pop_back();
        covered_ = std::move(program_->blocks.back());
        program_->blocks.pop_back();
    }
    // Discard the cached values at a new basic block, and after unreachable code, which was never emitted.
    if (!fallsThrough || skippedBlock_) {
        forget();
        if (!isLoopHeader) knownValues_ = std::move(target.constants);
    }
    target.constants.clear();
    skippedBlock_ = !isReachable_;
    target.position = static_cast<Position>(ops.size());
}

void Builder::passConstants(Target& target) {
    chargeWork(std::min(knownValues_.size(), mostKnownValues) / 16);
    const auto holds = [&](const auto& entry) {
        const auto found = knownValues_.find(entry.first);
        return found != knownValues_.end() && found->second == entry.second;
    };
    if (target.jumps++ != 0) std::erase_if(target.constants, std::not_fn(holds));
    else if (knownValues_.size() <= mostKnownValues)
        std::ranges::copy_if(knownValues_, std::inserter(target.constants, target.constants.end()),
                             [](const auto& entry) { return isConstant(entry.second); });
}

void Builder::endBlock(auto exit, std::array<Label, 2> targets, const Value& operands) {
    if (!isReachable_) return;
    exit.targets = targets;
    exit.block = static_cast<std::uint32_t>(program_->blocks.size());
    program_->blocks.push_back(std::exchange(covered_, {}));
    for (const Label target : targets)
        if (target != nowhere) passConstants(labels_.at(target));
    append(exit, operands, {});
    isReachable_ = false;
}

void Builder::jump(Label label) { endBlock(Jump{}, {label, nowhere}); }

void Builder::branch(Scalar condition, Label yes, Label no) {
    if (condition.slot == constant(0).slot) jump(no);
    else if (condition.slot == constant(1).slot) jump(yes);
    else endBlock(Branch{}, {yes, no}, {condition, {}});
}

void Builder::barrier(const Fence& fence) {
    const Label next = newLabel();
    endBlock(WorkgroupBarrier{{}, fence}, {next, nowhere});
    place(next);
}

bool Builder::staysWithin(std::size_t position, std::size_t end) const {
    const Op& op = program_->ops[position];
    if (op.effect() == Effect::eOnOthers || op.is<WorkgroupBarrier>()) return false;
    return op.exit() == nullptr || std::ranges::all_of(op.exit()->targets, [&](Label target) {
               return target == nowhere || (labels_[target].position > position && labels_[target].position <= end);
           });
}

void Builder::join(std::size_t start, std::optional<Slot> result) {
    const std::size_t end = position();
    if (!isReachable_ || start > end || end - start > longestSelect) return;
    std::set<Slot> written;
    std::vector<Op*> branches;
    for (std::size_t i = start; i < end; ++i) {
        Op& op = program_->ops[i];
        if (!staysWithin(i, end)) return;
        chargeWork(op.out.size() / 8);
        std::ranges::copy_if(op.out, std::inserter(written, written.end()), isVariable);
        if (op.is<Branch>() && op.as<Branch>().kind == Branch::Kind::ePlain) branches.push_back(&op);
    }
    if (branches.empty()) return;
    const Scalar condition{variable(1), 1};
    for (Op* branch : branches) {
        const bool isShortCircuit = result && branch == &program_->ops[start];
        std::get<Branch>(branch->payload).kind = isShortCircuit ? Branch::Kind::eShortCircuit : Branch::Kind::eSelects;
        branch->in[1] = condition.slot;
    }
    if (result && branches.size() == 1 && branches[0] == &program_->ops[start]) written.erase(*result);
    for (const Slot slot : written) knownValues_.erase(slot);
    append(Poison{}, {condition}, std::vector(written.begin(), written.end()));
}

bool Builder::hasRoom() const { return position() < maxOps / 32 && work_ < maxWork / 16; }

void Builder::chargeWork(std::size_t work) {
    work_ += work;
    if (work_ > maxWork) refuseTooLarge("The shader has too many scalars once its calls are inlined", maxWork);
}

void Builder::finish(const std::function<void()>& prologue) {
    std::vector<Op>& ops = program_->ops;
    isReachable_ = true;
    endBlock(Retire{}, {nowhere, nowhere});
    const auto body = static_cast<Position>(ops.size());
    isReachable_ = true;
    forget();
    // Operation 0 does nothing. It exists so that a fault about an undefined constant has an operation to blame.
    append(Undefine{{}, Cause::eUnwritten, &*program_->names.emplace().first}, {}, {});
    prologue();
    std::ranges::rotate(ops, ops.begin() + body);
    const Position prologueSize = static_cast<Position>(ops.size()) - body;
    forEachJump(ops, [&](Position /*from*/, Label& target) { target = labels_[target].position + prologueSize; });
    simplify(*program_, temporaries_);
    findPatterns(*program_);
    if (program_->hasProbes) program_->probes = findProbes(*program_, temporaries_);
    allocateRegisters(*program_, constants_, temporaries_);
    if (program_->hasProbes) attachProbes(*program_);
}

} // namespace vksg::sim
