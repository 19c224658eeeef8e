#include "cli/verify/advice.hpp"

#include "report/sizes_text.hpp"
#include "support/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace tools {
namespace {

using verifier::Doubt;
using verifier::Verdict;
using Kind = Doubt::Kind;

constexpr std::size_t mostNames = 4;

/// For a shell.
std::string quoted(const std::string& word) {
    constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.,=+-@:";
    if (word.find_first_not_of(plain) == std::string::npos) return word;
    std::string text = "'";
    for (const char letter : word) text += letter == '\'' ? std::string{"'\\''"} : std::string{letter};
    return text + '\'';
}

std::string listed(std::vector<std::string> names, std::string_view last = " and ") {
    if (names.size() > mostNames + 1) {
        names[mostNames] = fmt::format("{} more", names.size() - mostNames);
        names.resize(mostNames + 1);
    }
    return join(std::vector<std::string_view>(names.begin(), names.end()), last);
}

std::string buffersText(const Doubt& doubt) {
    return fmt::format("buffer{} {}", doubt.buffers.size() == 1 ? "" : "s", listed(doubt.buffers));
}

std::string eachBuffer(const Doubt& doubt, std::string_view option) {
    std::vector<std::string> options;
    for (const std::string& buffer : std::span{doubt.buffers}.first(std::min(doubt.buffers.size(), mostNames)))
        options.push_back(fmt::format("{} {}", option, quoted(buffer)));
    return fmt::format("{}", fmt::join(options, " "));
}

/// What to give in the place of what was made up.
std::string askForInputs(const Doubt& doubt) {
    std::vector<std::string> options;
    options.reserve(doubt.pushConstants.size() + doubt.members.size() + doubt.buffers.size());
    for (const std::string& name : doubt.pushConstants) options.push_back("--push " + quoted(name + "=VALUE"));
    for (const std::string& name : doubt.members) options.push_back("--set " + quoted(name + "=VALUE"));
    for (const std::string& name : doubt.buffers) options.push_back("--buffer " + quoted(name + "=FILE"));
    if (options.empty()) return "Check --push, --spec, --buffer and --groups against what your program gives.";
    return fmt::format("Give what your program does, with {}.", listed(options));
}

std::string groupsText(const Verdict& verdict) {
    std::vector<std::string> groups;
    groups.reserve(verdict.agreeing.size());
    for (const vksg::SizeSet group : verdict.agreeing) groups.push_back(sizesText(group));
    return fmt::format("There are {} different results, at sizes {}.", groups.size(), fmt::join(groups, " | "));
}

bool hasOtherResults(const Conclusion& conclusion, const Doubt& doubt) {
    return conclusion.verdict.effort.comparedBuffers > doubt.buffers.size();
}

std::string settle(const Conclusion& conclusion, const Doubt& doubt) {
    constexpr std::string_view askForReference = "Name a size at which you have seen it work, with --reference N.";
    constexpr std::string_view askForTruth = "claim one size with --size N, and give its results with --expect";
    switch (doubt.kind) {
    case Kind::eNoSizeFits: return "Claim other sizes, or change the workgroup.";
    case Kind::eWorkgroupUnset:
    case Kind::eInputUnread:
    case Kind::eInputIgnored:
        return fmt::format("Give the value that your program uses, with --spec {}=VALUE.", doubt.constant.id);
    case Kind::eMostlyOutside:
        return "Give the extent that your program uses with --image, and its values with --push or --set.";
    case Kind::eNeverEnds: return "Raise --max-steps, or give inputs with which it ends.";
    case Kind::eAllScratch: return fmt::format("Leave a buffer out of --scratch, or {}.", askForTruth);
    case Kind::eWorkgroupsCollide:
        return fmt::format("Say how many workgroups your program dispatches, with --groups 1 or --groups N{}.",
                           conclusion.verdict.basis == verifier::Basis::eNone
                               ? ", and name a size at which you have seen it work, with --reference N"
                               : "");
    case Kind::eOrderOfAtomics:
        return fmt::format("Add {} if it holds records in any order, or {} to leave it out.",
                           eachBuffer(doubt, "--unordered"), eachBuffer(doubt, "--scratch"));
    case Kind::eLayoutFollowsSize:
        return fmt::format(
            "If that is meant, {}.{}",
            hasOtherResults(conclusion, doubt) ? "add " + eachBuffer(doubt, "--scratch")
                                               : fmt::format("{}, since {} would leave nothing to compare", askForTruth,
                                                             eachBuffer(doubt, "--scratch")),
            conclusion.job.reference ? "" : " If not, name a size at which you have seen it work, with --reference N.");
    case Kind::eSizesDisagree:
        return doubt.buffers.empty() ? std::string{askForReference}
                                     : fmt::format("{} If {} may follow the size, add {} instead.", askForReference,
                                                   buffersText(doubt), eachBuffer(doubt, "--scratch"));
    default: return askForInputs(doubt);
    }
}

} // namespace

