#pragma once

#include "../execute/scalar.hpp"

#include <initializer_list>

namespace vksg::sim {

struct Scalar {
    Slot slot = noSlot;
    unsigned width = 32;
};

/// The scalars of a SPIR-V value, in order. Composites exist only here, and cost nothing at run time.
using Value = std::vector<Scalar>;

/// Until allocateRegisters(), a slot with this bit is written once, and one with neither bit is a variable's.
inline constexpr Slot temporaryBit = 1U << 30;

/// Drops what is not needed, lets temporaries share registers, and turns the targets from labels into indices.
void allocateRegisters(Program& program, std::span<const std::uint32_t> labelPositions);

/// Appends operations to a Program, and computes at once those whose operands are constant.
class Builder {
public:
    using Label = std::uint32_t;

    explicit Builder(Program& program);

    Scalar constant(std::uint64_t bits, unsigned width = 32);
    Scalar real(double value, unsigned width);
    [[nodiscard]] std::optional<std::uint64_t> known(Scalar scalar) const;
    /// Lays constants side by side, and returns the first one's slot.
    Slot table(const Value& constants);
    /// Slots that may be written many times.
    Slot variable(std::uint64_t slots);

    Scalar apply(Code code, Scalar a, Scalar b = {}, Scalar c = {});
    Scalar convert(Code code, Scalar a, unsigned width, std::optional<Rounding> mode = {});
    /// For each component. An operand with one component serves them all.
    Value each(Code code, const Value& a, const Value& b = {{}}, const Value& c = {{}});
    /// Combines the components from the first to the last.
    Scalar fold(Code code, const Value& value);
    Scalar undefined(Cause cause, unsigned width, std::uint32_t name = 0);

    /// An operation that combines or compares values of `width` bits by `code`.
    [[nodiscard]] Op scalarOp(Code code, unsigned width) const;
    void emit(Op op, std::initializer_list<Scalar> operands = {});
    /// The same for an operation with a result.
    Scalar produce(Op op, unsigned width, std::initializer_list<Scalar> operands = {});
    void copy(Slot to, Scalar from);

    Label newLabel();
    void place(Label label);
    void jump(Label label);
    /// The place of the next operation.
    [[nodiscard]] std::size_t position() const { return program_->ops.size(); }
    /// The paths from that position on meet here. If they only set variables, their branches count as selects.
    /// A short circuit starts with its branch, and gives the variable for its `result`.
    void join(std::size_t start, std::optional<Slot> result = {});

    /// Counts work, and refuses a module that takes too much.
    void spend(std::size_t work);
    void finish(Label entry);

    std::uint32_t instruction = 0;         ///< Where operations come from.
    bool inFunction = false;               ///< Outside one, nothing can be left to run later.
    std::map<unsigned, Rounding> rounding; ///< By width.
    std::map<unsigned, bool> flushes;

private:
    Scalar compute(Code code, const Op& op, std::initializer_list<Scalar> operands);
    Slot addConstant(Cell cell);

    Program* program_;
    std::map<std::uint64_t, Slot> plainConstants_;
    std::vector<std::uint32_t> labels_;
    Slot temporaries_ = 0;
    std::size_t work_ = 0;
};

} // namespace vksg::sim
