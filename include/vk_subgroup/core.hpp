#pragma once

/// The constexpr core of the library, which chooses a shader's subgroup size and flags. It needs only vulkan_core.h.

#include "version.hpp"

#ifdef VK_SUBGROUP_VERSION
#include "core/choose.hpp"
#endif
