#pragma once

#include "size_rules.hpp"

namespace vksg::detail {

/// The size in `sizes` that is nearest to the device's default. Sizes that the device can run come before all others.
constexpr SubgroupSize nearestToDefault(const Capabilities& device, SizeSet sizes) {
    const SizeSet runnable = sizes & widths(device);
    return (runnable.empty() ? sizes : runnable).nearest(device.subgroupSize);
}

/// Tries combinations of flags and required size in order of preference. SizeRules decides which of them are legal.
class Chooser : public SizeRules {
public:
    using SizeRules::SizeRules;

    /// The most preferred flags and required size that meet the request, if any do.
    [[nodiscard]] constexpr std::optional<Controls> search() const {
        for (const std::uint8_t lanes : terms.preferred) {
            const auto size = SubgroupSize::from(lanes);
            if (!size) break;
            if (auto found = pinNearest(terms.accepted() & SizeSet{*size}, lanes)) return found;
        }
        if (terms.clampTo) {
            if (auto found = pinNearest(terms.accepted(), *terms.clampTo)) return found;
        }
        if (driverMayChoose() && !validate(driversChoice(), terms.accepted())) return driversChoice();
        if (auto found = pinNearest(terms.accepted(), device.subgroupSize)) return found;
        // As a last resort, try require-full alone. It keeps gl_SubgroupSize accurate even if it fixes no size.
        return validate(asDefault, terms.accepted()) ? std::nullopt : std::optional{asDefault};
    }

    /// The sizes among `candidates` that the driver can be made to run exactly.
    [[nodiscard]] constexpr SizeSet pinnable(SizeSet candidates) const {
        SizeSet sizes;
        for (const SubgroupSize size : candidates&(widths | range)) sizes.set(size, pin(size).has_value());
        return sizes;
    }

    /// Why search() found nothing: the error of the attempt that came closest, and which other sizes would work.
    [[nodiscard]] constexpr Error explain() const {
        const SizeSet accepted = terms.accepted();
        const Controls closest = closestAttempt();
        Error error = validate(closest, accepted).value_or(Error{});
        const Violation ifDefault = validate(asDefault, accepted);
        if (closest.requiredSize == device.subgroupSize && error.limit == "requiredSubgroupSizeStages" && ifDefault &&
            ifDefault->code == ePartialSubgroups) {
            error.wording = {"This device can hold {name} shaders to subgroup size {found} only if local_size_x is a "
                             "multiple of {found}",
                             "Make it one"};
        }
        error.workingSizes = pinnable(SizeSet::all() - accepted);
        if (widths.hasSeveral() && !accepted.containsAll(widths) && !validate(driversChoice(), widths))
            error.workingRange = widths;
        return error;
    }

private:
    /// The require-full flag alone, which makes a driver run its default size before SPIR-V 1.6.
    static constexpr Controls asDefault{.requireFull = true};

    /// The flags and required size that make the driver run exactly `size`; empty if no combination does.
    [[nodiscard]] constexpr std::optional<Controls> pin(SubgroupSize size) const {
        if (widths == SizeSet{size} && !validate(driversChoice(), {size})) return driversChoice();
        if (!validate(asRequired(size), {size})) return asRequired(size);
        if (size == device.subgroupSize && !validate(asDefault, {size})) return asDefault;
        return std::nullopt;
    }

    [[nodiscard]] constexpr std::optional<Controls> pinNearest(SizeSet sizes, std::uint32_t lanes) const {
        for (sizes = sizes & (widths | range); !sizes.empty(); sizes = sizes - SizeSet{sizes.nearest(lanes)}) {
            if (auto found = pin(sizes.nearest(lanes))) return found;
        }
        return std::nullopt;
    }

    [[nodiscard]] constexpr bool needsFullFlag() const {
        return (terms.full || usesMatrices(shader)) && !(isFullWithoutFlag && hasWorkgroup(shader.stage));
    }

    [[nodiscard]] constexpr Controls asRequired(SubgroupSize size) const {
        const bool runsShort = sizesThatMayRun({.requiredSize = size.value()}).hasSeveral() && !hidesWidth64(device);
        return {.requiredSize = size.value(), .requireFull = needsFullFlag() || (runsShort && knowsWorkgroup)};
    }

    /// The flags that leave the subgroup size to the driver. Allow-varying is set where gl_SubgroupSize is inaccurate
    /// without it, or where require-full needs it because the device reports a range of sizes but no default.
    [[nodiscard]] constexpr Controls driversChoice() const {
        const bool full = needsFullFlag();
        const bool needsAccurateSize = terms.namesSizes || (full && terms.full && !obeysRequireFull);
        const bool helps = widths.hasSeveral() || (full && device.subgroupSize == 0);
        const bool isValid = caps.usable().contains(Feature::eSubgroupSizeControl) && !(full && range.empty());
        return {.allowVarying = needsAccurateSize && helps && isValid, .requireFull = full};
    }

    [[nodiscard]] constexpr bool driverMayChoose() const {
        return terms.accepted().containsAll(widths) && !(terms.hasSizeConstant && widths.hasSeveral());
    }

    [[nodiscard]] constexpr Controls closestAttempt() const {
        // If the request would work with the size control features enabled, that attempt gives the most useful error.
        if ((device.features - caps.enabled)
                .containsAny({Feature::eSubgroupSizeControl, Feature::eComputeFullSubgroups})) {
            const EnabledCapabilities ideal = assumeEnabled(device);
            if (const auto found = Chooser{ideal, shader, terms}.search()) return *found;
        }
        if (driverMayChoose() || (range.empty() && !widths.hasSeveral())) return driversChoice();
        return asRequired(nearestToDefault(device, terms.accepted()));
    }
};

} // namespace vksg::detail
