#include "cli/verify/verification.hpp"

#include "cli/check/judge.hpp"
#include "cli/verify/sweep.hpp"

#include <vk_subgroup/devices.hpp>

#include <algorithm>

namespace tools {
namespace {

using vksg::SizeSet;
using vksg::SubgroupSize;

void runSizes(Sweep& sweep, SizeSet sizes, Verification& result) {
    std::vector<sim::Behaviour> behaviours;
    for (const SubgroupSize size : sizes) behaviours.push_back({size.value()});
    const std::vector<Sweep::Run> runs = sweep.runAll(behaviours);
    std::vector<const Comparison*> firsts;
    auto next = runs.begin();
    for (const SubgroupSize size : sizes) {
        const Sweep::Run& run = *next++;
        if (!run.trial.passed() && sweep.workload().breaksFullClaim(size.value())) {
            result.notFull = result.notFull | SizeSet{size};
            continue;
        }
        result.sizes.push_back(run.trial);
        SizeSet& verdict = run.trial.passed() ? result.right : result.wrong;
        verdict = verdict | SizeSet{size};
        if (!run.finished) continue;
        const auto same =
            std::ranges::find_if(firsts, [&](const Comparison* first) { return first->agreesWith(run.comparison); });
        const auto group = static_cast<std::size_t>(same - firsts.begin());
        if (group == firsts.size()) firsts.push_back(&run.comparison);
        result.agreeing.resize(firsts.size());
        result.agreeing[group] = result.agreeing[group] | SizeSet{size};
    }
}

/// The other ways in which a device may form subgroups of a size, where they make any difference.
void addVariations(std::vector<sim::Behaviour>& behaviours, std::uint32_t size,
                   const std::array<std::uint32_t, 3>& workgroup) {
    const std::uint32_t invocations = workgroup[0] * workgroup[1] * workgroup[2];
    // Intel says 32 and runs 8 or 16. Apple's and AMD's drivers under MoltenVK may halve the size.
    if (size == 32 && invocations > 8) behaviours.push_back({size, 8});
    if (size >= 8 && invocations > size / 2) behaviours.push_back({size, size / 2});
    if (size == 1 || invocations <= size) return;
    if (size > 2 && workgroup[0] > 1 && workgroup[0] < invocations)
        behaviours.push_back({size, 0, sim::LaneOrder::eTiles});
    behaviours.push_back({size, 0, sim::LaneOrder::eRoundRobin});
}

/// Whether the shader fails at a size even with full subgroups. The size need not be one that was claimed.
bool isWrongAt(Sweep& sweep, std::uint32_t size, const Verification& result) {
    const auto trial = std::ranges::find(result.sizes, size, [](const Trial& x) { return x.behaviour.size; });
    if (trial != result.sizes.end()) return !trial->passed();
    try {
        return !sweep.runAll({{size}}).front().trial.passed();
    } catch (const sim::Refusal&) {
        return true;
    }
}

void runVariations(Sweep& sweep, const Settings& settings, Verification& result) {
    std::vector<sim::Behaviour> behaviours;
    for (const SubgroupSize size : result.right)
        if (!sweep.workload().breaksFullClaim(size.value()))
            addVariations(behaviours, size.value(), sweep.workload().interface(size.value()).workgroupSize);
    // Failing with too few lanes is a matter of the size, which a claim rules out, and not of fullness.
    std::erase_if(behaviours,
                  [&](const sim::Behaviour& x) { return x.lanes != 0 && isWrongAt(sweep, x.lanes, result); });
    for (Sweep::Run& run : sweep.runAll(behaviours)) {
        const sim::Behaviour& behaviour = run.trial.behaviour;
        Variation& order = behaviour.order == sim::LaneOrder::eTiles ? result.tiles : result.roundRobin;
        (behaviour.lanes != 0 ? result.shortSubgroups : order).trials.push_back(std::move(run.trial));
    }
    // A size that the library is asked for is one that really runs.
    const bool pinned = settings.claim.sizes || !settings.claim.sizeConstants.empty();
    result.fullClaimed = settings.claim.full;
    result.shortSubgroups.counts = !settings.claim.full && (!pinned || settings.strict);
    result.tiles.counts = true;
    result.roundRobin.counts = settings.strict;
}

std::string verbsFor(SizeSet sizes, const Claim& claim) {
    const std::string least = std::to_string(sizes.smallest().value());
    std::string verbs = ".sizeBetween(" + least + ", " + std::to_string(sizes.largest().value()) + ")";
    if (!sizes.hasSeveral()) verbs = ".requireSize(" + least + ")";
    if (sizes == SizeSet::all()) verbs = ".anySize()";
    if (claim.full) verbs += ".fullSubgroups()";
    for (const std::uint32_t id : claim.sizeConstants) verbs += ".sizeConstant(" + std::to_string(id) + ")";
    return verbs;
}

/// Of the unbroken ranges of right sizes, takes the one that reaches the most devices.
void recommend(const ShaderFile& file, Claim claim, Verification& result) {
    claim.full = claim.full || result.shortSubgroups.failed();
    result.devices = std::size(vksg::devices::all);
    for (SizeSet rest = result.right; !rest.empty();) {
        SizeSet range{rest.smallest()};
        for (const SubgroupSize size : rest)
            if (size.value() == 2 * range.largest().value()) range = range | SizeSet{size};
        rest = rest - range;
        claim.sizes = range;
        const std::size_t reached = referenceDevicesReached(file, claim);
        if (reached < result.devicesReached) continue;
        result.devicesReached = reached;
        result.verbs = verbsFor(range, claim);
    }
}

/// A workgroup of one invocation is right at every size, and shows nothing.
std::optional<std::string> unsetWorkgroup(const ShaderFile& file, const Claim& claim) {
    const Candidate candidate{file, claim};
    if (!candidate.widened) return std::nullopt;
    return "local_size_x is 1 only by default. Give it with --spec " +
           std::to_string(candidate.pipeline.shader.workgroupConstants[0].value_or(0)) + "=N";
}

} // namespace

bool Trial::passed() const { return std::ranges::all_of(faults, &sim::Fault::note); }

bool Variation::failed() const { return !std::ranges::all_of(trials, &Trial::passed); }

Verification verifyAtAllSizes(const ShaderFile& file, const VerifyOptions& options, const Settings& settings) {
    Sweep sweep{file, options, settings};
    Verification result;
    result.shader = file.path;
    result.cannotTell = unsetWorkgroup(file, settings.claim).value_or(sweep.obstacle());
    runSizes(sweep,
             result.cannotTell.empty() ? settings.sizes : SizeSet{SizeSet::all().nearest(sweep.workload().reference())},
             result);
    if (result.cannotTell.empty()) runVariations(sweep, settings, result);
    sweep.describe(result);
    if (exitOf(result) == Exit::ePassed) result.cannotTell = sweep.doubt();
    if (result.sizes.empty()) result.cannotTell = "its workgroup does not divide into full subgroups of these sizes";
    if (!result.cannotTell.empty()) result.right = result.wrong = {};
    recommend(file, settings.claim, result);
    return result;
}

Exit exitOf(const Verification& result) {
    if (!result.cannotTell.empty()) return Exit::eNoAnswer;
    const auto fails = [](const Variation& variation) { return variation.counts && variation.failed(); };
    return passedIf(result.wrong.empty() && !fails(result.shortSubgroups) && !fails(result.tiles) &&
                    !fails(result.roundRobin));
}

} // namespace tools
