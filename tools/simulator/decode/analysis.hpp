#pragma once

#include "../program.hpp"

#include <algorithm>

/// The passes that turn the Builder's operations into a program that can run, and the analyses that they share.
namespace vksg::sim {

/// Before register allocation, these bits mark a slot as a constant or a write-once temporary. Others are variables.
inline constexpr Slot constantBit = 1U << 31;
inline constexpr Slot temporaryBit = 1U << 30;
constexpr bool isConstant(Slot slot) { return (slot & constantBit) != 0; }
constexpr bool isTemporary(Slot slot) { return (slot & (temporaryBit | constantBit)) == temporaryBit; }
constexpr bool isVariable(Slot slot) { return slot < temporaryBit; }

// The Builder applies these three passes in this order.

/// Removes needless copies and dead code.
void simplify(Program& program, Slot temporaries);

/// Finds what the checks need to know of loops, branches and accesses.
void findPatterns(Program& program);

/// Gives every slot a register, and every operation its handler.
void allocateRegisters(Program& program, std::span<const Cell> constants, Slot temporaries);

/// Erases operations, and adjusts the targets of all jumps. An operation that ends a block must not be erased.
void eraseOps(std::vector<Op>& ops, const std::vector<bool>& erased);

/// The loops of a program. Each reaches from the target of a backward jump to that jump.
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
    /// The last position that may read the temporary. One that is defined before a loop lives through all of the loop.
    Position end = 0;
    bool isUsed = false;
    bool outlivesLoop = false; ///< Lanes that left its loop still need the value while others redefine it.
};

/// The lifetime of each temporary, indexed by its slot without `temporaryBit`.
std::vector<Lifetime> lifetimesOf(const std::vector<Op>& ops, Slot temporaries);

/// For each slot, whether it belongs to a local array that is indexed at run time.
std::vector<bool> indexedSlots(const Program& program);

/// The positions over which a slot is live. An inactive lane needs its value only if it will resume among them.
struct Need {
    Position from = nowhere;
    Position before = 0;
    void add(const Need& other) { *this = {std::min(from, other.from), std::max(before, other.before)}; }
};

struct Liveness {
    std::vector<Need> needs; ///< Where each variable is live.
    /// The results that nothing reads before they are overwritten.
    std::set<std::pair<Position, Slot>> deadWrites;
};

/// A Spoil operation only taints its results, so it counts neither as reading them nor as overwriting them.
Liveness livenessOf(const Program& program);

} // namespace vksg::sim
