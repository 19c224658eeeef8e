#pragma once

/// Measures the subgroup size that a driver really runs. Some drivers report 64 lanes and run 32.

#include "vk_subgroup.hpp"

#if defined(VK_SUBGROUP_VERSION) && !defined(VULKAN_HPP_DISABLE_ENHANCED_MODE)
#include "vulkan/compute_queue.hpp"

namespace vksg {

/// The subgroup sizes that a driver compiled a pipeline stage for, and whether the library's guarantee holds for them.
struct PipelineSize {
    enum class Verdict : std::uint8_t { eUnknown, eAsPromised, eBroken };

    Verdict verdict = Verdict::eUnknown; ///< Whether `sizes` are all within the guarantee; eUnknown if there are none.
    SizeSet sizes{};                     ///< The subgroup sizes that the driver reports compiling the stage for.
};

/// Asks the driver which sizes it compiled `stage` of `pipeline` for, through VK_KHR_pipeline_executable_properties.
/// DeviceSetup turns that extension on. A plain device handle may be followed by a dispatcher, as the last argument.
template <detail::HandleOf<vk::Device> Device, detail::HandleOf<vk::Pipeline> Pipeline = vk::Pipeline>
[[nodiscard]] PipelineSize probePipeline(const Device& device, const Pipeline& pipeline,
                                         const detail::PlannedStage& stage, const auto&... dispatch) {
    if (!stage.capabilities().usable().contains(Feature::ePipelineExecutableInfo)) return {};
    auto* const raw = detail::rawHandle<vk::Device>(device);
    // The Vulkan loader does not export this function, so a static dispatcher cannot call it directly.
    const auto getExecutables = reinterpret_cast<PFN_vkGetPipelineExecutablePropertiesKHR>(
        detail::dispatcherOf(device, dispatch...).vkGetDeviceProcAddr(raw, "vkGetPipelineExecutablePropertiesKHR"));
    const VkPipelineInfoKHR info{VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR, {}, detail::rawHandle<vk::Pipeline>(pipeline)};
    std::uint32_t count = 0;
    if (getExecutables == nullptr || getExecutables(raw, &info, &count, nullptr) != VK_SUCCESS) return {};
    std::vector<VkPipelineExecutablePropertiesKHR> executables(count, vk::PipelineExecutablePropertiesKHR{});
    if (getExecutables(raw, &info, &count, executables.data()) != VK_SUCCESS) return {};

    PipelineSize result;
    for (const VkPipelineExecutablePropertiesKHR& executable : executables) {
        const auto size = SubgroupSize::from(executable.subgroupSize);
        if (size && detail::has(executable.stages, stage.kind())) result.sizes.set(*size);
    }
    if (result.sizes.empty()) return {};
    const bool holds = SizeSet::between(stage.plan().minSize, stage.plan().maxSize).containsAll(result.sizes);
    result.verdict = holds ? PipelineSize::Verdict::eAsPromised : PipelineSize::Verdict::eBroken;
    return result;
}

/// What one workgroup of a small compute shader observed, under one combination of flags and required size.
struct ProbeRun {
    struct Bounds {
        std::uint32_t least = 0;
        std::uint32_t most = 0;

        friend constexpr bool operator==(Bounds, Bounds) = default;
    };

    Plan plan{};                        ///< The subgroup flags and size that were set, and what they guarantee.
    Bounds builtInSize{};               ///< The least and greatest gl_SubgroupSize that was read.
    Bounds liveLanes{};                 ///< The fewest and most invocations that shared one gl_SubgroupID.
    std::uint32_t subgroups = 0;        ///< The number of subgroups, counted with subgroupElect().
    std::uint32_t builtInSubgroups = 0; ///< The value that gl_NumSubgroups had.

    /// Whether the observed subgroup sizes and counts lie within what `plan` guarantees.
    [[nodiscard]] constexpr bool confirmed() const {
        const bool sizeHolds = builtInSize.least >= plan.minSize.value() && builtInSize.most <= plan.maxSize.value();
        // Each subgroup must have gl_SubgroupSize active lanes if the plan guarantees full ones, and else at most that.
        const bool lanesHold = plan.full ? liveLanes == builtInSize : liveLanes.most <= builtInSize.most;
        const bool countHolds =
            subgroups == builtInSubgroups && subgroups >= plan.minSubgroups && subgroups <= plan.maxSubgroups;
        return sizeHolds && lanesHold && countHolds;
    }

