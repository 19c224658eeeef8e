#pragma once

#include "../program.hpp"

#include <bitset>

namespace vksg::sim {

inline constexpr std::uint32_t maxLanes = 128;
using LaneMask = std::bitset<maxLanes>;

class Run;

/// A slot's cell for each lane. All lanes share a constant's.
struct Row {
    const Cell* cells;
    std::size_t laneMask;
    const Cell& operator[](std::size_t lane) const { return cells[lane & laneMask]; }
};

/// Lanes that run in step.
class Subgroup {
public:
    enum class State { eRunning, eWaiting, eDone };

    /// `registers` has `width` cells for each slot. The last subgroup of a workgroup may have fewer `lanes`.
    Subgroup(Run& owner, std::uint32_t index, std::uint32_t width, std::uint32_t lanes, Cell* registers);

    void start();
    /// Runs until a barrier, the end, or the time to let others run. Returns the steps taken.
    std::uint64_t resume();
    /// Lets the others run at the end of this block.
    void giveWay() { turn_ = 0; }

    [[nodiscard]] Row in(Slot slot) const {
        if ((slot & constantBit) != 0) return {constants_ + (slot ^ constantBit), 0};
        return {out(slot), maxLanes - 1};
    }
    [[nodiscard]] Cell* out(Slot slot) const { return registers_ + std::size_t{slot} * width_; }
    [[nodiscard]] std::span<const std::uint8_t> active() const { return {active_.data(), activeCount_}; }
    [[nodiscard]] bool isActive(std::uint64_t lane) const { return lane < maxLanes && mask_[lane]; }
    [[nodiscard]] const LaneMask& mask() const { return mask_; }

    /// Sends all active lanes on.
    void jump(std::uint32_t target) {
        if (parked_.empty() || target < parked_.back().next) next = target;
        else split(target, mask_, target);
    }
    /// Sends some active lanes to one target, and the rest to another.
    void split(std::uint32_t target, const LaneMask& some, std::uint32_t otherwise);
    /// Ends the active lanes, and goes on with those that are furthest behind.
    void retire();

    Run* run;
    std::uint32_t id;
    std::uint32_t first; ///< Lane 0's position among the lanes of the workgroup.
    std::uint32_t live;
    std::uint32_t next = 0;
    State state = State::eDone;
    bool steered = false;        ///< The order of atomics has decided one of its branches.
    const Op* barrier = nullptr; ///< Where it waits.

private:
    struct Parked {
        std::uint32_t next;
        LaneMask lanes;
    };
    void park(std::uint32_t target, const LaneMask& lanes);

    Cell* registers_;
    const Cell* constants_;
    std::size_t width_;
    std::size_t activeCount_ = 0;
    std::uint64_t turn_ = 0;     ///< In steps.
    std::vector<Parked> parked_; ///< With the earliest last.
    LaneMask mask_;
    std::array<std::uint8_t, maxLanes> active_{};
};

} // namespace vksg::sim
