#pragma once

/// Sizes, capabilities, the rules and the choice: constexpr functions of plain data, over vulkan_core.h alone.

#include "core/capabilities.hpp"
#include "core/choose.hpp"
#include "core/common_size.hpp"
#include "core/error.hpp"
#include "core/plan.hpp"
#include "core/promises.hpp"
#include "core/request.hpp"
#include "core/result.hpp"
#include "core/shader.hpp"
#include "core/size.hpp"
