#pragma once

/// Queries a device, enables its subgroup features and builds shader stages, on Vulkan's C API.

#define VK_SUBGROUP_C_API

#include "version.hpp"

#ifdef VK_SUBGROUP_VERSION
#include "vulkan/device_setup.hpp"
#include "vulkan/query.hpp"
#include "vulkan/stage_builder.hpp"
#endif
