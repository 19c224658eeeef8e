#include "progress.hpp"

#include "bounds.hpp"

#include <fmt/core.h>

namespace vksg::sim {
namespace {

/// Hashing workgroup state to find endless loops is slow, so it starts only after this many idle scheduler rounds.
constexpr std::uint64_t fewestIdleRounds = 8;
/// The longest period of an endless loop that is detected, in scheduler rounds. Longer ones run into the step limit.
constexpr std::uint64_t longestCycle = 1024;

} // namespace

// This is Brent's cycle detection: states are compared with a snapshot that is taken after 8, 16, 32... rounds.
bool Progress::onRound(std::span<Workgroup* const> live, bool anyEnded, bool anyPaused, std::uint64_t unstarted) {
    idleRounds_ = isIdle_ && !anyEnded && !anyPaused ? idleRounds_ + 1 : 0;
    isIdle_ = !anyEnded;
    if (idleRounds_ < fewestIdleRounds || idleRounds_ - std::bit_floor(idleRounds_) > longestCycle) return false;
    if (std::has_single_bit(idleRounds_)) {
        snapshots_.clear();
        for (const Workgroup* workgroup : live) snapshots_.push_back({workgroup->stateHash(), workgroup->poll.count});
        repeated_ = 0;
        return false;
    }
    while (repeated_ < live.size() && live[repeated_]->stateHash() == snapshots_[repeated_].stateHash) ++repeated_;
    if (repeated_ == live.size()) reportStuck(live, unstarted);
    return repeated_ == live.size();
}

void Progress::reportStuck(std::span<Workgroup* const> live, std::uint64_t unstarted) {
    for (std::size_t i = 0; i < live.size(); ++i) {
        if (live[i]->poll.count != snapshots_[i].polls) continue;
        reportEndless(*live[i], "is in a loop that repeats the same state for ever");
        return;
    }
    const Workgroup::Poll& poll = live[0]->poll;
    const Program& program = poll.group->program();
    faults_->report(FaultKind::eProgress, program.ops[poll.access->op], 0, [&] {
        std::string text =
            fmt::format("{} waits for {} to change, and nothing that is running will change it",
                        poll.group->who(poll.lane), nameAt(program, *poll.access, poll.offset, poll.region->image));
        if (live.size() > 1) text += fmt::format(". All {} running workgroups are waiting", live.size());
        if (unstarted == 0 || poll.region->memory->storage == Storage::eShared) return text;
        return text +
               fmt::format(". {} not started, and Vulkan does not promise to start a workgroup before others end",
                           unstarted == 1 ? "One workgroup has" : fmt::format("{} workgroups have", unstarted));
    });
}

void Progress::reportEndless(const Workgroup& workgroup, const std::string& reason) {
    const Subgroup& group = *std::ranges::find(workgroup.subgroups, Subgroup::State::eRunning, &Subgroup::state);
    // Report the fault at the innermost loop's back edge: the next jump that leads to the current position or earlier.
    const auto ahead = std::span{group.program().ops}.subspan(group.next);
    const auto back = std::ranges::find_if(ahead, [&](const Op& op) {
        return op.exit() != nullptr && std::ranges::min(op.exit()->targets) <= group.next;
    });
    faults_->report(FaultKind::eEndless, back != ahead.end() ? *back : ahead.front(), 0,
                    [&] { return group.who(group.active().first()) + " " + reason; });
}

} // namespace vksg::sim
