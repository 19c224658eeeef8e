#include "verifier/verdict/judgement.hpp"

namespace tools::verifier {
namespace {

Doubt whyNoInputCounts(const Evidence& evidence) {
    constexpr std::array ofYield{DoubtKind::eNothingChanged, DoubtKind::eNothingChanged, DoubtKind::eNothingFinite,
                                 DoubtKind::eOutsideImage};
    for (const Trial& trial : evidence.trials) {
        if (!trial.clean.empty())
            return {ofYield.at(static_cast<std::size_t>(trial.yield)), {}, evidence.coverage.madeUp};
        for (const Incident& x : trial.incidents)
            if (x.isFault && x.kind != sim::FaultKind::eEndless)
                return {DoubtKind::eUnsuitable, x, x.causes.empty() ? evidence.coverage.madeUp : x.causes};
    }
    return {DoubtKind::eTooSlow, {}, evidence.coverage.madeUp};
}

void judgeGoals(Judgement& draft) {
    for (const UnmetGoal& goal : draft.evidence.coverage.unmet) {
        if (!goal.isCritical) continue;
        Finding& finding =
            draft.everyFinding.emplace_back(findingAbout(unreachedKind, unreachedKind, "no input made this run"));
        finding.place = goal.place;
        if (draft.job.waivers.isFault(finding))
            draft.doubt(goal.sizes, {DoubtKind::eUnreached, {{finding}}, goal.controls});
    }
}

/// If no subgroup size gives the expected results and generated inputs may be why, makes fault-free sizes undecided.
void judgeExpectations(Judgement& draft) {
    draft.verdict.basis = Basis::eExpected;
    if (draft.madeUp().empty() || draft.wrong != draft.all || draft.wrong.empty()) return;
    draft.doubt(draft.evidence.trials[0].clean, {DoubtKind::eExpectedOfMadeUp, {}, draft.madeUp()});
    draft.wrong = draft.wrong - draft.evidence.trials[0].clean;
}

/// Judges the runs with partly filled subgroups or reordered lanes, and chooses the subgroup sizes to recommend.
/// Returns whether one of those runs fails the shader.
bool judgeVariations(Judgement& draft) {
    Verdict& verdict = draft.verdict;
    bool fails = false;
    SizeSet tooShort; // Sizes not to advise: those up to the active lane count of a known driver's failing run.
    for (const Variation& variation : draft.evidence.variations) {
        const RunSettings layout{variation.behaviour};
        const SubgroupSize lanes = SizeSet::all().nearest(layout.lanes());
        // A run with N active lanes at subgroup size S is judged only if ordinary runs pass at both sizes N and S.
        if (!verdict.right.contains(layout.size()) || draft.wrong.contains(lanes) || draft.doubts.contains(lanes))
            continue;
        verdict.variations.push_back(variation);
        for (const Counterexample& example : variation.findings) draft.everyFinding.push_back(example.finding);
        if (!variation.failed) continue;
        fails |= variation.counts;
        (lanes != layout.size() ? verdict.needsFull : verdict.assumesLaneOrder) = true;
        if (lanes != layout.size() && !variation.drivers.empty() && lanes < 32)
            tooShort = SizeSet::between(1, lanes) | tooShort;
    }
    // Full subgroups are advised if the shader needs them, unless that rules out both sizes 32 and 64.
    const SizeSet common = verdict.right & SizeSet{32, 64};
    verdict.advisesFull =
        draft.job.full || (verdict.needsFull && (common.empty() || !(common & draft.evidence.full).empty()));
    verdict.advisable = verdict.advisesFull ? verdict.right & draft.evidence.full : verdict.right - tooShort;
    if (verdict.advisable == SizeSet{1}) verdict.advisable = {};
    return fails;
}

void conclude(Judgement& draft) {
    Verdict& verdict = draft.verdict;
    const SizeSet asked = draft.evidence.asked;
    verdict.wrong = asked & draft.wrong;
    verdict.undecided = sizesWhere(asked - draft.wrong, [&](SubgroupSize size) { return draft.doubts.contains(size); });
    verdict.right = asked - draft.wrong - verdict.undecided;
    if (asked.empty()) verdict.doubt = {DoubtKind::eNoSizeFits};
    if (!verdict.undecided.empty()) verdict.doubt = draft.doubts.at(verdict.undecided.nearest(32));
    verdict.coverage = draft.evidence.coverage;
    for (const SubgroupSize size : asked) {
        verdict.findings.try_emplace(size);
        verdict.coverage.blocksReached.try_emplace(size);
    }
    verdict.sizeConstants = draft.job.sizeConstants;
    // Subgroup sizes 1 and 2, which no driver has, fail the shader only if the user named sizes or none is correct.
    const SizeSet ignored = draft.job.claimed || verdict.right.empty() ? SizeSet{} : SizeSet{1, 2};
    const bool fails = judgeVariations(draft) || draft.claimIsFalse || !(verdict.wrong - ignored).empty();
    if (!draft.useful.empty() || !draft.wrong.empty())
        verdict.needlessWaivers = draft.job.waivers.needless(draft.everyFinding);
    verdict.answer = verdict.doubt ? Answer::eUndecided : Answer::ePassed;
    if ((draft.job.waivers.isStrict() && !verdict.assumptions.empty()) ||
        (fails && (draft.job.claimed || !verdict.doubt)))
        verdict.answer = Answer::eFailed;
}

} // namespace

Verdict judge(const Job& job, const Evidence& evidence) {
    Judgement draft{job, evidence};
    for (const Trial& trial : evidence.trials) draft.useful = draft.useful | trial.useful;
    judgeFaults(draft);
    if (!evidence.hasResults && !job.scratch.empty()) draft.doubt(draft.all, {DoubtKind::eAllScratch});
    judgeGoals(draft);
    if (job.expectations.empty()) judgeResults(draft);
    else judgeExpectations(draft);
    draft.doubt(draft.all - draft.useful, whyNoInputCounts(evidence));
    conclude(draft);
    return std::move(draft.verdict);
}

} // namespace tools::verifier
