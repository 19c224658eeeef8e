#pragma once

#include "hpp.hpp"
#include "stage.hpp"

namespace vksg {

/// The width that a driver compiled one stage of a pipeline for, held against that stage's plan.
struct PipelineSize {
    enum class Verdict : std::uint8_t { eUnknown, eAsPromised, eBroken };

    Verdict verdict = Verdict::eUnknown; ///< Unknown where the driver does not say.
    SizeSet sizes{};                     ///< What it says. A stage may be compiled for several.
};

/// Asks the driver, through VK_KHR_pipeline_executable_properties, which DeviceFeatures turns on where it exists.
/// `pipeline` was created from `stage`. It takes plain handles, with an optional dispatcher as the last argument.
template <class Dispatch = VULKAN_HPP_DEFAULT_DISPATCHER_TYPE>
[[nodiscard]] PipelineSize probePipeline(vk::Device device, vk::Pipeline pipeline, const PlannedStage& stage,
                                         const Dispatch& dispatch VULKAN_HPP_DEFAULT_DISPATCHER_ASSIGNMENT) {
    if (!stage.capabilities().usable().contains(Feature::ePipelineExecutableInfo)) return {};
    auto* const raw = static_cast<VkDevice>(device);
    // The loader does not export it, so a static dispatcher cannot call it by name.
    const auto getExecutables = reinterpret_cast<PFN_vkGetPipelineExecutablePropertiesKHR>(
        dispatch.vkGetDeviceProcAddr(raw, "vkGetPipelineExecutablePropertiesKHR"));
    const VkPipelineInfoKHR info{VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR, nullptr, static_cast<VkPipeline>(pipeline)};
    std::uint32_t count = 0;
    if (getExecutables == nullptr || getExecutables(raw, &info, &count, nullptr) != VK_SUCCESS) return {};
    std::vector<VkPipelineExecutablePropertiesKHR> executables(count, vk::PipelineExecutablePropertiesKHR{});
    if (getExecutables(raw, &info, &count, executables.data()) != VK_SUCCESS) return {};

    PipelineSize result;
    for (const VkPipelineExecutablePropertiesKHR& executable : executables) {
        const auto size = SubgroupSize::from(executable.subgroupSize);
        if (size && detail::has(executable.stages, stage.kind())) result.sizes = result.sizes | SizeSet{*size};
    }
    if (result.sizes.empty()) return {};
    const bool holds = SizeSet::between(stage.plan().minSize, stage.plan().maxSize).containsAll(result.sizes);
    result.verdict = holds ? PipelineSize::Verdict::eAsPromised : PipelineSize::Verdict::eBroken;
    return result;
}

template <detail::RaiiOf<vk::Device> Device, detail::HandleOf<vk::Pipeline> Pipeline>
[[nodiscard]] PipelineSize probePipeline(const Device& device, const Pipeline& pipeline, const PlannedStage& stage) {
    return probePipeline(*device, vk::Pipeline(detail::rawHandle<vk::Pipeline>(pipeline)), stage,
                         *device.getDispatcher());
}

} // namespace vksg
