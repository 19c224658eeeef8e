#pragma once

/// The library's version, and its minimum C++ and Vulkan versions. If those are not met, VK_SUBGROUP_VERSION stays
/// undefined and the other headers are empty, so that the compiler reports just one error.

#include <vulkan/vulkan_core.h>

#if __cplusplus < 202002L && !(defined(_MSVC_LANG) && _MSVC_LANG >= 202002L)
#error "vk-subgroup needs C++20: compile with -std=c++20 or /std:c++20."
#elif !defined(VK_VERSION_1_4) && (!defined(VK_VERSION_1_3) || VK_HEADER_VERSION < 239)
#error "vk-subgroup needs Vulkan headers 1.3.239 or newer."
#else
// NOLINTBEGIN(modernize-macro-to-enum): the preprocessor must see these numbers.
#define VK_SUBGROUP_VERSION_MAJOR 0
#define VK_SUBGROUP_VERSION_MINOR 4
#define VK_SUBGROUP_VERSION_PATCH 0
// NOLINTEND(modernize-macro-to-enum)
/// The version as one number: 10203 stands for 1.2.3.
#define VK_SUBGROUP_VERSION                                                                                            \
    (VK_SUBGROUP_VERSION_MAJOR * 10000 + VK_SUBGROUP_VERSION_MINOR * 100 + VK_SUBGROUP_VERSION_PATCH)
#endif
