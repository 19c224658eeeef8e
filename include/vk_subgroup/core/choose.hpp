#pragma once

#include "../detail/rules/size_rules.hpp"
#include "result.hpp"

namespace vksg {

/// One of several shaders that must run at the same subgroup size, with its subgroup requirements.
struct Pass {
    Shader shader{};
    Request request{};
};

namespace detail {

/// The size in `sizes` that is nearest to the device's default. Sizes that the device can run come before all others.
constexpr SubgroupSize nearestToDefault(const Capabilities& device, SizeSet sizes) {
    const SizeSet runnable = sizes & widths(device);
    return (runnable.empty() ? sizes : runnable).nearest(device.subgroupSize);
}

/// Searches for the create info's subgroup flags and required size, trying legal combinations in order of preference.
class Chooser : public SizeRules {
public:
    using SizeRules::SizeRules;

    /// The most preferred create info flags and required subgroup size that meet the shader's requirements, if any do.
    [[nodiscard]] constexpr std::optional<Controls> search() const {
        for (const std::uint8_t lanes : terms.preferred) {
            const auto size = SubgroupSize::from(lanes);
            if (!size) break;
            if (auto found = pinNearest(terms.sizes & SizeSet{*size}, lanes)) return found;
        }
        if (terms.clampTo) {
            if (auto found = pinNearest(terms.sizes, *terms.clampTo)) return found;
        }
        if (driverMayChoose() && !validate(driversChoice(), terms.sizes)) return driversChoice();
        if (auto found = pinNearest(terms.sizes, device.subgroupSize)) return found;
        // Last, try the require-full-subgroups flag alone. It keeps gl_SubgroupSize accurate even if sizes vary.
        return validate(asDefault, terms.sizes) ? std::nullopt : std::optional{asDefault};
    }

    /// The sizes among `candidates` that the driver can be made to run exactly.
    [[nodiscard]] constexpr SizeSet pinnable(SizeSet candidates) const {
        SizeSet sizes;
        for (const SubgroupSize size : candidates&(widths | range)) sizes.set(size, pin(size).has_value());
        return sizes;
    }

    /// Explains why no subgroup settings suit the shader: the error of the likeliest ones, and sizes that would work.
    [[nodiscard]] constexpr Error explain() const {
        const SizeSet accepted = terms.sizes;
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
    /// The require-full-subgroups flag alone, which makes a driver run its default subgroup size before SPIR-V 1.6.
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
        const bool runsShort = sizesThatMayRun({.requiredSize = size.value()}).hasSeveral() && !mayHide64;
        return {.requiredSize = size.value(), .requireFull = needsFullFlag() || (runsShort && knowsWorkgroup)};
    }

    /// The flags that leave the subgroup size to the driver. Allow-varying is set where gl_SubgroupSize is inaccurate
    /// without it, or where require-full needs it because the device reports a range of sizes but no default.
    [[nodiscard]] constexpr Controls driversChoice() const {
        const bool full = needsFullFlag();
        const bool needsAccurateSize = terms.namesSizes || (full && terms.full && !obeysRequireFull);
        const bool helps = widths.hasSeveral() || (full && device.subgroupSize == 0);
        const bool isValid = caps.usable().contains(eSubgroupSizeControl) && !(full && range.empty());
        return {.allowVarying = needsAccurateSize && helps && isValid, .requireFull = full};
    }

    [[nodiscard]] constexpr bool driverMayChoose() const {
        return terms.sizes.containsAll(widths) && !(terms.hasSizeConstant && widths.hasSeveral());
    }

