#include "verifier/verifier.hpp"

#include "verifier/search/search.hpp"

#include <bit>

namespace tools::verifier {
namespace {

/// Returns how many fault-free subgroup sizes give the same results as size 32, including 32 itself.
std::size_t countAgreeing(const Verdict& verdict) {
    const auto group = std::ranges::find_if(verdict.agreeing, [](SizeSet sizes) { return sizes.contains(32); });
    return group != verdict.agreeing.end() ? group->size() : 0;
}

Verdict verifyWithin(double share, Job job, const sim::Shader& shader) {
    job.budget *= share;
    Runner runner{job, shader};
    return judge(job, search(runner));
}

} // namespace

/// Verifies the shader, and looks for a specialization constant that holds the subgroup size: more sizes agree when it
/// equals the size than when it is fixed. None is sought if the user gave sizes, such a constant or expected results.
Verdict verify(const Job& job) {
    const sim::Shader shader{job.module.words()};
    Runner runner{job, shader};
    Verdict verdict = judge(job, search(runner));
    if (job.claimed || !job.sizeConstants.empty() || !job.expectations.empty()) return verdict;
    std::size_t tries = 0;
    for (const auto& [id, constant] : runner.subject.constants) {
        const bool isSettled =
            std::ranges::any_of(verdict.agreeing, [](SizeSet x) { return x.containsAll(SizeSet::between(4, 128)); });
        if (isSettled || constant.isFlag || constant.usual > 128 || std::popcount(constant.usual) > 1 ||
            ++tries > tuning::mostSizeConstants)
            continue;
        Job following = job;
        following.sizeConstants = {id};
        Job fixed = job;
        fixed.constants[id] = 32;
        const std::size_t agreeing = countAgreeing(verifyWithin(tuning::sizeConstantShare, following, shader));
        if (agreeing < 3 || agreeing <= countAgreeing(verdict) ||
            (constant.usual != 32 && agreeing <= countAgreeing(verifyWithin(tuning::sizeConstantShare, fixed, shader))))
            continue;
        const Verdict better = verifyWithin(0.5, following, shader);
        return countAgreeing(better) > countAgreeing(verdict) ? better : verdict;
    }
    return verdict;
}

} // namespace tools::verifier
