#include "verifier/verdict/judgement.hpp"

#include <fmt/core.h>

namespace tools::verifier {
namespace {

Finding mismatchFinding(const SizeMismatch& x) {
    return findingOf(x, {fmt::format("at size {}", x.a.value()),
                         x.a == x.b ? "with its atomics in another order" : fmt::format("at size {}", x.b.value())});
}

/// How the outputs of two subgroup sizes compared, accumulated over all test inputs. The strings name buffers.
struct Tally {
    bool wereCompared = false;
    std::map<Relation, Counterexample> first{};
    std::map<Relation, std::set<std::string>> buffers{};
    std::set<std::string> agreeWhenSorted{};
    std::set<std::string> differWhenSorted{};

    void add(const Trial& trial, SizeSet pair, const Waivers& waivers) {
        Relation relation = Relation::eSame;
        for (const SizeMismatch& x : trial.mismatches) {
            // Not all pairs of sizes are compared, so a buffer reordered at either size counts as reordered for both.
            if (x.relation == Relation::eReordered && (x.a != x.b) == pair.hasSeveral() && pair.contains(x.a))
                buffers[x.relation].insert(x.buffers.begin(), x.buffers.end());
            if (SizeSet{x.a, x.b} != pair) continue;
            relation = x.relation < Relation::eImprecise ? Relation::eDiffers : x.relation;
            if (!waivers.isFault(mismatchFinding(x))) relation = std::min(x.relation, Relation::eReordered);
            first.try_emplace(relation, Counterexample{mismatchFinding(x), trial.input});
            buffers[relation].insert(x.buffers.begin(), x.buffers.end());
        }
        const bool agree = relation < Relation::eImprecise && !trial.useful.empty() && trial.clean.containsAll(pair);
        wereCompared |= agree;
        for (const auto& [label, fill] : trial.sorted) {
            if (relation == Relation::eDiffers) differWhenSorted.insert(label);
            if (agree && fill == "sorted") agreeWhenSorted.insert(label);
        }
    }

    [[nodiscard]] Doubt doubtOf(DoubtKind kind, Relation relation, const std::set<std::string>& labels) const {
        Doubt doubt{kind, first.at(relation)};
        for (const std::string& label : labels)
            doubt.choices.push_back({Choice::Kind::eFill, label, "", "buffer " + label});
        return doubt;
    }
};

/// How the results of two subgroup sizes compare over all inputs. They agree if `doubt` is empty.
struct Agreement {
    std::optional<Doubt> doubt{};
    std::optional<Counterexample> note{};

    [[nodiscard]] bool differs() const { return doubt && doubt->kind == DoubtKind::eSizesDisagree; }
};

/// Compares the outputs of two subgroup sizes over all inputs or, if `a` equals `b`, of two execution orders. With
/// `maySearch`, the shader may be a binary search, so outputs that differ only on unsorted data prove no fault.
Agreement agreementOf(const Job& job, const Evidence& evidence, SubgroupSize a, SubgroupSize b, bool maySearch) {
    using enum Relation;
    Tally seen{a == b};
    for (const Trial& trial : evidence.trials) seen.add(trial, {a, b}, job.waivers);
    // If any input showed that atomics only reorder a buffer, ignore inputs on which that buffer was not comparable.
    std::erase_if(seen.buffers[eUnordered], [&](const std::string& x) { return seen.buffers[eReordered].contains(x); });
    std::erase_if(seen.agreeWhenSorted, [&](const std::string& x) { return seen.differWhenSorted.contains(x); });
    Agreement agreement;
    if (!seen.wereCompared) agreement.doubt = {DoubtKind::eNeverComparable, {}, evidence.coverage.madeUp};
    for (const auto& [relation, kind] : {std::pair{eNotFinite, DoubtKind::eNotFiniteInput},
                                         {eUnordered, DoubtKind::eOrderOfAtomics},
                                         {eDiffers, DoubtKind::eSizesDisagree}})
        if (!seen.buffers[relation].empty()) agreement.doubt = seen.doubtOf(kind, relation, seen.buffers[relation]);
    if (agreement.differs() && maySearch && !seen.agreeWhenSorted.empty())
        agreement.doubt = seen.doubtOf(DoubtKind::eNeedsSorted, eDiffers, seen.agreeWhenSorted);
    if (!seen.first.empty() && seen.first.begin()->first < eImprecise) agreement.note = seen.first.begin()->second;
    return agreement;
}

class ResultJudge {
public:
    explicit ResultJudge(Judgement& judgement) : out_(&judgement), evidence_(&judgement.evidence) {}

