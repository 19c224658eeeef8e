#include "cli/verify/one_shader.hpp"

#include "cli/verify/job.hpp"
#include "cli/verify/report.hpp"
#include "report/finding_text.hpp"
#include "report/sizes_text.hpp"
#include "support/files.hpp"
#include "verifier/verifier.hpp"

#include <vk_subgroup/devices.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <iostream>

#include <unistd.h>

namespace tools {
namespace {

/// A line on a terminal, from the first second of a search to its end.
class ProgressLine {
public:
    ProgressLine() = default;
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;
    ~ProgressLine() {
        if (shownAt_ != 0) std::cerr << "\r\33[K" << std::flush;
    }

    void show(verifier::Progress progress) {
        using namespace std::chrono_literals;
        const std::int64_t quarters = (std::chrono::steady_clock::now() - start_) / 250ms;
        if (quarters < 4 || quarters == shownAt_ || isatty(STDERR_FILENO) == 0) return;
        shownAt_ = quarters;
        std::cerr << fmt::format("\r\33[KSearching: input {}, {} runs so far, {} s", progress.inputs, progress.runs,
                                 quarters / 4)
                  << std::flush;
    }

private:
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    std::int64_t shownAt_ = 0;
};

verifier::Verdict verifyWithProgress(verifier::Job job) {
    ProgressLine line;
    job.showProgress = [&](verifier::Progress progress) { line.show(progress); };
    try {
        return verifier::verify(job);
    } catch (const verifier::TooMuchWork& error) {
        throw BadInput{job.shader,
                       error.what() + std::string{" Use fewer workgroups with --groups, or raise --max-steps."}};
    } catch (const vksg::sim::Refusal& refusal) {
        throw BadInput{job.shader, refusal.what()};
    }
}

void addVerbs(Conclusion& conclusion, const ShaderFile& file, Claim claim) {
    if (conclusion.verdict.advisable.empty()) return;
    claim.sizes = conclusion.verdict.advisable;
    claim.full = claim.full || conclusion.verdict.needsFull;
    conclusion.verbs = sizeVerb(*claim.sizes) + (claim.full ? ".fullSubgroups()" : "");
    for (const std::uint32_t id : claim.sizeConstants) conclusion.verbs += fmt::format(".sizeConstant({})", id);
    const Pipeline pipeline = makePipeline(file, claim);
    conclusion.devices = std::size(vksg::devices::all);
    for (const vksg::ReferenceDevice& device : vksg::devices::all) {
        if (vksg::choose(vksg::assumeEnabled(device.capabilities), pipeline.shader, pipeline.request))
            ++conclusion.devicesReached;
    }
}

} // namespace

VerifyReport verifyShader(const std::string& path, const VerifyOptions& options) {
    constexpr std::array exits{Exit::ePassed, Exit::eFailed, Exit::eNoAnswer};
    const Claim claim = parseClaim(options.claim);
    const ShaderFile file = readShaderFile(path);
    const verifier::Job job = makeJob(file, claim, options);
    static_cast<void>(makePipeline(file, claim)); // Refuses what `check` would, such as an unknown entry point.
    const verifier::Verdict verdict = verifyWithProgress(job);
    Conclusion conclusion{job, verdict};
    addVerbs(conclusion, file, claim);
    return {exits.at(static_cast<std::size_t>(verdict.answer)), headlineOf(conclusion), textOf(conclusion),
            dump(toJson(conclusion)), needlessWaiversText(verdict.needlessWaivers)};
}

} // namespace tools
