#pragma once

#include "../core/flags.hpp"

#include <string>

namespace vksg {

struct EntryPoint {
    std::string name;
    ShaderStage stage;
};

} // namespace vksg
