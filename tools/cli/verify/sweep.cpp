#include "cli/verify/sweep.hpp"

#include <algorithm>
#include <iterator>

namespace tools {
namespace {

using vksg::SizeSet;

bool isRace(const sim::Fault& fault) { return fault.kind == sim::FaultKind::eRace && !fault.note; }

} // namespace

Sweep::Sweep(const ShaderFile& file, const VerifyOptions& options, const Settings& settings)
    : settings_(&settings), workload_(file, options, settings), referenceSize_(workload_.reference()) {
    workers_.run(1, 0, [&](std::size_t) { reference_ = workload_.settle(); });
    overrun_ = workload_.overrun(reference_.outcome, referenceSize_);
    expected_ = workload_.expected();
    reached_.resize(reference_.outcome.reached.size());
    // A run that never ends leaves nothing to compare with.
    SizeSet untried = options.reference || overrun_ != nullptr
                          ? SizeSet{}
                          : settings.sizes - SizeSet{SizeSet::all().nearest(referenceSize_)};
    while (!reference_.outcome.finished && !expected_ && !untried.empty()) {
        unfinished_.emplace(referenceSize_, Results{"", {}, std::move(reference_.outcome)});
        const vksg::SubgroupSize next = untried.nearest(workload_.reference());
        untried = untried - SizeSet{next};
        referenceSize_ = next.value();
        workers_.run(1, 0, [&](std::size_t) { reference_ = workload_.run({referenceSize_}, settings.stepLimit); });
    }
}

std::vector<Sweep::Run> Sweep::runAll(const std::vector<sim::Behaviour>& behaviours) {
    std::size_t bytes = 0;
    for (const Bytes& buffer : reference_.buffers) bytes += 20 * buffer.size();
    std::vector<Run> runs(behaviours.size());
    workers_.run(runs.size(), bytes, [&](std::size_t i) { runs[i] = runOne(behaviours[i]); });
    return runs;
}

void Sweep::describe(Verification& result) {
    if (!expected_) result.reference = referenceSize_;
    for (const BufferInput& buffer : workload_.buffers())
        if (buffer.madeUp) result.madeUp.push_back(buffer.text());
    for (std::size_t i = 0; i < reached_.size(); ++i)
        if (!reached_[i]) result.unreached.push_back(workload_.interface(referenceSize_).subgroupOperations[i]);
}

std::string Sweep::obstacle() const {
    if (overrun_ == nullptr) return "";
    return "it runs past the end of buffer " + overrun_->name.text() +
           " with the inputs that were made up for it. Give its inputs with --buffer";
}

std::string Sweep::doubt() const {
    if (!wrote_) return "it wrote to no buffer. Check --push, --buffer and --groups";
    if (!reached_.empty() && std::ranges::count(reached_, true) == 0)
        return "it reached none of its subgroup operations. Check --push, --spec and --buffer";
    if (!expected_ && !reference_.outcome.finished)
        return "it did not end at the reference size, which leaves nothing to compare with";
    if (std::ranges::all_of(workload_.buffers(), [](const BufferInput& x) { return !x.written || x.scratch; }))
        return "--scratch leaves no buffer to compare";
    return "";
}

/// A narrow subgroup may need more rounds, each with as many steps.
std::uint64_t Sweep::stepLimit(const sim::Behaviour& behaviour) const {
    const std::uint32_t lanes = behaviour.lanes != 0 ? behaviour.lanes : behaviour.size;
    const std::uint64_t needed = reference_.outcome.finished ? reference_.outcome.steps : 0;
    return std::max(settings_->stepLimit, 2 * needed * std::max(referenceSize_ / lanes, 1U));
}

Sweep::Run Sweep::runOne(const sim::Behaviour& behaviour) {
    const bool plain = behaviour.lanes == 0 && behaviour.order == sim::LaneOrder::eIndex;
    if (plain && behaviour.size == referenceSize_) return judge(behaviour, reference_);
    if (plain && unfinished_.contains(behaviour.size)) return judge(behaviour, unfinished_.at(behaviour.size));
    Results results = workload_.run(behaviour, stepLimit(behaviour));
    if (!plain) results.label = "this way";
    return judge(behaviour, results);
}

Sweep::Run Sweep::judge(const sim::Behaviour& behaviour, const Results& results) {
    Run run{{behaviour, results.outcome.faults}, {}, results.outcome.finished};
    std::vector<sim::Fault>& faults = run.trial.faults;
    std::optional<Results> rescheduled;
    if (run.finished && results.outcome.atomicsCompeted) {
        rescheduled = workload_.run(behaviour, stepLimit(behaviour), Variant::eRescheduled);
        // An atomic that seemed to hand data over may have done so only by the luck of the order.
        if (std::ranges::none_of(faults, isRace))
            std::ranges::copy_if(rescheduled->outcome.faults, std::back_inserter(faults), isRace);
    }
    for (sim::Fault& fault : faults) fault.note = fault.note && !settings_->strict;
    if (run.finished && (expected_ || reference_.outcome.finished))
        run.comparison = compareWithTruth(behaviour, results, rescheduled ? &*rescheduled : nullptr);
    faults.insert(faults.end(), run.comparison.faults.begin(), run.comparison.faults.end());
    for (sim::Fault& fault : faults) fault.note = fault.note || settings_->allowed.contains(fault.kind);
    const std::scoped_lock lock{coverage_};
    wrote_ |= results.outcome.wrote;
    for (std::size_t i = 0; i < std::min(reached_.size(), results.outcome.reached.size()); ++i)
        if (results.outcome.reached[i]) reached_[i] = true;
    return run;
}

/// A difference is excused only if another run shows a harmless cause for it.
Comparison Sweep::compareWithTruth(const sim::Behaviour& behaviour, const Results& results,
                                   const Results* rescheduled) {
    const Results& truth = expected_ ? *expected_ : reference_;
    Comparison comparison = compare(workload_.buffers(), results, truth);
    if (comparison.faults.empty()) return comparison;
    if (differsByRounding(behaviour, results)) {
        for (sim::Fault& fault : comparison.faults) {
            fault.note = true;
            fault.message += ", only because rounding tips a comparison or a conversion";
        }
        return {comparison.faults, {}};
    }
    std::vector<Rerun> reruns;
    if (rescheduled != nullptr) reruns.push_back({&results, rescheduled});
    if (reference_.outcome.atomicsCompeted) reruns.push_back({&reference_, &referenceAgain(Variant::eRescheduled)});
    std::erase_if(reruns, [](const Rerun& x) { return !x.first->outcome.finished || !x.again->outcome.finished; });
    return reruns.empty() ? comparison : compare(workload_.buffers(), results, truth, reruns);
}

bool Sweep::differsByRounding(const sim::Behaviour& behaviour, const Results& results) {
    if (!results.outcome.roundingDecided && !reference_.outcome.roundingDecided) return false;
    const Results& truth = expected_ ? *expected_ : referenceAgain(Variant::eUnrounded);
    const Results again = workload_.run(behaviour, stepLimit(behaviour), Variant::eUnrounded);
    return again.outcome.finished && truth.outcome.finished &&
           compare(workload_.buffers(), again, truth).faults.empty();
}

const Results& Sweep::referenceAgain(Variant variant) {
    const std::scoped_lock lock{rerunning_};
    if (!referenceReruns_.contains(variant))
        referenceReruns_.emplace(variant, workload_.run({referenceSize_}, settings_->stepLimit, variant));
    return referenceReruns_.at(variant);
}

} // namespace tools
