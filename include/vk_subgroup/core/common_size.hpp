#pragma once

#include "choose.hpp"

namespace vksg {

/// One of several shaders that exchange lane-dependent data.
struct Pass {
    Shader shader{};
    Request request{};
};

namespace detail {

/// Why `pass` can have none of the sizes that the passes before it have `left`.
constexpr Error explainBlocker(const EnabledCapabilities& caps, const Pass& pass, SizeSet left) {
    if (const auto violation = checkInputs(caps, pass.shader, pass.request)) return *violation;
    Terms terms = pass.request.terms();
    const SizeSet wanted = terms.accepted() & left;
    if (wanted.empty()) {
        return {.code = ErrorCode::eContradiction,
                .wording = {"The shaders before it leave only {sizes}, and it accepts only {accepted}",
                            "Widen one of the requests"},
                .sizes = left,
                .accepted = terms.accepted()};
    }
    const SizeSet runnable = wanted & widths(caps.supported);
    terms.sizes = {(runnable.empty() ? wanted : runnable).nearest(caps.supported.subgroupSize)};
    Error error = Chooser{caps, pass.shader, terms}.explain();
    error.workingSizes = error.workingSizes & left;
    error.workingRange = {};
    return error;
}

} // namespace detail

/// One exact size that every pass accepts and can be given; pass it to requireSize() of each.
/// Earlier passes' wishes come first. A rejection has the blocking pass in Error::shaderIndex.
constexpr Result<SubgroupSize> commonSize(const EnabledCapabilities& caps, std::span<const Pass> passes) {
    SizeSet left = SizeSet::all();
    for (std::size_t index = 0; index < passes.size(); ++index) {
        const SizeSet remaining = left & possibleSizes(caps, passes[index].shader, passes[index].request);
        if (remaining.empty()) {
            Error error = detail::explainBlocker(caps, passes[index], left);
            error.shaderIndex = index;
            return error;
        }
        left = remaining;
    }
    for (const Pass& pass : passes) {
        const Terms terms = pass.request.terms();
        for (const std::uint8_t lanes : terms.preferred) {
            if (const auto size = SubgroupSize::from(lanes); size && left.contains(*size)) return *size;
        }
        if (const auto lanes = terms.clampTo) return left.nearest(*lanes);
    }
    return left.nearest(caps.supported.subgroupSize);
}

} // namespace vksg
