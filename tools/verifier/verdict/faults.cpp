#include "verifier/verdict/judgement.hpp"

#include <ranges>

namespace tools::verifier {
namespace {

using sim::FaultKind;

/// Whether a made-up value or a limit on made-up inputs may have caused a fault.
bool isExcused(const Incident& x) { return x.isFault && (x.isOverLimit || !x.causes.empty()); }

/// What all inputs show about one fault at one size, by comparing those that have it with those that pass.
struct FaultHistory {
    std::set<std::vector<std::uint64_t>> values; ///< The parameters of each input that has the fault.
    /// The fault goes away when parameters are raised, though as much is written. The shader's own fault would not go
    /// away as the work grows, so this shows that the made-up values did not fit together.
    bool largerValuesPass = false;
    bool fewerAxesPass = false; ///< The fault goes away in several workgroups, once the dispatch loses an axis.

    void add(const Trial& failed, SubgroupSize size, std::span<const Trial> all) {
        const Choices& bad = failed.choices;
        values.insert(bad.values);
        for (const Trial& trial : all) {
            const Choices& good = trial.choices;
            if (!trial.useful.contains(size) || good.constants != bad.constants || good.fills != bad.fills) continue;
            largerValuesPass |= good.groups == bad.groups && trial.wordsChanged >= failed.wordsChanged &&
                                std::ranges::equal(good.values, bad.values, std::greater_equal{});
            fewerAxesPass |= good.values == bad.values && good.groups != Groups{1, 1, 1} &&
                             (good.groups[0] == 1 || good.groups[0] == bad.groups[0]);
        }
    }
};

class FaultJudge {
public:
    explicit FaultJudge(Judgement& judgement) : out_(&judgement) {
        for (const Trial& trial : trials_) {
            for (const Incident& x : trial.incidents) {
                if (x.isFault) historyOf(x).add(trial, x.size, trials_);
                parametersMislead_ |= !x.causes.empty() && x.causes[0].kind != Choice::Kind::eFill;
            }
        }
    }

    /// Judges a fault from an input that fails at every subgroup size, and so may be one that no program would pass.
    void judgeAtEverySize(const Trial& trial, const Incident& incident) {
        SizeSet sharing;
        for (const Incident& x : trial.incidents)
            if (x.finding.identity == incident.finding.identity) sharing = sharing | SizeSet{x.size};
        // A size that never works cannot show what avoids this fault, so the nearest one that has it stands in. If
        // there is none, the fault is of those sizes alone, and the inputs that work at the others judge it.
        if (!useful_.empty() && (sharing & useful_).empty()) return;
        Incident fault = incident;
        if (!useful_.empty()) fault.size = (sharing & useful_).nearest(incident.size.value());
        if (isExcused(fault)) judgeExcused(trial, fault);
        if (std::ranges::any_of(trial.incidents, [&](auto& x) { return x.size == incident.size && isExcused(x); }))
            return;
        const bool isOfValues = !fault.isOfLanes && fault.kind != FaultKind::eRace &&
                                fault.kind != FaultKind::eBarrier && fault.kind != FaultKind::eCluster;
        const FaultHistory& history = historyOf(fault);
        if (fault.betweenWorkgroups && !out_->job.groups && trial.choices.groups[0] < tuning::workgroupCounts[1]) {
            if ((fault.betweenWrites && history.fewerAxesPass) || history.largerValuesPass) assume(fault, {groups_});
            else out_->doubt(all_, {DoubtKind::eWorkgroupsCollide, fault});
        } else if (const std::vector<Choice> constants = constantsBehind(trial, fault.size); !constants.empty()) {
            assume(fault, constants, isOfValues ? SizeSet{} : all_);
        } else if (useful_.empty() ? parametersMislead_ && (isOfValues || fault.betweenWrites) : isOfValues) {
            judgeAvoidable(trial, fault, sharing.containsAll(trial.ran & useful_));
        } else {
            // The other sizes may have the same fault, if they did not run this input or had excused faults as well.
            out_->doubt(sharing | (all_ - trial.ran), {DoubtKind::eMayBeFault, fault, out_->madeUp()});
            out_->markWrong(incident.size, fault);
        }
    }

