#pragma once

#include "verifier/verdict/verdict.hpp"

namespace tools::verifier {

using DoubtKind = Doubt::Kind;

/// A verdict in the making, to which the faults and then the results contribute.
struct Judgement {
    const Job& job;
    const Evidence& evidence;
    SizeSet all = evidence.coverage.sizes;
    SizeSet useful{}; ///< The subgroup sizes at which some input gave results worth comparing.
    SizeSet wrong{};  ///< The sizes that failed, including those that the user did not ask about.
    std::map<SubgroupSize, Doubt> doubts{};
    bool claimIsFalse = false;           ///< Two sizes that the user stated as correct give different results.
    std::vector<Finding> everyFinding{}; ///< The findings that an --allow option may have matched.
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

/// Decides of each fault whether it makes a size wrong, leaves it undecided, or is an assumption about the inputs.
void judgeFaults(Judgement& judgement);
/// Compares the results of the sizes that have no fault.
void judgeResults(Judgement& judgement);

} // namespace tools::verifier
