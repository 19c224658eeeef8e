#pragma once

#include <vulkan/vulkan_core.h>

#define VULKAN_HPP_NAMESPACE gfx

// Vulkan-Hpp 1.4.341 itself spells out vk:: in one place.
#if VK_HEADER_VERSION > 239
namespace gfx {}
namespace vk = gfx;
#endif
