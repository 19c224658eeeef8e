#include "verifier/agreement.hpp"

#include "verifier/experiment.hpp"

#include <algorithm>

namespace tools::verifier {
namespace {

using Standing = Agreement::Standing;

std::pair<std::uint32_t, std::uint32_t> keyOf(SubgroupSize a, SubgroupSize b) {
    return {std::min(a, b).value(), std::max(a, b).value()};
}

std::size_t votesOf(SizeSet group, SizeSet holding) {
    return (group - holding).size() + ((group & holding).empty() ? 0 : 1);
}

/// The group whose result is right, and why.
std::pair<SizeSet, Basis> findTruth(const Agreement& agreement, const Question& question) {
    if (question.reference && question.sound.contains(*question.reference))
        return {{*question.reference}, Basis::eReference};
    const std::vector<SizeSet> groups = agreement.groupsOf(question.sound);
    if (groups.size() == 1) return {groups[0], Basis::eUnanimity};
    std::vector<SizeSet> large = groups;
    std::erase_if(large, [&](SizeSet group) { return votesOf(group, question.holding) < 2; });
    if (large.size() == 1 && !(large[0] & SizeSet{32, 64}).empty()) return {large[0], Basis::eMajority};
    const SizeSet claimed = question.claimed.value_or(SizeSet{}) & question.sound;
    if (agreement.groupsOf(claimed).size() == 1) return {claimed, Basis::eClaim};
    return {{}, Basis::eNone};
}

} // namespace

void Agreement::record(SubgroupSize a, SubgroupSize b, Standing standing) {
    Standing& known = standings_[keyOf(a, b)];
    known = std::max(known, standing);
}

Standing Agreement::between(SubgroupSize a, SubgroupSize b) const {
    const auto found = standings_.find(keyOf(a, b));
    return found == standings_.end() ? Standing::eSame : found->second;
}

SizeSet Agreement::withStanding(SubgroupSize size, SizeSet sizes, Standing standing) const {
    SizeSet found;
    for (const SubgroupSize other : sizes) {
        if (between(size, other) == standing) found = found | SizeSet{other};
    }
    return found;
}

std::vector<SizeSet> Agreement::groupsOf(SizeSet sizes) const {
    std::vector<SizeSet> groups;
    for (const SubgroupSize size : byDistanceFrom32(sizes)) {
        const auto own = std::ranges::find_if(
            groups, [&](SizeSet group) { return withStanding(size, group, Standing::eSame) == group; });
        if (own == groups.end()) groups.push_back({size});
        else *own = *own | SizeSet{size};
    }
    std::ranges::sort(groups, {}, [](SizeSet group) { return group.smallest().value(); });
    return groups;
}

Decision decide(const Agreement& agreement, const Question& question) {
    const auto [group, basis] = findTruth(agreement, question);
    if (basis == Basis::eNone) return {};
    const SubgroupSize truth = group.nearest(32);
    const SizeSet same = agreement.withStanding(truth, question.sound, Standing::eSame);
    Decision decision{basis, truth, basis == Basis::eReference || basis == Basis::eClaim ? same : group};
    // A size that differs from any that is right is wrong.
    for (const SubgroupSize size : basis == Basis::eClaim ? SizeSet{} : group)
        decision.differing = decision.differing | agreement.withStanding(size, question.sound, Standing::eDiffers);
    const bool isAlone = votesOf(same, question.holding) < 2;
    // If sizes with more and fewer subgroups agree, then no buffer has a place for each subgroup after all.
    if (!isAlone && basis != Basis::eClaim)
        decision.differing = decision.differing | agreement.withStanding(truth, question.sound, Standing::eRelaid);
    decision.comparedWithNothing = basis != Basis::eReference && isAlone;
    return decision;
}

} // namespace tools::verifier
