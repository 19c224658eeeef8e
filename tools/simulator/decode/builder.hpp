#pragma once

#include "../execute/scalar.hpp"
#include "passes.hpp"

namespace vksg::sim {

struct Scalar {
    Slot slot = constantBit; ///< The constant 0.
    unsigned width = 32;
};

/// The scalars of a SPIR-V value, in order. Composites exist only here, and cost nothing at run time.
using Value = std::vector<Scalar>;

/// Appends operations to a Program. It leaves out what it can tell is needless: an operation on constants, one that the
/// block has done before, a jump to the next block, and a block that nothing jumps to.
class Builder {
public:
    using Label = std::uint32_t;

    explicit Builder(Program& program);

    Scalar constant(std::uint64_t bits, unsigned width = 32);
    Scalar real(double value, unsigned width);
    [[nodiscard]] std::optional<std::uint64_t> known(Scalar scalar) const;
    Scalar undefined(Cause cause, unsigned width);
    Scalar builtIn(spv::BuiltIn which, std::uint32_t component = 0);

    /// The first of some slots that may be written many times.
    Slot variable(std::uint64_t slots);
    /// What the variable holds now.
    Scalar read(Scalar variable);
    void write(Slot variable, Scalar value);
    void undefine(Slot first, std::uint32_t slots, const std::string& name);

    Scalar apply(Code code, Scalar a, Scalar b = {}, Scalar c = {});
    Scalar convert(Code code, Scalar a, unsigned width, std::optional<Rounding> mode = {});
    /// For each component. An operand with one component serves them all.
    Value each(Code code, const Value& a, const Value& b = {{}}, const Value& c = {{}});
    /// Combines the components from the first to the last.
    Scalar fold(Code code, const Value& value);
    /// How to combine or compare values of `width` bits by `code`.
    [[nodiscard]] Arithmetic arithmetic(Code code, unsigned width) const;

    /// Returns its `results`, each of `width` bits.
    Value emit(const Payload& payload, const Value& operands = {}, std::size_t results = 0, unsigned width = 32);
    /// The same for one result.
    Scalar produce(const Payload& payload, unsigned width, const Value& operands = {}) {
        return emit(payload, operands, 1, width)[0];
    }

    Label newLabel();
    /// Starts a block. Only a loop's header may be jumped to later.
    void place(Label label, bool isLoopHeader = false);
    /// The block holds this one of Interface::blocks.
    void cover(std::size_t block) { covered_.push_back(block); }
    void jump(Label label);
    void branch(Scalar condition, Label yes, Label no);
    void barrier(const Fence& fence);
    /// Whether any lane can come here.
    [[nodiscard]] bool isReachable() const { return isReachable_; }
    /// The place of the next operation.
    [[nodiscard]] std::size_t position() const { return program_->ops.size(); }
    /// The paths from that position on meet here. If they only set variables, their branches count as selects.
    /// A short circuit starts with its branch, and gives the variable for its `result`.
    void join(std::size_t start, std::optional<Slot> result = {});

    /// Whether the program is still small enough to grow for the sake of speed.
    [[nodiscard]] bool hasRoom() const;
    /// Counts work, and refuses a module that takes too much.
    void spend(std::size_t work);
    /// Ends the program. What `prologue` builds, which must not branch, comes before all the rest.
    void finish(const std::function<void()>& prologue);

    std::uint32_t instruction = 0;         ///< Where operations come from.
    bool inFunction = false;               ///< Outside one, nothing can be left to run later.
    std::map<unsigned, Rounding> rounding; ///< By width.
    std::map<unsigned, bool> flushes;

private:
    struct Target {
        Position position = 0;
        std::uint32_t jumps = 0;
        std::map<Slot, Slot> constants; ///< That variables hold on every way there so far.
    };

    Scalar compute(Arithmetic arithmetic, std::array<Scalar, 3> operands);
    Scalar computeAsIs(Arithmetic arithmetic, const std::array<Scalar, 3>& operands);
    std::optional<Scalar> shortcut(Code code, Scalar a, Scalar b, Scalar c);
    Slot addConstant(const Cell& cell);
    void append(const Payload& payload, const Value& operands, std::span<const Slot> results, unsigned width = 32);
    template <class Kind>
    void endBlock(Kind exit, std::array<Label, 2> targets, const Value& operands = {});
    /// Whether an operation affects only its own lanes' variables, and leads neither back nor past `end`.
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

    // Of the present block.
    bool isReachable_ = true;
    bool skippedBlock_ = false; ///< It was unreachable from its start.
    std::vector<std::size_t> covered_;
    std::map<Slot, Slot> held_; ///< By variable.
    std::map<std::tuple<const ScalarOperation*, std::array<Slot, 3>, unsigned, unsigned, Rounding, bool>, Slot>
        computed_;
};

} // namespace vksg::sim
