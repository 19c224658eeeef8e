#pragma once

#include "ordering.hpp"

namespace vksg::sim {

class History;

/// Who touched a place, how and when, in 32 bits. From the top, they are an event of the Timeline, the subgroup's turn,
/// the lane, and the four bits below. Later events have greater numbers, and 0 is no access at all.
using Stamp = std::uint32_t;
namespace stamp {
inline constexpr Stamp roleMask = 3; ///< An Access::Role, or this value for a write that changed nothing.
inline constexpr Stamp writeBit = 2;
inline constexpr Stamp moreBit = 4;    ///< In a History: the place has other stamps than this.
inline constexpr Stamp ownReadBit = 8; ///< In a History: the only other is a read by the same invocation.
inline constexpr unsigned laneShift = 4;
} // namespace stamp

/// Numbers the events of a run, each of which is one place in the code at one time, so that a stamp can be small.
///
/// When the numbers run out, the older half of the events lose their time. What an earlier workgroup did then still
/// races with everything, unless the shader hands data over. In that case, and within a workgroup, it is forgotten.
class Timeline {
public:
    /// The least stamp of each period.
    struct Starts {
        Stamp relevant = 0; ///< Nothing before it can race any more.
        Stamp workgroup = 0;
        Stamp phase = 0;
        Stamp now = 0;
    };

    Timeline(const Program& program, std::uint32_t subgroups, std::uint32_t lanes, bool isShared);

    /// `places` is how many stamps it has room for.
    void enrol(History& history, std::uint64_t places);

    /// The stamp of the subgroup's lane 0, which also brings starts() up to date.
    Stamp stampFor(const Ordering& ordering, const Subgroup& group, const Access& access) {
        if (ordering.now() != clock_) advance(ordering);
        if (eventOf_[access.site] < starts_.now) addEvent(ordering, access);
        return eventOf_[access.site] | group.turn << turnShift_ | static_cast<Stamp>(access.role);
    }
    [[nodiscard]] const Starts& starts() const { return starts_; }
    /// The bits that tell invocations apart, and those that tell subgroups apart.
    [[nodiscard]] Stamp invocationMask() const { return (1U << eventShift_) - (1U << stamp::laneShift); }
    [[nodiscard]] Stamp turnMask() const { return (1U << eventShift_) - (1U << turnShift_); }

    [[nodiscard]] Earlier decode(Stamp stamp) const {
        const Event& event = events_[stamp >> eventShift_];
        return {event.clock, event.access, (stamp & turnMask()) >> turnShift_,
                (stamp & ((1U << turnShift_) - 1)) >> stamp::laneShift, (stamp & stamp::roleMask) == stamp::roleMask};
    }

private:
    struct Event {
        Clock clock = Earlier::forgotten;
        const Access* access = nullptr;
    };

    void advance(const Ordering& ordering);
    void addEvent(const Ordering& ordering, const Access& access);
    void compact(const Ordering& ordering);
    [[nodiscard]] Stamp end() const { return static_cast<Stamp>(events_.size()) << eventShift_; }

    bool isShared_;
    unsigned turnShift_;
    unsigned eventShift_;
    Clock clock_ = 0;
    Starts starts_;
    std::vector<Event> events_;
    std::vector<Stamp> eventOf_; ///< The latest, by site.
    std::vector<History*> histories_;
    std::uint64_t places_ = 0;
};

} // namespace vksg::sim
