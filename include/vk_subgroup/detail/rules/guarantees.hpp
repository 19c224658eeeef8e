#pragma once

#include "../../core/drivers.hpp"
#include "../../core/request.hpp"
#include "workgroup_rules.hpp"

namespace vksg::detail {

/// Works out which subgroup sizes a create info's flags and required size guarantee, for one shader on one device.
struct Guarantees {
    constexpr Guarantees(const EnabledCapabilities& capabilities, const Shader& code, const Terms& request)
        : caps(capabilities), device(capabilities.supported), shader(code), terms(request.on(device)) {}

    const EnabledCapabilities& caps;
    const Capabilities& device;
    const Shader& shader;
    Terms terms;
    SizeSet range = reportedRange(device);
    SizeSet widths = vksg::widths(device);

    // A driver's known quirks may weaken a guarantee but never strengthen one, since a later driver may drop them.
    EnumSet<Habit> habits = habitsOf(device);
    bool obeysRequireFull = !habits.contains(Habit::eIgnoresRequireFull);
    bool obeysSpirv16 = !(habits.containsAll({Habit::eIgnoresSpirv16, Habit::eRunsShort}) && widths.hasSeveral());
    bool mayHide64 = hidesWidth64(device, habits);

    // From SPIR-V 1.6 on, the subgroup size may vary and subgroups are full, even if no create info flag is set.
    bool isSpirv16 = shader.spirvVersion >= spirvVersion(1, 6);
    bool mayBeSpirv16 = isSpirv16 || (shader.spirvVersion == 0 && vulkanMinor(device) >= 3);
    bool isFullWithoutFlag = isSpirv16 && obeysSpirv16;
    bool knowsWorkgroup = hasWorkgroup(shader.stage) && !shader.uses.contains(eTileShading);

    /// The subgroup sizes that the driver may run with these flags and required size; empty if they are unknown.
    [[nodiscard]] constexpr SizeSet sizesThatMayRun(const Controls& controls) const {
        if (!has(device.supportedStages, shader.stage)) return {};
        const bool pinsDefault = controls.requireFull && !controls.allowVarying && obeysRequireFull && !mayBeSpirv16;
        const auto pinned = SubgroupSize::from(controls.requiredSize.value_or(pinsDefault ? device.subgroupSize : 0));
        if (!pinned || mayHide64) return widths;
        const bool runsShort = habits.contains(Habit::eRunsRequiredShort) && !controls.requireFull;
        return SizeSet{*pinned} | (runsShort ? widths & SizeSet::between(1, *pinned) : SizeSet{});
    }

    /// Whether gl_SubgroupSize reads the real subgroup size. Some drivers report one size there and run another.
    [[nodiscard]] constexpr bool builtInIsAccurate(const Controls& controls) const {
        if (controls.requiredSize) return !sizesThatMayRun(controls).hasSeveral();
        return !widths.hasSeveral() || controls.allowVarying || isFullWithoutFlag ||
               (controls.requireFull && obeysRequireFull);
    }

    [[nodiscard]] constexpr std::uint32_t builtInSize(const Controls& controls) const {
        return controls.requiredSize.value_or(device.subgroupSize);
    }

    [[nodiscard]] constexpr Shape shapeAt(SubgroupSize size) const {
        if (terms.hasSizeConstant && shader.shapeBySize) return (*shader.shapeBySize)[size.log2()];
        return {shader.workgroup, shader.clusterBySize ? (*shader.clusterBySize)[size.log2()] : shader.clusterSize,
                shader.sharedMemory, shader.emptyArray};
    }

    [[nodiscard]] constexpr bool isFull(const Controls& controls) const {
        const SizeSet sizes = sizesThatMayRun(controls);
        return (controls.requireFull || isFullWithoutFlag) && builtInIsAccurate(controls) && !sizes.empty() &&
               sizes.largest().divides(shapeAt(sizes.largest()).workgroup[0]);
    }

    /// Works out the subgroup sizes and counts that these flags and required size guarantee. They must be valid.
    [[nodiscard]] constexpr Plan plan(const Controls& controls) const {
        const SizeSet sizes = sizesThatMayRun(controls);
        Plan plan{.requiredSize = SubgroupSize::from(controls.requiredSize.value_or(0)),
                  .allowVarying = controls.allowVarying,
                  .requireFull = controls.requireFull,
                  .minSize = sizes.smallest(),
                  .maxSize = sizes.largest()};
        if (knowsWorkgroup) {
            plan.workgroup = shapeAt(plan.maxSize).workgroup;
            plan.full = isFull(controls);
            const auto total = static_cast<std::uint32_t>(invocations(plan.workgroup));
            plan.minSubgroups = (total - 1) / plan.maxSize.value() + 1;
            plan.maxSubgroups = plan.full ? total / plan.minSize.value() : total;
        }
        if (terms.preferred[0] != 0 || terms.clampTo) {
            const std::uint32_t wanted = terms.preferred[0] != 0 ? terms.preferred[0] : terms.clampTo.value_or(0);
            plan.differsFromWish = plan.minSize != wanted || plan.maxSize != wanted;
        }
        return plan;
    }
};

} // namespace vksg::detail
