#include "run.hpp"

#include "../checks/convergence.hpp"
#include "invocations.hpp"

#include <fmt/core.h>

namespace vksg::sim {
namespace {

constexpr std::uint64_t maxRegisterBytes = std::uint64_t{1} << 31;

/// After this many attempts that each found more contended sites, the next takes all sites to be.
constexpr int mostHopefulAttempts = 3;

Behaviour checked(Behaviour behaviour) {
    if (behaviour.lanes == 0) behaviour.lanes = behaviour.size;
    if (!std::has_single_bit(behaviour.size) || behaviour.size > maxLanes || behaviour.lanes > behaviour.size)
        throw Refusal{Refusal::Cause::eInvalid, "A subgroup's size must be a power of two up to 128, and at least "
                                                "the number of its lanes."};
    return behaviour;
}

} // namespace

Run::Run(const Program& decoded, const Dispatch& work, const Behaviour& device,
         std::vector<Races::EarlyRead> earlyReads, bool stampsAll)
    : program(&decoded), dispatch(&work), behaviour(checked(device)), invocations(laneOrder(decoded, behaviour)),
      subgroupCount((static_cast<std::uint32_t>(invocations.size()) + behaviour.lanes - 1) / behaviour.lanes),
      laneTurns(turnsOf(behaviour.lanes, work.schedule)), faults(decoded), ordering(subgroupCount, decoded.handsOver),
      races(decoded.accesses.size(), std::move(earlyReads)), blocksRun(decoded.blocks.size()) {
    const auto count = static_cast<std::uint32_t>(invocations.size());
    const std::uint32_t widest = std::min(behaviour.lanes, count);
    const std::uint32_t lanes = std::max(std::bit_ceil(widest), chunkLanes);
    const std::size_t rowsEach = decoded.registers * Registers::strideOf(lanes, decoded.hasWideValues);
    const std::size_t marksEach = std::size_t{decoded.registers} * lanes;
    if ((rowsEach * sizeof(Row) + marksEach * sizeof(Marks)) * subgroupCount > maxRegisterBytes)
        refuseTooLarge("A workgroup's local variables take too many bytes to simulate", maxRegisterBytes);
    rows_ = ZeroedArray<Row>{rowsEach * subgroupCount};
    marks_ = ZeroedArray<Marks>{marksEach * subgroupCount};
    memory = std::make_shared<MemoryMap>(decoded, work, subgroupCount, widest);
    for (const std::atomic<bool>& known : decoded.isContended)
        isContended.push_back(stampsAll || known.load(std::memory_order_relaxed) ? 1 : 0);
    subgroups.reserve(subgroupCount);
    for (const std::uint32_t id : turnsOf(subgroupCount, work.schedule)) {
        const Registers registers{rows_.data() + id * rowsEach, marks_.data() + id * marksEach, lanes,
                                  decoded.hasWideValues};
        const auto turn = static_cast<std::uint32_t>(subgroups.size());
        presetRegisters(*this,
                        subgroups.emplace_back(*this, registers, id, turn, std::min(widest, count - id * widest)));
    }
}

void Run::execute() {
    const auto [countX, countY, countZ] = dispatch->groups;
    const auto [baseX, baseY, baseZ] = dispatch->baseGroup;
    const std::uint64_t layer = std::uint64_t{countX} * countY;
    for (std::uint32_t z = 0; z < countZ && layer != 0; ++z) {
        for (std::uint64_t i = 0; i < layer; ++i) {
            workgroup = {baseX + static_cast<std::uint32_t>(i % countX), baseY + static_cast<std::uint32_t>(i / countX),
                         baseZ + z};
            startWorkgroup();
            runWorkgroup();
            if (!outcome.finished || lacksStamps) return;
            checkPace();
        }
    }
}

void Run::startWorkgroup() {
    ordering.startWorkgroup();
    memory->startWorkgroup();
    if (dispatch->traced) steering.startWorkgroup(subgroupCount);
    if (!atomicTakers.empty()) atomicTakers = {};
    for (Subgroup& group : subgroups) group.start();
    for (const BuiltIn& builtIn : program->builtIns) {
        if (builtIn.which != spv::BuiltInWorkgroupId) continue;
        for (const Subgroup& group : subgroups) group.setUniform(builtIn.slot, workgroup[builtIn.component % 3]);
    }
}

void Run::runWorkgroup() {
    using State = Subgroup::State;
    while (true) {
        if (dispatch->cancel != nullptr && dispatch->cancel->load(std::memory_order_relaxed)) {
            outcome.cancelled = true;
            outcome.finished = false;
            break;
        }
        bool running = false;
        bool waiting = false;
        for (Subgroup& group : subgroups) {
            if (group.state == State::eRunning && workgroupSteps <= dispatch->stepLimit)
                workgroupSteps += group.resume();
            running |= group.state == State::eRunning;
            waiting |= group.state == State::eWaiting;
        }
        if (!running && !waiting) break;
        if (!running) {
            // The waiting subgroups go on, even if they are not all that should be there.
            ordering.passWorkgroupBarrier(checkBarrier(*this).as<WorkgroupBarrier>().fence);
            if (ordering.sharedSettled() == ordering.now()) memory->settleShared();
            for (Subgroup& group : subgroups)
                if (group.state == State::eWaiting) group.state = State::eRunning;
        } else if (workgroupSteps > dispatch->stepLimit) {
            reportEndless();
            break;
        }
    }
    outcome.steps = std::max(outcome.steps, workgroupSteps);
    outcome.totalSteps += std::exchange(workgroupSteps, 0) + program->interface.sharedBytes / 64;
    ++workgroupsDone_;
}

void Run::checkPace() const {
    const std::uint64_t limit = dispatch->totalStepLimit;
    if (outcome.totalSteps <= limit / 32) return;
    const auto [x, y, z] = dispatch->groups;
    const double projected = static_cast<double>(outcome.totalSteps) / static_cast<double>(workgroupsDone_) * x * y * z;
    if (outcome.totalSteps > limit || projected > 2 * static_cast<double>(limit))
        refuseTooLarge("The dispatch takes too many steps", limit);
}

void Run::reportEndless() {
    const Subgroup& group = *std::ranges::find(subgroups, Subgroup::State::eRunning, &Subgroup::state);
    // The innermost loop that it is in ends with the first jump back to before it.
    const auto ahead = std::span{program->ops}.subspan(group.next);
    const auto back = std::ranges::find_if(ahead, [&](const Op& op) {
        return op.exit() != nullptr && std::ranges::min(op.exit()->targets) <= group.next;
    });
    faults.report(FaultKind::eEndless, back != ahead.end() ? *back : ahead.front(), steering.sources(), [&] {
        return fmt::format("{} is still running after its workgroup has taken {} steps",
                           who(group, group.active().first()), dispatch->stepLimit);
    });
    outcome.finished = false;
}

Outcome Run::takeOutcome() {
    races.settle();
    outcome.faults = faults.take();
    outcome.reached.resize(program->interface.blocks.size());
    for (std::size_t i = 0; i < blocksRun.size(); ++i)
        for (const std::size_t block : program->blocks[i])
            outcome.reached[block] = outcome.reached[block] || blocksRun[i] != 0;
    const std::vector<Buffer>& buffers = program->interface.buffers;
    outcome.read.resize(buffers.size());
    for (const Access& access : program->accesses) {
        if (access.op == 0 || access.role == Access::Role::eWrite || blocksRun[access.block] == 0) continue;
        const Variable& variable = program->variables[access.variable];
        if (variable.home == Variable::Home::eBuffer) outcome.read[variable.start] = true;
        if (access.base != Access::Base::ePointer || access.variable != 0) continue;
        for (std::size_t i = 0; i < buffers.size(); ++i) outcome.read[i] = outcome.read[i] || buffers[i].read;
    }
    return std::move(outcome);
}

bool Run::isLikelyToFill(std::uint64_t scalars) const {
    constexpr double scalarsEach = 32;
    const auto [x, y, z] = dispatch->groups;
    return scalarsEach * static_cast<double>(invocations.size()) * x * y * z >= static_cast<double>(scalars);
}

std::string Run::workgroupName() const {
    const auto [x, y, z] = workgroup;
    if (dispatch->groups[1] == 1 && dispatch->groups[2] == 1) return fmt::format("workgroup {}", x);
    return fmt::format("workgroup ({}, {}, {})", x, y, z);
}

std::string Run::invocationAt(const Subgroup& group, std::uint32_t lane) const {
    return fmt::format("invocation {} (subgroup {}, lane {})", invocations[group.id * behaviour.lanes + lane], group.id,
                       lane);
}

std::string Run::who(const Subgroup& group, std::uint32_t lane) const {
    return invocationAt(group, lane) + " of " + workgroupName();
}

/// Most runs take one attempt. Another follows if reads went without stamps that they turned out to need, and one more
/// if only a second look can tell whether a racing read was used.
Outcome Kernel::run(const Dispatch& dispatch, const Behaviour& behaviour) const {
    if (program_->needsMaintenance8 && !dispatch.maintenance8)
        refuseInvalid("a texel offset that is not constant needs maintenance8 (VUID-RuntimeSpirv-Offset-10213)");
    std::vector<Races::EarlyRead> earlyReads;
    for (int attempt = 0;; ++attempt) {
        Run run{*program_, dispatch, behaviour, earlyReads, attempt >= mostHopefulAttempts};
        run.execute();
        bool again = run.lacksStamps;
        if (!again && earlyReads.empty()) {
            earlyReads = run.races.earlyReads();
            again = !earlyReads.empty();
        }
        if (again && !run.outcome.cancelled) {
            run.memory->restore();
            continue;
        }
        Outcome outcome = run.takeOutcome();
        outcome.written = [program = program_, memory = run.memory](const std::byte* place) {
            return memory->writtenAt(place);
        };
        return outcome;
    }
}

} // namespace vksg::sim
