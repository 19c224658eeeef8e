#include "cli/verify/report.hpp"
#include "report/finding_text.hpp"
#include "report/sizes_text.hpp"
#include "support/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace tools {
namespace {

using verifier::Choice;
using verifier::Doubt;
using verifier::Verdict;

constexpr std::size_t mostNames = 4;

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

std::string listed(std::span<const Choice> choices, const auto& textOf, std::string_view last = " and ") {
    std::vector<std::string> texts(choices.size());
    std::ranges::transform(choices, texts.begin(), textOf);
    return listed(texts, last);
}

std::string nameOf(const Choice& choice) {
    return choice.kind == Choice::Kind::eConstant && choice.name.empty() ? "constant " + choice.target : choice.name;
}

std::string optionOf(const Choice& choice) {
    constexpr std::array options{"--fill", "--groups", "--length", "--push", "--set", "--spec"};
    const std::string word = quoted(choice.target.empty() ? choice.value : choice.target + '=' + choice.value);
    return fmt::format("{}{}{}", options.at(static_cast<std::size_t>(choice.kind)), word.starts_with('-') ? '=' : ' ',
                       word);
}

/// Returns the option with which the user can replace a generated input value by the real one.
std::string optionToGive(Choice choice) {
    if (choice.kind == Choice::Kind::eFill) return "--buffer " + quoted(choice.target + "=FILE");
    choice.value = "VALUE";
    return optionOf(choice);
}

/// For each Doubt::Kind, in order: the text that says why a size is undecided, and the advice that resolves it.
constexpr std::array<std::array<std::string_view, 2>, 18> doubtTexts{{
    {"The shader cannot be given any of these sizes.", "Claim other sizes, or change the workgroup."},
    {"--scratch leaves no buffer to compare.", "Leave a buffer out of --scratch, or give the results with --expect."},
    {"What was made up may not suit the shader, so this is not held against it.", "{give}"},
    {"With what was made up, the shader takes too long.", "{give} If it only needs longer, raise --budget."},
    {"No input led the shader to change any buffer.", "{give}"},
    {"Its results were not finite, and one NaN is as good as another.", "{give}"},
    {"The shader reached far outside a made-up image, where nothing can be compared.",
     "Give the extent that your program uses with --image, and its values with --push or --set."},
    {"No size gives what is expected, but some of the inputs were made up.", "{give}"},
    {"Several workgroups collide, which is a fault unless the shader is dispatched once.",
     "Say how many workgroups your program dispatches, with --groups 1 or --groups N. {reference}"},
    {"This is a fault unless your program never passes such a value for {names}.", "{give}"},
    {"Code that depends on subgroups never ran.", "{give} If your program never runs it either, add --allow {waiver}."},
    {"The order of atomics changes what is in {names}, so it could not be compared.",
     "Add {unordered} if it holds records in any order, or {scratch} to leave it out. {reference}"},
    {"Only some sizes cope with an infinity or a NaN in the input.", "If your program passes none, add --fill random."},
    {"No input gave results that could be compared at these sizes.", "{give}"},
    {"The sizes agree only while {names} is sorted.", "Add {sorted} if it always is, and --fill random if it is not."},
    {"{groups} The dispatch, or each subgroup's share of {names}, seems to follow the size.",
     "Claim one size with --size N and give its results with --expect, or add {scratch} to leave it out."},
    {"{groups} Nothing shows which is right.", "{reference} If {names} may follow the size, add {scratch} instead."},
    {"Its results were compared with nothing, since no other size shares them.",
     "{reference} You can also give the results with --expect BUFFER=FILE."},
}};

std::string doubtText(const Conclusion& conclusion, std::size_t part) {
    const Verdict& verdict = conclusion.verdict;
    if (!verdict.doubt) return "";
    const auto& [kind, example, choices] = *verdict.doubt;
    std::vector<std::string> groups(verdict.agreeing.size());
    std::ranges::transform(verdict.agreeing, groups.begin(), sizesText);
    const auto each = [&all = choices](const std::string& option, const std::string& end = "") {
        return listed(all, [&](const Choice& choice) { return option + quoted(choice.target + end); });
    };
    const std::string text = fmt::format(
        fmt::runtime(doubtTexts.at(static_cast<std::size_t>(kind)).at(part)),
        fmt::arg("names", listed(choices, nameOf)),
        fmt::arg("give", choices.empty()
                             ? "Check --push, --spec, --buffer and --groups against what your program gives."
                             : fmt::format("Give what your program does, with {}.", listed(choices, optionToGive))),
        fmt::arg("reference",
                 conclusion.job.reference ? "" : "Name a size at which you have seen it work, with --reference N."),
        fmt::arg("groups",
                 fmt::format("There are {} different results, at sizes {}.", groups.size(), fmt::join(groups, " | "))),
        fmt::arg("waiver", example ? quoted(waiverFor(example->finding)) : ""), fmt::arg("scratch", each("--scratch ")),
        fmt::arg("unordered", each("--unordered ")), fmt::arg("sorted", each("--fill ", "=sorted")));
    return std::string{trim(text)};
}

} // namespace

