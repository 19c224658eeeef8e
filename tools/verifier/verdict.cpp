#include "verifier/verdict.hpp"

#include <fmt/core.h>

#include <ranges>

namespace tools::verifier {
namespace {

using DoubtKind = Doubt::Kind;

bool isKind(const Sighting& sighting, sim::FaultKind kind) { return sighting.finding.kind == name(kind); }

bool isFill(const Choice& choice) { return choice.kind == Choice::Kind::eFill; }

bool hasDataCause(const Sighting& sighting) { return std::ranges::any_of(sighting.causes, isFill); }

void addOnce(std::vector<Sighting>& known, const Sighting& sighting) {
    if (std::ranges::count(known, sighting.finding.identity, [](const Sighting& x) { return x.finding.identity; }) == 0)
        known.push_back(sighting);
}

std::vector<Choice> buffersOf(const std::set<std::string>& labels) {
    std::vector<Choice> choices;
    choices.reserve(labels.size());
    for (const std::string& label : labels) choices.push_back({Choice::Kind::eFill, label, "", "buffer " + label});
    return choices;
}

/// How the results of two subgroup sizes compare over all inputs. They agree if `doubt` is empty.
struct Standing {
    std::optional<Doubt> doubt{};
    std::optional<Sighting> note{};

    [[nodiscard]] bool differs() const { return doubt && doubt->kind == DoubtKind::eSizesDisagree; }
};

/// Accumulates, over all inputs, how the results of two subgroup sizes compare. The strings are the labels of buffers.
struct Tally {
    bool wereCompared = false;
    std::map<Relation, Sighting> first{};
    std::map<Relation, std::set<std::string>> buffers{};
    std::set<std::string> agreeWhenSorted{};
    std::set<std::string> differWhenSorted{};
};

class Judge {
public:
    Judge(const Job& job, const Evidence& evidence) : job_(&job), evidence_(&evidence) {
        for (const Trial& trial : evidence.trials) useful_ = useful_ | trial.useful;
    }

    Verdict run() && {
        for (const Trial& trial : evidence_->trials)
            for (const Incident& incident : trial.incidents)
                if (incident.isFault && trial.clean.empty()) weighAtEverySize(trial, incident);
        for (const Trial& trial : evidence_->trials) {
            for (const Incident& incident : trial.incidents) {
                all_.push_back(incident.finding);
                if (incident.isFault && !trial.clean.empty()) weighAtSomeSizes(trial, incident);
                if (!incident.isFault && (!trial.clean.empty() || useful_.empty()))
                    addOnce(verdict_.findings[incident.size], incident);
            }
        }
        if (!evidence_->hasResults && !job_->scratch.empty()) doubt(SizeSet::all(), {DoubtKind::eAllScratch});
        weighGoals();
        if (job_->expectations.empty()) weighResults();
        else weighExpectations();
        doubt(evidence_->effort.sizes - useful_, whyNoInputCounts());
        conclude();
        weighVariations();
        return std::move(verdict_);
    }

private:
    /// Marks subgroup sizes as undecided. Only the first reason given for each size is reported.
    void doubt(SizeSet sizes, const Doubt& doubt) {
        for (const SubgroupSize size : sizes) doubts_.try_emplace(size, doubt);
    }

    void condemn(SubgroupSize size, const Sighting& sighting) {
        wrong_ = wrong_ | SizeSet{size};
        addOnce(verdict_.findings[size], sighting);
    }

    /// Records a fault as a condition that real inputs must avoid, reported once per kind of fault and source line.
    void assume(const Sighting& sighting) {
        assumed_.emplace(sighting.finding.place.instruction, sighting.finding.kind);
        const auto waiverOf = [](const Sighting& x) { return waiverFor(x.finding); };
        if (std::ranges::count(verdict_.assumptions, waiverOf(sighting), waiverOf) == 0)
            verdict_.assumptions.push_back(sighting);
    }

