#pragma once

#include "objects.hpp"
#include "simulated_device.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace vksg::driver {

/// The code of a module, which its pipelines share.
class Code {
public:
    explicit Code(std::span<const std::uint32_t> spirv);

    /// It is validated for the first compute pipeline, since most modules are for other stages or never used.
    /// Any thread may call it. Throws sim::Refusal.
    sim::Shader shader();

    const std::vector<std::uint32_t> words;
    const std::uint64_t hash; ///< Tells it from others, in every process.

private:
    std::mutex mutex_;
    std::optional<sim::Shader> shader_;
};

/// What `run --save` has already been offered of a stage's dispatches.
struct Sent {
    std::uint64_t merit = 0;
    std::set<std::uint64_t> findings{};
};

/// What a compute pipeline runs.
struct ComputeStage {
    std::shared_ptr<Code> code;
    std::string entry;
    sim::Specialization constants;
    sim::Kernel kernel;
    Subgroups subgroups;
    bool isRobust;
    std::uint64_t identity; ///< Of all of the above that the program chose.
    std::string outline;    ///< What to call it when it has neither a name nor source lines.
    Sent saved{};           ///< The device's `running` guards these two.
    Sent leftOut{};
};

/// Runs a dispatch and records what it shows. Gives false if it did not finish.
bool execute(ComputeStage& stage, const std::string& name, const sim::Dispatch& dispatch);

} // namespace vksg::driver

struct VkShaderModule_T {
    std::shared_ptr<vksg::driver::Code> code;
    std::string name{};
};

struct VkPipeline_T {
    std::unique_ptr<vksg::driver::ComputeStage> stage{}; ///< Null in a graphics pipeline.
    std::string name{};                                  ///< The program's name for it or its module.
};
