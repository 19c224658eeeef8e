#pragma once

#include "cli/input/shader_file.hpp"
#include "devices/device.hpp"
#include "report/failure.hpp"

#include <cstddef>
#include <optional>
#include <string>
#include <variant>

namespace tools {

/// A shader, ready to be checked against devices. It keeps the shader's code only for emulation.
struct Candidate {
    /// Throws as makePipeline() does.
    Candidate(const ShaderFile& file, const Claim& claim);

    Pipeline pipeline;
    /// If local_size_x is 1 only because no value was given for its constant: the pipeline with a usual value.
    std::optional<Pipeline> widened;

    /// Whether the shader uses subgroups, and nothing says at which sizes it is right.
    [[nodiscard]] bool lacksClaim() const {
        return pipeline.shader.usesSubgroups() && !pipeline.request.terms().namesSizes;
    }
};

using Verdict = std::variant<vksg::Plan, Failure>;

inline bool passes(const Verdict& verdict) { return std::holds_alternative<vksg::Plan>(verdict); }

inline constexpr std::string_view noClaimCode = "no-size-claimed";

/// Gives a plan or a rejection if that holds for all values of the device's missing facts, and otherwise "unknown".
Verdict judge(const Device& device, const Candidate& candidate);

/// The SPIR-V that would run, for an emulable pipeline that judge() passes on the device.
vksg::Module codeFor(const Device& device, const vksg::Module& code, const vksg::Request& request);

} // namespace tools
