// A file that makes one compute pipeline, in the forms that compile_time.sh compares.

#include <vulkan/vulkan.hpp>

#ifdef INCLUDE_CORE
#include <vk_subgroup/core.hpp>
#elif !defined(WITHOUT)
#include <vk_subgroup/vk_subgroup.hpp>
#endif

#ifdef CALL_BUILD
vk::Pipeline makePipeline(vk::Device device, vk::ShaderModule module, vk::PipelineLayout layout,
                          const vksg::EnabledCapabilities& caps, const std::vector<std::uint32_t>& spirv) {
    const auto stage = vksg::StageBuilder{caps, spirv}.sizeBetween(4, 64).build();
    if (!stage) throw std::runtime_error(stage.error().message());
    return device.createComputePipeline({}, {{}, stage->createInfo(module), layout}).value;
}
#else
vk::Pipeline makePipeline(vk::Device device, vk::ShaderModule module, vk::PipelineLayout layout) {
    return device.createComputePipeline({}, {{}, {{}, vk::ShaderStageFlagBits::eCompute, module, "main"}, layout})
        .value;
}
#endif
