#pragma once

// libstdc++ sets NOMINMAX and cannot be parsed with the macros of windows.h, which Microsoft's library can. So the
// standard headers come first, and the macros are then defined for the code that follows.

#include <bits/stdc++.h>
#include <vulkan/vulkan.hpp>

#define min(a, b) (((a) < (b)) ? (a) : (b))
#define max(a, b) (((a) > (b)) ? (a) : (b))
