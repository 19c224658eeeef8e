// A compute shader object (VK_EXT_shader_object) whose workgroup follows the chosen subgroup size.

#include "support/gpu.hpp"
#include "support/program.hpp"

#include <algorithm>
#include <iostream>

namespace {

const std::vector<std::uint32_t> spirv{
#include "count_lanes.comp.inc"
};

bool shaderObject(const support::Arguments& /*arguments*/) {
    const support::Instance instance{VK_API_VERSION_1_3};
    if (!vksg::query(instance.devices.front(), instance.apiVersion).features.contains(vksg::Feature::eShaderObject)) {
        throw std::runtime_error("The device has no shader objects.");
    }
    vk::PhysicalDeviceShaderObjectFeaturesEXT shaderObjects{VK_TRUE};
    const support::Gpu gpu{instance, {VK_EXT_SHADER_OBJECT_EXTENSION_NAME}, &shaderObjects};
    const support::Buffer lanes = gpu.hostBuffer(256);
    const support::Bindings bindings{gpu, {&lanes}};

    const auto stage =
        vksg::StageBuilder{gpu.caps, spirv}.clampSize(32).fullSubgroups().sizeConstant(0).build().value();
    auto shaderChain = stage.shaderChain();
    vk::ShaderCreateInfoEXT& info = shaderChain.get();
    info.setSetLayouts(*bindings.setLayout).setPushConstantRanges(support::Bindings::pushConstants);
    const vk::raii::ShaderEXT shader{gpu.device, info};

    gpu.run([&](const vk::raii::CommandBuffer& commands) {
        commands.bindShadersEXT(info.stage, *shader);
        bindings.bind(*commands);
        commands.dispatch(1, 1, 1);
    });
    std::cout << gpu.name() << ": " << stage.plan() << '\n';
    const std::uint32_t size = stage.plan().minSize.value();
    return std::ranges::count(lanes.numbers(), size) == 2 * std::ptrdiff_t{size};
}

} // namespace

int main(int argc, char** argv) { return support::run(argc, argv, shaderObject); }
