#pragma once

#include "verifier/verdict/verdict.hpp"

namespace tools::verifier {

using DoubtKind = Doubt::Kind;

/// The working state from which a Verdict is built, first from the faults found and then from comparing outputs.
struct Judgement {
    const Job& job;
    const Evidence& evidence;
    SizeSet all = evidence.coverage.sizes;
    SizeSet useful{}; ///< The subgroup sizes at which some input gave results worth comparing.
    SizeSet wrong{};  ///< The subgroup sizes that failed, including those that the user did not ask about.
    std::map<SubgroupSize, Doubt> doubts{};
    bool claimIsFalse = false;           ///< Two subgroup sizes that the user says are correct give different results.
    std::vector<Finding> everyFinding{}; ///< All findings, kept to tell which --allow options matched none.
    Verdict verdict{};

    [[nodiscard]] const std::vector<Choice>& madeUp() const { return evidence.coverage.madeUp; }
    /// Marks subgroup sizes as undecided. Only the first reason given for each size is reported.
    void doubt(SizeSet sizes, const Doubt& reason) {
        for (const SubgroupSize size : sizes) doubts.try_emplace(size, reason);
    }
    void report(SubgroupSize size, const Counterexample& example) {
        const auto isSame = [&](const Counterexample& x) { return x.finding.identity == example.finding.identity; };
        if (evidence.asked.contains(size) && std::ranges::none_of(verdict.findings[size], isSame))
            verdict.findings[size].push_back(example);
    }
    void markWrong(SubgroupSize size, const Counterexample& example) {
        wrong = wrong | SizeSet{size};
        report(size, example);
    }
};

/// Decides whether each fault makes a subgroup size wrong or undecided, or is blamed on unrealistic generated input.
void judgeFaults(Judgement& judgement);
/// Compares the outputs of the fault-free subgroup sizes, and marks those that disagree as wrong or undecided.
void judgeResults(Judgement& judgement);

} // namespace tools::verifier