    friend constexpr bool operator==(const ProbeRun&, const ProbeRun&) = default;
};

namespace detail {

/// detail/gpu/probe.comp, compiled by `glslangValidator --target-env vulkan1.1 -g0 -x`. A test compares the two.
inline constexpr auto probeShader = std::to_array<std::uint32_t>({
    0x07230203, 0x00010300, 0x0008000B, 0x00000023, 0x00000000, 0x00020011, 0x00000001, 0x00020011, 0x0000003D,
    0x0006000B, 0x00000001, 0x4C534C47, 0x6474732E, 0x3035342E, 0x00000000, 0x0003000E, 0x00000000, 0x00000001,
    0x0009000F, 0x00000005, 0x00000004, 0x6E69616D, 0x00000000, 0x0000000F, 0x00000011, 0x00000013, 0x00000015,
    0x00060010, 0x00000004, 0x00000011, 0x00000001, 0x00000001, 0x00000001, 0x00040047, 0x00000008, 0x00000006,
    0x00000010, 0x00040048, 0x00000009, 0x00000000, 0x00000019, 0x00050048, 0x00000009, 0x00000000, 0x00000023,
    0x00000000, 0x00030047, 0x00000009, 0x00000002, 0x00040047, 0x0000000B, 0x00000022, 0x00000000, 0x00040047,
    0x0000000B, 0x00000021, 0x00000000, 0x00040047, 0x0000000F, 0x0000000B, 0x0000001D, 0x00030047, 0x00000011,
    0x00000000, 0x00040047, 0x00000011, 0x0000000B, 0x00000024, 0x00030047, 0x00000012, 0x00000000, 0x00040047,
    0x00000013, 0x0000000B, 0x00000028, 0x00040047, 0x00000015, 0x0000000B, 0x00000026, 0x00040047, 0x00000020,
    0x00000001, 0x00000000, 0x00040047, 0x00000022, 0x0000000B, 0x00000019, 0x00020013, 0x00000002, 0x00030021,
    0x00000003, 0x00000002, 0x00040015, 0x00000006, 0x00000020, 0x00000000, 0x00040017, 0x00000007, 0x00000006,
    0x00000004, 0x0003001D, 0x00000008, 0x00000007, 0x0003001E, 0x00000009, 0x00000008, 0x00040020, 0x0000000A,
    0x0000000C, 0x00000009, 0x0004003B, 0x0000000A, 0x0000000B, 0x0000000C, 0x00040015, 0x0000000C, 0x00000020,
    0x00000001, 0x0004002B, 0x0000000C, 0x0000000D, 0x00000000, 0x00040020, 0x0000000E, 0x00000001, 0x00000006,
    0x0004003B, 0x0000000E, 0x0000000F, 0x00000001, 0x0004003B, 0x0000000E, 0x00000011, 0x00000001, 0x0004003B,
    0x0000000E, 0x00000013, 0x00000001, 0x0004003B, 0x0000000E, 0x00000015, 0x00000001, 0x00020014, 0x00000017,
    0x0004002B, 0x00000006, 0x00000018, 0x00000003, 0x0004002B, 0x00000006, 0x0000001A, 0x00000000, 0x0004002B,
    0x00000006, 0x0000001B, 0x00000001, 0x00040020, 0x0000001E, 0x0000000C, 0x00000007, 0x00040032, 0x00000006,
    0x00000020, 0x00000001, 0x00040017, 0x00000021, 0x00000006, 0x00000003, 0x00060033, 0x00000021, 0x00000022,
    0x00000020, 0x0000001B, 0x0000001B, 0x00050036, 0x00000002, 0x00000004, 0x00000000, 0x00000003, 0x000200F8,
    0x00000005, 0x0004003D, 0x00000006, 0x00000010, 0x0000000F, 0x0004003D, 0x00000006, 0x00000012, 0x00000011,
    0x0004003D, 0x00000006, 0x00000014, 0x00000013, 0x0004003D, 0x00000006, 0x00000016, 0x00000015, 0x0004014D,
    0x00000017, 0x00000019, 0x00000018, 0x000600A9, 0x00000006, 0x0000001C, 0x00000019, 0x0000001B, 0x0000001A,
    0x00070050, 0x00000007, 0x0000001D, 0x00000012, 0x00000014, 0x00000016, 0x0000001C, 0x00060041, 0x0000001E,
    0x0000001F, 0x0000000B, 0x0000000D, 0x00000010, 0x0003003E, 0x0000001F, 0x0000001D, 0x000100FD, 0x00010038,
});

/// One invocation's output in the measuring shader: gl_SubgroupSize, gl_SubgroupID, gl_NumSubgroups, subgroupElect().
struct LaneReport {
    std::uint32_t size, subgroup, subgroups, elected;
};

/// The measuring shader's largest workgroup. It fills the widest possible subgroup, and every device allows it.
inline constexpr std::uint32_t probeWidth = 128;

inline ProbeRun summarize(const Plan& plan, std::span<const LaneReport> reports) {
    ProbeRun run{.plan = plan, .builtInSize = {UINT32_MAX, 0}, .liveLanes = {UINT32_MAX, 0}};
    const auto widen = [](ProbeRun::Bounds& bounds, std::uint32_t value) {
        bounds = {(std::min)(bounds.least, value), (std::max)(bounds.most, value)};
    };
    for (const LaneReport& report : reports) {
        widen(run.builtInSize, report.size);
        widen(run.liveLanes,
              static_cast<std::uint32_t>(std::ranges::count(reports, report.subgroup, &LaneReport::subgroup)));
        run.subgroups += report.elected;
        run.builtInSubgroups = (std::max)(run.builtInSubgroups, report.subgroups);
    }
    return run;
}

/// Lists each valid combination of subgroup flags and required size, each with its largest workgroup, at most 128.
inline Result<std::vector<Plan>> probePlans(const EnabledCapabilities& caps, Shader shader) {
    shader.workgroup = {1, 1, 1};
    if (const Result<Plan> withoutFlags = (check)(caps, shader, {}); !withoutFlags) return withoutFlags.error();

    std::vector<Plan> plans;
    const auto add = [&](const Controls& controls) {
        shader.workgroup[0] = probeWidth;
        while (shader.workgroup[0] > 1 && !(check)(caps, shader, controls)) shader.workgroup[0] /= 2;
        if (const Result<Plan> plan = (check)(caps, shader, controls)) plans.push_back(*plan);
    };
    for (const bool full : {false, true}) {
        add({.requireFull = full});
        add({.allowVarying = true, .requireFull = full});
        for (const SubgroupSize size : SizeSet::all()) add({.requiredSize = size.value(), .requireFull = full});
    }
    return plans;
}

template <class Dispatch>
Result<std::vector<ProbeRun>> probeWith(std::span<const std::uint32_t> spirv, const EnabledCapabilities& caps,
                                        const ComputeQueue<Dispatch>& queue) {
    const Result<std::vector<Plan>> plans = probePlans(caps, *Module::read(spirv)->shader());
    if (!plans) return plans.error();

    std::array<LaneReport, probeWidth> reports{};
    Runner runner{queue, spirv};
    const HostBuffer buffer{runner, queue.memory, sizeof reports};
    if (const auto& error = runner.error()) return *error;

    std::vector<ProbeRun> runs;
    for (const Plan& plan : *plans) {
        const StageInputs inputs{.entryName = "main", .constants = {{.id = 0, .bits = plan.workgroup[0]}}};
        const StageState stage{inputs, {}, VK_SHADER_STAGE_COMPUTE_BIT, plan};
        VkPipelineShaderStageCreateInfo info{};
        stage.fill(info);
        VkPipeline pipeline = runner.pipeline(info, buffer.layout);

        std::memset(buffer.data, 0, sizeof reports);
        runner.run([&](VkCommandBuffer commands) {
            runner.api.vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
            runner.api.vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, buffer.layout, 0, 1,
                                               &buffer.set, 0, nullptr);
            runner.api.vkCmdDispatch(commands, 1, 1, 1);
        });
        if (const auto& error = runner.error()) return *error;
        std::memcpy(reports.data(), buffer.data, sizeof reports);
        runs.push_back(summarize(plan, std::span{reports}.first(plan.workgroup[0])));
    }
    return runs;
}

} // namespace detail

/// Measures real subgroup sizes by running a small compute shader with each valid set of flags and size. It blocks.
template <class Dispatch>
Result<std::vector<ProbeRun>> probe(const EnabledCapabilities& caps, const ComputeQueue<Dispatch>& queue) {
    return detail::probeWith(detail::probeShader, caps, queue);
}

} // namespace vksg
#endif
