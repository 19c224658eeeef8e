#include "pipeline.hpp"
#include "reporter.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>

namespace vksg::driver {
namespace {

/// Converts a simulator fault for the report. Faults of one kind on one source line get one hash, so that they merge.
tools::Finding findingOf(const sim::Fault& fault, const ComputeStage& stage, const std::string& name) {
    tools::Finding finding = tools::findingOf(fault);
    const tools::Place& place = finding.place;
    const std::string module = place.source.empty() ? std::to_string(stage.code->hash) : place.source;
    finding.identity = std::hash<std::string>{}(fmt::format("{}\n{}\n{} {} {}", module, place.file,
                                                            place.line == 0 ? place.instruction : place.line,
                                                            finding.kind, finding.note));
    if (!name.empty() || place.file.empty()) finding.shaders = {name.empty() ? stage.fallbackName : name};
    return finding;
}

/// The source file of a stage's shader, or empty if the SPIR-V has no debug line information.
std::filesystem::path fileOf(const ComputeStage& stage) {
    for (const sim::CodeBlock& block : stage.kernel.interface().blocks)
        if (!block.place.file.empty()) return block.place.file;
    return {};
}

/// Names a saved test whose pipeline has no debug name: by its source file, or else by its entry point and code size.
std::string ownNameOf(const ComputeStage& stage) {
    if (const std::filesystem::path file = fileOf(stage); !file.empty()) return file.stem();
    return fmt::format("{}_{}", stage.entry == "main" ? "shader" : stage.entry,
                       std::span{stage.code->words}.size_bytes());
}

/// Ranks dispatches as test cases: first by whether they write anything, then by being quick, then by code coverage.
std::uint64_t scoreOf(const sim::Outcome& outcome) {
    const bool isQuick = outcome.totalSteps <= sim::defaultStepLimit / 8;
    const auto reached = static_cast<std::uint64_t>(std::ranges::count(outcome.reached, true));
    return 1 + reached + (isQuick ? std::uint64_t{1} << 32U : 0) + (outcome.wrote ? std::uint64_t{1} << 33U : 0);
}

/// Whether to save a dispatch as a test: it must find a new fault, or rank above the pipeline's earlier dispatches.
bool isWorthSending(ComputeStage& stage, const Capture& capture, const std::vector<tools::Finding>& findings) {
    Sent& sent = capture.whyLeftOut.empty() ? stage.saved : stage.leftOut;
    bool isNew = capture.score > sent.score;
    sent.score = std::max(sent.score, capture.score);
    for (const tools::Finding& finding : findings) isNew = sent.findings.insert(finding.identity).second || isNew;
    return isNew;
}

} // namespace

bool execute(ComputeStage& stage, const std::string& name, const sim::Dispatch& dispatch) {
    static const bool saves = std::getenv(saveVariable) != nullptr;
    Event event{.dispatches = 1, .widths = stage.subgroups.widths.hasSeveral() ? stage.subgroups.widths : SizeSet{}};
    const std::string label = name.empty() ? fileOf(stage).string() : name;
    recordActivity(fmt::format("A dispatch of {} was running, with {} workgroups.",
                               label.empty() ? stage.fallbackName : label, fmt::join(dispatch.groups, " x ")));
    // Copy the inputs now, since the dispatch may overwrite them. Its outcome decides whether the copy is sent.
    std::optional<Capture> capture = saves ? std::optional{captureOf(stage, dispatch)} : std::nullopt;
    const sim::Outcome outcome = stage.kernel.run(dispatch, stage.subgroups.behaviour);
    recordActivity("");
    for (const sim::Fault& fault : outcome.faults) event.findings.push_back(findingOf(fault, stage, name));
    if (capture) {
        capture->name = name.empty() ? ownNameOf(stage) : name;
        capture->score = scoreOf(outcome);
        if (outcome.totalSteps > sim::defaultStepLimit / 8 || !outcome.finished)
            capture->stepLimit = dispatch.stepLimit;
        if (isWorthSending(stage, *capture, event.findings)) event.capture = std::move(capture);
    }
    record(event);
    return outcome.finished;
}

} // namespace vksg::driver
