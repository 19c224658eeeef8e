#pragma once

#include <vk_subgroup/devices.hpp>
#include <vk_subgroup/emulate.hpp>
#include <vk_subgroup/probe.hpp>
#include <vk_subgroup/tune.hpp>
#include <vk_subgroup/vk_subgroup.hpp>

namespace hpp = VULKAN_HPP_NAMESPACE;

inline constexpr auto words = vksg::detail::probeShader;

/// Every call of the library that touches Vulkan-Hpp, in words that any configuration of it allows.
/// `dispatch` is one dispatcher, or none for the default. True if all went as it should on a real device.
template <class... Dispatch>
bool everyCall(hpp::PhysicalDevice physicalDevice, auto createDevice, const Dispatch&... dispatch) {
    const vksg::Capabilities supported = vksg::query(physicalDevice, VK_API_VERSION_1_3, dispatch...);
    const auto properties =
        vksg::queryProperties<hpp::PhysicalDeviceDriverProperties>(physicalDevice, VK_API_VERSION_1_3, dispatch...);
    const std::uint32_t lanes = properties.template get<hpp::PhysicalDeviceSubgroupProperties>().subgroupSize;

    const float priority = 1;
    hpp::DeviceQueueCreateInfo queueInfo{};
    queueInfo.queueCount = 1;
    queueInfo.pQueuePriorities = &priority;
    hpp::DeviceCreateInfo deviceInfo{};
    deviceInfo.queueCreateInfoCount = 1;
    deviceInfo.pQueueCreateInfos = &queueInfo;
    const vksg::EnabledCapabilities caps = vksg::DeviceSetup{supported, deviceInfo}.enabled();
    hpp::StructureChain<hpp::DeviceCreateInfo, hpp::PhysicalDeviceFeatures2> deviceChain;
    deviceChain.get().queueCreateInfoCount = 1;
    deviceChain.get().pQueueCreateInfos = &queueInfo;
    const vksg::DeviceSetup setup{supported, deviceChain};
    if (setup.enabled() != caps || !(supported.supportedStages & hpp::ShaderStageFlagBits::eCompute)) return false;
    const hpp::Device device = createDevice(setup.createInfo());

    const auto builder = vksg::StageBuilder{caps, words}.clampSize(32).fullSubgroups().sizeConstant(0);
    const auto stage = builder.build();
    const auto merged = stage->merged(hpp::PipelineShaderStageCreateInfo{});
    const hpp::PipelineShaderStageCreateInfo info = merged->get();
    const auto hasModule = [&](const auto& chain) { return chain.get().module && chain.get().flags == info.flags; };
    const bool built = stage->plan().size() == lanes &&
                       (vksg::check)(caps, *builder.shader(), stage->plan().controls(), builder.request()) &&
                       info.flags == stage->createInfo({}).flags && hasModule(stage->chain(device, dispatch...)) &&
                       hasModule(builder.orEmulate().requireSize(32).build().value().chain(device, dispatch...)) &&
                       !hasModule(stage->chain<hpp::DebugUtilsObjectNameInfoEXT>({}));
#ifdef VK_EXT_shader_object
    const auto object = stage->shaderChain();
    if (stage->shaderCreateInfo(words).stage != info.stage || object.get().stage != stage->kind()) return false;
#endif

    const vksg::ComputeQueue queue{physicalDevice, device, device.getQueue(0, 0, dispatch...), 0, dispatch...};
    const auto runs = vksg::probe(caps, queue);
    const bool probed = runs && runs->back().confirmed() && !vksg::tune(queue, builder, {}) &&
                        (caps.usable().contains(vksg::Feature::ePipelineExecutableInfo) ||
                         vksg::probePipeline(device, {}, *stage, dispatch...).sizes.empty());
    device.destroy(nullptr, dispatch...);
    return built && probed;
}
