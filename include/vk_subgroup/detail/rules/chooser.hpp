#pragma once

#include "size_rules.hpp"

namespace vksg::detail {

/// The order in which flags and sizes are tried. Whether one is legal is for SizeRules alone to say.
class Chooser : public SizeRules {
public:
    using SizeRules::SizeRules;

    /// The best controls that meet the request.
    [[nodiscard]] constexpr std::optional<Controls> search() const {
        for (const std::uint8_t lanes : terms.preferred) {
            const auto size = SubgroupSize::from(lanes);
            if (!size) break;
            if (auto found = pinNearest(terms.accepted() & SizeSet{*size}, lanes)) return found;
        }
        if (terms.clampTo) {
            if (auto found = pinNearest(terms.accepted(), *terms.clampTo)) return found;
        }
        if (driverMayChoose() && !judge(driversChoice(), terms.accepted())) return driversChoice();
        if (auto found = pinNearest(terms.accepted(), device.subgroupSize)) return found;
        // With the SPIR-V version unknown, this pins no size, but it makes gl_SubgroupSize true in every version.
        return judge(asDefault, terms.accepted()) ? std::nullopt : std::optional{asDefault};
    }

    /// The sizes among `candidates` that can be had exactly.
    [[nodiscard]] constexpr SizeSet pinnable(SizeSet candidates) const {
        SizeSet sizes;
        for (const SubgroupSize size : SizeSet{candidates & (widths | range)}) {
            if (pin(size)) sizes = sizes | SizeSet{size};
        }
        return sizes;
    }

    /// Why search() found nothing: what stops the attempt that came closest, and which other sizes would do.
    [[nodiscard]] constexpr Error explain() const {
        const SizeSet accepted = terms.accepted();
        const Controls closest = closestAttempt();
        Error error = judge(closest, accepted).value_or(Error{});
        const Violation ifDefault = judge(asDefault, accepted);
        if (closest.requiredSize == device.subgroupSize && error.limit == "requiredSubgroupSizeStages" && ifDefault &&
            ifDefault->code == ErrorCode::ePartialSubgroups) {
            error.wording = {"This device can hold {name} shaders to subgroup size {found} only if local_size_x is a "
                             "multiple of {found}",
                             "Make it one"};
        }
        error.workingSizes = pinnable(SizeSet::all() - accepted);
        if (widths.hasSeveral() && !accepted.containsAll(widths) && !judge(driversChoice(), widths))
            error.workingRange = widths;
        return error;
    }

private:
    /// Require-full alone holds the driver to its default size.
    static constexpr Controls asDefault{.requireFull = true};

    /// The first way to exactly `size` that works: as the only width, required, or as the default.
    [[nodiscard]] constexpr std::optional<Controls> pin(SubgroupSize size) const {
        if (widths == SizeSet{size} && !judge(driversChoice(), {size})) return driversChoice();
        if (!judge(asRequired(size), {size})) return asRequired(size);
        if (size == device.subgroupSize && !judge(asDefault, {size})) return asDefault;
        return std::nullopt;
    }

    [[nodiscard]] constexpr std::optional<Controls> pinNearest(SizeSet sizes, std::uint32_t lanes) const {
        for (sizes = sizes & (widths | range); !sizes.empty(); sizes = sizes - SizeSet{sizes.nearest(lanes)}) {
            if (auto found = pin(sizes.nearest(lanes))) return found;
        }
        return std::nullopt;
    }

    [[nodiscard]] constexpr bool needsFullFlag() const {
        return (terms.full || usesMatrices(shader)) && !(fillsUnasked && hasWorkgroup(shader.stage));
    }

    [[nodiscard]] constexpr Controls asRequired(SubgroupSize size) const {
        const bool runsShort = sizesThatMayRun({.requiredSize = size.value()}).hasSeveral() && !hidesWidth64(device);
        return {.requiredSize = size.value(), .requireFull = needsFullFlag() || (runsShort && knowsWorkgroup)};
    }

    /// Allow-varying makes gl_SubgroupSize tell the truth. With require-full it also measures the workgroup against the
    /// largest size and not the default, which serves where the default is unknown and needs a reported range.
    [[nodiscard]] constexpr Controls driversChoice() const {
        const bool full = needsFullFlag();
        const bool wantsTruth = terms.namesSizes || (full && terms.full && !honoursDefault);
        const bool helps = widths.hasSeveral() || (full && device.subgroupSize == 0);
        const bool isValid = caps.usable().contains(Feature::eSubgroupSizeControl) && !(full && range.empty());
        return {.allowVarying = wantsTruth && helps && isValid, .requireFull = full};
    }

    [[nodiscard]] constexpr bool driverMayChoose() const {
        return terms.accepted().containsAll(widths) && !(terms.hasSizeConstant && widths.hasSeveral());
    }

    [[nodiscard]] constexpr Controls closestAttempt() const {
        // If only the way the device was created is at fault, say that.
        if ((device.features - caps.enabled)
                .containsAny({Feature::eSubgroupSizeControl, Feature::eComputeFullSubgroups})) {
            const EnabledCapabilities ideal = assumeEnabled(device);
            if (const auto found = Chooser{ideal, shader, terms}.search()) return *found;
        }
        if (driverMayChoose() || (range.empty() && !widths.hasSeveral())) return driversChoice();
        const SizeSet runnable = terms.accepted() & widths;
        return asRequired((runnable.empty() ? terms.accepted() : runnable).nearest(device.subgroupSize));
    }
};

} // namespace vksg::detail
