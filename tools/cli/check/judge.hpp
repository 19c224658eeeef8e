#pragma once

#include "cli/input/shader_file.hpp"
#include "devices/device.hpp"
#include "report/json.hpp"

#include <optional>
#include <variant>

namespace tools {

/// A reflected shader with the user's subgroup requirements, ready to be checked against devices.
struct Candidate {
    /// Reflects `file` under the user's options in `claim`. Throws BadInput if they would be invalid on every device.
    Candidate(const ShaderFile& file, const Claim& claim);

    Pipeline pipeline;
    /// If a spec constant leaves local_size_x at 1: the shader with that constant at 128, to test if --spec would help.
    std::optional<Pipeline> widened;

    /// Whether the shader uses subgroups, and the user has not said at which subgroup sizes it is correct.
    [[nodiscard]] bool lacksClaim() const {
        return pipeline.shader.usesSubgroups() && !pipeline.request.terms().namesSizes;
    }
};

using Verdict = std::variant<vksg::Plan, Failure>;

inline bool passes(const Verdict& verdict) { return std::holds_alternative<vksg::Plan>(verdict); }

/// Converts one device's result to JSON: `ok`, the chosen subgroup settings if the shader passed, and `error`.
Json toJson(const Verdict& verdict);

inline constexpr std::string_view noClaimCode = "no-size-claimed";

/// Checks a shader on a device. The verdict is "unknown" if it depends on a property that the device's file omits.
Verdict judge(const Device& device, const Candidate& candidate);

/// Returns `code` as it would run on the device, rewritten if it needs emulation. The device must accept `request`.
vksg::Module codeFor(const Device& device, const vksg::Module& code, const vksg::Request& request);

} // namespace tools
