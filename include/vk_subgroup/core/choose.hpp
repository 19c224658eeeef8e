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
#include <utility>

namespace vksg {
namespace detail {

/// The order in which flags and sizes are tried. Whether one is legal is for SizeRules alone to say.
class Chooser : public SizeRules {
public:
    using SizeRules::SizeRules;

    /// Whether any controls meet the request. If so, `found` has the best.
    constexpr bool search(Controls& found) const {
        SizeSet untried = terms.accepted() & (widths | range);
        const auto attempt = [&](SubgroupSize size) {
            untried = untried - SizeSet{size};
            return pin(size, found);
        };
        for (const std::uint8_t lanes : terms.preferred) {
            const auto size = SubgroupSize::from(lanes);
            if (!size) break;
            if (untried.contains(*size) && attempt(*size)) return true;
        }
        while (terms.clampTo && !untried.empty()) {
            if (attempt(untried.nearest(*terms.clampTo))) return true;
        }
        if (driverMayChoose()) {
            found = driversChoice();
            if (allows(found, terms.accepted())) return true;
        }
        while (!untried.empty()) {
            if (attempt(untried.nearest(device.subgroupSize))) return true;
        }
        return false;
    }

    /// The sizes among `candidates` that can be had exactly.
    [[nodiscard]] constexpr SizeSet pinnable(SizeSet candidates) const {
        SizeSet sizes;
        Controls controls;
        for (const SubgroupSize size : SizeSet{candidates & (widths | range)}) {
            if (pin(size, controls)) sizes = sizes | SizeSet{size};
        }
        return sizes;
    }

    /// Why search() found nothing.
    [[nodiscard]] constexpr Obstacle explain() const {
        Obstacle why;
        blame(why);
        why.workingSizes = pinnable(SizeSet::all() - terms.accepted());
        if (widths.hasSeveral() && !terms.accepted().containsAll(widths) && allows(driversChoice(), widths)) {
            why.workingRange = widths;
        }
        return why;
    }

private:
    /// The first way to exactly `size` that works: as the only width, required, or as the default.
    constexpr bool pin(SubgroupSize size, Controls& found) const {
        return (widths == SizeSet{size} && allows(found = asOnlyWidth(), {size})) ||
               allows(found = asRequired(size), {size}) ||
               (size == device.subgroupSize && allows(found = asDefault, {size}));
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

    /// Finds what stops the attempt that came closest.
    constexpr void blame(Obstacle& why) const {
        const SizeSet accepted = terms.accepted();
        const Controls closest = closestAttempt();
        allHold(closest, accepted, why);
        const bool hasBetterRemedy = why.code == ErrorCode::ePartialSubgroups ||
                                     why.code == ErrorCode::eTooManySubgroups || why.code == ErrorCode::eNotEnabled;
        if (hasBetterRemedy || closest.requiredSize != device.subgroupSize) return;
        CodeOnly other;
        if (!allHold(asDefault, accepted, other) && other.code == ErrorCode::ePartialSubgroups) {
            why.remedy = "Make local_size_x a multiple of {found}, so that the require-full flag can pin that size";
        }
    }

    [[nodiscard]] constexpr Controls closestAttempt() const {
        // If only the way the device was created is at fault, say that.
        const FeatureSet sizeFeatures{Feature::eSubgroupSizeControl, Feature::eComputeFullSubgroups};
        if (!((sizeFeatures & device.features) - caps.enabled).empty()) {
            const EnabledCapabilities ideal = assumeEnabled(device);
            if (Controls found; Chooser{ideal, shader, terms}.search(found)) return found;
        }
        if (driverMayChoose() || (range.empty() && !widths.hasSeveral())) return driversChoice();
        const SizeSet runnable = terms.accepted() & widths;
        return asRequired((runnable.empty() ? terms.accepted() : runnable).nearest(device.subgroupSize));
    }
};

constexpr bool requestAndShaderHold(const EnabledCapabilities& caps, const Shader& shader, const Terms& terms,
                                    auto& why) {
    if (terms.accepted().empty()) {
        return refuse(why, {.code = ErrorCode::eContradiction,
                            .problem = terms.range.empty()
                                           ? "The ends of sizeBetween() are in the wrong order"
                                           : "requireSize({found}) lies outside sizeBetween(), which allows {sizes}",
                            .remedy = "Correct the request",
                            .found = terms.required.smallest().value(),
                            .sizes = terms.range});
    }
    return shaderHolds(caps, shader, why);
}

} // namespace detail

/// Finds the flags and required size that give the shader what the request asks, or says why none do.
constexpr Result<Plan> choose(const EnabledCapabilities& caps, const Shader& shader, const Request& request = {}) {
    if (detail::CodeOnly code; !detail::requestAndShaderHold(caps, shader, request.terms(), code)) [[unlikely]] {
        detail::Obstacle why;
        detail::requestAndShaderHold(caps, shader, request.terms(), why);
        return why;
    }
    const detail::Chooser chooser{caps, shader, request.terms()};
    // Without the hints, GCC takes what follows so many checks for cold and optimizes it for size.
    if (Controls found; chooser.search(found)) [[likely]] {
        return {std::in_place, [&] { return chooser.plan(found); }};
    }
    return chooser.explain();
}

/// Judges flags and a size that were chosen elsewhere: their guarantee if they are valid and meet the request.
constexpr Result<Plan> check(const EnabledCapabilities& caps, const Shader& shader, const Controls& controls,
                             const Request& request = {}) {
    detail::Obstacle why;
    if (!detail::requestAndShaderHold(caps, shader, request.terms(), why)) return why;
    const detail::Chooser chooser{caps, shader, request.terms()};
    if (chooser.allHold(controls, request.terms().accepted(), why)) return chooser.plan(controls);
    why.workingSizes = chooser.pinnable(SizeSet::all());
    return why;
}

/// The sizes that the request accepts and that the shader can be given exactly.
[[nodiscard]] constexpr SizeSet possibleSizes(const EnabledCapabilities& caps, const Shader& shader,
                                              const Request& request = {}) {
    if (detail::CodeOnly why; !detail::shaderHolds(caps, shader, why)) return {};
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
