#include "../execute/events.hpp"
#include "../execute/scalar.hpp"
#include "../floats.hpp"
#include "probes.hpp"

#include <spirv/unified1/spirv.hpp>

#include <cmath>

namespace vksg::sim {
namespace {

std::array<double, 2> comparedValues(const Subgroup& group, const Op& op) {
    const auto& arithmetic = op.as<Arithmetic>();
    const auto valueOf = [&](Slot slot) {
        const unsigned width = arithmetic.widths[0];
        const std::uint64_t bits = group.bits(slot, group.active().last(), width);
        return arithmetic.operation->takesFloats ? toReal(bits, width) : static_cast<double>(signExtend(bits, width));
    };
    if (arithmetic.operation == findScalar(spv::OpIsInf)) return {valueOf(op.in[0]), -HUGE_VAL};
    return {valueOf(op.in[0]), op.in.front() == op.in.back() ? std::nan("") : valueOf(op.in[1])};
}

} // namespace

const Survey& Kernel::survey() const { return program_->probes.survey; }

Place Kernel::place(std::uint32_t instruction) const {
    Place place = program_->module->place(instruction);
    if (place.line == 0) place.assembly = program_->module->assembly(instruction);
    return place;
}

void attachProbes(Program& program) {
    for (Op& op : program.ops) {
        Probes::Site& site = program.probes.sites[op.index];
        if (op.index != 0 && site.probe == Probes::none && site.loopEntered == Probes::none) continue;
        site.run = op.run;
        op.run = [](Subgroup& group, const Op& probed) { group.checks().coverage.record(group, probed); };
    }
}

void Recorder::Invocations::add(const Subgroup& group, LaneMask lanes) {
    if (!lanes.any()) return;
    first = std::min(first, group.launch->subgroupOrder[group.turn] * maxLanes + lanes.first());
    last = std::max(last, group.launch->subgroupOrder[group.turn] * maxLanes + lanes.last());
}

void Recorder::record(Subgroup& group, const Op& op) {
    const Probes& probes = group.program().probes;
    const Probes::Site& site = probes.sites[op.index];
    if (op.index == 0) {
        states_.resize(probes.survey.probes.size());
        rounds_[&group].clear();
        if (group.turn == 0) ++workgroup_;
    }
    if (site.loopEntered != Probes::none) states_[site.loopEntered].entered.add(group, group.active());
    if (site.probe == Probes::none) {
        site.run(group, op);
        return;
    }
    State& state = states_[site.probe];
    if (op.exit() != nullptr) recordRound(group, op, state);
    else if (!op.is<Arithmetic>()) recordCondition(group, op.in[0], state);
    else if (state.observation.events.none()) state.observation.operands = comparedValues(group, op);
    site.run(group, op);
    if (op.is<Arithmetic>()) recordCondition(group, op.out[0], state);
}

void Recorder::recordRound(const Subgroup& group, const Op& op, State& state) {
    auto& rounds = rounds_[&group];
    while (!rounds.empty() && rounds.back().first < op.index) rounds.pop_back();
    if (rounds.empty() || rounds.back().first != op.index) rounds.emplace_back(op.index, LaneMask{});
    state.repeated.add(group, rounds.back().second & group.active());
    rounds.back().second |= group.active();
}

void Recorder::recordCondition(const Subgroup& group, Slot condition, State& state) const {
    using enum Observation::Event;
    const Row& row = group[condition];
    const LaneMask holds = group.active() & lanesWhere(group.lanes(), [&](auto i) { return row.chunk(i) != 0; });
    const Observation::Event unlessAllTrue = holds.any() ? eMixed : eAllFalse;
    const Observation::Event event = holds == group.active() ? eAllTrue : unlessAllTrue;
    auto& events = state.observation.events.set(event);
    if (std::exchange(state.workgroup, workgroup_) != workgroup_) state.inWorkgroup = state.nextSubgroup = 0;
    if (group.turn < state.nextSubgroup || group.dispatch().schedule != inOrder) return;
    state.nextSubgroup = group.turn + 1;
    if (state.inWorkgroup.set(event).count() == 1) return;
    if (state.inWorkgroup[eAllTrue]) events.set(eAllTrueInSome);
    if (state.inWorkgroup[eAllFalse]) events.set(eAllFalseInSome);
}

std::vector<Observation> Recorder::finish(const Program& program, std::span<const std::uint8_t> blocksRun) {
    using enum Observation::Event;
    const Probes& probes = program.probes;
    std::vector<Observation> all(probes.survey.probes.size());
    for (std::size_t i = 0; i < states_.size(); ++i) {
        const State& state = states_[i];
        all[i] = state.observation;
        all[i].events.set(eReached, state.observation.events.any() || state.entered.first <= state.entered.last);
        if (state.repeated.first > state.repeated.last) continue;
        all[i].events.set(eFirstRepeated, state.repeated.first == state.entered.first);
        all[i].events.set(eLastRepeated, state.repeated.last == state.entered.last);
    }
    // Propagate reachability from the blocks that ran. One pass is enough, as only loop headers have back edges.
    std::vector<decltype(Observation::events)> ways(program.ops.size());
    Position start = 0;
    for (const Op& op : program.ops) {
        if (op.exit() == nullptr) continue;
        auto way = ways[std::exchange(start, op.index + 1)];
        const bool ran = blocksRun[op.exit()->block] != 0;
        if (ran) way.set(eReached).set(eReachable).set(eReachableByData);
        for (const std::uint32_t probe : probes.inBlock[op.exit()->block]) all[probe].events |= way;
        const Probes::Site& site = probes.sites[op.index];
        if (ran && op.is<Branch>() && !site.testsData) continue;
        if (site.testsBuiltIn) way.reset(eReachableByData);
        for (const Position target : op.exit()->targets)
            if (target != nowhere) ways[target] |= way.reset(eReached);
    }
    return all;
}

} // namespace vksg::sim
