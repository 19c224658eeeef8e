// Plain, C, unique and vk::raii handles all go in as they are. Linked beside main_job.cpp, it also shows that two
// translation units can include every header.

#include "every_call.hpp"

#include <vulkan/vulkan_raii.hpp>

// NOLINTBEGIN(misc-use-internal-linkage): nothing calls them, and they must still be compiled and linked.
bool takesEveryHandle(const vksg::Stage& stage, const vk::raii::ShaderModule& raii,
                      const vk::UniqueShaderModule& unique) {
    return stage.createInfo(raii) == stage.createInfo(*raii) &&
           stage.createInfo(unique) == stage.createInfo(static_cast<VkShaderModule>(*unique));
}

bool takesEveryDevice(const vksg::Stage& stage, const vk::raii::Device& raii, const vk::UniqueDevice& unique) {
    const std::array<vksg::ModuleChain<>, 4> chains{stage.chain(raii), stage.chain(*raii), stage.chain(unique),
                                                    stage.chain(static_cast<VkDevice>(*unique))};
    return chains[0].get().module != chains[3].get().module;
}

bool usesRaiiDispatchers(const vk::raii::PhysicalDevice& physicalDevice, const vk::raii::Device& device,
                         const vk::raii::Queue& queue) {
    const auto caps = vksg::assumeEnabled(vksg::query(physicalDevice, VK_API_VERSION_1_3));
    return vksg::queryProperties(physicalDevice, VK_API_VERSION_1_3).get().pNext != nullptr &&
           vksg::probe(caps, vksg::ComputeQueue{physicalDevice, device, queue, 0U});
}
// NOLINTEND(misc-use-internal-linkage)
