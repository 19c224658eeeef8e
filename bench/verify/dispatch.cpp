// Prints the CPU seconds that one dispatch of the tree sum takes on the first Vulkan device, which should be lavapipe.

#include "simulator/device.hpp"

#include <algorithm>
#include <iostream>
#include <vector>

int main() {
    const std::vector<std::uint32_t> spirv{
#include "tree_sum.comp.inc"
    };
    const std::vector<std::uint32_t> ones(1U << 18, 1);
    std::vector<std::uint32_t> totals(1024);
    test::Device device;
    std::vector<double> seconds(9);
    for (double& time : seconds)
        time = device.run(spirv, 1024, std::as_bytes(std::span{ones}), std::as_writable_bytes(std::span{totals}));
    std::ranges::sort(seconds);
    std::cout << seconds[seconds.size() / 2] << "\n";
    return std::ranges::count(totals, 256U) == std::ssize(totals) ? 0 : 1;
}
