#include "verifier/verdict/verdict.hpp"

#include <bit>

namespace tools::verifier {
namespace {

/// Scores a verdict by how many subgroup sizes give the same results as size 32, and then by how many are correct.
std::pair<std::size_t, std::size_t> rating(const Verdict& verdict) {
    const auto group = std::ranges::find_if(verdict.agreeing, [](SizeSet sizes) { return sizes.contains(32); });
    return {group != verdict.agreeing.end() ? group->size() : 0, verdict.right.size()};
}

} // namespace

/// Fuzzes the shader, and then tests whether setting one specialization constant to the subgroup size makes more sizes
/// agree. That test is skipped if the user gave subgroup sizes, such a constant, or expected results.
Verdict verify(const Job& job) {
    const sim::Shader shader{job.module.words()};
    Runner runner{job, shader};
    const Evidence evidence = search(runner);
    Verdict verdict = judge(job, evidence);
    const SizeSet real = SizeSet::between(4, 128);
    const bool allAgree = std::ranges::any_of(verdict.agreeing, [&](SizeSet x) { return x.containsAll(real); });
    if (job.claimed || !job.sizeConstants.empty() || !job.expectations.empty() ||
        (allAgree && ((verdict.right & real).empty() || verdict.right.containsAll(real))))
        return verdict;
    double spent = 0;
    const auto verdictWith = [&](std::uint32_t id, bool followsSize, double share) {
        Job changed = job;
        changed.budget *= share;
        if (followsSize) changed.sizeConstants = {id};
        else changed.constants[id] = 32;
        Runner own{changed, shader};
        Verdict found = judge(changed, search(own, evidence.base));
        spent += changed.budget * tuning::budget - own.budgetLeft();
        return found;
    };
    std::size_t tries = 0;
    for (const auto& [id, constant] : evidence.constants) {
        if (constant.isFlag || constant.usual > 128 || std::popcount(constant.usual) > 1 ||
            ++tries > tuning::mostSizeConstants)
            continue;
        if (spent > job.budget * tuning::budget / 2) break;
        const auto following = rating(verdictWith(id, true, tuning::sizeConstantShare));
        if (following.first < 3 || following <= rating(verdict) ||
            (constant.usual != 32 && following <= rating(verdictWith(id, false, tuning::sizeConstantShare))))
            continue;
        const Verdict better = verdictWith(id, true, 0.5);
        return rating(better) > rating(verdict) ? better : verdict;
    }
    return verdict;
}

} // namespace tools::verifier
