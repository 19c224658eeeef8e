#pragma once

#include <vulkan/vulkan_core.h>

#include <string>

namespace vksg {

struct EntryPoint {
    std::string name;
    VkShaderStageFlagBits stage;
};

} // namespace vksg
