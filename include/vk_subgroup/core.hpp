#pragma once

/// Sizes, capabilities, requests and choose(). They are constexpr, work on plain data, and need only vulkan_core.h.

#include "version.hpp"

#ifdef VK_SUBGROUP_VERSION
#include "core/choose.hpp"
#include "core/promises.hpp"
#endif
