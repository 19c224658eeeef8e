#include "verifier/verdict/judgement.hpp"

#include <ranges>

namespace tools::verifier {
namespace {

using sim::FaultKind;

/// Whether a fault may be due to a generated value, or to the step and memory limits on generated inputs.
bool isExcused(const Incident& x) { return x.isFault && (x.isOverLimit || !x.causes.empty()); }

/// Evidence about one fault at one subgroup size, from comparing the test inputs that have it with those that pass.
struct FaultHistory {
    std::set<std::vector<std::uint64_t>> values; ///< The generated scalars of each test input that has the fault.
    /// An input with larger scalars (such as strides) passes, and writes no less memory. A real bug would not vanish as
    /// the work grows, so the failing input's generated values must have been inconsistent with each other.
    bool largerValuesPass = false;
    bool fewerAxesPass = false; ///< The same input passes with several workgroups in fewer dispatch dimensions.

    void add(const Trial& failed, SubgroupSize size, std::span<const Trial> all) {
        const Choices& bad = failed.choices;
        values.insert(bad.values);
        for (const Trial& trial : all) {
            const Choices& good = trial.choices;
            if (!trial.useful.contains(size) || good.constants != bad.constants || good.fills != bad.fills) continue;
            largerValuesPass |= good.groups == bad.groups && good.values != bad.values &&
                                trial.wordsChanged >= failed.wordsChanged &&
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

    /// Judges a fault from an input that fails at every subgroup size. No real program may ever supply such an input.
    void judgeAtEverySize(const Trial& trial, const Incident& incident) {
        SizeSet sharing;
        for (const Incident& x : trial.incidents)
            if (x.finding.identity == incident.finding.identity) sharing = sharing | SizeSet{x.size};
        // Judge the fault at the nearest subgroup size that has this fault and passes some other input. If only sizes
        // without this fault pass any input, leave the fault to judgeAtSomeSizes().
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
            // No subgroup size that shares this fault, or that did not run this input, can count as correct.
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
        // Duplicate indices may not race at subgroup size 1 or within one subgroup, so a pass there proves little.
        const bool othersProveIt = fault.kind == FaultKind::eEndless ||
                                   (isRace && !(trial.clean - out_->evidence.oneSubgroup - SizeSet{1}).empty());
        const FaultHistory& history = historyOf(fault);
        const bool persists = !useful_.contains(fault.size) && history.values.size() >= tuning::valuesThatProveAFault;
        std::vector<Choice> causes = constantsBehind(trial, fault.size);
        if (causes.empty() && !persists && (fault.mayBeOfStrides || (isAssumed && !othersProveIt)))
            causes = fault.causes;
        // Subgroup sizes that pass without writing anything do not show that the generated values are valid.
        if (causes.empty() && trial.useful.empty()) causes = fault.causes;
        // If only subgroup size 1 stays in bounds, the generated array may simply be too short for the other sizes.
        if (causes.empty() && trial.clean == SizeSet{1} && fault.kind == FaultKind::eOutOfBounds &&
            !fault.hasFixedIndex)
            causes = out_->madeUp();
        if (fault.mayBeOfStrides && history.largerValuesPass) assume(fault, fault.causes);
        else if (causes.empty()) out_->markWrong(fault.size, fault);
        else out_->doubt({fault.size}, {DoubtKind::eMayBeFault, fault, causes});
        // Subgroup sizes that never ran this input, for lack of budget, may have the fault too.
        if (trial.ran != all_) out_->doubt(all_ - trial.ran, {DoubtKind::eMayBeFault, fault, out_->madeUp()});
    }

private:
    FaultHistory& historyOf(const Incident& fault) { return histories_[{fault.finding.identity, fault.size}]; }

    [[nodiscard]] bool anyUseful(SubgroupSize size, const auto& holds) const {
        return std::ranges::any_of(trials_,
                                   [&](const Trial& x) { return x.useful.contains(size) && holds(x.choices); });
    }

    /// Records the assumption that the application's real inputs avoid `fault`, once per kind of fault and source line.
    /// The subgroup sizes in `undecided` get no verdict until the user gives real values for `causes`.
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

    /// Judges a fault in code that other inputs may skip. `isCommon` means that every subgroup size has the fault.
    void judgeAvoidable(const Trial& trial, const Incident& fault, bool isCommon) {
        const auto hasSameData = [&](const Choices& x) { return x.fills == trial.choices.fills; };
        const bool isOfLengths = anyUseful(fault.size, hasSameData);
        std::vector<Choice> causes = out_->madeUp();
        if (isOfLengths) std::erase_if(causes, [](const Choice& x) { return x.kind == Choice::Kind::eFill; });
        if (anyUseful(fault.size, [&](const Choices& x) { return hasSameData(x) && x.values == trial.choices.values; }))
            causes.push_back(groups_);
        // A buffer overrun may be the application's mistake, but an overrun of the shader's own array seldom is.
        const bool isOfProgram = fault.kind == FaultKind::eOutOfBounds
                                     ? (fault.isInBuffer && isCommon) || (isOfLengths && fault.hasFixedIndex)
                                     : fault.isOfVariable;
        assume(fault, causes, isOfProgram || !trial.isFinite ? SizeSet{} : all_);
    }

    /// Judges a fault that depends on a generated value, or on the step and memory limits for generated inputs.
    void judgeExcused(const Trial& trial, const Incident& fault) {
        if (fault.isOverLimit && !fault.dependsOnData) return;
        const auto overruns = [](const Incident& x) { return x.isFault && x.kind == FaultKind::eOutOfBounds; };
        // If duplicate generated indices make a read-modify-write race, the application's real indices may do so too.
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
    bool parametersMislead_ = false; ///< Some fault was traced to a generated scalar, such as a push constant.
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
