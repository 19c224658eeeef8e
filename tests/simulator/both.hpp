#pragma once

#include "compile.hpp"
#include "driver/gpu.hpp"

#include <doctest/doctest.h>
#include <simulator.hpp>

#include <iostream>

namespace test {

/// The first Vulkan device: lavapipe in CI, or any GPU.
class Device : public Gpu {
public:
    Device() : Gpu({.newer = true}) {
        VkPhysicalDeviceProperties2 all{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &subgroups_, {}};
        vkGetPhysicalDeviceProperties2(physical, &all);
    }

    [[nodiscard]] std::string_view name() const { return properties.deviceName; }
    [[nodiscard]] std::uint32_t subgroupSize() const { return subgroups_.subgroupSize; }

    /// A Vulkan extension, "clustered" for those operations, "ties-to-even" or "64-bit".
    [[nodiscard]] bool has(std::string_view feature) const {
        const bool isLavapipe = name().starts_with("llvmpipe");
        if (feature == "clustered") return (subgroups_.supportedOperations & VK_SUBGROUP_FEATURE_CLUSTERED_BIT) != 0;
        // Against the specification, lavapipe can round 0.5 and 1.5 to 1.
        if (feature == "ties-to-even") return !isLavapipe;
        // At 16 lanes, Mesa 26 overruns its stack in lp_build_pack(). Mesa 22, which has only Vulkan 1.3, does not.
        if (feature == "64-bit")
            return !isLavapipe || subgroupSize() < 16 || VK_API_VERSION_MINOR(properties.apiVersion) < 4;
        return offers(feature);
    }

private:
    VkPhysicalDeviceSubgroupProperties subgroups_{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
};

inline Device& device() {
    // The device is never destroyed, since a driver's own threads may be gone by the time that statics are.
    static auto* const first = new Device;
    return *first;
}

/// What one shader wrote to binding 1 on the simulator, and on the device.
struct Outputs {
    std::vector<std::uint64_t> simulated;
    std::vector<std::uint64_t> real;
};

/// The shader must be free of faults.
inline Outputs runOnBoth(const std::string& glsl, std::uint32_t groups, std::vector<std::uint64_t> input,
                         std::size_t results, const std::string& options = "") {
    const Words spirv = compile(glsl, "--target-env vulkan1.2 " + options);
    Outputs outputs{std::vector<std::uint64_t>(results), std::vector<std::uint64_t>(results)};
    vksg::sim::Dispatch dispatch;
    dispatch.groups = {groups, 1, 1};
    dispatch.bindings = {{0, 0, 0, std::as_writable_bytes(std::span{input})},
                         {0, 1, 0, std::as_writable_bytes(std::span{outputs.simulated})}};
    const vksg::sim::Kernel kernel{spirv};
    // Tracing must not change any result.
    dispatch.traced = true;
    static_cast<void>(kernel.run(dispatch, {device().subgroupSize()}));
    const std::vector<std::uint64_t> traced = outputs.simulated;
    std::ranges::fill(outputs.simulated, 0);
    dispatch.traced = false;
    for (const vksg::sim::Fault& fault : kernel.run(dispatch, {device().subgroupSize()}).faults)
        CHECK_MESSAGE(fault.kind == vksg::sim::FaultKind::eReconvergence, fault.message);
    CHECK(traced == outputs.simulated);

    Numbers words(2 * std::max(input.size(), results));
    std::memcpy(words.data(), input.data(), 8 * input.size());
    std::memcpy(outputs.real.data(), device().dispatch({.words = spirv}, words, groups).data(), 8 * results);
    return outputs;
}

inline void summarize(std::size_t count, const std::string& what) {
    std::cout << count << " " << what << " compared with " << device().name() << " at size " << device().subgroupSize()
              << "\n";
}

} // namespace test