std::string reasonForDoubt(const Conclusion& conclusion) {
    const Verdict& verdict = conclusion.verdict;
    if (!verdict.doubt) return "";
    const Doubt& doubt = *verdict.doubt;
    switch (doubt.kind) {
    case Kind::eNoSizeFits: return "The shader cannot be given any of these sizes.";
    case Kind::eWorkgroupUnset:
        return fmt::format("local_size_x is 1 only by the default of {}.", constantText(doubt.constant));
    case Kind::eInputUnread:
        return fmt::format("The shader never read {}, because {} kept its default.", buffersText(doubt),
                           constantText(doubt.constant));
    case Kind::eInputIgnored:
        return fmt::format("Its results did not follow its inputs, and code did not run because {} kept its default.",
                           constantText(doubt.constant));
    case Kind::eNothingChanged: return "No input led the shader to change any buffer.";
    case Kind::eUnsuitable:
        return doubt.sighting ? "What was made up may not suit the shader, so this is not held against it."
                              : "With what was made up, the shader takes too long.";
    case Kind::eNothingWritten: return "The shader wrote to no buffer.";
    case Kind::eMostlyOutside: return "The shader reached far outside a made-up image, where nothing can be compared.";
    case Kind::eNothingFinite: return "Its results were not finite, and one NaN is as good as another.";
    case Kind::eSubgroupsUnreached: return "The shader reached none of its subgroup operations.";
    case Kind::eNeverEnds: return "The shader did not end, which leaves no results to compare.";
    case Kind::eAllScratch: return "--scratch leaves no buffer to compare.";
    case Kind::eExpectedOfMadeUp: return "No size gives what is expected, but some of the inputs were made up.";
    case Kind::eWorkgroupsCollide:
        return "Several workgroups collide, which is a fault unless the shader is dispatched once.";
    case Kind::eOrderOfAtomics:
        return fmt::format("The order of atomics changes what is in {}, so it could not be compared.",
                           buffersText(doubt));
    case Kind::eLayoutFollowsSize:
        return fmt::format("{} Each subgroup seems to have its own place in {}.", groupsText(verdict),
                           buffersText(doubt));
    case Kind::eSizesDisagree: return groupsText(verdict) + " Nothing shows which is right.";
    }
    return "";
}

std::string nextStep(const Conclusion& conclusion) {
    const Verdict& verdict = conclusion.verdict;
    if (verdict.doubt && (verdict.answer == verifier::Answer::eUndecided || verdict.wrong.empty()))
        return settle(conclusion, *verdict.doubt);
    if (!conclusion.verbs.empty()) {
        return fmt::format("Use {}, which {} of {} reference devices can give.", conclusion.verbs,
                           conclusion.devicesReached, conclusion.devices);
    }
    if (verdict.answer == verifier::Answer::ePassed && verdict.basis == verifier::Basis::eClaim &&
        verdict.comparedWithNothing)
        return "To check its results too, give them with --expect BUFFER=FILE.";
    if (!verdict.right.empty() && verdict.assumesLaneOrder)
        return "No verb fixes the order of lanes. Take positions from gl_SubgroupID and gl_SubgroupInvocationID.";
    if (!verdict.right.empty() && verdict.needsFull)
        return "Make local_size_x a multiple of the subgroup size, so that full subgroups can be asked for.";
    const bool isOwnFault = std::ranges::any_of(verdict.sizes, [&](const verifier::Trial& trial) {
        return std::ranges::any_of(trial.sightings, [&](const verifier::Sighting& sighting) {
            return !sighting.comparedWith && conclusion.job.waivers.isFault(sighting.finding);
        });
    });
    if (isOwnFault || verdict.basis == verifier::Basis::eExpected)
        return "Mend the first fault, which may be the cause of any others.";
    return "Leave out --size to find the sizes that it is right at.";
}

std::string optionsToReproduce(const verifier::Sighting& sighting) {
    std::vector<std::string> options;
    const verifier::MadeUp& input = sighting.input;
    if (input.fill)
        options.push_back(fmt::format("--fill{}{}", input.fill->name.starts_with('-') ? '=' : ' ', input.fill->name));
    if (input.groups) options.push_back("--groups " + dispatchText(*input.groups, ","));
    if (input.length) options.push_back(fmt::format("--length {}", *input.length));
    for (const auto& [isPushConstant, member, value] : input.values)
        options.push_back(
            fmt::format("{} {}", isPushConstant ? "--push" : "--set", quoted(fmt::format("{}={}", member, value))));
    return fmt::format("{}", fmt::join(options, " "));
}

std::string constantText(const verifier::UnsetConstant& constant) {
    return fmt::format("specialization constant {}{}", constant.id,
                       constant.name.empty() ? "" : " (" + constant.name + ")");
}

std::string dispatchText(const verifier::Groups& groups, std::string_view separator) {
    std::span<const std::uint32_t> counts = groups;
    while (counts.size() > 1 && counts.back() == 1) counts = counts.first(counts.size() - 1);
    return fmt::format("{}", fmt::join(counts, separator));
}

} // namespace tools
