#pragma once

#include "../program.hpp"

namespace vksg::sim {

/// The facts of a dispatch that do not change while it runs, such as which invocation runs in which lane.
/// Workgroups are numbered from 0, with x running fastest. A subgroup's `turn` is its index in `subgroupOrder`.
struct Launch {
    /// Throws Refusal if `device` has a subgroup size or a number of lanes that no GPU can have.
    Launch(const Program& decoded, const Dispatch& work, const Behaviour& device);

    [[nodiscard]] std::array<std::uint32_t, 3> workgroupId(std::uint64_t workgroup) const;
    /// Returns a built-in's value in a lane of the subgroup at index `turn` in run order. gl_WorkGroupID is given as 0.
    [[nodiscard]] std::uint32_t valueOf(const BuiltIn& builtIn, std::uint32_t turn, std::uint32_t lane) const;
    /// Whether the dispatch has enough invocations that it will probably touch most of a buffer of `scalars` scalars.
    [[nodiscard]] bool isLikelyToFill(std::uint64_t scalars) const;

    /// Names a workgroup for a message: "workgroup 3".
    [[nodiscard]] std::string workgroupName(std::uint64_t workgroup) const;
    /// Names an invocation for a message: "invocation 40 (subgroup 1, lane 8)".
    [[nodiscard]] std::string invocationName(std::uint32_t turn, std::uint32_t lane) const;

    const Program* program;
    const Dispatch* dispatch;
    Behaviour behaviour;
    std::vector<std::uint32_t> invocations; ///< The gl_LocalInvocationIndex in each lane of each subgroup.
    std::uint32_t subgroupCount;
    std::uint32_t widestSubgroup; ///< The number of invocations in every subgroup but perhaps the last.
    std::uint64_t workgroupCount;
    std::vector<std::uint32_t> subgroupOrder; ///< Each gl_SubgroupID, in the order in which subgroups run.
    std::vector<std::uint32_t> laneOrder;     ///< The lane numbers, in the order in which lanes perform an atomic.
};

} // namespace vksg::sim