    [[nodiscard]] bool anyUseful(SubgroupSize size, const auto& holds) const {
        return std::ranges::any_of(evidence_->trials,
                                   [&](const Trial& x) { return x.useful.contains(size) && holds(x.choices); });
    }

    /// Returns the specialization constants whose generated values may have caused a fault at this subgroup size.
    [[nodiscard]] std::vector<Choice> constantsBehind(const Trial& trial, SubgroupSize size, bool withFlags) const {
        std::vector<Choice> causes;
        for (const auto& [id, constant] : evidence_->constants) {
            const auto valueIn = [id = id, usual = constant.usual](const Choices& x) {
                return x.constants.contains(id) ? x.constants.at(id) : usual;
            };
            const bool isMadeUp =
                constant.isFlag ? withFlags : constant.isPlaceholder() || trial.choices.constants.contains(id);
            const auto failsWithOther = [&](const Trial& x) {
                return valueIn(x.choices) != valueIn(trial.choices) && !x.clean.empty() && !x.clean.contains(size) &&
                       x.ran.contains(size);
            };
            const bool isUntested =
                constant.setsWorkgroup && !trial.clean.empty()
                    ? std::ranges::none_of(evidence_->trials, failsWithOther)
                    : !constant.isFlag && trial.choices.constants.contains(id) && !useful_.contains(size);
            if (isUntested ||
                (isMadeUp && anyUseful(size, [&](const Choices& x) { return valueIn(x) != valueIn(trial.choices); }) &&
                 !anyUseful(size, [&](const Choices& x) {
                     return valueIn(x) == valueIn(trial.choices) && x.fills == trial.choices.fills;
                 })))
                causes.push_back({Choice::Kind::eConstant, std::to_string(id), std::to_string(valueIn(trial.choices)),
                                  constant.name});
        }
        return causes;
    }

    /// Whether any fault was traced to a generated scalar, such as a push constant, rather than only to array data.
    [[nodiscard]] bool parametersMislead() const {
        return std::ranges::any_of(evidence_->trials, [](const Trial& trial) {
            return std::ranges::any_of(trial.incidents, [](const Incident& x) {
                return !x.causes.empty() && x.causes[0].kind != Choice::Kind::eFill;
            });
        });
    }

    /// Judges a fault that depends on a generated value, or on the step and memory limits for generated inputs.
    void weighExcused(const Trial& trial, const Incident& incident) {
        if (incident.isOverLimit && !hasDataCause(incident)) return;
        const auto overruns = [](const Incident& x) { return x.isFault && isKind(x, sim::FaultKind::eOutOfBounds); };
        // A read-write race may also occur with the application's data, unless an out-of-bounds access explains it.
        const bool losesUpdates = isKind(incident, sim::FaultKind::eRace) && !incident.betweenWrites &&
                                  std::ranges::none_of(trial.incidents, overruns);
        // A race within a workgroup on the first, random input is the shader's fault if no other input avoids it.
        if (losesUpdates && useful_.empty() && &trial == evidence_->trials.data() &&
            std::ranges::all_of(incident.causes, isFill) && !incident.betweenWorkgroups && !incident.finding.note) {
            condemn(incident.size, incident);
            return;
        }
        if (losesUpdates) doubt(evidence_->effort.sizes, {DoubtKind::eMayBeFault, incident, incident.causes});
        assume(incident);
    }

    /// Judges a fault that occurs at every subgroup size, but that other generated values may avoid by branching away.
    void weighAvoidable(const Trial& trial, const Incident& incident) {
        const auto isAvoided = [&](const auto& holds) {
            return anyUseful(incident.size,
                             [&](const Choices& x) { return x.fills == trial.choices.fills && holds(x); });
        };
        Sighting assumed = incident;
        assumed.causes = evidence_->effort.madeUp;
        const bool isOfLengths = isAvoided([](const Choices&) { return true; });
        if (isOfLengths) std::erase_if(assumed.causes, isFill);
        if (isAvoided([&](const Choices& x) { return x.values == trial.choices.values; }))
            assumed.causes.push_back({Choice::Kind::eGroups, "", "", "the number of workgroups"});
        // Overruns and reads of unwritten memory are often real bugs, so most of them leave the sizes undecided.
        const bool isOpen = isKind(incident, sim::FaultKind::eOutOfBounds) ? !isOfLengths || !incident.hasFixedIndex
                                                                           : !incident.isOfVariable;
        if (isOpen && trial.isFinite) doubt(evidence_->effort.sizes, {DoubtKind::eMayBeFault, assumed, assumed.causes});
        assume(assumed);
    }

