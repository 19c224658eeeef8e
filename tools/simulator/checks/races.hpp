#pragma once

#include "ordering.hpp"

namespace vksg::sim {

/// Judges the conflicts that a History finds.
///
/// Invariant: a race is a fault if a real GPU can give another result for it, and otherwise a note. So a racing read is
/// a fault only once its value is used, as an undefined one would be. A read that came after the write is marked at
/// once. One that came before it has already passed its value on, so the run is repeated to mark it in time.
class Races {
public:
    struct Conflict {
        Earlier earlier;
        const Subgroup* group;
        std::uint32_t lane;
        const Access* access;
        const ImageView* image; ///< Of the region.
        std::uint64_t offset;   ///< In the region.
        std::uint32_t byte;     ///< Among those that the lane accesses.
        std::uint64_t place;
        Ordering::Relation relation;
        bool isOneValue; ///< It writes what is there, or reads what it may have written itself.
    };
    /// Part of what a lane has just read.
    struct Taint {
        std::uint32_t lane;
        std::uint32_t byte;
        Cause cause;
    };
    /// Reads of one place by one site at one time, which a later write raced with.
    struct EarlyRead {
        std::uint32_t site;
        std::uint32_t writer; ///< Its turn and lane. The writer's own read is in order.
        Clock clock;
        std::uint64_t place;
        Cause cause;

        [[nodiscard]] auto key() const { return std::tuple{site, clock, place}; }
    };

    /// `found` is what earlyReads() gave after an earlier attempt, or empty.
    Races(std::size_t sites, std::vector<EarlyRead> found);

    /// Tells the granules of all memories apart.
    static std::uint64_t placeOf(std::uint32_t memory, std::uint64_t granule) {
        return std::uint64_t{memory} << 40 | granule;
    }

    void report(const Conflict& conflict);
    /// The value that the operation read in a race is used.
    void noteUse(Position read) { used_.insert(read); }
    /// The inputs that had a hand in a site's addresses.
    void addSources(const Access& access, Sources sources) { sources_[access.site] |= sources; }

    [[nodiscard]] bool wasFoundRacing(const Access& access) const {
        return !found_.empty() && foundSites_[access.site];
    }
    void taintIfFound(const Subgroup& group, std::uint32_t lane, const Access& access, std::uint64_t place,
                      std::uint32_t byte);

    /// Those whose use another attempt would have to show.
    [[nodiscard]] std::vector<EarlyRead> earlyReads() const;
    /// Once the run is over: makes each race a fault if what was read was used.
    void settle();

    /// Whoever reads takes these.
    std::vector<Taint> tainted;

private:
    std::vector<EarlyRead> found_;
    std::vector<bool> foundSites_;
    std::vector<std::pair<Position, EarlyRead>> early_;
    std::vector<std::uint32_t> earlyCounts_; ///< By site.
    std::vector<Sources> sources_;
    std::set<Position> used_;
    std::map<Fault*, std::set<Position>> unsettled_; ///< With their reads.
};

} // namespace vksg::sim
