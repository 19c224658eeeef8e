#pragma once

#include "../detail/rules/chooser.hpp"
#include "request.hpp"
#include "result.hpp"

namespace vksg {
namespace detail {

constexpr Error otherConstants() {
    return {.code = ErrorCode::eConflict,
            .wording = {"This Shader was read with other specialization constants or another entry point",
                        "Use the request that Module::shader() was given, or start from the Module"}};
}

/// What is wrong whatever the flags and the size.
constexpr Violation checkInputs(const EnabledCapabilities& caps, const Shader& shader, const Request& request) {
    if (request.mistake()) return request.mistake();
    if (shader.origin && !request.constants().empty() &&
        shader.origin->constants != originOf({}, request.constants()).constants) {
        return otherConstants();
    }
    if (!request.terms().accepted().empty()) return checkShader(caps, shader);
    return Error{.code = ErrorCode::eContradiction, .wording = {"The request accepts no size", "Correct it"}};
}

/// A shader that uses subgroups is seldom right at every size by accident, and without a verb some drivers give it a
/// false gl_SubgroupSize. Full subgroups and a size constant each make that true.
constexpr Violation checkSizesAreClaimed(const Shader& shader, const Terms& terms) {
    if (!shader.usesSubgroups() || terms.namesSizes || terms.full || terms.hasSizeConstant) return {};
    return Error{.code = ErrorCode::eNoSizeClaimed,
                 .wording = {"The shader uses subgroups, and no size is claimed for it",
                             "Say at which sizes it is right with {sizeVerbs} or {anySize}. `vk-subgroup verify` "
                             "finds them"}};
}

} // namespace detail

/// Finds the flags and required size that give the shader what the request asks, or says why none do.
constexpr Result<Plan> choose(const EnabledCapabilities& caps, const Shader& shader, const Request& request = {}) {
    if (const auto violation = detail::checkInputs(caps, shader, request)) return *violation;
    const detail::Chooser chooser{caps, shader, request.terms()};
    const std::optional<Controls> found = chooser.search();
    if (!found) return chooser.explain();
    if (const auto violation = detail::checkSizesAreClaimed(shader, request.terms())) return *violation;
    return chooser.plan(*found);
}

/// Judges flags and a size that were chosen elsewhere: their guarantee if they are valid and meet the request.
/// The parentheses keep the name from a macro such as Unreal's check(); there, call it as (vksg::check)(...).
constexpr Result<Plan>(check)(const EnabledCapabilities& caps, const Shader& shader, const Controls& controls,
                              const Request& request = {}) {
    if (const auto violation = detail::checkInputs(caps, shader, request)) return *violation;
    const detail::Chooser chooser{caps, shader, request.terms()};
    detail::Violation violation = chooser.judge(controls, request.terms().accepted());
    if (!violation) return chooser.plan(controls);
    violation->workingSizes = chooser.pinnable(SizeSet::all() - request.terms().accepted());
    return *violation;
}

/// The sizes that the request accepts and that the shader can be given exactly.
[[nodiscard]] constexpr SizeSet possibleSizes(const EnabledCapabilities& caps, const Shader& shader,
                                              const Request& request = {}) {
    if (detail::checkInputs(caps, shader, request)) return {};
    return detail::Chooser{caps, shader, request.terms()}.pinnable(request.terms().accepted());
}

/// The largest X for which an X x 1 x 1 workgroup can have exactly `size`; 0 if none can.
/// `shader` gives the stage and the SPIR-V version, and X takes the place of its workgroup.
[[nodiscard]] constexpr std::uint32_t largestWorkgroup(const EnabledCapabilities& caps, SubgroupSize size,
                                                       Shader shader = {}) {
    if (!detail::hasWorkgroup(shader.stage)) return 0;
    const WorkgroupLimits& limits = caps.supported.*detail::limitRuleOf(shader).limits;
    const std::uint32_t x = limits.size[0] < limits.invocations ? limits.size[0] : limits.invocations;
    const Request request = Request{}.requireSize(size);
    std::uint32_t largest = 0;
    // Each rule's bound is a candidate, and so are its roundings; the rules then say which of them stand.
    for (const std::uint64_t bound :
         {std::uint64_t{x}, std::uint64_t{size.value()} * caps.supported.maxComputeWorkgroupSubgroups,
          std::uint64_t{caps.supported.cooperativeMatrixWorkgroupScopeMaxWorkgroupSize}}) {
        const std::uint32_t capped = bound < x ? static_cast<std::uint32_t>(bound) : x;
        for (const std::uint32_t candidate :
             {capped, capped & ~3U, capped & ~(size.value() - 1), std::bit_floor(capped)}) {
            shader.workgroup = {candidate, 1, 1};
            if (candidate > largest && !possibleSizes(caps, shader, request).empty()) largest = candidate;
        }
    }
    return largest;
}

} // namespace vksg