    /// Judges a fault from an input that fails at every subgroup size, and so may be one that no program would pass.
    void weighAtEverySize(const Trial& trial, const Incident& incident) {
        const auto isExcused = [&](const Incident& x) {
            return x.size == incident.size && x.isFault && (x.isOverLimit || !x.causes.empty());
        };
        if (isExcused(incident)) weighExcused(trial, incident);
        if (std::ranges::any_of(trial.incidents, isExcused)) return;
        const SizeSet all = evidence_->effort.sizes;
        const bool isOfValues = !isKind(incident, sim::FaultKind::eRace) && !incident.isOfLanes &&
                                !isKind(incident, sim::FaultKind::eBarrier) &&
                                !isKind(incident, sim::FaultKind::eCluster);
        const Sighting assumed{incident.finding, incident.input, constantsBehind(trial, incident.size, true)};
        if (incident.betweenWorkgroups && !job_->groups && trial.choices.groups[0] < tuning::workgroupCounts[1]) {
            doubt(all, {DoubtKind::eWorkgroupsCollide, incident});
        } else if (!assumed.causes.empty()) {
            if (!isOfValues) doubt(all, {DoubtKind::eMayBeFault, assumed, assumed.causes});
            assume(assumed);
        } else if (isOfValues && (useful_.contains(incident.size) || parametersMislead())) {
            weighAvoidable(trial, incident);
        } else {
            // Sizes that did not run this input become undecided, since they may have the same fault.
            doubt(all, {DoubtKind::eMayBeFault, incident, evidence_->effort.madeUp});
            condemn(incident.size, incident);
        }
    }

    /// Judges a fault that only some subgroup sizes have. It is the shader's own, unless generated values can explain
    /// it (such as a lane index in a push constant), in which case the size is undecided.
    void weighAtSomeSizes(const Trial& trial, const Incident& incident) {
        if (incident.isOverLimit) return;
        const bool isRace = isKind(incident, sim::FaultKind::eRace);
        const auto isAssumedAs = [&](std::string_view kind) {
            return assumed_.contains({incident.finding.place.instruction, std::string{kind}});
        };
        const bool isAssumed =
            isAssumedAs(incident.finding.kind) || (isRace && isAssumedAs(name(sim::FaultKind::eOutOfBounds)));
        // A pass at size 1, or with one subgroup per workgroup, proves little: duplicate indices need not race there.
        const bool sparesOthers = isRace && !(trial.clean - evidence_->holding - SizeSet{1}).empty();
        std::vector<Choice> causes = constantsBehind(trial, incident.size, false);
        if (causes.empty() && isAssumed && !sparesOthers && !isKind(incident, sim::FaultKind::eEndless))
            causes = incident.causes;
        // If only size 1 stays in bounds, the generated array may simply be too short for the other sizes.
        if (causes.empty() && trial.clean == SizeSet{1} && isKind(incident, sim::FaultKind::eOutOfBounds) &&
            !incident.hasFixedIndex)
            causes = evidence_->effort.madeUp;
        // A made-up stride or extent may suit the part of a buffer that one size covers, and not that of another.
        if (causes.empty() && incident.mayBeOfLayout && !std::ranges::all_of(incident.causes, isFill))
            causes = incident.causes;
        if (causes.empty()) condemn(incident.size, incident);
        else doubt({incident.size}, {DoubtKind::eMayBeFault, incident, causes});
        // The budget may have left no room to run this input at every size.
        doubt(evidence_->effort.sizes - trial.ran, {DoubtKind::eMayBeFault, incident, evidence_->effort.madeUp});
    }

