#include "cli/verify/report.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace tools {
namespace {

using vksg::SizeSet;
using vksg::SubgroupSize;

constexpr std::size_t mostPlaces = 8;

/// "1..8, 32"
std::string ranges(SizeSet sizes) {
    std::string text;
    std::uint32_t first = 0;
    for (const SubgroupSize size : sizes) {
        if (first == 0) first = size.value();
        if (const auto next = SubgroupSize::from(std::uint64_t{2} * size.value()); next && sizes.contains(*next))
            continue;
        text += (text.empty() ? "" : ", ") + interval(std::exchange(first, 0), size.value());
    }
    return text;
}

SizeSet sizeOf(const Trial& trial) { return {SizeSet::all().nearest(trial.behaviour.size)}; }

std::string paragraph(const std::string& text) { return "  " + wrap(printable(text), 2); }

std::string placeText(const sim::Place& place) {
    if (place.line == 0) return place.function.empty() ? "" : "in " + place.function + "()";
    return place.file + ":" + std::to_string(place.line) + (place.source.empty() ? "" : ": " + place.source);
}

/// One fault, at all the sizes that have it. It is told as the size nearest to the reference had it.
struct Finding {
    const sim::Fault* fault;
    std::uint32_t size;
    SizeSet sizes;
    std::ptrdiff_t rank; ///< How many faults came before it. The first at each size is likely the cause of the rest.
};

std::vector<Finding> gather(const Verification& result) {
    std::vector<Finding> findings;
    for (const Trial& trial : result.sizes) {
        for (const sim::Fault& fault : trial.faults) {
            auto same = std::ranges::find_if(findings, [&](const Finding& other) {
                return other.fault->kind == fault.kind && other.fault->note == fault.note &&
                       other.fault->place.instruction == fault.place.instruction && other.fault->origin == fault.origin;
            });
            const std::ptrdiff_t rank = &fault - trial.faults.data();
            if (same == findings.end()) same = findings.insert(same, {&fault, trial.behaviour.size, {}, rank});
            if (trial.behaviour.size <= result.reference.value_or(32))
                *same = {&fault, trial.behaviour.size, same->sizes, rank};
            same->sizes = same->sizes | sizeOf(trial);
        }
    }
    std::ranges::sort(findings, {}, [](const Finding& finding) {
        return std::tuple{finding.fault->note, finding.rank, finding.sizes.smallest().value(), finding.size};
    });
    return findings;
}

/// The rest of a line that is filled up to `indent`, and the place below it.
std::string faultText(const sim::Fault& fault, const std::string& circumstance, std::size_t indent) {
    const bool differs = fault.kind == sim::FaultKind::eDiffers;
    std::string text = std::string{sim::name(fault.kind)} + ": ";
    if (fault.note) text = differs ? "note: " : "note: " + text;
    text += (differs ? "" : circumstance) + fault.message;
    if (fault.count > 1) text += " (" + std::to_string(fault.count) + (differs ? " values differ)" : " times)");
    if (fault.kind == sim::FaultKind::eEndless) text += ". If it only needs more, raise --max-steps";
    const std::string place = placeText(fault.place);
    return wrap(printable(text), indent) +
           (place.empty() ? "" : std::string(indent + 2, ' ') + printable(place, 2 * screenWidth) + "\n");
}

std::string findingsText(const Verification& result) {
    const std::vector<Finding> findings = gather(result);
    const std::span shown = std::span{findings}.first(std::min(findings.size(), mostPlaces));
    std::size_t column = 0;
    for (const Finding& finding : shown) column = std::max(column, ranges(finding.sizes).size() + 2);
    std::string text;
    for (const auto& [fault, size, sizes, rank] : shown)
        text += "  " + pad(ranges(sizes), column) +
                faultText(*fault, sizes.hasSeveral() ? "at size " + std::to_string(size) + ", " : "", column + 2);
    if (shown.size() < findings.size())
        text += paragraph("--json lists " + counted(findings.size() - shown.size(), "more place") + ".");
    if (std::ranges::any_of(shown, [](const Finding& x) {
            return x.fault->kind != sim::FaultKind::eDiffers && x.fault->place.line == 0;
        }))
        text += paragraph("Compile the shader with -g to see the lines.");
    return text;
}

/// Sizes that fail only by the comparison with the reference size.
SizeSet onlyDiffering(const Verification& result) {
    SizeSet clean;
    for (const Trial& trial : result.sizes)
        if (std::ranges::all_of(trial.faults,
                                [](const sim::Fault& x) { return x.note || x.kind == sim::FaultKind::eDiffers; }))
            clean = clean | sizeOf(trial);
    return result.reference ? clean & result.wrong : SizeSet{};
}

bool referenceHasFaults(const Verification& result) {
    return result.reference && result.wrong.contains(SizeSet::all().nearest(*result.reference));
}

/// Sizes that only differ, and agree with each other. One size alone counts if the reference has faults.
SizeSet rivalsOfReference(const Verification& result) {
    const SizeSet differing = onlyDiffering(result);
    SizeSet rivals;
    for (const SizeSet group : result.agreeing) {
        const SizeSet rival = group & differing;
        if (rival.hasSeveral() || (!rivals.hasSeveral() && !rival.empty() && referenceHasFaults(result)))
            rivals = rival;
    }
    return rivals;
}

std::string agreementText(const Verification& result) {
    if (result.agreeing.size() < 2) return "";
    std::string text;
    for (const SizeSet group : result.agreeing)
        if (group.hasSeveral())
            text += text.empty() ? "Sizes " + ranges(group) + " agree with each other" : "; so do " + ranges(group);
    text += text.empty() ? "No two sizes agree with each other." : ".";
    if (const SizeSet rivals = rivalsOfReference(result); !rivals.empty())
        text += " If the results at " + ranges(rivals) + " are the right ones, add --reference " +
                std::to_string(rivals.nearest(32).value()) + ".";
    return paragraph(text);
}

/// The failure nearest to size 32.
std::string variationText(const Variation& variation, const std::string& what) {
    const Trial* shown = nullptr;
    for (const Trial& trial : variation.trials)
        if (!trial.passed() && (shown == nullptr || trial.behaviour.size <= 32)) shown = &trial;
    if (shown == nullptr) return "";
    const sim::Behaviour& behaviour = shown->behaviour;
    const std::string size = std::to_string(behaviour.size);
    const std::string when = behaviour.lanes != 0 ? "When gl_SubgroupSize is " + size + " and " +
                                                        std::to_string(behaviour.lanes) + " lanes run:"
                                                  : "At size " + size + ":";
    return paragraph((variation.counts ? "It " : "Note: it ") + what + " " + when) + "    " +
           faultText(*std::ranges::find(shown->faults, false, &sim::Fault::note), "", 4);
}

std::string unreachedText(const std::vector<sim::SubgroupOperation>& unreached) {
    if (unreached.empty()) return "";
    std::string text = paragraph("These inputs never reached " + counted(unreached.size(), "subgroup operation") + ":");
    for (const auto& [name, place] : std::span{unreached}.first(std::min(unreached.size(), mostPlaces)))
        text += "    " + printable(name + " " + placeText(place), 2 * screenWidth) + "\n";
    return unreached.size() > mostPlaces ? text + "    --json lists the rest.\n" : text;
}

std::string madeUpText(const std::vector<std::string>& buffers) {
    if (buffers.empty()) return "";
    std::string text;
    for (const std::string& buffer : buffers) text += (text.empty() ? "" : ", ") + buffer;
    return paragraph("Buffers that were made up: " + printable(text, 4 * screenWidth) + ".");
}

} // namespace

