#include "cli/verify/report.hpp"
#include "report/finding_text.hpp"
#include "report/sizes_text.hpp"
#include "support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

namespace tools {
namespace {

using namespace verifier;

constexpr std::size_t mostFaults = 3;
constexpr std::size_t mostNotes = 3;
constexpr std::size_t mostUnmet = 5;

std::string paragraph(const std::string& text) { return wrap(printable(text), 0); }

/// One fault or warning, and all the subgroup sizes that have it. The details come from the size nearest to 32.
struct Entry {
    const Counterexample* example;
    SizeSet sizes;
    std::size_t rank; ///< How many faults preceded this one in its run. The first often causes the others.
    Severity severity;
};

std::vector<Entry> gather(const Conclusion& conclusion) {
    std::map<std::uint64_t, Entry> byIdentity;
    for (const auto& [size, examples] : conclusion.verdict.findings) {
        std::size_t rank = 0;
        for (const Counterexample& example : examples) {
            const Severity severity = conclusion.job.waivers.severityOf(example.finding);
            Entry& entry = byIdentity[example.finding.identity];
            const SizeSet sizes = entry.sizes | SizeSet{size};
            if (sizes.nearest(32) == size) entry = {&example, {}, rank, severity};
            entry.sizes = sizes;
            rank += severity == Severity::eFault ? 1 : 0;
        }
    }
    std::vector<Entry> entries;
    entries.reserve(byIdentity.size());
    for (const auto& [identity, entry] : byIdentity) entries.push_back(entry);
    std::ranges::sort(entries, {}, [](const Entry& entry) {
        const Finding& finding = entry.example->finding;
        const auto distance = std::abs(static_cast<int>(entry.sizes.nearest(32).log2()) - 5);
        return std::tuple{entry.severity,
                          entry.rank,
                          finding.place.instruction == 0,
                          distance,
                          finding.place.instruction,
                          std::string_view{finding.message}};
    });
    return entries;
}

std::string exampleText(const Counterexample& example, Severity severity, std::string remark, bool withOptions) {
    const Finding& finding = example.finding;
    if (finding.kind == name(sim::FaultKind::eEndless)) remark += " If it only needs longer, raise --max-steps.";
    std::string text = findingText(finding, severity, trim(remark));
    const std::string options = withOptions ? optionsToReproduce(example) : "";
    return options.empty() ? text : fmt::format("{}    For this input alone, add {}\n", text, printable(options));
}

std::string remarkOf(const Entry& entry) {
    const Finding& finding = entry.example->finding;
    const bool isDifference = finding.kind == name(sim::FaultKind::eDiffers);
    std::string times;
    if (finding.count > 1) times = fmt::format("{} {}", finding.count, isDifference ? "values differ" : "times");
    if (!entry.sizes.hasSeveral())
        return fmt::format("At size {}{}.", sizesText(entry.sizes), times.empty() ? "" : ", " + times);
    return fmt::format("At sizes {}. This is size {}{}.", sizesText(entry.sizes), entry.sizes.nearest(32).value(),
                       times.empty() ? "" : ", " + times);
}

/// Describes the first few faults (or warnings, if there is no fault), and says how many more --json lists.
std::string findingsText(const Conclusion& conclusion) {
    const std::vector<Entry> entries = gather(conclusion);
    const auto count = [&](Severity severity) {
        return static_cast<std::size_t>(std::ranges::count(entries, severity, &Entry::severity));
    };
    const std::size_t faults = count(Severity::eFault);
    const std::size_t shown = faults != 0 ? std::min(faults, mostFaults) : std::min(count(Severity::eNote), mostNotes);
    std::string text;
    bool lacksLine = false;
    for (const Entry& entry : std::span{entries}.first(shown)) {
        text += exampleText(*entry.example, entry.severity, remarkOf(entry), text.empty() && faults != 0);
        const Place& place = entry.example->finding.place;
        lacksLine = lacksLine || (place.line == 0 && place.instruction != 0);
    }
    std::vector<std::string> rest;
    const std::size_t notes = count(Severity::eNote) - (faults == 0 ? shown : 0);
    if (faults > shown) rest.push_back(counted(faults - shown, "more fault"));
    if (notes != 0) rest.push_back(counted(notes, faults == 0 ? "more note" : "note"));
    if (count(Severity::eAllowed) != 0) rest.push_back(counted(count(Severity::eAllowed), "allowed finding"));
    if (!rest.empty())
        text += paragraph(
            fmt::format("--json lists {}.", join(std::vector<std::string_view>(rest.begin(), rest.end()), " and ")));
    return lacksLine ? text + "Compile the shader with -g to see the lines.\n" : text;
}

std::string doubtSection(const Conclusion& conclusion) {
    const std::optional<Doubt>& doubt = conclusion.verdict.doubt;
    if (!doubt) return "";
    std::string reason = paragraph(reasonForDoubt(conclusion));
    if (!doubt->example) return reason;
    return reason + exampleText(*doubt->example, Severity::eFault, "", doubt->kind != Doubt::Kind::eSizesDisagree);
}

/// Returns the most serious failure that `isMeant` accepts, among runs with partly filled subgroups or reordered lanes.
const Variation* worstFailure(const Verdict& verdict, const auto& isMeant) {
    const auto key = [](const Variation& x) {
        return std::tuple{x.counts, !x.drivers.empty(),
                          x.behaviour.size <= 32 ? x.behaviour.size : 1024 / x.behaviour.size / 2};
    };
    const Variation* worst = nullptr;
    for (const Variation& variation : verdict.variations) {
        if (variation.failed && isMeant(variation) && (worst == nullptr || key(variation) > key(*worst)))
            worst = &variation;
    }
    return worst;
}

std::string variationText(const Conclusion& conclusion, const Variation* variation, std::string_view what) {
    if (variation == nullptr) return "";
    const auto [size, lanes, order] = variation->behaviour;
    const std::string who = variation->drivers.empty()
                                ? "Vulkan allows that, but no GPU is known to do it."
                                : fmt::format("That is known of {}.", fmt::join(variation->drivers, "; "));
    std::string text = paragraph(fmt::format("{} {} {}", variation->counts ? "It" : "Note: it", what, who));
    if (!variation->counts) return text;
    const Counterexample& first = *std::ranges::find_if(variation->findings, [&](const Counterexample& example) {
        return conclusion.job.waivers.isFault(example.finding);
    });
    const std::string when = lanes != 0 ? fmt::format("When gl_SubgroupSize is {} and {} lanes run.", size, lanes)
                                        : fmt::format("At size {}.", size);
    return text + exampleText(first, Severity::eFault, when, conclusion.verdict.wrong.empty());
}

std::string variationsText(const Conclusion& conclusion) {
    const Verdict& verdict = conclusion.verdict;
    const Variation* order = worstFailure(verdict, [](const Variation& x) { return x.behaviour.lanes == 0; });
    const Variation* lanes = conclusion.job.full
                                 ? nullptr
                                 : worstFailure(verdict, [](const Variation& x) { return x.behaviour.lanes != 0; });
    const bool inTiles = order != nullptr && order->behaviour.order == sim::LaneOrder::eTiles;
    const std::string ofOrder =
        variationText(conclusion, order,
                      inTiles ? "fails when a subgroup is a tile of the workgroup, and not consecutive invocations."
                              : "fails when neighbouring invocations are in different subgroups.");
    const std::string ofLanes = variationText(
        conclusion, lanes, "needs full subgroups: it fails when fewer lanes run than gl_SubgroupSize says.");
    return inTiles ? ofOrder + ofLanes : ofLanes + ofOrder;
}

std::string unmetText(const Verdict& verdict) {
    std::string text = verdict.coverage.unmet.empty() ? "" : "The search did not meet these goals:\n";
    for (const UnmetGoal& goal :
         std::span{verdict.coverage.unmet}.first(std::min(verdict.coverage.unmet.size(), mostUnmet))) {
        const std::string_view source = trim(goal.place.source.empty() ? goal.place.assembly : goal.place.source);
        text += fmt::format("    {} {} at {}: {}\n", placeText(goal.place), goalText(goal), sizesText(goal.sizes),
                            printable(source, screenWidth / 2));
    }
    if (verdict.coverage.unmet.size() > mostUnmet)
        text += fmt::format("    --json lists {} more.\n", verdict.coverage.unmet.size() - mostUnmet);
    return verdict.coverage.lacksWorkgroups ? text + "No input worked with more than one workgroup.\n" : text;
}

std::string coverageText(const Verdict& verdict) {
    const Coverage& coverage = verdict.coverage;
    if (coverage.inputs + coverage.setAside == 0) return "";
    std::vector<std::string> groups;
    groups.reserve(coverage.groups.size());
    for (const auto [x, y, z] : coverage.groups)
        groups.push_back(y * z == 1 ? std::to_string(x) : fmt::format("{}x{}x{}", x, y, z));
    std::string text =
        fmt::format("Tried {} at {}",
                    counted(coverage.inputs + coverage.setAside, coverage.madeUp.empty() ? "input" : "made-up input"),
                    sizesText(coverage.sizes));
    if (coverage.groupsFollowSize) text += " in as many workgroups as gave each size the same work";
    else if (!groups.empty())
        text += fmt::format(" in {} workgroup{}",
                            join(std::vector<std::string_view>(groups.begin(), groups.end()), " and "),
                            groups == std::vector<std::string>{"1"} ? "" : "s");
    if (coverage.setAside != 0 && coverage.inputs != 0)
        text += fmt::format(", of which {} gave no usable result", coverage.setAside);
    if (coverage.inputs != 0 && verdict.coverage.unmet.empty()) text += ", and met every goal";
    return paragraph(text + (coverage.outOfBudget ? ". The search ended at its budget, which --budget raises." : "."));
}

std::string conditionsOf(const Verdict& verdict) {
    const auto fails = [&](bool isShort) {
        return std::ranges::any_of(verdict.variations, [&](const Variation& x) {
            return x.counts && x.failed && (x.behaviour.lanes != 0) == isShort;
        });
    };
    if (fails(true)) return fails(false) ? " only with full subgroups in index order" : " only with full subgroups";
    return fails(false) ? " only with lanes in index order" : "";
}

} // namespace

std::string headlineOf(const Conclusion& conclusion) {
    const Verdict& verdict = conclusion.verdict;
    const std::string shader = printable(conclusion.job.shader);
    std::string remark = verdict.comparedWithNothing && !verdict.right.empty()
                             ? fmt::format(". Its results at {} were compared with nothing", sizesText(verdict.right))
                             : "";
    if (verdict.sizeConstants != conclusion.job.sizeConstants)
        remark = fmt::format(", if constant {} is set to the size{}", verdict.sizeConstants[0], remark);
    if (verdict.answer == Answer::ePassed && verdict.wrong.empty())
        return fmt::format("{}: no fault found at {}{}", shader, sizesText(verdict.right), remark);
    if (verdict.right.empty() && verdict.wrong.empty() && verdict.answer == Answer::eFailed &&
        !conclusion.job.waivers.isStrict())
        return fmt::format("{} is wrong somewhere in {}", shader, sizesText(verdict.undecided));
    std::vector<std::string> parts;
    if (!verdict.right.empty())
        parts.push_back(fmt::format("right at {}{}", sizesText(verdict.right), conditionsOf(verdict)));
    if (!verdict.wrong.empty()) parts.push_back("wrong at " + sizesText(verdict.wrong));
    if (!verdict.undecided.empty()) parts.push_back("undecided at " + sizesText(verdict.undecided));
    if (conclusion.job.waivers.isStrict() && !verdict.assumptions.empty())
        parts.emplace_back("not free of assumptions");
    if (parts.empty()) return shader + " cannot be run";
    return fmt::format("{} is {}{}", shader, join(std::vector<std::string_view>(parts.begin(), parts.end()), ", and "),
                       remark);
}

std::string caveatsOf(const Conclusion& conclusion) {
    const Verdict& verdict = conclusion.verdict;
    std::string text;
    for (const Counterexample& assumption : verdict.assumptions) {
        text += fmt::format("It {}.\n", printable(assumptionText(assumption)));
        text += fmt::format("    With what was made up, {}.\n", printable(assumption.finding.message));
    }
    if (verdict.basis == Basis::eClaim) text += "Sizes that are not claimed give other results.\n";
    return text + unmetText(verdict) + needlessWaiversText(verdict.needlessWaivers);
}

std::string textOf(const Conclusion& conclusion) {
    const Verdict& verdict = conclusion.verdict;
    constexpr std::array colours{Colour::eGreen, Colour::eRed, Colour::eYellow};
    const std::string findings = findingsText(conclusion);
    const std::string doubt = doubtSection(conclusion);
    const std::string variations = variationsText(conclusion);
    std::string remarks = caveatsOf(conclusion);
    for (const auto& [sizes, reason] : verdict.coverage.leftOut)
        remarks += paragraph(fmt::format("{} {} left out. {}", sizes.hasSeveral() ? "Sizes" : "Size",
                                         sizesText(sizes) + (sizes.hasSeveral() ? " are" : " is"), reason));
    const std::array parts = verdict.wrong.empty() ? std::array{doubt, variations, findings, remarks}
                                                   : std::array{findings, doubt, variations, remarks};
    std::string text = paint(colours.at(static_cast<std::size_t>(verdict.answer)), headlineOf(conclusion) + '.') + '\n';
    for (const std::string& part : parts) text += part.empty() ? "" : '\n' + part;
    return fmt::format("{}\n{}{}", text, coverageText(verdict), paragraph(nextStep(conclusion)));
}

} // namespace tools