    [[nodiscard]] Doubt whyNoInputCounts() const {
        constexpr std::array ofResult{DoubtKind::eNothingChanged, DoubtKind::eNothingChanged, DoubtKind::eNothingFinite,
                                      DoubtKind::eOutsideImage};

        for (const Trial& trial : evidence_->trials) {
            if (!trial.clean.empty())
                return {ofResult.at(static_cast<std::size_t>(trial.result)), {}, evidence_->effort.madeUp};
            const auto fault = std::ranges::find_if(
                trial.incidents, [](const Incident& x) { return x.isFault && !isKind(x, sim::FaultKind::eEndless); });
            if (fault != trial.incidents.end())
                return {DoubtKind::eUnsuitable, *fault,
                        fault->causes.empty() ? evidence_->effort.madeUp : fault->causes};
        }
        return {DoubtKind::eTooSlow, {}, evidence_->effort.madeUp};
    }

    void weighGoals() {
        for (const UnmetGoal& goal : evidence_->unmet) {
            if (goal.kind != sim::Probe::Kind::eCritical) continue;
            Finding finding = findingAbout(unreachedKind, unreachedKind, "no input made this run");
            finding.place = goal.place;
            all_.push_back(finding);
            if (job_->waivers.isFault(finding))
                doubt(goal.sizes, {DoubtKind::eUnreached, Sighting{finding}, goal.controls});
        }
    }

    /// Whether every usable size up to 32 disagrees with the largest of them, as in a search through unsorted data.
    [[nodiscard]] bool allNarrowSizesDiffer() const {
        std::set<std::pair<SubgroupSize, SubgroupSize>> differing;
        for (const Trial& trial : evidence_->trials)
            for (const auto& [a, b, comparison] : trial.contrasts)
                if (comparison.relation == Relation::eDiffers) differing.insert(std::minmax(a, b));
        const SizeSet sizes = (useful_ - wrong_) & SizeSet::between(1, 32);
        return std::ranges::all_of(sizes, [&](SubgroupSize size) {
            return size == sizes.largest() || differing.contains({size, sizes.largest()});
        });
    }

    /// Adds to `seen` how one input's results compare at subgroup sizes `a` and `b`.
    void tally(const Trial& trial, SubgroupSize a, SubgroupSize b, Tally& seen) {
        const auto found = std::ranges::find_if(trial.contrasts,
                                                [&](const Contrast& x) { return SizeSet{x.a, x.b} == SizeSet{a, b}; });
        Relation relation = Relation::eSame;
        if (found != trial.contrasts.end()) {
            const std::string label =
                a == b ? "with its atomics in another order" : fmt::format("at size {}", found->b.value());
            const Finding finding = findingOf(found->comparison, {fmt::format("at size {}", found->a.value()), label});
            all_.push_back(finding);
            relation = found->comparison.relation;
            if (!job_->waivers.isFault(finding)) relation = std::min(relation, Relation::eReordered);
            else if (relation < Relation::eImprecise) relation = Relation::eDiffers;
            seen.first.try_emplace(relation, Sighting{finding, trial.input});
            seen.buffers[relation].insert(found->comparison.buffers.begin(), found->comparison.buffers.end());
        }
        if (relation == Relation::eDiffers) seen.differWhenSorted.insert(trial.sorted.begin(), trial.sorted.end());
        if (relation >= Relation::eImprecise || trial.useful.empty() || !trial.clean.containsAll({a, b})) return;
        seen.wereCompared = true;
        for (const Contrast& x : trial.contrasts)
            if (x.comparison.relation == Relation::eReordered && (x.a == x.b) == (a == b) &&
                SizeSet{a, b}.contains(x.a))
                seen.buffers[Relation::eReordered].insert(x.comparison.buffers.begin(), x.comparison.buffers.end());
        seen.agreeWhenSorted.insert(trial.searched.begin(), trial.searched.end());
    }

