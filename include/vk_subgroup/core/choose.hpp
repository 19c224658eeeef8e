#pragma once

#include "capabilities.hpp"
#include "plan.hpp"
#include "request.hpp"
#include "result.hpp"
#include "shader.hpp"
#include "shader_rules.hpp"
#include "size_rules.hpp"

#include <bit>
#include <cstdint>
#include <initializer_list>
#include <optional>

namespace vksg {
namespace detail {

/// The order in which flags and sizes are tried. Whether one is legal is for SizeRules alone to say.
class Chooser : public SizeRules {
public:
    using SizeRules::SizeRules;

    [[nodiscard]] constexpr std::optional<Controls> search() const {
        SizeSet untried = terms.accepted() & (widths | range);
        const auto attempt = [&](SubgroupSize size) {
            untried = untried - SizeSet{size};
            return pin(size);
        };
        for (const std::uint8_t lanes : terms.preferred) {
            const auto size = SubgroupSize::from(lanes);
            if (!size) break;
            if (!untried.contains(*size)) continue;
            if (const auto controls = attempt(*size)) return controls;
        }
        while (terms.clampTo && !untried.empty()) {
            if (const auto controls = attempt(untried.nearest(*terms.clampTo))) return controls;
        }
        if (driverMayChoose() && !judge(driversChoice(), terms.accepted())) return driversChoice();
        while (!untried.empty()) {
            if (const auto controls = attempt(untried.nearest(device.subgroupSize))) return controls;
        }
        return std::nullopt;
    }

    /// The sizes among `candidates` that can be had exactly.
    [[nodiscard]] constexpr SizeSet pinnable(SizeSet candidates) const {
        SizeSet sizes;
        for (const SubgroupSize size : candidates&(widths | range)) {
            if (pin(size)) sizes = sizes | SizeSet{size};
        }
        return sizes;
    }

    /// Why search() found nothing.
    [[nodiscard]] constexpr Error explain() const {
        Error error = mainObstacle();
        error.workingSizes = pinnable(SizeSet::all() - terms.accepted());
        if (widths.hasSeveral() && !terms.accepted().containsAll(widths) && !judge(driversChoice(), widths)) {
            error.workingRange = widths;
        }
        return error;
    }

private:
    /// The first way to exactly `size` that works: as the only width, required, or as the default.
    [[nodiscard]] constexpr std::optional<Controls> pin(SubgroupSize size) const {
        const auto works = [&](const Controls& controls) { return !judge(controls, {size}); };
        if (widths == SizeSet{size}) {
            if (works(asOnlyWidth())) return asOnlyWidth();
        }
        if (works(asRequired(size))) return asRequired(size);
        if (size == device.subgroupSize && works(asDefault)) return asDefault;
        return std::nullopt;
    }

    static constexpr Controls asDefault{.requireFull = true};

    [[nodiscard]] constexpr Controls asRequired(SubgroupSize size) const {
        return {.requiredSize = size.value(), .requireFull = needsFullFlag()};
    }

    /// Require-full measures against the default size; where that is unknown, allow-varying makes it use the largest.
    [[nodiscard]] constexpr Controls asOnlyWidth() const {
        return {.allowVarying = needsFullFlag() && device.subgroupSize == 0 && mayVary(),
                .requireFull = needsFullFlag()};
    }

    [[nodiscard]] constexpr Controls driversChoice() const {
        if (!widths.hasSeveral()) return asOnlyWidth();
        return {.allowVarying = mayVary(), .requireFull = needsFullFlag()};
    }

    /// With require-full, allow-varying measures the workgroup against a range that the device must have reported.
    [[nodiscard]] constexpr bool mayVary() const {
        if (needsFullFlag() && range.empty()) return false;
        return terms.namesSizes && !widths.empty() && caps.usable().contains(Feature::eSubgroupSizeControl);
    }

    [[nodiscard]] constexpr bool driverMayChoose() const {
        return terms.accepted().containsAll(widths) && !(terms.sizeConstant && widths.hasSeveral());
    }

