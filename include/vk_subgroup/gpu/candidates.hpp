#pragma once

#include "../vulkan/stage_builder.hpp"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace vksg {

/// A 32-bit specialization constant that the tuner may vary.
struct Knob {
    std::uint32_t id = 0;
    std::vector<std::uint32_t> values{};
};

/// One legal way to run a shader. Plain data: store `size` and `constants`, and applyTo() gives the stage back.
struct Candidate {
    struct Constant {
        std::uint32_t id = 0;
        std::uint32_t value = 0;

        friend constexpr bool operator==(Constant, Constant) = default;
    };

    std::optional<SubgroupSize> size{}; ///< Empty if the driver chooses.
    std::vector<Constant> constants{};  ///< In the order of the knobs.
    Plan plan{};

    [[nodiscard]] StageBuilder applyTo(StageBuilder builder) const {
        for (const Constant& constant : constants) builder.specialize(constant.id, constant.value);
        if (size) builder.requireSize(*size);
        return builder;
    }

    friend bool operator==(const Candidate&, const Candidate&) = default;
};

namespace detail {

/// Every way to set the knobs; the last turns fastest.
inline std::vector<Candidate> knobSettings(std::span<const Knob> knobs) {
    std::vector<Candidate> settings(1);
    for (const Knob& knob : knobs) {
        std::vector<Candidate> longer;
        for (const Candidate& setting : settings) {
            for (const std::uint32_t value : knob.values)
                longer.emplace_back(setting).constants.push_back({knob.id, value});
        }
        settings = std::move(longer);
    }
    return settings;
}

inline Verdict checkKnobs(std::span<const Knob> knobs) {
    for (std::size_t index = 0; index < knobs.size(); ++index) {
        bool repeated = false;
        for (const Knob& earlier : knobs.first(index)) repeated = repeated || earlier.id == knobs[index].id;
        if (!repeated && !knobs[index].values.empty()) continue;
        return Obstacle{.code = ErrorCode::eContradiction,
                        .problem = repeated ? "Specialization constant {id} has two knobs"
                                            : "The knob for specialization constant {id} has no values",
                        .remedy = "Give each constant one knob with at least one value",
                        .id = knobs[index].id};
    }
    return {};
}

} // namespace detail

/// Every legal setting of the knobs at every size that can be had with it, and with the driver's choice where the
/// builder leaves that open. If there is none, the reason why the first setting is rejected. Needs no device.
inline Result<std::vector<Candidate>> candidates(const StageBuilder& builder, std::span<const Knob> knobs) {
    if (const auto obstacle = detail::checkKnobs(knobs)) return *obstacle;
    const std::vector<Candidate> settings = detail::knobSettings(knobs);
    std::vector<Candidate> legal;
    for (const Candidate& setting : settings) {
        const StageBuilder set = setting.applyTo(builder);
        const Result<Shader> shader = set.shader();
        if (!shader) return shader.error();
        const Result<Plan> open = choose(set.capabilities(), *shader, set.request());
        if (open && open->minSize != open->maxSize) legal.push_back({std::nullopt, setting.constants, *open});
        for (const SubgroupSize size : possibleSizes(set.capabilities(), *shader, set.request())) {
            legal.push_back(
                {size, setting.constants, *choose(set.capabilities(), *shader, set.request().requireSize(size))});
        }
    }
    if (legal.empty()) return settings.front().applyTo(builder).build().error();
    return legal;
}

} // namespace vksg
