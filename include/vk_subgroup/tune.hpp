#pragma once

/// Finds the fastest legal plan for a compute shader, by timing the caller's own dispatch.

#include "version.hpp"

#ifdef VK_SUBGROUP_VERSION
#include "vk_subgroup.hpp"
#include "vulkan/tuning.hpp"
#endif
