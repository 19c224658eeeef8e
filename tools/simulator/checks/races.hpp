#pragma once

#include "faults.hpp"
#include "ordering.hpp"

namespace vksg::sim {

/// Decides whether each conflict that a History finds is a fault or a note.
///
/// Invariant: a race is a fault if a real GPU can give another result for it, and otherwise a note. So a racing read is
/// a fault only once its value is used. A read that came after the write is marked as undefined at once. A read that
/// came before the write has already passed its value on, so the run is repeated in order to mark it in time.
class Races {
public:
    /// A lane's access that conflicts with an earlier one, and is not ordered after it.
    struct Conflict {
        Earlier earlier;
        const Subgroup* group;
        std::uint32_t lane;
        const Access* access;
        const ImageView* image; ///< The image that is accessed, or null.
        std::uint64_t offset;   ///< From the start of the region, in bytes.
        std::uint32_t byte;     ///< From the first byte that the lane accesses.
        std::uint64_t place;    ///< From placeOf().
        Ordering::Relation relation;
        bool isOneValue; ///< The lane writes the value that is there, or reads one that it may have written itself.
    };
    /// A byte of a lane's read that raced, and so makes the value undefined.
    struct Taint {
        std::uint32_t lane;
        std::uint32_t byte;
        Cause cause;
    };
    /// The reads of one place by one instruction at one time, which a later write raced with.
    struct EarlyRead {
        std::uint32_t site;
        std::uint32_t writer; ///< The invocation that wrote, whose own read is no race.
        Clock clock;
        std::uint64_t place;
        Cause cause;

        [[nodiscard]] auto key() const { return std::tuple{site, clock, place}; }
    };

    /// `found` is what earlyReads() gave after an earlier attempt, or empty. With `recordsAll`, no access is missed.
    Races(Faults& faults, const Program& program, std::vector<EarlyRead> found, bool recordsAll);

    /// A number that tells the granules of all memories apart.
    static std::uint64_t placeOf(std::uint32_t memory, std::uint64_t granule) {
        return std::uint64_t{memory} << 40 | granule;
    }

    void onConflict(const Conflict& conflict);
    /// The shader uses a value that the operation at `read` got in a race.
    void onUse(Position read) { used_.insert(read); }
    /// The operation at `read` found unwritten memory, whose use is `fault`. A missing barrier may turn out to explain
    /// it.
    void onUnwrittenUse(Position read, Fault& fault) { unwritten_.emplace_back(read, &fault); }
    /// A loop that waits has read a flag that another workgroup wrote.
    void onWaitForOtherWorkgroup(const Subgroup& group, const Access& access, std::uint64_t offset,
                                 const ImageView* image);
    /// A History has found that it needs the accesses of these sites, which it did not record.
    void onMissedAccesses(std::span<const std::uint32_t> sites);
    /// Adds to the inputs that an access's addresses depend on.
    void addSources(const Access& access, Sources sources) { sources_[access.site] |= sources; }

    [[nodiscard]] bool mustRecord(const Access& access) const { return mustRecord_[access.site] != 0; }
    /// Whether the run must start again, since onMissedAccesses() was called.
    [[nodiscard]] bool missedAccesses() const { return missedAccesses_; }
    /// Whether an earlier attempt found that a later write races with this read.
    [[nodiscard]] bool wasFoundRacing(const Access& access) const {
        return !found_.empty() && foundSites_[access.site];
    }
    /// Adds a lane's read to `tainted` if it is one that the earlier attempt found.
    void taintIfFound(const Subgroup& group, std::uint32_t lane, const Access& access, std::uint64_t place,
                      std::uint32_t byte);

    /// The racing reads that another attempt must mark, to show whether their values are used. Empty if none must.
    [[nodiscard]] std::vector<EarlyRead> earlyReads() const;
    /// Ends the run. A race whose read was used becomes a fault, and races that one barrier would mend become one.
    void finish();

    /// The parts of the latest read that raced.
    std::vector<Taint> tainted;

    std::uint64_t pairsChecked = 0; ///< The pairs of accesses whose order was looked up one by one.

private:
    /// The operations between which a barrier would mend a race.
    struct Gap {
        Position first;
        Position last;
        Position reported; ///< The one of the two at which the race was reported.
        const char* excuse;
        Fault* fault;
    };

    Faults* faults_;
    const Program* program_;
    std::vector<EarlyRead> found_;
    std::vector<bool> foundSites_;
    std::vector<std::pair<Position, EarlyRead>> early_;
    std::vector<std::uint32_t> earlyCounts_; ///< For each Access::site, how many of `early_` are its reads.
    std::vector<Sources> sources_;
    std::vector<std::uint8_t> mustRecord_;
    bool missedAccesses_ = false;
    std::set<Position> used_;
    std::map<Fault*, std::set<Position>> undecided_; ///< The races that are faults only if one of these reads is used.
    std::vector<Gap> gaps_;
    std::vector<std::pair<Position, Fault*>> unwritten_;
};

/// Whether a branch on a racing read only decides whether to update the same variable by an atomic, as in
/// `if (value > best) atomicMax(best, value);`. The race then cannot change the result.
bool onlyGuardsUpdate(const Program& program, const Op& branch, const Access& read);

} // namespace vksg::sim
