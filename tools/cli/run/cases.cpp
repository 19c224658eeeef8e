#include "cli/run/cases.hpp"

#include "support/lists.hpp"
#include "support/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>
#include <utility>

namespace tools::runner {
namespace {

/// Whether to save dispatch `next` instead of `old`. A faulty `old` is kept, as its fault may have caused later ones.
bool isBetter(const Case& next, const Case& old) {
    if (!old.faults.empty()) return false;
    return !next.faults.empty() || next.capture.score > old.capture.score;
}

bool isSameDispatch(const Case& one, const Case& other) {
    const auto facts = [](const Case& x) {
        return std::tie(x.capture.pipeline, x.capture.mayBeShort, x.capture.full, x.capture.groups, x.capture.flags,
                        x.capture.inputs, x.files);
    };
    // If subgroups may have fewer lanes than gl_SubgroupSize, merge only dispatches with the same subgroup sizes.
    return facts(one) == facts(other) && (!one.capture.mayBeShort || one.capture.widths == other.capture.widths);
}

void merge(Case& sum, const Case& other) {
    sum.capture.widths = sum.capture.widths | other.capture.widths;
    sum.capture.stepLimit = std::max(sum.capture.stepLimit, other.capture.stepLimit);
    sum.passedWidths = sum.passedWidths | other.passedWidths;
    for (const auto list : {&Case::devices, &Case::faults, &Case::allowed})
        for (const std::string& item : other.*list) addNew(sum.*list, item);
}

} // namespace

Blob Cases::share(std::string bytes) {
    if (bytes.empty()) return nullptr;
    const std::size_t hash = std::hash<std::string>{}(bytes);
    for (auto [entry, end] = blobsByHash_.equal_range(hash); entry != end; ++entry)
        if (Blob known = entry->second.lock(); known && *known == bytes) return known;
    *held_ += bytes.size();
    Blob blob{new std::string{std::move(bytes)}, [held = held_](const std::string* unused) {
                  *held -= unused->size();
                  delete unused;
              }};
    blobsByHash_.emplace(hash, blob);
    return blob;
}

void Cases::offer(vksg::driver::Event event, const std::string& device) {
    if (!event.capture) return;
    Case next{.capture = std::move(*event.capture), .devices = {device}};
    for (const Finding& finding : event.findings) {
        if (waivers_.isFault(finding)) addNew(next.faults, waiverFor(finding));
        if (waivers_.isFault(finding) && finding.note) addNew(next.capture.flags, "strict");
        if (waivers_.severityOf(finding) == Severity::eAllowed) addNew(next.allowed, waiverFor(finding));
    }
    const auto [index, isNew] = indexOfPipeline_.emplace(std::pair{device, next.capture.pipeline}, pipelines_.size());
    if (isNew) pipelines_.push_back({next.capture.name, device});
    Pipeline& pipeline = pipelines_[index->second];
    const bool hasFault = !next.faults.empty();
    pipeline.widthInRun = pipeline.widthInRun | next.capture.width;
    pipeline.faultInRun = pipeline.faultInRun || hasFault;
    if (pipeline.best && !isBetter(next, *pipeline.best)) return;

    std::string& whyLeftOut = next.capture.whyLeftOut;
    if (whyLeftOut.empty()) {
        next.spirv = share(std::exchange(next.capture.spirv, {}));
        for (vksg::driver::Input& input : next.capture.inputs)
            next.files.push_back(share(std::exchange(input.file, {})));
        // The last quarter of the limit on saved bytes is reserved for dispatches in which a fault was found.
        if (*held_ > (hasFault ? maxSavedBytes : maxSavedBytes / 4 * 3))
            whyLeftOut = fmt::format("there is no more room within the limit of {} MiB", maxSavedBytes >> 20U);
    }
    if (whyLeftOut.empty()) {
        pipeline.best = std::move(next);
    } else if (!pipeline.leftOutFault) {
        pipeline.whyLeftOut = whyLeftOut;
        pipeline.leftOutFault = hasFault;
    }
}

void Cases::endRun(bool passed) {
    for (Pipeline& pipeline : pipelines_) {
        const vksg::SizeSet width = std::exchange(pipeline.widthInRun, {});
        if (!std::exchange(pipeline.faultInRun, false) && passed) pipeline.passedWidths = pipeline.passedWidths | width;
    }
}

std::vector<Case> Cases::all() const {
    std::vector<Case> cases;
    std::multimap<std::uint64_t, std::size_t> indicesOfPipeline;
    for (const Pipeline& pipeline : pipelines_) {
        if (!pipeline.best) continue;
        Case next = *pipeline.best;
        next.passedWidths = pipeline.passedWidths;
        const auto [first, end] = indicesOfPipeline.equal_range(next.capture.pipeline);
        const auto same =
            std::find_if(first, end, [&](const auto& x) { return isSameDispatch(cases[x.second], next); });
        if (same != end) {
            merge(cases[same->second], next);
            continue;
        }
        indicesOfPipeline.emplace(next.capture.pipeline, cases.size());
        cases.push_back(std::move(next));
    }
    std::vector<Case> ordered;
    for (const bool isClean : {false, true})
        std::ranges::copy_if(cases, std::back_inserter(ordered),
                             [&](const Case& x) { return x.faults.empty() == isClean; });
    return ordered;
}

std::vector<std::string> Cases::leftOut() const {
    std::vector<std::string> sentences;
    for (const Pipeline& pipeline : pipelines_) {
        if (pipeline.best && (!pipeline.leftOutFault || !pipeline.best->faults.empty())) continue;
        sentences.push_back(fmt::format("Not saved: {}{} on {}, because {}.",
                                        pipeline.leftOutFault ? "the faulty dispatch of " : "",
                                        printable(pipeline.name, screenWidth), pipeline.device, pipeline.whyLeftOut));
    }
    return sentences;
}

} // namespace tools::runner
