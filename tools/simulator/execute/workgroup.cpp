#include "workgroup.hpp"

#include "../checks/convergence.hpp"
#include "events.hpp"

namespace vksg::sim {
namespace {

/// A workgroup yields after about this many scalar operations, so that a run can be cancelled or found to be stuck.
constexpr std::uint64_t stepsPerWorkgroupTurn = 1U << 20;

std::uint32_t rowLanes(const Launch& launch) { return std::max(std::bit_ceil(launch.widestSubgroup), chunkLanes); }

std::size_t valueRegisters(const Launch& launch) { return launch.program->registers + Subgroup::scratchRegisters; }

std::size_t rowsPerSubgroup(const Launch& launch) {
    return (launch.dispatch->traced ? 3 : 1) * valueRegisters(launch) *
           Registers::strideOf(rowLanes(launch), launch.program->hasWideValues);
}

std::size_t causesPerSubgroup(const Launch& launch) { return valueRegisters(launch) * rowLanes(launch); }

/// Sets the registers that hold the same values in every workgroup, such as the shader's constants.
void presetRegisters(const Subgroup& group) {
    for (const auto& [slot, cell] : group.program().constants) {
        group.setUniform(slot, cell.bits);
        if (cell.undefined) group.setAllUndefined(slot, group.present, cell.undefined);
    }
    for (const BuiltIn& builtIn : group.program().builtIns) {
        const std::uint32_t first = group.launch->valueOf(builtIn, group.turn, 0);
        group.setUniform(builtIn.slot, first);
        group.present.forEach([&](std::uint32_t lane) {
            const std::uint32_t value = group.launch->valueOf(builtIn, group.turn, lane);
            if (value == first) return;
            group.makeVarying(builtIn.slot);
            group.setBits(builtIn.slot, lane, 32, value);
        });
    }
}

} // namespace

Workgroup::Workgroup(const Launch& launch, const MemoryMap& map, DeviceOrder& device, Checks& checks, Outcome& outcome)
    : shared(launch, map), ordering(launch, device), rowCount_(rowsPerSubgroup(launch) * launch.subgroupCount),
      rows_(rowCount_), causes_(causesPerSubgroup(launch) * launch.subgroupCount) {
    subgroups.reserve(launch.subgroupCount);
    for (std::uint32_t turn = 0; turn < launch.subgroupCount; ++turn) {
        const Registers registers{rows_.data() + turn * rowsPerSubgroup(launch),
                                  causes_.data() + turn * causesPerSubgroup(launch), rowLanes(launch),
                                  launch.program->hasWideValues};
        presetRegisters(subgroups.emplace_back(registers, launch, *this, turn, checks, outcome));
    }
}

std::uint64_t Workgroup::registerBytes(const Launch& launch) {
    return (rowsPerSubgroup(launch) * sizeof(Row) + causesPerSubgroup(launch) * sizeof(Undefined)) *
           launch.subgroupCount;
}

void Workgroup::start(std::uint64_t number) {
    const Launch& launch = *subgroups[0].launch;
    steps = 0;
    isDone = usedCounter = false;
    ordering.onWorkgroupStart(number);
    shared.startWorkgroup();
    delayLastSubgroup();
    if (!atomicUsers.empty()) atomicUsers = {};
    for (Subgroup& group : subgroups) group.start();
    const std::array<std::uint32_t, 3> id = launch.workgroupId(number);
    for (const BuiltIn& builtIn : launch.program->builtIns) {
        if (builtIn.which != spv::BuiltInWorkgroupId) continue;
        for (const Subgroup& group : subgroups) group.setUniform(builtIn.slot, id[builtIn.component % 3]);
    }
}

/// Delays one subgroup, since subgroups that advance evenly never get far enough apart to expose a missing barrier.
void Workgroup::delayLastSubgroup() { delayTurns_ = subgroups[0].dispatch().schedule == interleaved ? 16 : 0; }

std::uint64_t Workgroup::takeTurn(std::uint64_t stepsLeft) {
    using State = Subgroup::State;
    std::uint64_t taken = 0;
    for (endsTurn = false; !endsTurn && taken <= std::min(stepsLeft, stepsPerWorkgroupTurn);) {
        bool running = false;
        bool waiting = false;
        for (Subgroup& group : subgroups) {
            if (running && &group == &subgroups.back() && delayTurns_ != 0) --delayTurns_;
            else if (group.state == State::eRunning && taken <= stepsLeft) taken += group.resume();
            running |= group.state == State::eRunning;
            waiting |= group.state == State::eWaiting;
        }
        isDone = !running && !waiting;
        if (isDone) break;
        if (running) continue;
        // The waiting subgroups resume, even if checkBarrier() reports that some invocations never arrived.
        ordering.onWorkgroupBarrier(checkBarrier(subgroups, subgroups[0].checks().faults).as<WorkgroupBarrier>().fence);
        delayLastSubgroup();
        if (ordering.sharedBarrier() == ordering.now()) shared.forgetAccesses();
        for (Subgroup& group : subgroups)
            if (group.state == State::eWaiting) group.state = State::eRunning;
    }
    return taken;
}

std::size_t Workgroup::stateHash() const {
    std::size_t hash = 0;
    const auto add = [&]<class T>(const T* first, std::size_t count) {
        hash = 31 * hash + std::hash<std::string_view>{}({reinterpret_cast<const char*>(first), count * sizeof(T)});
    };
    const auto addLanes = [&](Position next, LaneMask lanes) {
        add(std::array<std::uint64_t, 3>{next, lanes.low, lanes.high}.data(), 3);
    };
    add(&delayTurns_, 1);
    add(rows_.data(), rowCount_);
    add(shared.bytes().data(), shared.bytes().size());
    for (const Subgroup& group : subgroups) {
        add(&group.state, 1);
        addLanes(group.next, group.active());
        for (const auto& [next, lanes] : group.parked()) addLanes(next, lanes);
    }
    return hash;
}

} // namespace vksg::sim