std::string reasonForDoubt(const Conclusion& conclusion) { return doubtText(conclusion, 0); }

std::string nextStep(const Conclusion& conclusion) {
    const Verdict& verdict = conclusion.verdict;
    if (verdict.doubt && (verdict.answer == verifier::Answer::eUndecided || verdict.wrong.empty()))
        return doubtText(conclusion, 1);
    std::string text;
    if (!conclusion.verbs.empty())
        text = fmt::format("Use {}, which {} of {} reference devices can give.", conclusion.verbs,
                           conclusion.devicesReached, conclusion.devices);
    if (conclusion.devicesByEmulation != 0)
        text += fmt::format(" Add .orEmulate() to reach {} more.", conclusion.devicesByEmulation);
    if (std::ranges::any_of(verdict.variations,
                            [](const auto& x) { return x.failed && x.counts && x.behaviour.lanes == 0; }))
        text += " No verb fixes the order of lanes, so on the drivers above, take positions from gl_SubgroupID and "
                "gl_SubgroupInvocationID.";
    if (!text.empty()) return std::string{trim(text)};
    if (verdict.right.hasSeveral() && verdict.needsFull)
        return "Make local_size_x a multiple of the subgroup size, so that full subgroups can be asked for.";
    return "Mend the first fault, which may be the cause of any others.";
}

std::string assumptionText(const verifier::Counterexample& assumption) {
    const std::map<std::string_view, std::string_view> promises{{"out-of-bounds", "leads out of bounds"},
                                                                {"race", "sends two invocations to one place"},
                                                                {"undefined", "makes a value undefined"},
                                                                {"endless", "keeps a loop from ending"}};
    const auto promise = promises.find(assumption.finding.kind);
    return fmt::format("assumes that no value of {} {} ({})",
                       assumption.causes.empty() ? "the input" : listed(assumption.causes, nameOf, " or "),
                       promise != promises.end() ? promise->second : "leads to this fault",
                       placeText(assumption.finding.place));
}

std::string_view goalText(const verifier::UnmetGoal& goal) {
    constexpr std::array<std::string_view, verifier::Event::eEventCount> texts{
        "never ran",
        "",
        "",
        "never went round twice in its first invocation",
        "never went round twice in its last invocation",
        "was never true in all lanes",
        "was never false in all lanes",
        "was never mixed",
        "never differed between two subgroups"};
    return texts.at(goal.event);
}

std::string optionsToReproduce(const verifier::Counterexample& example) {
    std::vector<std::string> options(example.input.size());
    std::ranges::transform(example.input, options.begin(), optionOf);
    return fmt::format("{}", fmt::join(options, " "));
}

} // namespace tools
