#pragma once

/// Sizes, capabilities, requests and the choice: functions of plain data, over vulkan_core.h alone.

#include "version.hpp"

#ifdef VK_SUBGROUP_VERSION
#include "core/choose.hpp"
#include "core/promises.hpp"
#endif