    /// Judges a fault that only some subgroup sizes have. It is the shader's own, unless generated values can explain
    /// it (such as a lane index in a push constant), in which case the size is undecided.
    void judgeAtSomeSizes(const Trial& trial, const Incident& fault) {
        if (fault.isOverLimit) return;
        const bool isRace = fault.kind == FaultKind::eRace;
        const std::set<FaultKind>& assumed = assumed_[fault.finding.place.instruction];
        const bool isAssumed = assumed.contains(fault.kind) || (isRace && assumed.contains(FaultKind::eOutOfBounds));
        // A pass at size 1, or with one subgroup per workgroup, proves little: duplicate indices need not race there.
        const bool othersProveIt = fault.kind == FaultKind::eEndless ||
                                   (isRace && !(trial.clean - out_->evidence.oneSubgroup - SizeSet{1}).empty());
        const FaultHistory& history = historyOf(fault);
        const bool persists = !useful_.contains(fault.size) && history.values.size() >= tuning::valuesThatProveAFault;
        std::vector<Choice> causes = constantsBehind(trial, fault.size);
        if (causes.empty() && !persists && (fault.mayBeOfStrides || (isAssumed && !othersProveIt)))
            causes = fault.causes;
        // If only size 1 stays in bounds, the generated array may simply be too short for the other sizes.
        if (causes.empty() && trial.clean == SizeSet{1} && fault.kind == FaultKind::eOutOfBounds &&
            !fault.hasFixedIndex)
            causes = out_->madeUp();
        if (fault.mayBeOfStrides && history.largerValuesPass) assume(fault, fault.causes);
        else if (causes.empty()) out_->markWrong(fault.size, fault);
        else out_->doubt({fault.size}, {DoubtKind::eMayBeFault, fault, causes});
        // The budget may have left no room to run this input at every size.
        if (trial.ran != all_) out_->doubt(all_ - trial.ran, {DoubtKind::eMayBeFault, fault, out_->madeUp()});
    }

private:
    FaultHistory& historyOf(const Incident& fault) { return histories_[{fault.finding.identity, fault.size}]; }

    [[nodiscard]] bool anyUseful(SubgroupSize size, const auto& holds) const {
        return std::ranges::any_of(trials_,
                                   [&](const Trial& x) { return x.useful.contains(size) && holds(x.choices); });
    }

    /// Records a fault as a condition that real inputs must avoid, once for each kind of fault and source line. If it
    /// is as likely to be the shader's own, the sizes in `undecided` get no answer until the user gives the `causes`.
    void assume(const Incident& fault, const std::vector<Choice>& causes, SizeSet undecided = {}) {
        const Counterexample example{fault.finding, fault.input, causes};
        assumed_[fault.finding.place.instruction].insert(fault.kind);
        if (assumedLines_.insert(waiverFor(fault.finding)).second) out_->verdict.assumptions.push_back(example);
        out_->doubt(undecided, {DoubtKind::eMayBeFault, example, causes});
    }

    /// Returns the specialization constants whose generated values may have caused a fault at this subgroup size.
    [[nodiscard]] std::vector<Choice> constantsBehind(const Trial& trial, SubgroupSize size) const {
        std::vector<Choice> causes;
        for (const OpenConstant& constant : out_->evidence.constants | std::views::values) {
            const auto differs = [&](const Choices& x) {
                return x.valueOf(constant) != trial.choices.valueOf(constant);
            };
            const bool isChanged = trial.choices.valueOf(constant) != constant.usual;
            const bool isMadeUp = constant.isFlag ? trial.clean.empty() : constant.isPlaceholder() || isChanged;
            const auto failsWithOther = [&](const Trial& x) {
                return differs(x.choices) && !x.clean.empty() && (x.ran - x.clean).contains(size);
            };
            const bool isUntested = constant.setsWorkgroup && !trial.clean.empty()
                                        ? std::ranges::none_of(trials_, failsWithOther)
                                        : !constant.isFlag && isChanged && !useful_.contains(size);
            const auto passesAsItIs = [&](const Choices& x) {
                return !differs(x) && x.fills == trial.choices.fills && (constant.isFlag || constant.isPlaceholder());
            };
            if (isUntested || (isMadeUp && anyUseful(size, differs) && !anyUseful(size, passesAsItIs)))
                causes.push_back(trial.choices.optionFor(constant));
        }
        return causes;
    }