    /// Compares the results of two subgroup sizes over all inputs. If `a` equals `b`, compares that size's results with
    /// workgroups run one after another against those with workgroups interleaved.
    [[nodiscard]] Standing standingOf(SubgroupSize a, SubgroupSize b) {
        Standing standing;
        Tally seen{a == b};
        for (const Trial& trial : evidence_->trials) tally(trial, a, b, seen);
        // If one input showed that a buffer differs only in order, ignore inputs that were inconclusive about it.
        std::erase_if(seen.buffers[Relation::eUnordered],
                      [&](const std::string& x) { return seen.buffers[Relation::eReordered].contains(x); });
        std::erase_if(seen.agreeWhenSorted, [&](const std::string& x) { return seen.differWhenSorted.contains(x); });
        const auto doubtOf = [&](DoubtKind kind, Relation relation) {
            return Doubt{kind, seen.first.at(relation), buffersOf(seen.buffers[relation])};
        };
        if (!seen.wereCompared) standing.doubt = {DoubtKind::eNeverComparable, {}, evidence_->effort.madeUp};
        if (seen.first.contains(Relation::eNotFinite))
            standing.doubt = doubtOf(DoubtKind::eNotFiniteInput, Relation::eNotFinite);
        if (!seen.buffers[Relation::eUnordered].empty())
            standing.doubt = doubtOf(DoubtKind::eOrderOfAtomics, Relation::eUnordered);
        if (seen.first.contains(Relation::eDiffers))
            standing.doubt = doubtOf(DoubtKind::eSizesDisagree, Relation::eDiffers);
        if (standing.differs() && !seen.agreeWhenSorted.empty() && allNarrowSizesDiffer())
            standing.doubt = {DoubtKind::eNeedsSorted, seen.first.at(Relation::eDiffers),
                              buffersOf(seen.agreeWhenSorted)};
        if (!seen.first.empty() && seen.first.begin()->first < Relation::eImprecise)
            standing.note = seen.first.begin()->second;
        return standing;
    }

    Standing& standing(SubgroupSize a, SubgroupSize b) {
        const std::pair<SubgroupSize, SubgroupSize> key = std::minmax(a, b);
        return standings_.contains(key) ? standings_[key] : standings_[key] = standingOf(a, b);
    }

    /// Partitions subgroup sizes into groups whose results agree with each other.
    std::vector<SizeSet> groupsOf(SizeSet sizes) {
        std::vector<SizeSet> groups;
        for (; !sizes.empty(); sizes = sizes - SizeSet{sizes.nearest(32)}) {
            const SubgroupSize size = sizes.nearest(32);
            const auto own = std::ranges::find_if(groups, [&](SizeSet group) {
                return std::ranges::none_of(group, [&](SubgroupSize x) { return standing(size, x).doubt.has_value(); });
            });
            if (own == groups.end()) groups.push_back({size});
            else *own = *own | SizeSet{size};
        }
        std::ranges::sort(groups, {}, [](SizeSet group) { return group.smallest(); });
        return groups;
    }

    [[nodiscard]] bool standsAlone(SizeSet group) const {
        return !group.hasSeveral() || evidence_->holding.containsAll(group);
    }

    void weighExpectations() {
        verdict_.basis = Basis::eExpected;
        if (evidence_->effort.madeUp.empty() || wrong_ != evidence_->effort.sizes || wrong_.empty()) return;
        const SizeSet onlyDiffer = wrong_ & evidence_->trials[0].clean;
        doubt(onlyDiffer, {DoubtKind::eExpectedOfMadeUp, {}, evidence_->effort.madeUp});
        wrong_ = wrong_ - onlyDiffer;
    }

    /// Whether only atomic counters differ. A counter may count subgroups, so that alone does not prove a fault.
    [[nodiscard]] bool onlyCountersDiffer(const Doubt& difference) const {
        return !difference.choices.empty() && std::ranges::all_of(difference.choices, [&](const Choice& x) {
            return evidence_->counters.contains(x.target);
        });
    }