    /// What stops the attempt that came closest.
    [[nodiscard]] constexpr Obstacle mainObstacle() const {
        const SizeSet accepted = terms.accepted();
        const auto obstacleTo = [&](const Controls& controls) {
            return judge(controls, accepted).value_or(Obstacle{});
        };

        // If only the way the device was created is at fault, say that.
        const FeatureSet sizeFeatures{Feature::eSubgroupSizeControl, Feature::eComputeFullSubgroups};
        if (!((sizeFeatures & device.features) - caps.enabled).empty()) {
            const EnabledCapabilities ideal = assumeEnabled(device);
            if (const auto controls = Chooser{ideal, shader, terms}.search()) return obstacleTo(*controls);
        }
        if (driverMayChoose() || (range.empty() && !widths.hasSeveral())) return obstacleTo(driversChoice());

        const SizeSet runnable = accepted & widths;
        const SubgroupSize size = (runnable.empty() ? accepted : runnable).nearest(device.subgroupSize);
        Obstacle obstacle = obstacleTo(asRequired(size));
        if (size == device.subgroupSize && obstacle.code != ErrorCode::ePartialSubgroups &&
            obstacle.code != ErrorCode::eTooManySubgroups &&
            obstacleTo(asDefault).code == ErrorCode::ePartialSubgroups) {
            obstacle.remedy =
                "Make local_size_x a multiple of {found}, so that the require-full flag can pin that size";
        }
        return obstacle;
    }
};

constexpr Verdict checkRequestAndShader(const EnabledCapabilities& caps, const Shader& shader, const Terms& terms) {
    if (terms.accepted().empty()) {
        return Obstacle{.code = ErrorCode::eContradiction,
                        .problem = terms.range.empty()
                                       ? "The ends of sizeBetween() are in the wrong order"
                                       : "requireSize({found}) lies outside sizeBetween(), which allows {sizes}",
                        .remedy = "Correct the request",
                        .found = terms.required.smallest().value(),
                        .sizes = terms.range};
    }
    return checkShader(caps, shader);
}

} // namespace detail

/// Finds the flags and required size that give the shader what the request asks, or says why none do.
constexpr Result<Plan> choose(const EnabledCapabilities& caps, const Shader& shader, const Request& request = {}) {
    if (const auto obstacle = detail::checkRequestAndShader(caps, shader, request.terms())) return *obstacle;
    const detail::Chooser chooser{caps, shader, request.terms()};
    if (const auto controls = chooser.search()) return chooser.plan(*controls);
    return chooser.explain();
}

/// Judges flags and a size that were chosen elsewhere: their guarantee if they are valid and meet the request.
constexpr Result<Plan> check(const EnabledCapabilities& caps, const Shader& shader, const Controls& controls,
                             const Request& request = {}) {
    if (const auto obstacle = detail::checkRequestAndShader(caps, shader, request.terms())) return *obstacle;
    const detail::Chooser chooser{caps, shader, request.terms()};
    const auto obstacle = chooser.judge(controls, request.terms().accepted());
    if (!obstacle) return chooser.plan(controls);
    Error error = *obstacle;
    error.workingSizes = chooser.pinnable(SizeSet::all());
    return error;
}

/// The sizes that the request accepts and that the shader can be given exactly.
[[nodiscard]] constexpr SizeSet possibleSizes(const EnabledCapabilities& caps, const Shader& shader,
                                              const Request& request = {}) {
    if (detail::checkShader(caps, shader)) return {};
    return detail::Chooser{caps, shader, request.terms()}.pinnable(request.terms().accepted());
}

/// The largest X for which an X x 1 x 1 workgroup can have exactly `size`; 0 if none can.
/// `shader` gives the stage and the SPIR-V version; its own workgroup is ignored.
[[nodiscard]] constexpr std::uint32_t largestWorkgroup(const EnabledCapabilities& caps, SubgroupSize size,
                                                       Shader shader = {}) {
    if (!detail::hasWorkgroup(shader.stage)) return 0;
    const WorkgroupLimits& limits = caps.supported.*detail::limitRuleOf(shader).limits;
    const std::uint32_t x = limits.size[0] < limits.invocations ? limits.size[0] : limits.invocations;
    std::uint32_t largest = 0;
    // Each rule's bound is a candidate, and so are its roundings; the rules then say which of them stand.
    for (const std::uint64_t bound :
         {std::uint64_t{x}, std::uint64_t{size.value()} * caps.supported.maxComputeWorkgroupSubgroups,
          std::uint64_t{caps.supported.cooperativeMatrixWorkgroupScopeMaxWorkgroupSize}}) {
        const std::uint32_t capped = bound < x ? static_cast<std::uint32_t>(bound) : x;
        for (const std::uint32_t candidate :
             {capped, capped & ~3U, capped & ~(size.value() - 1), std::bit_floor(capped)}) {
            shader.workgroup = {candidate, 1, 1};
            if (candidate > largest && possibleSizes(caps, shader).contains(size)) largest = candidate;
        }
    }
    return largest;
}

} // namespace vksg
