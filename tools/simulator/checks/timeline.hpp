#pragma once

#include "ordering.hpp"

namespace vksg::sim {

class History;

/// Encodes in 32 bits which invocation accessed memory, how and when. From the top, the fields are an event number
/// (which stands for an instruction, a workgroup and a logical time), the subgroup, the lane, and four flag bits. Later
/// events have greater numbers, and 0 means no access.
using Timestamp = std::uint32_t;
namespace timestamp {
inline constexpr Timestamp roleMask = 3; ///< The bits for read (0), atomic (1), write (2) or same-value write (3).
inline constexpr Timestamp writeBit = 2;
inline constexpr Timestamp moreBit = 4;    ///< Set if the race check keeps further accesses to the same address.
inline constexpr Timestamp ownReadBit = 8; ///< Set if the invocation that wrote the address then also read it.
inline constexpr unsigned laneShift = 4;
} // namespace timestamp

/// Numbers a run's memory access events (instruction, workgroup and time), so that the race check stores only 32 bits.
///
/// When the numbers run out, the older half of the events lose their times. Such an event is then checked for races
/// only if its workgroup has finished and the run has made no device-scope release.
class Timeline {
public:
    /// The smallest Timestamp given out since the running workgroup last started or resumed (`workgroup`), since its
    /// last barrier (`lastBarrier`), and since it last synchronized in any way (`now`).
    struct Starts {
        Timestamp relevant = 0; ///< No access with a smaller Timestamp can race any more.
        Timestamp workgroup = 0;
        Timestamp lastBarrier = 0;
        Timestamp now = 0;
    };

    Timeline(const Launch& launch, std::uint64_t liveWorkgroups, bool isShared);

    /// Registers a record of accesses to `places` memory locations, to be updated whenever events are renumbered.
    void addHistory(History& history, std::uint64_t places);

    /// Returns the Timestamp that this access gets in lane 0 of the subgroup, and brings starts() up to date.
    Timestamp timestampOf(const Ordering& ordering, const Subgroup& group, const Access& access) {
        if (ordering.now() != clock_) advance(ordering);
        Timestamp& latest = latestEvents_[(firstOfWorkgroup_ + access.site) & (latestEvents_.size() - 1)];
        if (const AccessEvent& event = events_[latest >> eventShift_]; event.clock != clock_ || event.access != &access)
            latest = addEvent(ordering, access);
        return latest | group.turn << turnShift_ | static_cast<Timestamp>(access.role);
    }
    [[nodiscard]] const Starts& starts() const { return starts_; }
    /// Whether the access with this Timestamp was made by the workgroup that is running now.
    [[nodiscard]] bool isOfRunningWorkgroup(Timestamp timestamp) const {
        return timestamp >= starts_.workgroup || events_[timestamp >> eventShift_].workgroup == workgroup_;
    }
    /// Masks for the bits of a Timestamp that identify the invocation, and for those that identify its subgroup.
    [[nodiscard]] Timestamp invocationMask() const { return (1U << eventShift_) - (1U << timestamp::laneShift); }
    [[nodiscard]] Timestamp turnMask() const { return (1U << eventShift_) - (1U << turnShift_); }

    [[nodiscard]] Earlier decode(Timestamp timestamp) const {
        return {events_[timestamp >> eventShift_], (timestamp & turnMask()) >> turnShift_,
                (timestamp & ((1U << turnShift_) - 1)) >> timestamp::laneShift,
                (timestamp & timestamp::roleMask) == timestamp::roleMask};
    }

private:
    void advance(const Ordering& ordering);
    Timestamp addEvent(const Ordering& ordering, const Access& access);
    void compact(const Ordering& ordering);
    [[nodiscard]] Timestamp end() const { return static_cast<Timestamp>(events_.size()) << eventShift_; }

    bool isShared_;
    unsigned turnShift_;
    unsigned eventShift_;
    Clock clock_ = 0;
    std::uint64_t workgroup_ = Earlier::unknownWorkgroup;
    std::size_t sites_;
    Starts starts_;
    std::vector<AccessEvent> events_;
    std::vector<Timestamp> latestEvents_; ///< The latest Timestamp of each instruction in each running workgroup.
    std::size_t firstOfWorkgroup_ = 0;    ///< Where the running workgroup's entries start in `latestEvents_`.
    std::vector<History*> histories_;
    std::uint64_t places_ = 0;
};

} // namespace vksg::sim
