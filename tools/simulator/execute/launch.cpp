#include "launch.hpp"

#include "lane_mask.hpp"

#include <fmt/core.h>

#include <numeric>
#include <random>

namespace vksg::sim {
namespace {

/// Returns one 32-bit word of the mask that has lanes `begin` to `end - 1` set.
std::uint32_t maskWord(std::uint32_t begin, std::uint32_t end, std::uint32_t word) {
    return static_cast<std::uint32_t>((LaneMask::below(end) & ~LaneMask::below(begin)).from(32 * (word % 4)));
}

Behaviour checked(Behaviour behaviour) {
    if (behaviour.lanes == 0) behaviour.lanes = behaviour.size;
    if (!std::has_single_bit(behaviour.size) || behaviour.size > maxLanes || behaviour.lanes > behaviour.size)
        throw Refusal{Refusal::Cause::eInvalid, "A subgroup's size must be a power of two up to 128, and at least "
                                                "the number of its lanes."};
    return behaviour;
}

/// The gl_LocalInvocationIndex of a workgroup's invocations, in the order in which they fill lanes.
std::vector<std::uint32_t> invocationsByLane(const Program& program, const Behaviour& behaviour) {
    const std::uint32_t width = program.interface.workgroupSize[0];
    // A 3D workgroup is treated as a 2D one, with its layers stacked below each other.
    const std::uint32_t rows = program.interface.workgroupSize[1] * program.interface.workgroupSize[2];
    std::vector<std::uint32_t> order(std::size_t{width} * rows);
    std::iota(order.begin(), order.end(), 0U);
    // The four invocations of a derivative quad stay together, so they are sorted by the quad's first invocation.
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
        std::vector<std::size_t> subgroupOf(order.size());
        for (std::size_t i = 0; i < order.size(); ++i)
            subgroupOf[order[i]] = i / (program.quads == Quads::eAny ? 1 : 4) % subgroups;
        sortBy([&](std::uint32_t index) { return subgroupOf[index]; });
    } else if (behaviour.order == LaneOrder::eTiles) {
        // Tiles are as square as possible: 2x2, 4x2, 4x4, 8x4, 8x8. Within a tile, lanes fill 2x2 squares.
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

/// Returns the numbers 0 to `count - 1` in ascending, descending or shuffled order, as Dispatch::schedule asks.
std::vector<std::uint32_t> scheduled(std::uint32_t count, std::uint32_t schedule) {
    std::vector<std::uint32_t> turns(count);
    std::iota(turns.begin(), turns.end(), 0U);
    if (schedule == interleaved) std::ranges::reverse(turns);
    if (schedule <= interleaved) return turns;
    // The shuffle is written out, since std::shuffle gives a different order with each standard library.
    std::mt19937 random{schedule};
    for (std::size_t i = 1; i < turns.size(); ++i) std::swap(turns[i], turns[random() % (i + 1)]);
    return turns;
}

} // namespace

Launch::Launch(const Program& decoded, const Dispatch& work, const Behaviour& device)
    : program(&decoded), dispatch(&work), behaviour(checked(device)),
      invocations(invocationsByLane(decoded, behaviour)),
      subgroupCount((static_cast<std::uint32_t>(invocations.size()) + behaviour.lanes - 1) / behaviour.lanes),
      widestSubgroup(std::min(behaviour.lanes, static_cast<std::uint32_t>(invocations.size()))),
      workgroupCount(
          static_cast<std::uint64_t>(std::min(1.0 * work.groups[0] * work.groups[1] * work.groups[2], 0x1p62))),
      subgroupOrder(scheduled(subgroupCount, work.schedule)), laneOrder(scheduled(behaviour.lanes, work.schedule)) {}

std::array<std::uint32_t, 3> Launch::workgroupId(std::uint64_t workgroup) const {
    std::array<std::uint32_t, 3> id = dispatch->baseGroup;
    for (std::size_t axis = 0; workgroup != 0; workgroup /= dispatch->groups[axis++])
        id[axis] += static_cast<std::uint32_t>(workgroup % dispatch->groups[axis]);
    return id;
}

std::uint32_t Launch::valueOf(const BuiltIn& builtIn, std::uint32_t turn, std::uint32_t lane) const {
    const std::array<std::uint32_t, 3>& size = program->interface.workgroupSize;
    const std::uint32_t index = invocations[subgroupOrder[turn] * behaviour.lanes + lane];
    const std::uint32_t axis = builtIn.component % 3;
    switch (builtIn.which) {
    case spv::BuiltInNumWorkgroups: return dispatch->groups[axis];
    case spv::BuiltInLocalInvocationId: return index / std::array{1U, size[0], size[0] * size[1]}[axis] % size[axis];
    case spv::BuiltInLocalInvocationIndex: return index;
    case spv::BuiltInSubgroupSize: return behaviour.size;
    case spv::BuiltInNumSubgroups: return subgroupCount;
    case spv::BuiltInSubgroupId: return subgroupOrder[turn];
    case spv::BuiltInSubgroupLocalInvocationId: return lane;
    case spv::BuiltInSubgroupEqMask: return maskWord(lane, lane + 1, builtIn.component);
    case spv::BuiltInSubgroupGeMask: return maskWord(lane, behaviour.size, builtIn.component);
    case spv::BuiltInSubgroupGtMask: return maskWord(lane + 1, behaviour.size, builtIn.component);
    case spv::BuiltInSubgroupLeMask: return maskWord(0, lane + 1, builtIn.component);
    case spv::BuiltInSubgroupLtMask: return maskWord(0, lane, builtIn.component);
    default: return 0;
    }
}

bool Launch::isLikelyToFill(std::uint64_t scalars) const {
    constexpr std::uint64_t scalarsEach = 32;
    return workgroupCount >= scalars / (scalarsEach * invocations.size());
}

std::string Launch::workgroupName(std::uint64_t workgroup) const {
    const auto [x, y, z] = workgroupId(workgroup);
    if (dispatch->groups[1] == 1 && dispatch->groups[2] == 1) return fmt::format("workgroup {}", x);
    return fmt::format("workgroup ({}, {}, {})", x, y, z);
}

std::string Launch::invocationName(std::uint32_t turn, std::uint32_t lane) const {
    const std::uint32_t id = subgroupOrder[turn];
    return fmt::format("invocation {} (subgroup {}, lane {})", invocations[id * behaviour.lanes + lane], id, lane);
}

} // namespace vksg::sim
