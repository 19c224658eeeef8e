#pragma once

#include "ordering.hpp"

namespace vksg::sim {

class History;

/// Encodes in 32 bits which invocation accessed memory, how and when. From the top, the fields are a Timeline event
/// number, the subgroup (Subgroup::turn), the lane, and the four flag bits below. Later events have greater numbers,
/// and 0 means no access.
using Timestamp = std::uint32_t;
namespace timestamp {
inline constexpr Timestamp roleMask = 3; ///< These bits hold an Access::Role, or 3 for a write that changed nothing.
inline constexpr Timestamp writeBit = 2;
inline constexpr Timestamp moreBit = 4;    ///< Set if History::more_ holds further accesses to the same address.
inline constexpr Timestamp ownReadBit = 8; ///< Set if the only further access is a read by the same invocation.
inline constexpr unsigned laneShift = 4;
} // namespace timestamp

/// Numbers each AccessEvent of a run, to keep a Timestamp small.
///
/// When the numbers run out, the older half of the events lose their times. Those of finished workgroups still count as
/// racing, unless the run has made a device-scope release. The others are no longer checked for races.
class Timeline {
public:
    /// The first Timestamp since the running workgroup started or resumed, since its last barrier, and since its last
    /// synchronization of any kind. In an interleaved schedule, that workgroup may have made earlier accesses too.
    struct Starts {
        Timestamp relevant = 0; ///< No access with a smaller Timestamp can race any more.
        Timestamp workgroup = 0;
        Timestamp lastBarrier = 0;
        Timestamp now = 0;
    };

    Timeline(const Launch& launch, std::uint64_t liveWorkgroups, bool isShared);

    /// Registers a History that covers `places` memory locations, so that it is told when events are renumbered.
    void addHistory(History& history, std::uint64_t places);

    /// The Timestamp of an access by the subgroup's lane 0. This also brings starts() up to date.
    Timestamp timestampOf(const Ordering& ordering, const Subgroup& group, const Access& access) {
        if (ordering.now() != clock_) advance(ordering);
        Timestamp& latest = latestEvents_[(firstOfWorkgroup_ + access.site) & (latestEvents_.size() - 1)];
        if (const AccessEvent& event = events_[latest >> eventShift_]; event.clock != clock_ || event.access != &access)
            latest = addEvent(ordering, access);
        return latest | group.turn << turnShift_ | static_cast<Timestamp>(access.role);
    }
    [[nodiscard]] const Starts& starts() const { return starts_; }
    /// Whether an access was made by the workgroup that last called timestampOf().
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
    std::vector<Timestamp> latestEvents_; ///< A cache of the latest event of each Access in each live workgroup.
    std::size_t firstOfWorkgroup_ = 0;    ///< Where the running workgroup's part of `latestEvents_` starts.
    std::vector<History*> histories_;
    std::uint64_t places_ = 0;
};

} // namespace vksg::sim
