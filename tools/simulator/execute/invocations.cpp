#include "invocations.hpp"

#include "run.hpp"

#include <numeric>
#include <random>

namespace vksg::sim {
namespace {

/// One word of the mask of lanes from `begin` to before `end`.
std::uint32_t maskWord(std::uint32_t begin, std::uint32_t end, std::uint32_t word) {
    return static_cast<std::uint32_t>((LaneMask::below(end) & ~LaneMask::below(begin)).from(32 * (word % 4)));
}

std::uint32_t valueOf(const Run& run, const Subgroup& group, std::uint32_t lane, const BuiltIn& builtIn) {
    const std::array<std::uint32_t, 3>& size = run.program->interface.workgroupSize;
    const std::uint32_t index = run.invocations[group.id * run.behaviour.lanes + lane];
    const std::uint32_t axis = builtIn.component % 3;
    switch (builtIn.which) {
    case spv::BuiltInNumWorkgroups: return run.dispatch->groups[axis];
    case spv::BuiltInLocalInvocationId: return index / std::array{1U, size[0], size[0] * size[1]}[axis] % size[axis];
    case spv::BuiltInLocalInvocationIndex: return index;
    case spv::BuiltInSubgroupSize: return run.behaviour.size;
    case spv::BuiltInNumSubgroups: return run.subgroupCount;
    case spv::BuiltInSubgroupId: return group.id;
    case spv::BuiltInSubgroupLocalInvocationId: return lane;
    case spv::BuiltInSubgroupEqMask: return maskWord(lane, lane + 1, builtIn.component);
    case spv::BuiltInSubgroupGeMask: return maskWord(lane, run.behaviour.size, builtIn.component);
    case spv::BuiltInSubgroupGtMask: return maskWord(lane + 1, run.behaviour.size, builtIn.component);
    case spv::BuiltInSubgroupLeMask: return maskWord(0, lane + 1, builtIn.component);
    case spv::BuiltInSubgroupLtMask: return maskWord(0, lane, builtIn.component);
    default: return 0; // gl_DeviceIndex, and gl_WorkGroupID until a workgroup starts.
    }
}

} // namespace

std::vector<std::uint32_t> laneOrder(const Program& program, const Behaviour& behaviour) {
    const std::uint32_t width = program.interface.workgroupSize[0];
    // The rows of a 3D workgroup run on through its layers.
    const std::uint32_t rows = program.interface.workgroupSize[1] * program.interface.workgroupSize[2];
    std::vector<std::uint32_t> order(std::size_t{width} * rows);
    std::iota(order.begin(), order.end(), 0U);
    // A derivative group stays together, and goes where its first invocation goes.
    const auto leaderOf = [&](std::uint32_t index) {
        if (program.quads == Quads::eSquare) return (index / width & ~1U) * width + (index % width & ~1U);
        return program.quads == Quads::eLinear ? index & ~3U : index;
    };
    const auto sortBy = [&](auto keyOf) {
        std::ranges::sort(order, {},
                          [&](std::uint32_t index) { return std::tuple{keyOf(index), leaderOf(index), index}; });
    };
    if (program.quads == Quads::eSquare) sortBy(leaderOf);
    if (behaviour.order == LaneOrder::eRoundRobin) {
        const std::size_t subgroups = (order.size() + behaviour.lanes - 1) / behaviour.lanes;
        std::vector<std::size_t> hand(order.size());
        for (std::size_t i = 0; i < order.size(); ++i)
            hand[order[i]] = i / (program.quads == Quads::eAny ? 1 : 4) % subgroups;
        sortBy([&](std::uint32_t index) { return hand[index]; });
    } else if (behaviour.order == LaneOrder::eTiles) {
        // As square as can be: 2x2, 4x2, 4x4, 8x4, 8x8. Within a tile, lanes go by squares of four.
        const std::uint32_t square = 1U << std::bit_width(behaviour.lanes / 2) / 2;
        const std::uint32_t tileHeight = std::min(square, std::bit_floor(rows));
        const std::uint32_t tileWidth = behaviour.lanes / tileHeight;
        sortBy([&](std::uint32_t index) {
            const std::uint32_t x = leaderOf(index) % width;
            const std::uint32_t y = leaderOf(index) / width;
            return std::array{y / tileHeight, x / tileWidth, y / 2, x / 2};
        });
    }
    return order;
}

std::vector<std::uint32_t> turnsOf(std::uint32_t count, std::uint32_t schedule) {
    std::vector<std::uint32_t> turns(count);
    std::iota(turns.begin(), turns.end(), 0U);
    if (schedule == 1) std::ranges::reverse(turns);
    if (schedule <= 1) return turns;
    // std::shuffle would give another order with each standard library.
    std::mt19937 random{schedule};
    for (std::size_t i = 1; i < turns.size(); ++i) std::swap(turns[i], turns[random() % (i + 1)]);
    return turns;
}

void presetRegisters(const Run& run, const Subgroup& group) {
    for (const auto& [slot, cell] : run.program->constants) {
        group.setUniform(slot, cell.bits);
        if (cell.marks.any()) group.setAllMarks(slot, group.present, cell.marks);
    }
    for (const BuiltIn& builtIn : run.program->builtIns) {
        const std::uint32_t first = valueOf(run, group, 0, builtIn);
        group.setUniform(builtIn.slot, first);
        group.present.forEach([&](std::uint32_t lane) {
            const std::uint32_t value = valueOf(run, group, lane, builtIn);
            if (value == first) return;
            group.makeVarying(builtIn.slot);
            group.setBits(builtIn.slot, lane, 32, value);
        });
    }
}

} // namespace vksg::sim