std::string verifyHeadline(const Verification& result) {
    const std::string shader = printable(result.shader);
    if (!result.cannotTell.empty()) return shader + " cannot be judged";
    if (result.right.empty()) {
        // No size vouches for the reference, and its own faults may or may not have spoiled its results.
        const SizeSet open = referenceHasFaults(result) ? onlyDiffering(result) : SizeSet{};
        return shader + " is wrong at " + ranges(result.wrong - open) +
               (open.empty() ? "" : ", which leaves nothing sure to compare " + ranges(open) + " with");
    }
    if (exitOf(result) == Exit::ePassed)
        return shader + ": no fault found at " + ranges(result.right) + " with these inputs";
    std::string conditions;
    if (result.shortSubgroups.counts && result.shortSubgroups.failed()) conditions = " with full subgroups";
    if (result.tiles.failed() || (result.roundRobin.counts && result.roundRobin.failed()))
        conditions += " in index order";
    if (result.wrong.empty()) return shader + " is right at " + ranges(result.right) + ", but only" + conditions;
    return shader + " is right at " + ranges(result.right) + conditions + ", and wrong at " + ranges(result.wrong);
}

std::string verifyText(const Verification& result) {
    const std::array colours{Colour::eGreen, Colour::eRed, Colour::eYellow};
    std::string text = paint(colours.at(static_cast<std::size_t>(exitOf(result))), verifyHeadline(result)) + "\n";
    if (!result.cannotTell.empty()) text += paragraph("These runs cannot tell, since " + result.cannotTell + ".");
    text += findingsText(result) + agreementText(result);
    if (!result.notFull.empty())
        text += paragraph("The workgroup does not divide into full subgroups of " + ranges(result.notFull) +
                          ", so --full rules that out.");
    if (!result.fullClaimed)
        text += variationText(result.shortSubgroups,
                              "needs full subgroups, which Intel and MoltenVK give only when asked.");
    text += variationText(result.tiles, "assumes that lanes follow gl_LocalInvocationIndex, but AMD and Intel may take "
                                        "them from tiles of the workgroup. No verb can rule that out.");
    if (!result.tiles.failed())
        text += variationText(result.roundRobin, "assumes that lanes follow gl_LocalInvocationIndex, which Vulkan does "
                                                 "not promise. They were dealt round-robin, as no known GPU does.");
    text += unreachedText(result.unreached) + madeUpText(result.madeUp);
    if (result.verbs.empty()) return text;
    if (exitOf(result) != Exit::ePassed && !result.wrong.empty())
        text += paragraph("No fault was found at " + ranges(result.right) + " with these inputs.");
    return text + paragraph("Use " + result.verbs + ", which " + std::to_string(result.devicesReached) + " of " +
                            std::to_string(result.devices) + " reference devices can give");
}

} // namespace tools
