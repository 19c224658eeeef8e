#pragma once

/// One real device for each GPU family, for checks that need no hardware.

#include "version.hpp"

#ifdef VK_SUBGROUP_VERSION
#include "core.hpp"
#include "core/reference_devices.hpp"
#endif