    /// Judges a fault that other generated values may avoid by branching away. It `isCommon` if all sizes have it.
    void judgeAvoidable(const Trial& trial, const Incident& fault, bool isCommon) {
        const auto hasSameData = [&](const Choices& x) { return x.fills == trial.choices.fills; };
        const bool isOfLengths = anyUseful(fault.size, hasSameData);
        std::vector<Choice> causes = out_->madeUp();
        if (isOfLengths) std::erase_if(causes, [](const Choice& x) { return x.kind == Choice::Kind::eFill; });
        if (anyUseful(fault.size, [&](const Choices& x) { return hasSameData(x) && x.values == trial.choices.values; }))
            causes.push_back(groups_);
        // The program decides how much of a buffer is used, but the shader must keep within its own arrays.
        const bool isOfProgram = fault.kind == FaultKind::eOutOfBounds
                                     ? (fault.isInBuffer && isCommon) || (isOfLengths && fault.hasFixedIndex)
                                     : fault.isOfVariable;
        assume(fault, causes, isOfProgram || !trial.isFinite ? SizeSet{} : all_);
    }

    /// Judges a fault that depends on a generated value, or on the step and memory limits for generated inputs.
    void judgeExcused(const Trial& trial, const Incident& fault) {
        if (fault.isOverLimit && !fault.dependsOnData) return;
        const auto overruns = [](const Incident& x) { return x.isFault && x.kind == FaultKind::eOutOfBounds; };
        // An update that is lost when two indices are equal may well be lost with the program's indices too.
        const bool losesUpdates = fault.kind == FaultKind::eRace && !fault.betweenWrites &&
                                  std::ranges::none_of(trial.incidents, overruns) &&
                                  (fault.dependsOnData || !historyOf(fault).largerValuesPass);
        assume(fault, fault.causes, losesUpdates ? all_ : SizeSet{});
    }

    Judgement* out_;
    std::span<const Trial> trials_ = out_->evidence.trials;
    SizeSet all_ = out_->all;
    SizeSet useful_ = out_->useful;
    Choice groups_{Choice::Kind::eGroups, "", "", "the number of workgroups"};
    bool parametersMislead_ = false; ///< Some fault was traced to a made-up scalar, such as a push constant.
    std::map<std::pair<std::uint64_t, SubgroupSize>, FaultHistory> histories_;
    std::map<std::uint32_t, std::set<FaultKind>> assumed_; ///< The kinds of fault blamed on inputs, by instruction.
    std::set<std::string> assumedLines_;
};

} // namespace

void judgeFaults(Judgement& judgement) {
    FaultJudge judge{judgement};
    for (const Trial& trial : judgement.evidence.trials)
        for (const Incident& incident : trial.incidents)
            if (incident.isFault && trial.clean.empty()) judge.judgeAtEverySize(trial, incident);
    for (const Trial& trial : judgement.evidence.trials) {
        for (const Incident& incident : trial.incidents) {
            judgement.everyFinding.push_back(incident.finding);
            if (incident.isFault && !trial.clean.empty()) judge.judgeAtSomeSizes(trial, incident);
            if (!incident.isFault && (!trial.clean.empty() || judgement.useful.empty()))
                judgement.report(incident.size, incident);
        }
    }
}

} // namespace tools::verifier
