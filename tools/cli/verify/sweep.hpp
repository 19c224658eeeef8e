#pragma once

#include "cli/verify/verification.hpp"
#include "cli/verify/workers.hpp"
#include "cli/verify/workload.hpp"

namespace tools {

/// Runs one workload under many behaviours, and compares each run with one truth.
class Sweep {
public:
    struct Run {
        Trial trial;
        Comparison comparison;
        bool finished = false;
    };

    /// Runs the reference. Throws BadInput and sim::Refusal, as does runAll().
    Sweep(const ShaderFile& file, const VerifyOptions& options, const Settings& settings);

    std::vector<Run> runAll(const std::vector<sim::Behaviour>& behaviours);

    [[nodiscard]] Workload& workload() { return workload_; }

    /// Fills in what does not come of any one run.
    void describe(Verification& result);
    /// Why not even a fault would mean anything.
    [[nodiscard]] std::string obstacle() const;
    /// Why the lack of a fault means nothing.
    [[nodiscard]] std::string doubt() const;

private:
    [[nodiscard]] std::uint64_t stepLimit(const sim::Behaviour& behaviour) const;
    Run runOne(const sim::Behaviour& behaviour);
    Run judge(const sim::Behaviour& behaviour, const Results& results);
    Comparison compareWithTruth(const sim::Behaviour& behaviour, const Results& results, const Results* rescheduled);
    bool differsByRounding(const sim::Behaviour& behaviour, const Results& results);
    const Results& referenceAgain(Variant variant);

    const Settings* settings_;
    Workload workload_;
    Workers workers_;
    std::uint32_t referenceSize_;
    Results reference_;
    std::optional<Results> expected_;
    std::map<std::uint32_t, Results> unfinished_;
    const BufferInput* overrun_ = nullptr;
    std::mutex rerunning_;
    std::map<Variant, Results> referenceReruns_;
    std::mutex coverage_;
    std::vector<bool> reached_;
    bool wrote_ = false;
};

} // namespace tools
