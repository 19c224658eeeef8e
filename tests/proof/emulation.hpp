#pragma once

#include "judge.hpp"

#include <doctest/doctest.h>

namespace proof {

/// Asks for full subgroups of `size`, or emulation, for a shader with a scan and a shuffle. The oracle and the layer
/// judge the code and the controls that come of it. Returns whether the request is accepted.
inline bool judgeEmulation(Judge& judge, vksg::SubgroupSize size) {
    static const std::vector<std::uint32_t> spirv{
#include "scan.comp.inc"
    };
    const std::optional<Judge::Emulated> built = judge.emulate(spirv, size);
    for (const Objection& objection : Judge::objections()) FAIL_CHECK(objection.text);
    if (!built) return false;
    const auto& [plan, shader] = *built;
    CHECK((plan.size() == size && plan.full));
    const Outcome outcome = outcomeOf(judge.caps(), shader, plan.controls());
    CHECK(outcome.valid());
    const std::uint32_t width = plan.emulation ? plan.emulation->hardwareSize.value() : size.value();
    if (width == 1) CHECK_FALSE(shader.usesSubgroups());
    else CHECK((outcome.exact() && outcome.sizes.smallest == width && outcome.full));
    return true;
}

} // namespace proof
