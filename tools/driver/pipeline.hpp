#pragma once

#include "objects.hpp"
#include "simulated_device.hpp"

#include <cstdint>
#include <string>
#include <vector>

struct VkShaderModule_T {
    std::vector<std::uint32_t> words;
    std::string name{};
};

namespace vksg::driver {

/// What a compute pipeline runs.
struct ComputeStage {
    sim::Kernel kernel;
    Subgroups subgroups;
    bool isRobust;
    std::string code;    ///< Tells its module from others, in every process.
    std::string outline; ///< What to call it when it has neither a name nor source lines.
};

} // namespace vksg::driver

struct VkPipeline_T {
    std::unique_ptr<vksg::driver::ComputeStage> stage{}; ///< Null in a graphics pipeline.
    std::string name{};                                  ///< The program's name for it or its module.
};
