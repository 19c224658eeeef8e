#pragma once

/// The constexpr part of the library: sizes, capabilities, requests and choose(). It needs only vulkan_core.h.

#include "version.hpp"

#ifdef VK_SUBGROUP_VERSION
#include "core/choose.hpp"
#endif
