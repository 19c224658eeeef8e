#pragma once

#include "objects.hpp"
#include "protocol.hpp"

namespace vksg::driver {

/// The SPIR-V of a shader module, shared by the pipelines that are created from it.
class Code {
public:
    explicit Code(std::span<const std::uint32_t> spirv);

    /// Returns the module as the simulator loads it. It is validated on first use, since most modules are for other
    /// stages or are never used. Any thread may call this. Throws sim::Refusal.
    sim::Shader shader();

    const std::vector<std::uint32_t> words;
    const std::uint64_t hash; ///< A hash of the words, equal in every process.

private:
    std::mutex mutex_;
    std::optional<sim::Shader> shader_;
};

/// Sums up the dispatches of a pipeline sent to `vk-subgroup run --save`: their best Capture::score, and their faults.
struct Sent {
    std::uint64_t score = 0;
    std::set<std::uint64_t> findings{};
};

/// The decoded shader of a compute pipeline, with the subgroups and the robustness that it runs with.
struct ComputeStage {
    std::shared_ptr<Code> code;
    std::string entry;
    sim::Specialization constants;
    sim::Kernel kernel;
    Subgroups subgroups;
    sim::Robustness robust;
    std::uint64_t identity;   ///< A hash of the code, the entry point, the constants and the flags.
    std::string fallbackName; ///< What reports call the shader when it has neither a name nor source lines.
    Sent saved{}; ///< The dispatches sent to be saved as tests. VkDevice_T::running guards this and `leftOut`.
    Sent leftOut{};
};

/// Copies a dispatch's inputs for `vk-subgroup run --save`, or says why it cannot. The caller sets the result's name.
Capture captureOf(const ComputeStage& stage, const sim::Dispatch& dispatch);

/// Runs a dispatch on the simulator and reports its faults. Returns false if the dispatch did not finish.
bool execute(ComputeStage& stage, const std::string& name, const sim::Dispatch& dispatch);

} // namespace vksg::driver

struct VkShaderModule_T {
    std::shared_ptr<vksg::driver::Code> code;
    std::string name{};
};

struct VkPipeline_T {
    std::unique_ptr<vksg::driver::ComputeStage> stage{}; ///< Null in a graphics pipeline.
    std::string name{};                                  ///< The debug name of the pipeline or of its module.
};
