#include "cli/verify/report.hpp"
#include "cli/verify/steps.hpp"
#include "report/sizes_text.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "verifier/verdict/verdict.hpp"

#include <vk_subgroup/devices.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <future>
#include <iostream>

#include <unistd.h>

namespace tools {
namespace {

/// Prints progress to stderr: a terminal gets one line that is updated, and anything else an occasional new line.
void showProgress(const std::string& shader, const std::atomic<std::size_t>& runs,
                  const std::future<verifier::Verdict>& verdict) {
    const bool isTerminal = isatty(STDERR_FILENO) != 0;
    const std::chrono::seconds interval{isTerminal ? 1 : 5};
    std::chrono::seconds waited{};
    while (verdict.wait_for(interval) == std::future_status::timeout) {
        std::cerr << fmt::format("{}Verifying {}: {} runs in {} s{}", isTerminal ? "\r\33[K" : "", printable(shader),
                                 runs.load(), (waited += interval).count(), isTerminal ? "" : "\n");
    }
    if (isTerminal && waited.count() != 0) std::cerr << "\r\33[K";
}

verifier::Verdict verifyWithProgress(verifier::Job job) {
    std::atomic<std::size_t> runs = 0;
    job.runs = &runs;
    auto verdict = std::async(std::launch::async, [&] { return verifier::verify(job); });
    showProgress(job.shader, runs, verdict);
    try {
        return verdict.get();
    } catch (const verifier::TooMuchWork& error) {
        throw BadInput{job.shader,
                       error.what() +
                           std::string{" Use fewer workgroups with --groups, or raise --max-steps and --budget."}};
    } catch (const vksg::sim::Refusal& refusal) {
        throw BadInput{job.shader, refusal.what()};
    }
}

void addVerbs(Conclusion& conclusion, const ShaderFile& file, Claim claim) {
    if (conclusion.verdict.advisable.empty()) return;
    claim.sizes = conclusion.verdict.advisable;
    claim.full = conclusion.verdict.advisesFull;
    claim.sizeConstants = conclusion.verdict.sizeConstants;
    conclusion.verbs = sizeVerb(*claim.sizes) + (claim.full ? ".fullSubgroups()" : "");
    for (const std::uint32_t id : claim.sizeConstants) conclusion.verbs += fmt::format(".sizeConstant({})", id);
    const Pipeline pipeline = makePipeline(file, claim);
    conclusion.devices = std::size(vksg::devices::all);
    for (const vksg::ReferenceDevice& device : vksg::devices::all) {
        const auto plan = vksg::choose(vksg::assumeEnabled(device.capabilities), pipeline.shader, pipeline.request);
        if (plan) ++conclusion.devicesReached;
        else if (plan.error().canEmulate) ++conclusion.devicesByEmulation;
    }
}

} // namespace

VerifyReport verifyShader(const std::string& path, const VerifyOptions& options) {
    constexpr std::array exits{Exit::ePassed, Exit::eFailed, Exit::eNoAnswer};
    const Claim claim = parseClaim(options.claim);
    const ShaderFile file = readShaderFile(path);
    const verifier::Job job = makeJob(file, claim, options);
    static_cast<void>(makePipeline(file, claim)); // Throws on bad input, such as an unknown entry point.
    const verifier::Verdict verdict = verifyWithProgress(job);
    Conclusion conclusion{job, verdict};
    addVerbs(conclusion, file, claim);
    return {exits.at(static_cast<std::size_t>(verdict.answer)), headlineOf(conclusion), textOf(conclusion),
            dump(toJson(conclusion)), caveatsOf(conclusion)};
}

} // namespace tools
