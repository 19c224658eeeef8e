#pragma once

#include "picture.hpp"

#include <doctest/doctest.h>

#include <memory>

namespace test {

/// The simulated driver, and the first device that the environment names: lavapipe in CI, or any GPU.
/// The validation layer must have no complaint about the use of either.
class Both {
public:
    Both();
    Both(const Both&) = delete;
    Both& operator=(const Both&) = delete;
    ~Both();

    /// Whether both devices have these features for the format, in optimal images or else in buffers.
    /// Lavapipe must have whatever the simulated device has.
    [[nodiscard]] bool offer(const vksg::sim::Format& format, VkFormatFeatureFlags features,
                             bool inBuffer = false) const;

    /// Does `work` on both, and expects texels of that format that are at most `steps` of it apart.
    void compare(const vksg::sim::Format& format, std::uint32_t steps, const std::function<Bytes(Gpu&)>& work) const;

    std::unique_ptr<Gpu> real;
    std::unique_ptr<Gpu> simulated;
};

/// Compares each component's bits as a number. Floats may also both be NaN, or both be as good as zero.
void expectAlike(const vksg::sim::Format& format, std::uint32_t steps, const Bytes& simulated, const Bytes& real);

} // namespace test
