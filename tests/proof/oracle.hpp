#pragma once

#include <vk_subgroup/core/capabilities.hpp>
#include <vk_subgroup/core/plan.hpp>
#include <vk_subgroup/core/shader.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

/// What Vulkan makes of a stage, worked out the slow way. It shares the library's plain structs and none of its logic.
namespace proof {

inline constexpr std::array<std::uint32_t, 8> everySize{1, 2, 4, 8, 16, 32, 64, 128};

/// The powers of two from one size to another. The default rules nothing out.
struct Sizes {
    std::uint32_t smallest = 1;
    std::uint32_t largest = 128;

    [[nodiscard]] bool exact() const { return smallest == largest; }
    [[nodiscard]] bool within(Sizes other) const { return smallest >= other.smallest && largest <= other.largest; }
    friend bool operator==(Sizes, Sizes) = default;
};

/// Stands in for the VUID of a rule that has none.
inline constexpr std::string_view noVuid = "no VUID";

/// One way to create a stage, and what comes of it.
struct Outcome {
    vksg::Controls controls;
    vksg::Shape shape;
    Sizes sizes;                  ///< Those that may run.
    bool known = false;           ///< The device's report says so; otherwise `sizes` rules nothing out.
    bool full = false;            ///< Every lane is sure to start active.
    bool deceived = false;        ///< The shader reads gl_SubgroupSize, which may not be the width that runs.
    bool ignoresFullFlag = false; ///< The driver does not hold to its default size for require-full.
    bool needsClaim = false;      ///< The shader uses subgroups, so choose() wants to be told something about them.
    bool needsFlagToPin = false;  ///< The driver holds to a required size only with require-full.
    std::vector<std::string_view> broken; ///< The VUID of each rule that it breaks.

    [[nodiscard]] bool exact() const { return known && sizes.smallest == sizes.largest; }
    [[nodiscard]] bool valid() const { return broken.empty(); }
    [[nodiscard]] bool breaks(std::string_view vuid) const { return std::ranges::count(broken, vuid) != 0; }
};

[[nodiscard]] Outcome outcomeOf(const vksg::EnabledCapabilities& device, const vksg::Shader& shader,
                                const vksg::Controls& controls);

/// All 36: no required size or any of the eight, with each flag off and on.
[[nodiscard]] std::vector<Outcome> everyOutcome(const vksg::EnabledCapabilities& device, const vksg::Shader& shader);

} // namespace proof
