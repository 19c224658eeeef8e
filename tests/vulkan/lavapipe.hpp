#pragma once

#include "fixtures.hpp"
#include "support/gpu.hpp"

#include <vk_subgroup/probe.hpp>

#include <cstdlib>
#include <string>

namespace test {

/// Declared first, so that it also hears of what is leaked when the device goes.
struct QuietLayer {
    QuietLayer() = default;
    QuietLayer(const QuietLayer&) = delete;
    QuietLayer& operator=(const QuietLayer&) = delete;
    ~QuietLayer() {
        for (const support::Complaint& complaint : support::complaints()) FAIL_CHECK(complaint.text);
        support::complaints().clear();
    }
};

struct Lavapipe {
    /// The width that lavapipe was told to run.
    static std::uint32_t lanes() {
        const char* const bits = std::getenv("LP_NATIVE_VECTOR_WIDTH");
        return static_cast<std::uint32_t>(std::stoul(bits == nullptr ? "Run this suite through ctest" : bits)) / 32;
    }

    [[nodiscard]] auto queue() const { return vksg::ComputeQueue{gpu.physical, gpu.device, gpu.queue, gpu.family}; }

    QuietLayer quiet;
    support::Instance instance{VK_API_VERSION_1_3, {support::validationLayer}};
    support::Gpu gpu{instance};
};

} // namespace test
