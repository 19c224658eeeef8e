#pragma once

#include "../program.hpp"

#include <algorithm>

/// The compiler passes that make decoded operations ready to run, and the analyses that those passes share.
namespace vksg::sim {

/// Before register allocation, a slot (an operand's id) with one of these bits is a constant or a write-once temporary.
/// A slot with neither bit is a variable.
inline constexpr Slot constantBit = 1U << 31;
inline constexpr Slot temporaryBit = 1U << 30;
constexpr bool isConstant(Slot slot) { return (slot & constantBit) != 0; }
constexpr bool isTemporary(Slot slot) { return (slot & (temporaryBit | constantBit)) == temporaryBit; }
constexpr bool isVariable(Slot slot) { return slot < temporaryBit; }

// The three passes below run in the order in which they are declared. simplify() removes copies and dead code.

void simplify(Program& program, Slot temporaries);

/// Annotates loops, branches and memory accesses with what the run-time checks need, such as where branches rejoin.
void findPatterns(Program& program);

/// Assigns a register to every variable, temporary and constant, and a handler function to every operation.
void allocateRegisters(Program& program, std::span<const Cell> constants, Slot temporaries);

/// Calls `visit` for each edge between blocks, with the position of the jump and a reference to its target.
void forEachJump(auto& ops, auto visit) {
    for (Position i = 0; i < ops.size(); ++i) {
        if (ops[i].exit() == nullptr) continue;
        for (auto& target : ops[i].exit()->targets)
            if (target != nowhere) visit(i, target);
    }
}

/// Erases operations, and adjusts the targets of all jumps. An operation that ends a block must not be erased.
void eraseOps(std::vector<Op>& ops, const std::vector<bool>& erased);

/// The loops of a program. A loop spans the operations from the target of a backward jump to that jump.
class Loops {
public:
    struct Loop {
        Position begin = 0;
        Position end = 0;
        const Loop* outer = nullptr;
    };

    explicit Loops(const std::vector<Op>& ops);
    Loops(const Loops&) = delete;
    Loops& operator=(const Loops&) = delete;

    /// The innermost loop that contains the operation, or null.
    [[nodiscard]] const Loop* around(Position position) const { return innermost_[position]; }

private:
    std::vector<Loop> loops_;
    std::vector<const Loop*> innermost_;
};

struct Lifetime {
    Position definition = nowhere;
    /// The index of the last operation that may read the temporary. If it is defined before a loop and read inside it,
    /// this is the end of that loop.
    Position end = 0;
    bool isUsed = false;
    bool outlivesLoop = false; ///< The temporary is defined in a loop and read after it, by lanes that may exit early.
};

/// Returns the lifetime of each temporary (a value that is written once), indexed by the temporary's number.
std::vector<Lifetime> lifetimesOf(const std::vector<Op>& ops, Slot temporaries);

/// For each scalar of the function and private variables, whether it is in an array that is indexed at run time.
std::vector<bool> indexedSlots(const Program& program);

/// The range of operations over which a value is live. An inactive lane needs the value only if it resumes there.
struct LiveRange {
    Position from = nowhere;
    Position before = 0;
    void add(const LiveRange& other) { *this = {std::min(from, other.from), std::max(before, other.before)}; }
};

struct Liveness {
    std::vector<LiveRange> liveRanges; ///< Where each variable is live.
    /// The writes that nothing reads, each as the operation's position and the variable that it writes.
    std::set<std::pair<Position, Slot>> deadWrites;
};

/// Computes where each variable is live. An operation that only marks variables as undefined (Poison) counts neither as
/// reading them nor as overwriting them.
Liveness livenessOf(const Program& program);

} // namespace vksg::sim
