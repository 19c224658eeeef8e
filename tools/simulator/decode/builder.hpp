#pragma once

#include "../execute/scalar.hpp"
#include "analysis.hpp"

namespace vksg::sim {

struct Scalar {
    Slot slot = constantBit; ///< By default, the constant 0.
    unsigned width = 32;
};

/// The scalars of a SPIR-V value, in order. Only the decoder knows composites, so they cost nothing at run time.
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

    /// Reserves consecutive slots that may be written many times, and returns the first.
    Slot variable(std::uint64_t slots);
    /// Copies the variable's present value, so that later writes do not change the result.
    Scalar read(Scalar variable);
    void write(Slot variable, Scalar value);
    void undefine(Slot first, std::uint32_t slots, const std::string& name);

    Scalar apply(Code code, Scalar a, Scalar b = {}, Scalar c = {});
    Scalar convert(Code code, Scalar a, unsigned width, std::optional<Rounding> mode = {});
    Value convertEach(Code code, Value value, unsigned width, std::optional<Rounding> mode = {});
    /// Applies `code` to each component. An operand with only one component is used for all.
    Value each(Code code, const Value& a, const Value& b = {{}}, const Value& c = {{}});
    /// Combines the components from the first to the last.
    Scalar fold(Code code, const Value& value);
    /// Describes the operation `code` on `width` bits, with the shader's rounding and denormal modes.
    [[nodiscard]] Arithmetic arithmetic(Code code, unsigned width) const;

    /// Appends an operation, and returns `results` new temporaries of `width` bits that it writes.
    Value emit(const Payload& payload, const Value& operands = {}, std::size_t results = 0, unsigned width = 32);
    /// Appends an operation that has one result.
    Scalar produce(const Payload& payload, unsigned width, const Value& operands = {}) {
        return emit(payload, operands, 1, width)[0];
    }

    Label newLabel();
    /// Starts a block. Only a loop's header may be jumped to later.
    void place(Label label, bool isLoopHeader = false);
    /// Records for coverage that the current block contains the code of Interface::blocks[block].
    void cover(std::size_t block) { covered_.push_back(block); }
    void jump(Label label);
    void branch(Scalar condition, Label yes, Label no);
    void barrier(const Fence& fence);
    /// Whether any path leads to the current block.
    [[nodiscard]] bool isReachable() const { return isReachable_; }
    /// The index that the next operation will have.
    [[nodiscard]] std::size_t position() const { return program_->ops.size(); }
    /// Declares that all paths from `start` meet here. If they only set variables, an undefined branch condition taints
    /// those variables, as a select would, and is no fault. For && and ||, `result` is the variable of their value.
    void join(std::size_t start, std::optional<Slot> result = {});

    /// Whether the program is still small enough for more loops to be unrolled.
    [[nodiscard]] bool hasRoom() const;
    /// Counts work, and refuses a module that takes too much.
    void spend(std::size_t work);
    /// Ends the program. What `prologue` builds, which must not branch, comes before all the rest.
    void finish(const std::function<void()>& prologue);

    std::uint32_t instruction = 0;         ///< The SPIR-V instruction that new operations are attributed to.
    bool inFunction = false;               ///< Outside a function, every value must fold to a constant.
    std::map<unsigned, Rounding> rounding; ///< The rounding mode for each width of float.
    std::map<unsigned, bool> flushes;

private:
    struct Target {
        Position position = 0;
        std::uint32_t jumps = 0;
        std::map<Slot, Slot> constants; ///< The constant that a variable holds in every jump here so far.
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

    // The state of the block that is being built.
    bool isReachable_ = true;
    bool skippedBlock_ = false; ///< The block was unreachable from its start.
    std::vector<std::size_t> covered_;
    std::map<Slot, Slot> held_; ///< For each variable, the temporary or constant known to equal it.
    std::map<std::tuple<const ScalarOperation*, std::array<Slot, 3>, unsigned, unsigned, Rounding, bool>, Slot>
        computed_;
};

} // namespace vksg::sim
