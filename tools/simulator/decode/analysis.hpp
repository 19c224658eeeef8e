#pragma once

#include "passes.hpp"

#include <algorithm>

/// What the passes ask about a program.
namespace vksg::sim {

/// Erases operations, and moves every target along. None that ends a block may go.
void eraseOps(std::vector<Op>& ops, const std::vector<bool>& erased);

/// A loop is the operations from the target of a jump back up to that jump.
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

    /// The innermost, or null.
    [[nodiscard]] const Loop* around(Position position) const { return innermost_[position]; }

private:
    std::vector<Loop> loops_;
    std::vector<const Loop*> innermost_;
};

struct Lifetime {
    Position definition = nowhere;
    /// The last position at which some lane may need it: a use in a loop that it was made before lasts to the loop's
    /// end.
    Position end = 0;
    bool isUsed = false;
    bool outlivesLoop = false; ///< Lanes that have left a loop hold it while others make it again.
};

/// By temporary, without `temporaryBit`.
std::vector<Lifetime> lifetimesOf(const std::vector<Op>& ops, Slot temporaries);

/// By slot: whether it is in a variable that LoadOwn or StoreOwn reach.
std::vector<bool> indexedSlots(const Program& program);

/// Only a lane that waits between these positions can need what a slot holds.
struct Need {
    Position from = nowhere;
    Position before = 0;
    void add(const Need& other) { *this = {std::min(from, other.from), std::max(before, other.before)}; }
};

struct Liveness {
    std::vector<Need> needs; ///< By variable.
    /// The results that nothing reads before they are overwritten.
    std::set<std::pair<Position, Slot>> deadWrites;
};

/// A Spoil counts neither as a read of its results nor as overwriting them.
Liveness livenessOf(const Program& program);

} // namespace vksg::sim
