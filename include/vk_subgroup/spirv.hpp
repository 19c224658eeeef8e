#pragma once

/// SPIR-V words to vksg::Shader, with no dependency beyond core.hpp.

#include "core.hpp"
#include "spirv/module.hpp"