    /// Judges a subgroup size's results against those of size `other`, and its own in another execution order.
    void weighResult(SubgroupSize size, SubgroupSize other, bool mayFollowSize) {
        const Standing across = size == other ? Standing{} : standing(size, other);
        const Standing schedules = standing(size, size);
        for (const auto& note : {across.note, schedules.note})
            if (note) addOnce(verdict_.findings[size], *note);
        const bool hasReference = verdict_.basis == Basis::eReference;
        // If atomic order does not affect the reference size's results, it must not affect those of other sizes.
        const bool isStable = hasReference && !evidence_->holding.contains(other) && !standing(other, other).doubt &&
                              !standing(other, other).note;
        const Doubt difference = across.doubt.value_or(Doubt{DoubtKind::eSizesDisagree});
        if (across.differs() && (mayFollowSize || onlyCountersDiffer(difference)))
            doubt({size}, {DoubtKind::eFollowsSize, difference.sighting, difference.choices});
        else if (across.differs() && hasReference && difference.sighting) condemn(size, *difference.sighting);
        else if (schedules.doubt && schedules.doubt->sighting && isStable) condemn(size, *schedules.doubt->sighting);
        else if (across.doubt) doubt({size}, difference);
        else if (schedules.doubt) doubt({size}, *schedules.doubt);
        else if (verdict_.basis == Basis::eNone)
            doubt({size}, {DoubtKind::eNeverComparable, {}, evidence_->effort.madeUp});
    }

    void weighResults() {
        SizeSet sound;
        for (const Trial& trial : evidence_->trials)
            sound = sound | (useful_.empty() ? SizeSet{} : trial.clean - wrong_);
        verdict_.agreeing = groupsOf(sound);
        const SizeSet claimed = job_->claimed.value_or(SizeSet{}) & sound;
        if (job_->reference && sound.contains(*job_->reference)) verdict_.basis = Basis::eReference;
        else if (verdict_.agreeing.size() == 1) verdict_.basis = Basis::eUnanimity;
        else if (groupsOf(claimed).size() == 1) verdict_.basis = Basis::eClaim;
        const SubgroupSize truth = job_->reference && sound.contains(*job_->reference)
                                       ? *job_->reference
                                       : (claimed.empty() ? sound : claimed).nearest(32);
        if (verdict_.basis != Basis::eNone) verdict_.reference = truth;
        const bool mayFollowSize =
            evidence_->mayFollowSize &&
            (job_->groups || std::ranges::all_of(verdict_.agreeing, [&](SizeSet x) { return standsAlone(x); }));
        const SizeSet same =
            sizesWhere(sound, [&](SubgroupSize size) { return size == truth || !standing(size, truth).doubt; });
        for (const SubgroupSize size : sound) {
            // With no result known to be right, the sizes that agree with `truth` are compared with one that does not.
            const SubgroupSize other = verdict_.basis == Basis::eNone && same.contains(size) && same != sound
                                           ? (sound - same).nearest(32)
                                           : truth;
            weighResult(size, other, mayFollowSize);
            claimIsFalse_ |= !mayFollowSize && claimed.contains(size) &&
                             std::ranges::any_of(claimed - SizeSet{size}, [&](SubgroupSize x) {
                                 const Standing& both = standing(size, x);
                                 return both.doubt && both.differs() && !onlyCountersDiffer(*both.doubt);
                             });
        }
        verdict_.comparedWithNothing =
            verdict_.reference && verdict_.basis != Basis::eReference && standsAlone(same) && same != SizeSet::all();
        if (verdict_.comparedWithNothing && job_->claimed) doubt(same, {DoubtKind::eComparedWithNothing});
    }

