// Runs a dispatch: decides which workgroups are in flight, and which of them runs next.

#include "events.hpp"

#include <fmt/core.h>

#include <random>

namespace vksg::sim {
namespace {

constexpr std::uint64_t maxRegisterBytes = std::uint64_t{1} << 31;
/// The most workgroups in flight. It exceeds any subgroup size, to test loops that read one earlier workgroup per lane.
constexpr std::uint64_t mostLiveWorkgroups = 256;
/// The memory budget for the registers and shared memory of the workgroups in flight. Four are allowed even if over it.
constexpr std::uint64_t mostLiveBytes = std::uint64_t{1} << 29;
/// The time slices that workgroup 0 misses in the interleaved schedule, to expose shaders that expect it to run first.
constexpr std::uint32_t delayRounds = 64;
/// A run restarts if the race check needs an access that it did not record. After this many restarts, all are recorded.
constexpr int mostSelectiveAttempts = 3;

std::uint64_t liveWorkgroupsOf(const Launch& launch) {
    const std::uint64_t registers = Workgroup::registerBytes(launch);
    if (registers > maxRegisterBytes)
        refuseTooLarge("A workgroup's local variables take too many bytes to simulate", maxRegisterBytes);
    if (launch.dispatch->schedule == inOrder) return 1;
    const std::uint64_t each = 1 + registers + 8 * launch.program->interface.sharedBytes;
    return std::clamp<std::uint64_t>(mostLiveBytes / each, 4, mostLiveWorkgroups);
}

/// One attempt to run a dispatch. It proceeds in rounds, in each of which every workgroup in flight gets a time slice.
class Run {
public:
    Run(const Launch& launch, std::vector<Races::EarlyRead> earlyReads, bool recordsAll)
        : checks(*launch.program, std::move(earlyReads), recordsAll), launch_(&launch),
          window_(std::min(liveWorkgroupsOf(launch), launch.workgroupCount)),
          memory_(std::make_shared<MemoryMap>(launch, window_)), random_(launch.dispatch->schedule) {}

    /// Runs the dispatch, but stops early if the race check needs accesses that this attempt did not record.
    void execute() {
        while (started_ < window_) start(workgroups_.emplace_back(*launch_, *memory_, order_, checks, outcome));
        if (window_ > 1 && launch_->dispatch->schedule == interleaved) live_[0]->pausedRounds = delayRounds;
        while (!live_.empty() && outcome.finished && !checks.races.missedAccesses()) runRound();
    }

    void restoreMemory() const { memory_->restore(); }

    Outcome takeOutcome(const std::shared_ptr<const Program>& program) {
        checks.races.finish();
        outcome.faults = checks.faults.take();
        outcome.written = [program, memory = memory_](const std::byte* place) { return memory->writtenAt(place); };
        outcome.reached.resize(program->interface.blocks.size());
        for (std::size_t i = 0; i < checks.blocksRun.size(); ++i)
            for (const std::size_t block : program->blocks[i])
                outcome.reached[block] = outcome.reached[block] || checks.blocksRun[i] != 0;
        outcome.slowSteps += checks.races.pairsChecked;
        if (program->hasProbes) outcome.observations = checks.coverage.finish(*program, checks.blocksRun);
        return std::move(outcome);
    }

    Outcome outcome;
    Checks checks;

private:
    void start(Workgroup& workgroup) {
        workgroup.start(started_++);
        live_.push_back(&workgroup);
    }

    void runRound() {
        order_.oldestLiveWorkgroup = live_[0]->ordering.workgroup();
        bool anyEnded = false;
        bool anyPaused = false;
        for (std::size_t i = live_.size(); i-- > 0 && outcome.finished;) {
            Workgroup& workgroup = *live_[i];
            if (workgroup.pausedRounds != 0) {
                --workgroup.pausedRounds;
                anyPaused = true;
                continue;
            }
            giveTurn(workgroup);
            if (!workgroup.isDone) continue;
            anyEnded = true;
            outcome.totalSteps += launch_->program->interface.sharedBytes / 64;
            live_.erase(live_.begin() + static_cast<std::ptrdiff_t>(i));
            if (started_ < launch_->workgroupCount) start(workgroup);
        }
        if (!outcome.finished || checks.races.missedAccesses()) return;
        if (checks.progress.onRound(live_, anyEnded, anyPaused, launch_->workgroupCount - started_))
            outcome.finished = false;
        else if (anyEnded || window_ > 1) checkTotalSteps();
    }

