#pragma once

#include "cli/input/shader_file.hpp"
#include "devices/device.hpp"
#include "report/json.hpp"

#include <optional>
#include <variant>

namespace tools {

/// A shader, ready to be checked against devices. It keeps the shader's code only for emulation.
struct Candidate {
    /// Throws BadInput if makePipeline() rejects the shader or the options in `claim`.
    Candidate(const ShaderFile& file, const Claim& claim);

    Pipeline pipeline;
    /// The pipeline with local_size_x set to 128, if it is a specialization constant left at a default of 1.
    std::optional<Pipeline> widened;

    /// Whether the shader uses subgroups, and nothing says at which sizes it is right.
    [[nodiscard]] bool lacksClaim() const {
        return pipeline.shader.usesSubgroups() && !pipeline.request.terms().namesSizes;
    }
};

using Verdict = std::variant<vksg::Plan, Failure>;

inline bool passes(const Verdict& verdict) { return std::holds_alternative<vksg::Plan>(verdict); }

/// Returns an object with the key `ok`, the keys of the plan if there is one, and `error`.
Json toJson(const Verdict& verdict);

inline constexpr std::string_view noClaimCode = "no-size-claimed";

/// Checks a shader on a device. The verdict is "unknown" if it depends on a property that the device's file omits.
Verdict judge(const Device& device, const Candidate& candidate);

/// Returns the SPIR-V that would run on the device, for a request that allows emulation and that judge() has accepted.
vksg::Module codeFor(const Device& device, const vksg::Module& code, const vksg::Request& request);

} // namespace tools