    void conclude() {
        const SizeSet asked = evidence_->asked;
        verdict_.wrong = asked & wrong_;
        verdict_.undecided = sizesWhere(asked - wrong_, [&](SubgroupSize size) { return doubts_.contains(size); });
        verdict_.right = asked - wrong_ - verdict_.undecided;
        if (asked.empty()) verdict_.doubt = {DoubtKind::eNoSizeFits};
        if (!verdict_.undecided.empty()) verdict_.doubt = doubts_.at(verdict_.undecided.nearest(32));
        std::erase_if(verdict_.findings, [&](const auto& entry) { return !asked.contains(entry.first); });
        for (const SubgroupSize size : asked) verdict_.findings.try_emplace(size);
        for (const LeftOut& leftOut : evidence_->leftOut)
            if (const SizeSet sizes = leftOut.sizes & job_->claimed.value_or(SizeSet::all()); !sizes.empty())
                verdict_.leftOut.push_back({sizes, leftOut.reason});
        verdict_.unmet = evidence_->unmet;
        verdict_.effort = evidence_->effort;
        verdict_.sizeConstants = job_->sizeConstants;
    }

    void advise(SizeSet shortWidths) {
        // Full subgroups are advised if the shader needs them, unless that rules out both sizes 32 and 64. Otherwise
        // the advice omits `shortWidths`, the sizes up to a lane count at which a partly filled subgroup failed.
        const SizeSet common = verdict_.right & SizeSet{32, 64};
        verdict_.advisesFull =
            job_->full || (verdict_.needsFull && (common.empty() || !(common & evidence_->full).empty()));
        verdict_.advisable = verdict_.advisesFull ? verdict_.right & evidence_->full : verdict_.right - shortWidths;
        if (verdict_.advisable == SizeSet{1}) verdict_.advisable = {};
    }

    void answer(bool fails) {
        const bool assumesTooMuch = job_->waivers.isStrict() && !verdict_.assumptions.empty();
        if (assumesTooMuch || ((fails || claimIsFalse_) && (job_->claimed || !verdict_.doubt)))
            verdict_.answer = Answer::eFailed;
        else verdict_.answer = verdict_.doubt ? Answer::eUndecided : Answer::ePassed;
    }

    void weighVariations() {
        // Failures at sizes 1 and 2, which no driver has, count only if the user stated sizes or no size is right.
        bool fails = !(verdict_.wrong - (job_->claimed || verdict_.right.empty() ? SizeSet{} : SizeSet{1, 2})).empty();
        SizeSet shortWidths;
        for (const Variation& variation : evidence_->variations) {
            const SubgroupSize lanes = SizeSet::all().nearest(Way{variation.behaviour}.lanes());
            // A partly filled or reordered run counts only if its size and its lane count both pass as full subgroups.
            if (!verdict_.right.contains(Way{variation.behaviour}.size()) || wrong_.contains(lanes) ||
                doubts_.contains(lanes))
                continue;
            verdict_.variations.push_back(variation);
            for (const Sighting& sighting : variation.sightings) all_.push_back(sighting.finding);
            if (!variation.failed) continue;
            fails |= variation.counts;
            (variation.behaviour.lanes != 0 ? verdict_.needsFull : verdict_.assumesLaneOrder) = true;
            if (variation.behaviour.lanes != 0 && !variation.drivers.empty() && lanes < 32)
                shortWidths = SizeSet::between(1, lanes) | shortWidths;
        }
        advise(shortWidths);
        if (!useful_.empty() || !wrong_.empty()) verdict_.needlessWaivers = job_->waivers.needless(all_);

        answer(fails);
    }

    const Job* job_;
    const Evidence* evidence_;
    Verdict verdict_;
    SizeSet useful_; ///< The subgroup sizes at which some input gave results worth comparing.
    SizeSet wrong_;  ///< The sizes that failed, including those that the user did not ask about.
    std::map<SubgroupSize, Doubt> doubts_;
    std::set<std::pair<std::uint32_t, std::string>> assumed_; ///< Faults blamed on inputs, by instruction and kind.
    std::map<std::pair<SubgroupSize, SubgroupSize>, Standing> standings_;
    bool claimIsFalse_ = false; ///< Two sizes that the user stated as correct give different results.
    std::vector<Finding> all_;  ///< Every finding, to detect unused --allow options.
};

} // namespace

Verdict judge(const Job& job, const Evidence& evidence) { return Judge{job, evidence}.run(); }

} // namespace tools::verifier
