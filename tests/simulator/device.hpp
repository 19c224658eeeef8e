#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

namespace test {

/// The first Vulkan device, with all its features on: lavapipe in CI, or any GPU.
class Device {
public:
    Device();
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;
    ~Device();

    [[nodiscard]] std::string_view name() const;
    [[nodiscard]] std::uint32_t subgroupSize() const;
    /// A Vulkan extension, "clustered" for those operations, "ties-to-even" or "64-bit".
    [[nodiscard]] bool has(std::string_view feature) const;

    /// Runs a shader over bindings 0 and 1. Returns the CPU seconds that the dispatch took in this process.
    double run(std::span<const std::uint32_t> spirv, std::uint32_t groups, std::span<const std::byte> input,
               std::span<std::byte> output);

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace test
