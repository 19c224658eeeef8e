#pragma once

/// Query a device, enable its subgroup features, and build shader stages with a guaranteed subgroup size.

#include "core.hpp"
#include "spirv.hpp"
#include "vulkan/device_features.hpp"
#include "vulkan/query.hpp"
#include "vulkan/stage.hpp"
#include "vulkan/stage_builder.hpp"
