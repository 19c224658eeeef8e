#pragma once

#include "verifier/agreement.hpp"
#include "verifier/compare.hpp"
#include "verifier/experiment.hpp"

namespace tools::verifier {

/// The worst that two sizes' results have stood to each other. The first value is the smaller size's.
struct Contrast {
    Comparison comparison;
    MadeUp input;
};

/// Sizes whose results are equal bit for bit, and the run that stands for them.
struct Twins {
    const Run* run;
    SizeSet sizes;
};

/// What the experiments that count have shown together. It refers to the runner.
class Evidence {
public:
    Evidence(Runner& runner, SizeSet sizes);

    /// Says whether it brought anything new: code that a size had not reached, a fault or a difference.
    bool add(const Experiment& experiment);
    [[nodiscard]] bool reachesNewCode(const Experiment& experiment) const;
    /// Whether the sizes without a fault leave unequal amounts changed in some buffer.
    [[nodiscard]] bool coversUnequally(const Experiment& experiment) const;

    /// Those that have had no fault. No other need run again.
    [[nodiscard]] SizeSet sound() const { return sound_; }
    [[nodiscard]] const Trial& trial(SubgroupSize size) const { return trials_.at(size.value()); }
    [[nodiscard]] const Agreement& agreement() const { return agreement_; }
    /// How `size` stands to `other`, unless they are the same.
    [[nodiscard]] std::optional<Sighting> contrast(SubgroupSize size, SubgroupSize other) const;
    /// The resources in which any two of these sizes have that relation, by label.
    [[nodiscard]] std::vector<std::string> resourcesWith(Relation relation, SizeSet sizes) const;
    /// The labels of those in which each subgroup seems to have its own place.
    [[nodiscard]] std::vector<std::string> resourcesFollowingSize() const;

    /// The sizes of which some run did not end.
    [[nodiscard]] SizeSet unfinished() const { return unfinished_; }
    /// At any size.
    [[nodiscard]] const std::vector<bool>& reached() const { return reached_; }
    [[nodiscard]] bool leavesCodeUnreached() const;
    [[nodiscard]] bool changedAnything() const { return changedAnything_; }
    /// False if nothing was changed, or if several made-up inputs all gave one result.
    [[nodiscard]] bool followsInputs() const;
    /// The sets and bindings that a run has read.
    [[nodiscard]] const std::set<BufferName>& read() const { return read_; }
    /// All that any run or comparison found, for telling which waivers are needed.
    [[nodiscard]] std::span<const Finding> findings() const { return findings_.all(); }

private:
    struct Rivals {
        Twins ours;
        Twins theirs;
        Comparison comparison{Relation::eDiffers};
    };

    bool addRun(const Run& run, const MadeUp& input, bool withRaceNotes);
    bool addSighting(SubgroupSize size, const Sighting& sighting);
    bool compareWithExpected(const Experiment& experiment, const std::vector<const Run*>& runs);
    bool compareSizes(const Experiment& experiment, const std::vector<const Run*>& runs);
    /// Skips those that are known to differ, and gives the rest with their comparisons.
    std::vector<Rivals> compareRivals(std::vector<Rivals> all, Comparer& comparer, const Input& input);
    bool record(SizeSet ours, SizeSet theirs, const Comparison& comparison, const MadeUp& input);
    void noteResult(const Experiment& experiment);
    void noteLayouts(const Experiment& experiment, const std::vector<const Run*>& runs);

    Runner* runner_;
    SizeSet sound_;
    SizeSet unfinished_;
    std::map<std::uint32_t, Trial> trials_;
    std::map<std::uint32_t, std::vector<bool>> reachedAt_;
    std::vector<bool> reached_;
    std::set<BufferName> read_;
    Agreement agreement_;
    std::map<std::pair<std::uint32_t, std::uint32_t>, Contrast> contrasts_;
    std::set<std::size_t> followingSize_;
    Findings findings_;
    bool changedAnything_ = false;
    std::map<Groups, std::vector<std::uint64_t>> results_; ///< A hash for each input.
};

/// The sets and bindings that a run has read.
std::set<BufferName> bindingsRead(const Run& run, const sim::Interface& interface);

} // namespace tools::verifier
