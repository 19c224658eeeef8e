#pragma once

#include "../execute/subgroup.hpp"

namespace vksg::sim {

/// Follows the order of atomics through branches, in a traced run. Marks::inherit() follows it through values.
///
/// Invariant: a lane is steered from a branch on a value that depends on that order, up to where all ways from that
/// branch meet again. What it sets meanwhile is marked, and nothing else is: in `if (ticket < 8) a = 1; b = 2;` only
/// `a`.
class Steering {
public:
    void startWorkgroup(std::size_t subgroups) {
        subgroups_.resize(subgroups);
        for (State& state : subgroups_) state.steered = {};
        sources_ = 0;
    }

    void branch(const Subgroup& group, std::uint32_t lane, const Marks& condition, Position rejoin) {
        sources_ |= condition.sources;
        if (!condition.order.any()) return;
        State& state = subgroups_[group.turn];
        state.until.resize(group.lanes());
        state.until[lane] = state.steered.has(lane) ? std::max(state.until[lane], rejoin) : rejoin;
        state.steered |= LaneMask::only(lane);
    }

    void enterBlock(const Subgroup& group) {
        State& state = subgroups_[group.turn];
        (state.steered & group.active()).forEach([&](std::uint32_t lane) {
            if (state.until[lane] <= group.next) state.steered &= ~LaneMask::only(lane);
        });
    }

    [[nodiscard]] bool isSteered(const Subgroup& group, std::uint32_t lane) const {
        return subgroups_[group.turn].steered.has(lane);
    }

    /// Some lanes have set a variable.
    void markSet(const Subgroup& group, Slot variable, LaneMask lanes) const {
        (subgroups_[group.turn].steered & lanes).forEach([&](std::uint32_t lane) {
            Marks marks = group.marks(variable, lane);
            marks.order.ofBranch = true;
            group.setMarks(variable, lane, marks);
        });
    }

    /// The inputs that have decided a branch in this workgroup.
    [[nodiscard]] Sources sources() const { return sources_; }

private:
    struct State {
        LaneMask steered;
        std::vector<Position> until;
    };
    std::vector<State> subgroups_;
    Sources sources_ = 0;
};

} // namespace vksg::sim
