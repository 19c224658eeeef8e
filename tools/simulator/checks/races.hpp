#pragma once

#include "faults.hpp"
#include "ordering.hpp"

namespace vksg::sim {

/// Decides whether each data race that is detected is an error (a fault) or only a warning (a note).
///
/// Invariant: a race is a fault only if it can change the result on a real GPU, so a racing read is a fault only once
/// its value is used. A read that ran after the write is marked as undefined at once. A read that ran before the write
/// has already passed its value on, so the run is repeated with that read marked from the start.
class Races {
public:
    /// A lane's access that conflicts with an earlier one, and is not ordered after it.
    struct Conflict {
        Earlier earlier;
        const Subgroup* group;
        std::uint32_t lane;
        const Access* access;
        const ImageView* image; ///< The image that is accessed, or null.
        std::uint64_t offset;   ///< The byte offset of the conflict in the variable or buffer.
        std::uint32_t byte;     ///< The offset of the conflict within the bytes that the lane accesses.
        std::uint64_t place;    ///< Identifies the memory location among all buffers, images and shared memory.
        Ordering::Relation relation;
        bool isSameValue; ///< The lane writes the value already in memory, or reads a value it may also have written.
    };
    /// Identifies a byte that a lane read in a data race. The value that contains the byte counts as undefined.
    struct Taint {
        std::uint32_t lane;
        std::uint32_t byte;
        Cause cause;
    };
    /// Identifies the reads that a later write raced with, by their instruction, logical time and memory location.
    struct EarlyRead {
        std::uint32_t site;
        std::uint32_t writer; ///< The invocation that made the later write. A read by that invocation does not race.
        Clock clock;
        std::uint64_t place;
        Cause cause;

        [[nodiscard]] auto key() const { return std::tuple{site, clock, place}; }
    };

    /// `found` lists the racing reads from an earlier attempt at this run. If `recordsAll`, every access is recorded.
    Races(Faults& faults, const Program& program, std::vector<EarlyRead> found, bool recordsAll);

    /// Combines the id of a block of memory and the index of a location in it into one identifier for the location.
    static std::uint64_t placeOf(std::uint32_t memory, std::uint64_t granule) {
        return std::uint64_t{memory} << 40 | granule;
    }

    void onConflict(const Conflict& conflict);
    /// Records that the shader uses a value that came from the racing read at index `read` of Program::ops.
    void onUse(Position read) { used_.insert(read); }
    /// Records that `fault` is a use of uninitialized memory, loaded by the operation at `read`. The fault is dropped
    /// at the end of the run if it is only the symptom of a race that is also reported.
    void onUnwrittenUse(Position read, Fault& fault) { unwritten_.emplace_back(read, &fault); }
    /// Warns that a loop spins on a flag that another workgroup wrote, since Vulkan promises no forward progress.
    void onWaitForOtherWorkgroup(const Subgroup& group, const Access& access, std::uint64_t offset,
                                 const ImageView* image);
    /// Requests a restart of the run, in which the accesses `sites` (indices in Program::accesses) are recorded too.
    void onMissedAccesses(std::span<const std::uint32_t> sites);
    /// Records which inputs (taint bits) the addresses of an access depend on, for the reports of its races.
    void addSources(const Access& access, Sources sources) { sources_[access.site] |= sources; }

    [[nodiscard]] bool mustRecord(const Access& access) const { return mustRecord_[access.site] != 0; }
    /// Whether the run must restart, because the race check needs accesses that it did not record.
    [[nodiscard]] bool missedAccesses() const { return missedAccesses_; }
    /// Whether an earlier attempt at this run found a write that races with this read and comes after it.
    [[nodiscard]] bool wasFoundRacing(const Access& access) const {
        return !found_.empty() && foundSites_[access.site];
    }
    /// Adds a lane's read to the list `tainted` if an earlier attempt at this run found a later write racing with it.
    void taintIfFound(const Subgroup& group, std::uint32_t lane, const Access& access, std::uint64_t place,
                      std::uint32_t byte);

    /// The reads that a later write raced with, if a rerun must find out whether their values are used.
    [[nodiscard]] std::vector<EarlyRead> earlyReads() const;
    /// Ends the run: makes a race a fault if its read was used, and merges races that a single barrier would fix.
    void finish();

    /// The lanes and bytes of the most recent read that were part of a race.
    std::vector<Taint> tainted;

    std::uint64_t pairsChecked = 0; ///< The number of pairs of accesses whose happens-before order was looked up.

private:
    /// The positions in Program::ops of two operations that race. A barrier between them would fix the race.
    struct RaceSpan {
        Position first;
        Position last;
        Position reported; ///< Either `first` or `last`: the operation at which the race is reported.
        const char* harmless;
        Fault* fault;
    };

    Faults* faults_;
    const Program* program_;
    std::vector<EarlyRead> found_;
    std::vector<bool> foundSites_;
    std::vector<std::pair<Position, EarlyRead>> early_;
    std::vector<std::uint32_t> earlyCounts_; ///< For each instruction, how many of its reads raced with a later write.
    std::vector<Sources> sources_;
    std::vector<std::uint8_t> mustRecord_;
    bool missedAccesses_ = false;
    std::set<Position> used_;
    std::map<Fault*, std::set<Position>> undecided_; ///< Races that are errors only if one of these reads is used.
    std::vector<RaceSpan> spans_;
    std::vector<std::pair<Position, Fault*>> unwritten_;
};

/// Whether a branch on a racing read only decides whether to update the same variable by an atomic, as in
/// `if (value > best) atomicMax(best, value);`. The race then cannot change the result.
bool onlyGuardsUpdate(const Program& program, const Op& branch, const Access& read);

} // namespace vksg::sim
