#pragma once

#include "modules.hpp"

#include <simulator.hpp>

#include <algorithm>
#include <random>

/// The reference for every emulated run: what the original shader writes on the simulator at its true size.
namespace test {

struct Case {
    std::string name;
    Words spirv;
    vksg::SubgroupSize size;
    std::array<std::uint32_t, 2> workgroup;
};

inline constexpr std::uint32_t dispatched = 2; // Workgroups.

inline Words randomInputs() {
    Words inputs(1024);
    std::ranges::generate(inputs, std::mt19937{1});
    return inputs;
}

/// Runs the case's shader, or its rewritten `code`. Any fault fails the test.
inline Words simulate(const Case& one, std::span<const std::uint32_t> code, const vksg::sim::Behaviour& behaviour) {
    Words inputs = randomInputs();
    Words outputs(inputs.size());
    vksg::sim::Dispatch dispatch;
    dispatch.groups = {dispatched, 1, 1};
    dispatch.bindings = {{0, 0, 0, std::as_writable_bytes(std::span{inputs})},
                         {0, 1, 0, std::as_writable_bytes(std::span{outputs})}};
    const vksg::sim::Kernel kernel{code, "main", {{0, one.size.value()}, {1, one.workgroup[0]}, {2, one.workgroup[1]}}};
    for (const vksg::sim::Fault& fault : kernel.run(dispatch, behaviour).faults)
        CHECK_MESSAGE(fault.note, fault.message);
    return outputs;
}

inline Words expected(const Case& one) {
    // A current validator refuses two variables for one built-in, so the simulator gets a twin that has one.
    return simulate(one, one.name == "waves" ? moduleNamed("waves-valid") : one.spirv, {one.size.value()});
}

inline vksg::c::EmulatingStage stageFor(const Case& one, const vksg::EnabledCapabilities& caps) {
    return accepted(builderFor(caps, one.spirv, one.workgroup[0], one.workgroup[1])
                        .entryPoint("main")
                        .requireSize(one.size)
                        .orEmulate()
                        .build());
}

/// How many random programs a test takes: VK_SUBGROUP_RANDOM_PROGRAMS, or else `usual`.
inline std::uint32_t randomPrograms(std::uint32_t usual) {
    const char* wanted = std::getenv("VK_SUBGROUP_RANDOM_PROGRAMS");
    return wanted != nullptr ? static_cast<std::uint32_t>(std::stoul(wanted)) : usual;
}

} // namespace test
