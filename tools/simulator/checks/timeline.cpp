#include "timeline.hpp"

#include "history.hpp"

namespace vksg::sim {
namespace {

/// Two access event numbers are reserved: 0 for no access, and 1 for an old access whose details were discarded.
constexpr std::size_t reservedEvents = 2;
/// Old access events are merged once the event count reaches max(fewestEvents, memory locations / placesPerEvent).
constexpr std::uint64_t fewestEvents = 1U << 16;
constexpr std::uint64_t placesPerEvent = 16;

} // namespace

Timeline::Timeline(const Launch& launch, std::uint64_t liveWorkgroups, bool isShared)
    : isShared_(isShared),
      turnShift_(timestamp::laneShift + static_cast<unsigned>(std::bit_width(launch.widestSubgroup - 1))),
      eventShift_(turnShift_ + static_cast<unsigned>(std::bit_width(launch.subgroupCount - 1))),
      sites_(launch.program->accesses.size()), events_(reservedEvents),
      latestEvents_(std::bit_ceil(sites_ * liveWorkgroups)) {
    starts_.relevant = Timestamp{1} << eventShift_;
}

void Timeline::addHistory(History& history, std::uint64_t places) {
    histories_.push_back(&history);
    places_ += places;
}

void Timeline::advance(const Ordering& ordering) {
    starts_.now = end();
    if (ordering.lastBarrier() > clock_) starts_.lastBarrier = end();
    if (ordering.workgroup() != workgroup_) starts_.workgroup = starts_.lastBarrier = end();
    if (isShared_ && ordering.sharedBarrier() > clock_) starts_.relevant = end();
    clock_ = ordering.now();
    workgroup_ = ordering.workgroup();
    firstOfWorkgroup_ = workgroup_ * sites_;
}

Timestamp Timeline::addEvent(const Ordering& ordering, const Access& access) {
    if (events_.size() + 1 >= std::min(ones(32 - eventShift_), std::max(fewestEvents, places_ / placesPerEvent)))
        compact(ordering);
    const Timestamp timestamp = end();
    events_.push_back({clock_, &access, workgroup_});
    return timestamp;
}

void Timeline::compact(const Ordering& ordering) {
    const std::size_t older = events_.size() / 2;
    std::vector<AccessEvent> kept(reservedEvents);
    std::vector<Timestamp> renumbered(events_.size());
    std::map<std::pair<std::uint32_t, Clock>, std::size_t> merged;
    for (std::size_t i = 1; i < events_.size(); ++i) {
        AccessEvent event = events_[i];
        std::size_t number = kept.size();
        if (i < older) {
            const bool hasFinished =
                event.clock == Earlier::inAFinishedWorkgroup || event.workgroup < ordering.device().oldestLiveWorkgroup;
            const bool stillRaces = hasFinished && ordering.device().released.empty();
            event = {stillRaces ? Earlier::inAFinishedWorkgroup : Earlier::forgotten, event.access};
            if (event.access == nullptr || kept.size() > older / 2) number = 1;
            else number = merged.try_emplace({event.access->site, event.clock}, number).first->second;
        }
        if (number == kept.size()) kept.push_back(event);
        renumbered[i] = static_cast<Timestamp>(number) << eventShift_;
    }
    const auto moved = [&](Timestamp start) {
        const std::size_t event = std::max<std::size_t>(start >> eventShift_, older);
        return event < renumbered.size() ? renumbered[event] : static_cast<Timestamp>(kept.size()) << eventShift_;
    };
    starts_ = {isShared_ ? moved(starts_.relevant) : starts_.relevant, moved(starts_.workgroup),
               moved(starts_.lastBarrier), moved(starts_.now)};
    for (History* history : histories_) history->renumber(renumbered, eventShift_);
    std::ranges::fill(latestEvents_, 0);
    events_ = std::move(kept);
}

} // namespace vksg::sim