    void giveTurn(Workgroup& workgroup) {
        const Dispatch& dispatch = *launch_->dispatch;
        const bool isFutile =
            outcome.slowSteps + checks.races.pairsChecked > dispatch.slowStepsOfFaultyRun && checks.faults.any();
        if (isFutile || (dispatch.cancel != nullptr && dispatch.cancel->load(std::memory_order_relaxed))) {
            outcome.cancelled = true;
            outcome.finished = false;
            return;
        }
        const std::uint64_t polls = workgroup.poll.count;
        const std::uint64_t steps = workgroup.takeTurn(dispatch.stepLimit - workgroup.steps);
        // A spin-wait may last until all other running workgroups end, so divide its operation count by their number.
        workgroup.steps += workgroup.poll.count != polls ? (steps + live_.size() - 1) / live_.size() : steps;
        outcome.steps = std::max(outcome.steps, workgroup.steps);
        if (workgroup.isDone) return;
        if (workgroup.steps > dispatch.stepLimit) {
            checks.progress.reportEndless(
                workgroup, fmt::format("is still running after its workgroup has taken {} steps", dispatch.stepLimit));
            outcome.finished = false;
        } else if (dispatch.schedule > interleaved) {
            if (!checks.progress.isIdle() && random_() % 4 == 0) workgroup.pausedRounds = random_() % 16;
        } else if (window_ > 1 && workgroup.usedCounter && !std::exchange(delayedFirstCounterUser_, true)) {
            workgroup.pausedRounds = 2 * delayRounds;
        }
    }

    void checkTotalSteps() const {
        const std::uint64_t limit = launch_->dispatch->totalStepLimit;
        if (outcome.totalSteps <= limit / 32) return;
        const double each = static_cast<double>(outcome.totalSteps) / static_cast<double>(started_);
        if (outcome.totalSteps > limit ||
            each * static_cast<double>(launch_->workgroupCount) > 2 * static_cast<double>(limit))
            refuseTooLarge("The dispatch takes too many steps", limit);
    }

    const Launch* launch_;
    std::uint64_t window_;
    std::shared_ptr<MemoryMap> memory_;
    DeviceOrder order_;
    std::deque<Workgroup> workgroups_;
    std::vector<Workgroup*> live_; ///< The workgroups in flight, in the order in which they started.
    std::uint64_t started_ = 0;
    std::minstd_rand random_;
    bool delayedFirstCounterUser_ = false;
};

} // namespace

/// A dispatch usually runs once. It is rerun if the race check needs accesses that were not recorded, and once more if
/// a write raced with an earlier read, to find out whether the value of that read is used.
Outcome Kernel::run(const Dispatch& dispatch, const Behaviour& behaviour) const {
    if (program_->needsMaintenance8 && !dispatch.maintenance8)
        refuseInvalid("a texel offset that is not constant needs maintenance8 (VUID-RuntimeSpirv-Offset-10213)");
    const Launch launch{*program_, dispatch, behaviour};
    std::vector<Races::EarlyRead> earlyReads;
    for (int attempt = 0;; ++attempt) {
        Run run{launch, earlyReads, attempt >= mostSelectiveAttempts};
        run.execute();
        bool again = run.checks.races.missedAccesses();
        if (!again && earlyReads.empty()) {
            earlyReads = run.checks.races.earlyReads();
            again = !earlyReads.empty();
        }
        if (!again || run.outcome.cancelled) return run.takeOutcome(program_);
        run.restoreMemory();
    }
}

} // namespace vksg::sim
