#pragma once

#include "gpu.hpp"

#include <doctest/doctest.h>

#include <cstdlib>
#include <string>

namespace test {

inline std::string shader(const std::string& name) { return WORK "/" + name + ".spv"; }

/// Chooses the device of the instances that follow.
inline void simulate(const std::string& name) { setenv("VK_SUBGROUP_DEVICE", name.c_str(), 1); }

inline Gpu::Options simulated(const std::string& name) {
    simulate(name);
    return {};
}

/// A simulated device, of whose use the validation layer must have no complaint.
struct ValidGpu : Gpu {
    explicit ValidGpu(const std::string& name = "32") : Gpu(simulated(name)) {
        REQUIRE(std::getenv("VKSG_VALIDATE") != nullptr);
    }
    ValidGpu(const ValidGpu&) = delete;
    ValidGpu& operator=(const ValidGpu&) = delete;
    ~ValidGpu() { CHECK(complaints() == ""); }
};

/// A device with a pipeline that adds the push constant to one number in each workgroup.
struct Adder : ValidGpu {
    Buffer inputs = buffer({1, 2, 3, 4});
    Buffer outputs = buffer({0, 0, 0, 0});
    Layout two = layoutOfTwo();
    VkDescriptorSet both = setOfTwo(two, inputs.whole(), outputs.whole());
    VkPipeline adding = pipeline({shader("add")}, two);

    void add(VkCommandBuffer commands, std::uint32_t addend) const {
        bind(commands, adding, two, both, addend);
        vkCmdDispatch(commands, 4, 1, 1);
    }
};

} // namespace test
