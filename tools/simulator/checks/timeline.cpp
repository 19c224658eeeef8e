#include "timeline.hpp"

#include "../program.hpp"
#include "history.hpp"

namespace vksg::sim {
namespace {

/// Event 0 is none, and event 1 is any that is wholly forgotten.
constexpr std::size_t reservedEvents = 2;
/// There is room for this many events, or for more if that is little beside the stamps themselves.
constexpr std::uint64_t fewestEvents = 1U << 16;
constexpr std::uint64_t placesPerEvent = 16;

} // namespace

Timeline::Timeline(const Program& program, std::uint32_t subgroups, std::uint32_t lanes, bool isShared)
    : isShared_(isShared), turnShift_(stamp::laneShift + static_cast<unsigned>(std::bit_width(lanes - 1))),
      eventShift_(turnShift_ + static_cast<unsigned>(std::bit_width(subgroups - 1))), events_(reservedEvents),
      eventOf_(program.accesses.size()) {
    starts_.relevant = Stamp{1} << eventShift_;
}

void Timeline::enrol(History& history, std::uint64_t places) {
    histories_.push_back(&history);
    places_ += places;
}

/// All events so far are older than whatever has begun since the last call.
void Timeline::advance(const Ordering& ordering) {
    starts_.now = end();
    if (ordering.phaseStart() > clock_) starts_.phase = end();
    if (ordering.workgroupStart() > clock_) starts_.workgroup = end();
    if (isShared_ && ordering.sharedSettled() > clock_) starts_.relevant = end();
    clock_ = ordering.now();
}

void Timeline::addEvent(const Ordering& ordering, const Access& access) {
    if (events_.size() + 1 >= std::min(ones(32 - eventShift_), std::max(fewestEvents, places_ / placesPerEvent)))
        compact(ordering);
    eventOf_[access.site] = end();
    events_.push_back({clock_, &access});
}

void Timeline::compact(const Ordering& ordering) {
    const std::size_t older = events_.size() / 2;
    std::vector<Event> kept(reservedEvents);
    std::vector<Stamp> renumbered(events_.size());
    std::map<std::pair<std::uint32_t, Clock>, std::size_t> merged;
    for (std::size_t i = 1; i < events_.size(); ++i) {
        Event event = events_[i];
        std::size_t number = kept.size();
        if (i < older) {
            const bool stillRaces =
                event.clock != Earlier::forgotten && event.clock < ordering.workgroupStart() && !ordering.handsOver();
            event.clock = stillRaces ? Earlier::inAnEarlierWorkgroup : Earlier::forgotten;
            if (event.access == nullptr || kept.size() > older / 2) number = 1;
            else number = merged.try_emplace({event.access->site, event.clock}, number).first->second;
        }
        if (number == kept.size()) kept.push_back(event);
        renumbered[i] = static_cast<Stamp>(number) << eventShift_;
    }
    const auto moved = [&](Stamp start) {
        const std::size_t event = std::max<std::size_t>(start >> eventShift_, older);
        return event < renumbered.size() ? renumbered[event] : static_cast<Stamp>(kept.size()) << eventShift_;
    };
    starts_ = {isShared_ ? moved(starts_.relevant) : starts_.relevant, moved(starts_.workgroup), moved(starts_.phase),
               moved(starts_.now)};
    for (History* history : histories_) history->renumber(renumbered, eventShift_);
    std::ranges::fill(eventOf_, 0);
    events_ = std::move(kept);
}

} // namespace vksg::sim
