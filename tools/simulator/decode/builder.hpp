#pragma once

#include "../execute/scalar.hpp"
#include "analysis.hpp"

namespace vksg::sim {

struct Scalar {
    Slot slot = constantBit; ///< The variable, temporary or constant that holds the value. The default is constant 0.
    unsigned width = 32;
};

/// A SPIR-V value, flattened to its scalars. Composites exist only while decoding, so they cost nothing at run time.
using Value = std::vector<Scalar>;

/// Appends operations to a Program, and optimizes as it goes: it folds constants, reuses common subexpressions within a
/// block, and omits jumps to the next block and unreachable blocks.
class Builder {
public:
    using Label = std::uint32_t;

    explicit Builder(Program& program) : program_(&program) {}

    Scalar constant(std::uint64_t bits, unsigned width = 32);
    Scalar real(double value, unsigned width);
    [[nodiscard]] std::optional<std::uint64_t> known(Scalar scalar) const;
    Scalar undefined(Cause cause, unsigned width);
    Scalar builtIn(spv::BuiltIn which, std::uint32_t component = 0);

    /// Allocates a mutable variable of `slots` consecutive scalars, and returns the register number of the first.
    Slot variable(std::uint64_t slots);
    /// Returns a copy of the variable's current value, which later writes to the variable do not change.
    Scalar read(Scalar variable);
    void write(Slot variable, Scalar value);
    void undefine(Slot first, std::uint32_t slots, const std::string& name);

    Scalar apply(Code code, Scalar a, Scalar b = {}, Scalar c = {});
    Scalar convert(Code code, Scalar a, unsigned width, std::optional<Rounding> mode = {});
    Value convertEach(Code code, Value value, unsigned width, std::optional<Rounding> mode = {});
    /// Applies the operation `code` to each component. An operand with only one component is broadcast.
    Value each(Code code, const Value& a, const Value& b = {{}}, const Value& c = {{}});
    /// Reduces the components of `value` to one scalar with the operation `code`, from first to last.
    Scalar fold(Code code, const Value& value);
    /// Describes the operation `code` on `width` bits, with the shader's rounding and denormal modes.
    [[nodiscard]] Arithmetic arithmetic(Code code, unsigned width) const;

    /// Appends an operation, and returns `results` new temporaries of `width` bits that it writes.
    Value emit(const Payload& payload, const Value& operands = {}, std::size_t results = 0, unsigned width = 32);
    Scalar produce(const Payload& payload, unsigned width, const Value& operands = {}) {
        return emit(payload, operands, 1, width)[0];
    }

    Label newLabel();
    /// Starts the basic block named `label`. All jumps to it must already be emitted, unless it is a loop header.
    void place(Label label, bool isLoopHeader = false);
    /// Records, for code coverage, that the code being emitted comes from the SPIR-V block with index `block`.
    void cover(std::size_t block) { covered_.push_back(block); }
    void jump(Label label);
    void branch(Scalar condition, Label yes, Label no);
    void barrier(const Fence& fence);
    /// Whether any path leads to the current block.
    [[nodiscard]] bool isReachable() const { return isReachable_; }
    [[nodiscard]] std::size_t position() const { return program_->ops.size(); }
    /// Marks the merge point of the branch at `start`. If its arms only set variables, an undefined condition makes
    /// those variables undefined instead of causing a fault. For && and ||, `result` is the variable of their value.
    void join(std::size_t start, std::optional<Slot> result = {});

    /// Whether the program is still small enough for more loops to be unrolled.
    [[nodiscard]] bool hasRoom() const;
    /// Counts `work` towards a limit on decoding time, and throws Refusal once the limit is exceeded.
    void chargeWork(std::size_t work);
    /// Completes the program. The operations that `prologue` emits are moved to the start, and must not branch.
    void finish(const std::function<void()>& prologue);

    std::uint32_t instruction = 0; ///< The SPIR-V instruction that new operations are attributed to.
    bool inFunction = false;       ///< Whether a function body is being decoded. Elsewhere all values must be constant.
    std::map<unsigned, Rounding> rounding; ///< The rounding mode for each width of float.
    std::map<unsigned, bool> flushes;

private:
    struct Target {
        Position position = 0;
        std::uint32_t jumps = 0;
        /// The variables that hold the same constant at every jump to this label so far.
        std::map<Slot, Slot> constants;
    };

    Scalar compute(Arithmetic arithmetic, std::array<Scalar, 3> operands);
    Scalar computeAsIs(Arithmetic arithmetic, const std::array<Scalar, 3>& operands);
    std::optional<Scalar> shortcut(Code code, Scalar a, Scalar b, Scalar c);
    Slot addConstant(const Cell& cell);
    void append(const Payload& payload, const Value& operands, std::span<const Slot> results, unsigned width = 32);
    void endBlock(auto exit, std::array<Label, 2> targets, const Value& operands = {});
    /// Whether the operation at `position` has no effect on other lanes, and jumps neither backwards nor past `end`.
    [[nodiscard]] bool staysWithin(std::size_t position, std::size_t end) const;
    void passConstants(Target& target);
    void forget();

    Program* program_;
    std::vector<Cell> constants_{Cell{}};
    std::map<std::uint64_t, Slot> plainConstants_{{0, constantBit}};
    std::map<std::pair<spv::BuiltIn, std::uint32_t>, Slot> builtIns_;
    std::vector<Target> labels_;
    Slot temporaries_ = 0;
    std::size_t work_ = 0;

    bool isReachable_ = true;
    bool skippedBlock_ = false; ///< No jump leads to the current block, so its code is not emitted.
    std::vector<std::size_t> covered_;
    std::map<Slot, Slot> knownValues_; ///< For each variable, the temporary or constant known to equal it.
    std::map<std::tuple<const ScalarOperation*, std::array<Slot, 3>, unsigned, unsigned, Rounding, bool>, Slot>
        computed_;
};

} // namespace vksg::sim
