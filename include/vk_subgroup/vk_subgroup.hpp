#pragma once

/// Queries a device, enables its subgroup features and builds shader stages, on Vulkan-Hpp.

#include "c_api.hpp"

#if defined(VK_SUBGROUP_VERSION) && defined(VULKAN_HPP_DISABLE_ENHANCED_MODE)
#error "vk-subgroup needs vk::StructureChain: drop VULKAN_HPP_DISABLE_ENHANCED_MODE, or use <vk_subgroup/c_api.hpp>."
#elif defined(VK_SUBGROUP_VERSION)
#include "vulkan/hpp_stage.hpp"
#endif
