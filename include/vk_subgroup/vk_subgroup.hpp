#pragma once

/// Queries a device, enables its subgroup features and builds shader stages, on Vulkan-Hpp.

#include "version.hpp"

#ifdef VK_SUBGROUP_VERSION
#include "c_api.hpp"
#include "vulkan/device_setup.hpp"
#include "vulkan/hpp_query.hpp"
#include "vulkan/hpp_stage.hpp"
#endif
