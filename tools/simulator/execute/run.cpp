#include "run.hpp"

#include <numeric>
#include <tuple>

namespace vksg::sim {
namespace {

constexpr std::uint64_t maxRegisterBytes = std::uint64_t{1} << 30;

Behaviour checked(Behaviour behaviour) {
    if (behaviour.lanes == 0) behaviour.lanes = behaviour.size;
    if (!std::has_single_bit(behaviour.size) || behaviour.size > maxLanes || behaviour.lanes > behaviour.size)
        throw Refusal{Refusal::Cause::eInvalid, "A subgroup's size must be a power of two up to 128, and at least "
                                                "the number of its lanes."};
    return behaviour;
}

/// The invocations of a workgroup, in the order in which they fill lanes.
std::vector<std::uint32_t> laneOrder(const std::array<std::uint32_t, 3>& size, const Behaviour& behaviour) {
    std::vector<std::uint32_t> order(std::size_t{size[0]} * size[1] * size[2]);
    std::iota(order.begin(), order.end(), 0U);
    if (behaviour.order == LaneOrder::eRoundRobin) {
        const std::size_t subgroups = (order.size() + behaviour.lanes - 1) / behaviour.lanes;
        std::ranges::sort(order, {}, [&](std::uint32_t index) { return std::pair{index % subgroups, index}; });
    } else if (behaviour.order == LaneOrder::eTiles) {
        // As square as can be: 2x2, 4x2, 4x4, 8x4, 8x8. The rows of a 3D workgroup run on through its layers.
        const std::uint32_t square = 1U << std::bit_width(behaviour.lanes / 2) / 2;
        const std::uint32_t height = std::min(square, std::bit_floor(size[1] * size[2]));
        const std::uint32_t width = behaviour.lanes / height;
        std::ranges::sort(order, {}, [&](std::uint32_t index) {
            return std::tuple{index / size[0] / height, index % size[0] / width, index};
        });
    }
    return order;
}

bool overlap(std::span<const std::byte> a, std::span<const std::byte> b) {
    return std::less{}(a.data(), b.data() + b.size()) && std::less{}(b.data(), a.data() + a.size());
}

std::vector<Region> descriptorsOf(const Buffer& buffer, const Dispatch& dispatch) {
    std::vector<Region> descriptors;
    for (const Binding& binding : dispatch.bindings) {
        if (binding.set != buffer.set || binding.binding != buffer.binding) continue;
        if (binding.element > ones(pointer::descriptorBits))
            refuseTooLarge("An array has too many buffers", ones(pointer::descriptorBits) + 1);
        if (binding.memory.size() >= ones(pointer::offsetBits))
            refuseTooLarge("A buffer has too many bytes", ones(pointer::offsetBits) - 1);
        descriptors.resize(std::max<std::size_t>(descriptors.size(), binding.element + 1));
        descriptors[binding.element] = {binding.memory, buffer.written};
    }
    return descriptors;
}

Written writtenAt(const Program& program, const Shadow& shadow, const std::byte* place) {
    const auto address = std::bit_cast<std::uintptr_t>(place);
    const Page* page = shadow.find(address);
    if (page == nullptr) return {};
    const std::size_t granule = page->granuleOf(address);
    const std::uint32_t writer = page->writer(granule);
    const std::uint32_t bytes = program.ops[writer].width / 8U;
    if (writer == 0 || bytes == 0 || address % bytes != 0) return {};
    const Shade shade = page->shades[granule];
    return {bytes, shade.has(Shade::isFloat), std::abs(shade.error()), shade.has(Shade::ordered | Shade::placed)};
}

} // namespace

Run::Run(const Program& decoded, const Dispatch& work, const Behaviour& device)
    : program(&decoded), dispatch(&work), behaviour(checked(device)),
      invocations(laneOrder(decoded.interface.workgroupSize, behaviour)),
      subgroupCount((static_cast<std::uint32_t>(invocations.size()) + behaviour.lanes - 1) / behaviour.lanes),
      ordering(subgroupCount, behaviour.lanes), faults(decoded), sharedMemory_(decoded.interface.sharedBytes),
      pushConstants_(work.pushConstants.begin(), work.pushConstants.end()) {
    const auto count = static_cast<std::uint32_t>(invocations.size());
    const std::uint32_t width = std::min(behaviour.lanes, count);
    const std::size_t cellsEach = std::size_t{decoded.registers} * width;
    if (cellsEach * subgroupCount * sizeof(Cell) > maxRegisterBytes)
        refuseTooLarge("A workgroup's local variables take too many bytes to simulate", maxRegisterBytes);
    registers_.resize(cellsEach * subgroupCount);
    for (std::uint32_t id = 0; id < subgroupCount; ++id)
        subgroups_.emplace_back(*this, id, width, std::min(width, count - id * width),
                                registers_.data() + id * cellsEach);
    if (work.rescheduled) std::ranges::reverse(subgroups_);
    outcome.reached.resize(decoded.interface.subgroupOperations.size());
    bindMemory();
}

void Run::bindMemory() {
    std::vector<std::span<const std::byte>> writable;
    for (const Variable& variable : program->variables) {
        std::vector<Region>& descriptors = regions.emplace_back();
        if (variable.storage == Variable::Storage::ePushConstants) descriptors = {{pushConstants_}};
        if (variable.storage == Variable::Storage::eShared)
            descriptors = {{std::span{sharedMemory_}.subspan(variable.start, variable.block.layout->bytes), true, true,
                            variable.zeroed}};
        if (variable.storage == Variable::Storage::eBuffer)
            descriptors = descriptorsOf(program->interface.buffers[variable.start], *dispatch);
        for (const Region& region : descriptors)
            if (region.watched) writable.emplace_back(region.memory);
    }
    const auto watch = [&](Region& region) {
        region.watched = program->writesAddresses ||
                         std::ranges::any_of(writable, [&](auto memory) { return overlap(memory, region.memory); });
    };
    for (std::vector<Region>& descriptors : regions) std::ranges::for_each(descriptors, watch);
    if (!program->interface.usesAddresses) return;
    std::vector<AddressRange> ranges = dispatch->addresses;
    std::ranges::sort(ranges, {}, &AddressRange::address);
    // An address is looked up in the last range that starts before it, so none may lie within an earlier one.
    for (const auto& [address, memory] : ranges)
        if (addressable.empty() ||
            address + memory.size() > addressable.back().address + addressable.back().memory.size())
            watch(addressable.emplace_back(Region{.memory = memory, .address = address}));
}

Outcome Run::execute() {
    const auto [countX, countY, countZ] = dispatch->groups;
    const std::uint64_t layer = std::uint64_t{countX} * countY;
    for (std::uint32_t z = 0; z < countZ && layer != 0 && outcome.finished; ++z) {
        for (std::uint64_t i = 0; i < layer && outcome.finished; ++i) {
            const auto [baseX, baseY, baseZ] = dispatch->baseGroup;
            workgroup = {baseX + static_cast<std::uint32_t>(i % countX), baseY + static_cast<std::uint32_t>(i / countX),
                         baseZ + z};
            runWorkgroup();
        }
    }
    outcome.faults = faults.take();
    return std::move(outcome);
}

void Run::runWorkgroup() {
    ordering.startWorkgroup();
    atomicTakers.clear();
    for (std::size_t i = 0; i < regions.size(); ++i)
        if (program->variables[i].zeroed) std::ranges::fill(regions[i][0].memory, std::byte{});
    for (Subgroup& group : subgroups_) group.start();
    std::uint64_t steps = 0;
    while (true) {
        bool running = false;
        bool waiting = false;
        for (Subgroup& group : subgroups_) {
            if (group.state == Subgroup::State::eRunning && steps <= dispatch->stepLimit) steps += group.resume();
            running |= group.state == Subgroup::State::eRunning;
            waiting |= group.state == Subgroup::State::eWaiting;
        }
        if (!running && !waiting) break;
        if (!running) {
            passBarrier();
        } else if (steps > dispatch->stepLimit) {
            reportEndless();
            break;
        }
    }
    outcome.steps = std::max(outcome.steps, steps);
    totalSteps_ += steps + sharedMemory_.size() / 64;
    ++workgroupsDone_;
    if (outcome.finished) checkPace();
}

void Run::checkPace() const {
    const auto [x, y, z] = dispatch->groups;
    const std::uint64_t limit = dispatch->totalStepLimit;
    const double projected = static_cast<double>(totalSteps_) / static_cast<double>(workgroupsDone_) * x * y * z;
    if (totalSteps_ > limit || (totalSteps_ > limit / 32 && projected > 2 * static_cast<double>(limit)))
        refuseTooLarge("The dispatch takes too many steps", limit);
}

/// Lets the waiting subgroups go on, even if they are not all that should be there.
void Run::passBarrier() {
    const Subgroup& first = *std::ranges::find(subgroups_, Subgroup::State::eWaiting, &Subgroup::state);
    std::size_t arrived = 0;
    const Op* elsewhere = nullptr;
    for (const Subgroup& group : subgroups_) {
        if (group.state != Subgroup::State::eWaiting) continue;
        if (group.barrier == first.barrier) arrived += group.active().size();
        else elsewhere = group.barrier;
    }
    if (arrived != invocations.size()) {
        faults.report(FaultKind::eBarrier, *first.barrier, [&] {
            return "only " + std::to_string(arrived) + " of the " + std::to_string(invocations.size()) +
                   " invocations of " + workgroupName() + " reach this barrier, and " +
                   (elsewhere != nullptr ? "some wait at another" + faults.lineOf(*elsewhere, *first.barrier)
                                         : "the others have passed it by or returned");
        });
    }
    ordering.passWorkgroupBarrier();
    for (Subgroup& group : subgroups_)
        if (group.state == Subgroup::State::eWaiting) group.state = Subgroup::State::eRunning;
}

void Run::reportEndless() {
    const Subgroup& group = *std::ranges::find(subgroups_, Subgroup::State::eRunning, &Subgroup::state);
    // The innermost loop that it is in ends with the first jump back to before it.
    const auto ahead = std::span{program->ops}.subspan(group.next);
    const auto back = std::ranges::find_if(ahead, [&](const Op& op) {
        return op.endsBlock && std::ranges::any_of(op.targets, [&](auto to) { return to != 0 && to <= group.next; });
    });
    faults.report(FaultKind::eEndless, back != ahead.end() ? *back : ahead.front(), [&] {
        return who(group, group.active().front()) + " is still running after its workgroup has taken " +
               std::to_string(dispatch->stepLimit) + " steps";
    });
    outcome.finished = false;
}

std::string Run::workgroupName() const {
    const auto [x, y, z] = workgroup;
    if (dispatch->groups[1] == 1 && dispatch->groups[2] == 1) return "workgroup " + std::to_string(x);
    return "workgroup (" + std::to_string(x) + ", " + std::to_string(y) + ", " + std::to_string(z) + ")";
}

std::string Run::invocationAt(std::uint32_t position) const {
    return "invocation " + std::to_string(invocations[position]) + " (subgroup " +
           std::to_string(position / behaviour.lanes) + ", lane " + std::to_string(position % behaviour.lanes) + ")";
}

std::string Run::who(const Subgroup& group, std::size_t lane) const {
    return invocationAt(group.first + static_cast<std::uint32_t>(lane)) + " of " + workgroupName();
}

Outcome Kernel::run(const Dispatch& dispatch, const Behaviour& behaviour) const {
    Run run{*program_, dispatch, behaviour};
    Outcome outcome = run.execute();
    outcome.written = [program = program_, shadow = run.shadow](const std::byte* place) {
        return writtenAt(*program, *shadow, place);
    };
    return outcome;
}

} // namespace vksg::sim