    [[nodiscard]] constexpr Controls closestAttempt() const {
        // If settings exist that fail only because size control is not enabled, they give the most useful error.
        if ((device.features - caps.enabled).containsAny({eSubgroupSizeControl, eComputeFullSubgroups})) {
            const EnabledCapabilities ideal = assumeEnabled(device);
            if (const auto found = Chooser{ideal, shader, terms}.search()) return *found;
        }
        if (driverMayChoose() || (range.empty() && !widths.hasSeveral())) return driversChoice();
        return asRequired(nearestToDefault(device, terms.sizes));
    }
};

constexpr Error otherConstants() {
    return errorOf({eConflict}, "This Shader was read with other specialization constants or another entry point",
                   "Use the request that Module::shader() was given, or start from the Module");
}

/// Checks for errors that no flag or required size can fix: an invalid request, or a shader that the device cannot run.
constexpr Violation checkInputs(const EnabledCapabilities& caps, const Shader& shader, const Request& request) {
    if (request.mistake()) return request.mistake();
    const bool hasConstants = !request.constants().empty();
    if (shader.origin && hasConstants && shader.origin->constants != originOf({}, request.constants()).constants)
        return otherConstants();
    if (request.terms().sizes.empty()) return errorOf({eContradiction}, "The request accepts no size", "Correct it");
    if (Violation violation = checkShader(caps, shader)) return violation;
    return SizeRules{caps, shader, request.terms()}.checkDefaultSize(request.terms().sizes);
}

/// Rejects a shader that uses subgroups if its caller states no subgroup requirement. Such a shader is seldom right at
/// every size by accident, and by default some drivers run fewer lanes than gl_SubgroupSize says.
constexpr Violation checkSizesAreClaimed(const Shader& shader, const Terms& terms) {
    if (!shader.usesSubgroups() || terms.namesSizes || terms.full || terms.hasSizeConstant) return {};
    return errorOf(
        {eNoSizeClaimed}, "The shader uses subgroups, and no size is claimed for it",
        "Say at which sizes it is right with {sizeVerbs}; `vk-subgroup verify` finds them. Or pin the device's "
        "default with {defaultSize}, or allow every size with {anySize}, if the shader is right there");
}

constexpr Result<Plan> chooseNatively(const EnabledCapabilities& caps, const Shader& shader, const Request& request) {
    if (const auto violation = checkInputs(caps, shader, request)) return *violation;
    const Chooser chooser{caps, shader, request.terms()};
    const std::optional<Controls> found = chooser.search();
    if (!found) return chooser.explain();
    if (const auto violation = checkSizesAreClaimed(shader, request.terms())) return *violation;
    return chooser.plan(*found);
}

/// Chooses a compute shader's subgroup settings for an imaginary device that runs only subgroups of `size` and has
/// every subgroup operation. That is what the shader sees under emulation; the real hardware is checked later.
constexpr Result<Plan> planAsEmulated(EnabledCapabilities caps, Shader shader, Terms terms, SubgroupSize size) {
    if (const auto violation = checkSizesAreClaimed(shader, terms)) return *violation;
    Capabilities& device = caps.supported;
    device.subgroupSize = device.minSubgroupSize = device.maxSubgroupSize = size.value();
    device.supportedStages = VK_SHADER_STAGE_COMPUTE_BIT;
    device.vendorID = device.driverID = 0;
    shader.operations = shader.declaredOperations = 0;
    shader.features = {};
    shader.uses = {};
    const bool needsFull = std::exchange(terms.full, false);
    terms.sizes = {size};
    Result<Plan> plan = chooseNatively(caps, shader, Request{terms});
    if (!plan) return plan;

    // Emulation forms subgroups by gl_LocalInvocationIndex, so they are full if the size divides the invocation count.
    const std::uint64_t total = invocations(plan->workgroup);
    plan->full = size.divides(total);
    plan->maxSubgroups = plan->minSubgroups;
    if (plan->full || !needsFull) return plan;
    return errorOf({ePartialSubgroups}, {.found = total, .allowed = size.value()},
                   "The workgroup has {found} invocations, which do not fill subgroups of {allowed}",
                   "Make that a multiple of {allowed}");
}

/// Estimates, from a shader's reflected properties alone, whether rewriting it could emulate an accepted subgroup size.
constexpr bool canEmulate(const EnabledCapabilities& caps, const Shader& shader, const Request& request) {
    constexpr FeatureSet replaced{
        eShaderSubgroupExtendedTypes, eShaderSubgroupRotate, eShaderSubgroupUniformControlFlow,
        eShaderMaximalReconvergence,  eShaderQuadControl,    eMaintenance4,
        eSubgroupBallotEXT,           eSubgroupVoteEXT};
    if (request.mistake() || !shader.origin || shader.stage != VK_SHADER_STAGE_COMPUTE_BIT ||
        !(shader.features - replaced).empty() || has(shader.declaredOperations, partitionedBit) ||
        shader.uses.containsAny({eSplitBarrier, eTileShading})) {
        return false;
    }
    for (const SubgroupSize size : request.terms().on(caps.supported).sizes) {
        if (planAsEmulated(caps, shader, request.terms(), size)) return true;
    }
    return false;
}

constexpr Error aboutShader(Error error, std::size_t index) {
    error.shaderIndex = index;
    return error;
}

constexpr Error noSizeInCommon(SizeSet left, SizeSet accepted) {
    return errorOf({eContradiction}, {.sizes = left, .accepted = accepted},
                   "The shaders before it leave only {sizes}, and it accepts only {accepted}",
                   "Add a size to one of the requests, if the shader is right there");
}

/// Explains why the shader in `pass` cannot run at any subgroup size in `left`, the sizes that suit earlier shaders.
constexpr Error explainBlocker(const EnabledCapabilities& caps, const Pass& pass, SizeSet left) {
    if (const auto violation = checkInputs(caps, pass.shader, pass.request)) return *violation;
    Terms terms = pass.request.terms().on(caps.supported);
    if ((terms.sizes & left).empty()) return noSizeInCommon(left, terms.sizes);
    terms.sizes = {nearestToDefault(caps.supported, terms.sizes & left)};
    Error error = Chooser{caps, pass.shader, terms}.explain();
    error.workingSizes = error.workingSizes & left;
    error.workingRange = {};
    error.canEmulate = canEmulate(caps, pass.shader, Request{terms});
    return error;
}

} // namespace detail

/// Finds the create info flags and required subgroup size that meet `request` on this device, or says why none do.
constexpr Result<Plan> choose(const EnabledCapabilities& caps, const Shader& shader, const Request& request = {}) {
    const Result<Plan> plan = detail::chooseNatively(caps, shader, request);
    if (plan) return plan;
    Error error = plan.error();
    error.canEmulate = error.code != ErrorCode::eConflict && detail::canEmulate(caps, shader, request);
    return error;
}

/// Checks that your own subgroup flags and required size are valid and meet `request`, and returns what they guarantee.
/// The parentheses protect the name from a macro such as Unreal's check(); there, call it as (vksg::check)(...).
constexpr Result<Plan>(check)(const EnabledCapabilities& caps, const Shader& shader, const Controls& controls,
                              const Request& request = {}) {
    if (const auto violation = detail::checkInputs(caps, shader, request)) return *violation;
    const detail::Chooser chooser{caps, shader, request.terms()};
    detail::Violation violation = chooser.validate(controls, chooser.terms.sizes);
    if (!violation) return chooser.plan(controls);
    violation->workingSizes = chooser.pinnable(SizeSet::all() - chooser.terms.sizes);
    return *violation;
}

/// The subgroup sizes that `request` accepts, and that the device can be forced to run this shader at.
[[nodiscard]] constexpr SizeSet possibleSizes(const EnabledCapabilities& caps, const Shader& shader,
                                              const Request& request = {}) {
    if (detail::checkInputs(caps, shader, request)) return {};
    const detail::Chooser chooser{caps, shader, request.terms()};
    return chooser.pinnable(chooser.terms.sizes);
}

/// The largest X for which an X x 1 x 1 workgroup can run at exactly `size`; 0 if none can.
/// `shader` gives the stage and the SPIR-V version, and X takes the place of its workgroup.
[[nodiscard]] constexpr std::uint32_t largestWorkgroup(const EnabledCapabilities& caps, SubgroupSize size,
                                                       Shader shader = {}) {
    if (!detail::hasWorkgroup(shader.stage)) return 0;
    const WorkgroupLimits& limits = caps.supported.*detail::limitRuleOf(shader).limits;
    const std::uint32_t x = limits.size[0] < limits.invocations ? limits.size[0] : limits.invocations;
    const Request request = Request{}.requireSize(size);
    std::uint32_t largest = 0;
    // The largest legal X is one of the limits below, perhaps rounded down to a multiple of 4 or `size`, or to 2^n.
    for (const std::uint64_t bound :
         {std::uint64_t{x}, std::uint64_t{size.value()} * caps.supported.maxComputeWorkgroupSubgroups,
          std::uint64_t{caps.supported.cooperativeMatrixWorkgroupScopeMaxWorkgroupSize}}) {
        const std::uint32_t capped = bound < x ? static_cast<std::uint32_t>(bound) : x;
        for (const std::uint32_t tried : {capped, capped & ~3U, capped & ~(size.value() - 1), std::bit_floor(capped)}) {
            shader.workgroup = {tried, 1, 1};
            if (tried > largest && !possibleSizes(caps, shader, request).empty()) largest = tried;
        }
    }
    return largest;
}

/// Finds one subgroup size that all the shaders accept and can be forced to run at; pass it to each requireSize().
/// Earlier shaders' preferences take priority. If no size suits all, Error::shaderIndex names the shader at fault.
constexpr Result<SubgroupSize> commonSize(const EnabledCapabilities& caps, std::span<const Pass> passes) {
    SizeSet left = SizeSet::all();
    for (std::size_t index = 0; index < passes.size(); ++index) {
        const SizeSet remaining = left & possibleSizes(caps, passes[index].shader, passes[index].request);
        if (remaining.empty()) return detail::aboutShader(detail::explainBlocker(caps, passes[index], left), index);
        left = remaining;
    }
    for (const Pass& pass : passes) {
        const Terms terms = pass.request.terms();
        for (const std::uint8_t lanes : terms.preferred) {
            if (const auto size = SubgroupSize::from(lanes); size && left.contains(*size)) return *size;
        }
        if (const auto lanes = terms.clampTo) return left.nearest(*lanes);
    }
    return left.nearest(caps.supported.subgroupSize);
}

} // namespace vksg
