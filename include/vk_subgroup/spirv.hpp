#pragma once

/// Reads a Shader from SPIR-V words. It needs nothing that core.hpp does not.

#include "version.hpp"

#ifdef VK_SUBGROUP_VERSION
#include "core.hpp"
#include "spirv/module.hpp"
#endif
