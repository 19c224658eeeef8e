#pragma once

/// Measures what a driver really runs. Drivers are known to report 64 and run 32.

#include "version.hpp"

#ifdef VK_SUBGROUP_VERSION
#include "vk_subgroup.hpp"
#include "vulkan/pipeline_size.hpp"
#include "vulkan/probe_run.hpp"
#endif