    void run() {
        SizeSet sound;
        for (const Trial& trial : evidence_->trials)
            sound = sound | (out_->useful.empty() ? SizeSet{} : trial.clean - out_->wrong);
        // On unsorted data, a subgroup-wide binary search gives a different result at each subgroup size up to 32.
        const SizeSet narrow = (out_->useful - out_->wrong) & SizeSet::between(1, 32);
        maySearch_ = std::ranges::all_of(narrow, [&](SubgroupSize x) {
            return x == narrow.largest() || agreementOf(out_->job, *evidence_, x, narrow.largest(), false).differs();
        });
        out_->verdict.agreeing = groupsOf(sound);
        const SizeSet claimed = out_->job.claimed.value_or(SizeSet{}) & sound;
        const SubgroupSize truth = chooseBasis(sound, claimed);
        const auto standsAlone = [&](SizeSet x) { return !x.hasSeveral() || evidence_->oneSubgroup.containsAll(x); };
        mayFollowSize_ =
            evidence_->mayFollowSize && (out_->job.groups || std::ranges::all_of(out_->verdict.agreeing, standsAlone));
        const SizeSet same =
            sizesWhere(sound, [&](SubgroupSize x) { return x == truth || !agreement(x, truth).doubt; });
        // If no size's output is known to be correct, compare the sizes that match `truth` with a size that does not.
        const SubgroupSize rival =
            out_->verdict.basis == Basis::eNone && same != sound ? (sound - same).nearest(32) : truth;
        for (const SubgroupSize size : sound) judgeResult(size, same.contains(size) ? rival : truth);
        for (const SubgroupSize a : claimed)
            for (const SubgroupSize b : claimed - SizeSet{a}) out_->claimIsFalse |= provesFault(agreement(a, b));
        out_->verdict.comparedWithNothing = out_->verdict.reference && out_->verdict.basis != Basis::eReference &&
                                            standsAlone(same) && same != SizeSet::all();
        if (out_->verdict.comparedWithNothing && out_->job.claimed)
            out_->doubt(same, {DoubtKind::eComparedWithNothing});
    }

private:
    /// Picks the subgroup size whose output counts as correct, among the fault-free (`sound`) ones, and records why.
    SubgroupSize chooseBasis(SizeSet sound, SizeSet claimed) {
        Verdict& verdict = out_->verdict;
        SubgroupSize truth = (claimed.empty() ? sound : claimed).nearest(32);
        if (const auto reference = out_->job.reference; reference && sound.contains(*reference))
            std::tie(verdict.basis, truth) = std::pair{Basis::eReference, *reference};
        else if (verdict.agreeing.size() == 1) verdict.basis = Basis::eUnanimity;
        else if (groupsOf(claimed).size() == 1) verdict.basis = Basis::eClaim;
        if (verdict.basis != Basis::eNone) verdict.reference = truth;
        return truth;
    }

    const Agreement& agreement(SubgroupSize a, SubgroupSize b) {
        const std::pair<SubgroupSize, SubgroupSize> key = std::minmax(a, b);
        if (!agreements_.contains(key)) agreements_[key] = agreementOf(out_->job, *evidence_, a, b, maySearch_);
        return agreements_[key];
    }

    /// Partitions subgroup sizes into groups whose results agree with each other.
    std::vector<SizeSet> groupsOf(SizeSet sizes) {
        std::vector<SizeSet> groups;
        for (; !sizes.empty(); sizes = sizes - SizeSet{sizes.nearest(32)}) {
            const SubgroupSize size = sizes.nearest(32);
            const auto own = std::ranges::find_if(groups, [&](SizeSet group) {
                return std::ranges::none_of(group,
                                            [&](SubgroupSize x) { return agreement(size, x).doubt.has_value(); });
            });
            if (own == groups.end()) groups.push_back({size});
            else *own = *own | SizeSet{size};
        }
        std::ranges::sort(groups, {}, [](SizeSet group) { return group.smallest(); });
        return groups;
    }

    /// Whether two subgroup sizes' outputs prove one size wrong. Buffers that may just count subgroups prove nothing.
    [[nodiscard]] bool provesFault(const Agreement& both) const {
        const auto isCounter = [&](const Choice& x) { return evidence_->counters.contains(x.target); };
        return both.doubt && both.differs() && !mayFollowSize_ && !std::ranges::all_of(both.doubt->choices, isCounter);
    }

    /// Judges the output at `size` against that at subgroup size `other`, and against a rerun in another order.
    void judgeResult(SubgroupSize size, SubgroupSize other) {
        const Agreement across = size == other ? Agreement{} : agreement(size, other);
        const Agreement schedules = agreement(size, size);
        for (const auto& note : {across.note, schedules.note})
            if (note) out_->report(size, *note);
        const bool hasReference = out_->verdict.basis == Basis::eReference;
        // If the output at the --reference size is independent of execution order, every size's output must be too.
        const bool isStable = hasReference && !evidence_->oneSubgroup.contains(other) &&
                              !agreement(other, other).doubt && !agreement(other, other).note;
        const Doubt difference = across.doubt.value_or(Doubt{DoubtKind::eNeverComparable, {}, out_->madeUp()});
        if (across.differs() && !provesFault(across))
            out_->doubt({size}, {DoubtKind::eFollowsSize, difference.example, difference.choices});
        else if (across.differs() && hasReference && difference.example) out_->markWrong(size, *difference.example);
        else if (schedules.doubt && schedules.doubt->example && isStable)
            out_->markWrong(size, *schedules.doubt->example);
        else if (schedules.doubt && !across.doubt) out_->doubt({size}, *schedules.doubt);
        else if (across.doubt || out_->verdict.basis == Basis::eNone) out_->doubt({size}, difference);
    }

    Judgement* out_;
    const Evidence* evidence_;
    std::map<std::pair<SubgroupSize, SubgroupSize>, Agreement> agreements_;
    bool maySearch_ = false;     ///< The shader behaves like a binary search, which needs sorted input.
    bool mayFollowSize_ = false; ///< Outputs may differ just because each subgroup size needs its own workgroup count.
};

} // namespace

void judgeResults(Judgement& judgement) {
    for (const Trial& trial : judgement.evidence.trials)
        std::ranges::transform(trial.mismatches, std::back_inserter(judgement.everyFinding), mismatchFinding);
    ResultJudge{judgement}.run();
}

} // namespace tools::verifier
