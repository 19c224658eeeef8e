#pragma once

#include "compile.hpp"
#include "device.hpp"

#include <doctest/doctest.h>
#include <simulator.hpp>

#include <iostream>

namespace test {

inline Device& device() {
    static Device first;
    return first;
}

/// What one shader wrote to binding 1 on the simulator, and on the device.
struct Outputs {
    std::vector<std::uint64_t> simulated;
    std::vector<std::uint64_t> real;
};

/// The shader must be free of faults.
inline Outputs runOnBoth(const std::string& glsl, std::uint32_t groups, std::vector<std::uint64_t> input,
                         std::size_t results) {
    const Words spirv = compile(glsl);
    Outputs outputs{std::vector<std::uint64_t>(results), std::vector<std::uint64_t>(results)};
    vksg::sim::Dispatch dispatch;
    dispatch.groups = {groups, 1, 1};
    dispatch.bindings = {{0, 0, 0, std::as_writable_bytes(std::span{input})},
                         {0, 1, 0, std::as_writable_bytes(std::span{outputs.simulated})}};
    for (const vksg::sim::Fault& fault : vksg::sim::Kernel{spirv}.run(dispatch, {device().subgroupSize()}).faults)
        FAIL_CHECK(fault.message);
    device().run(spirv, groups, std::as_bytes(std::span{input}), std::as_writable_bytes(std::span{outputs.real}));
    return outputs;
}

inline void summarize(std::size_t count, const std::string& what) {
    std::cout << count << " " << what << " compared with " << device().name() << " at size " << device().subgroupSize()
              << "\n";
}

} // namespace test
