#pragma once

#include "capabilities.hpp"
#include "error.hpp"
#include "flags.hpp"
#include "plan.hpp"
#include "request.hpp"
#include "shader.hpp"
#include "shader_rules.hpp"
#include "workgroup_rules.hpp"

#include <cstdint>
#include <string_view>

namespace vksg::detail {

/// The rules on flags and required sizes, and what each combination guarantees, for one shader on one device.
/// Shader objects are held to the pipeline's rules too: Vulkan gives them fewer VUIDs, but no more freedom.
class SizeRules {
public:
    constexpr SizeRules(const EnabledCapabilities& capabilities, const Shader& code, const Terms& request)
        : caps(capabilities), device(capabilities.supported), shader(code), terms(request),
          range(reportedRange(device)), widths(vksg::widths(device)) {}

    /// Whether `controls` are valid, meet the request, and let only `accepted` sizes run.
    [[nodiscard]] constexpr bool allows(const Controls& controls, SizeSet accepted) const {
        CodeOnly why;
        return allHold(controls, accepted, why);
    }

    /// The same, and if not, why.
    constexpr bool allHold(const Controls& controls, SizeSet accepted, auto& why) const {
        if (!flagsHold(controls, why)) return false;
        if (controls.requiredSize && !requiredSizeHolds(*controls.requiredSize, why)) return false;
        const SizeSet sizes = sizesThatMayRun(controls);
        const Shape shape = shapeAt(sizes);
        if (!sizesHold(sizes, accepted, shape, why)) return false;
        if (!hasWorkgroup(shader.stage)) return true;
        return workgroupHolds(device, shader, shape.workgroup, why) &&
               subgroupCountHolds(controls, shape.workgroup, why) &&
               matricesHold(controls, sizes, shape.workgroup, why) &&
               fullnessHolds(controls, sizes, shape.workgroup[0], why);
    }

    /// The guarantee of controls that allows() has passed.
    [[nodiscard]] constexpr Plan plan(const Controls& controls) const {
        const SizeSet sizes = sizesThatMayRun(controls);
        Plan plan{.requiredSize = SubgroupSize::from(controls.requiredSize.value_or(0)),
                  .allowVarying = controls.allowVarying,
                  .requireFull = controls.requireFull,
                  .minSize = sizes.smallest(),
                  .maxSize = sizes.largest()};
        if (hasWorkgroup(shader.stage)) {
            plan.workgroup = shapeAt(sizes).workgroup;
            plan.full = isFull(controls, sizes, plan.workgroup[0]);
            const auto total = static_cast<std::uint32_t>(invocations(plan.workgroup));
            plan.minSubgroups = ((total - 1) >> plan.maxSize.log2()) + 1;
            plan.maxSubgroups = plan.full ? total >> plan.minSize.log2() : total;
        }
        if (terms.preferred[0] != 0 || terms.clampTo) {
            const std::uint32_t wish = terms.preferred[0] != 0 ? terms.preferred[0] : terms.clampTo.value_or(0);
            plan.differsFromWish = plan.minSize != wish || plan.maxSize != wish;
        }
        return plan;
    }

    /// Whether the request or the shader calls for the require-full flag.
    [[nodiscard]] constexpr bool needsFullFlag() const {
        return (terms.full || usesMatrices(shader)) && !(isSpirv16(shader) && hasWorkgroup(shader.stage));
    }

    /// Whether require-full on its own holds the driver to its default size.
    [[nodiscard]] constexpr bool fullFlagPinsDefault() const {
        return !isSpirv16(shader) && honoursDefaultSize(device);
    }

    const EnabledCapabilities& caps;
    const Capabilities& device;
    const Shader& shader;
    const Terms& terms;
    const SizeSet range;
    const SizeSet widths;

private:
    /// Empty if unknown.
    [[nodiscard]] constexpr SizeSet sizesThatMayRun(const Controls& controls) const {
        if (!has(device.supportedStages, shader.stage)) return {};
        const bool pinsDefault = controls.requireFull && !controls.allowVarying && fullFlagPinsDefault();
        const auto pinned = SubgroupSize::from(controls.requiredSize.value_or(pinsDefault ? device.subgroupSize : 0));
        return pinned ? SizeSet{*pinned} : widths;
    }

    [[nodiscard]] constexpr Shape shapeAt(SizeSet sizes) const {
        if (terms.sizeConstant && shader.shapeBySize) return (*shader.shapeBySize)[sizes.largest().log2()];
        return {shader.workgroup, shader.clusterSize};
    }

    [[nodiscard]] constexpr bool isFull(const Controls& controls, SizeSet sizes, std::uint32_t x) const {
        return (controls.requireFull || isSpirv16(shader)) && !sizes.empty() && sizes.largest().divides(x);
    }

    [[nodiscard]] constexpr std::string_view stageName() const { return nameOfBit(stageNames, shader.stage); }

    constexpr bool flagsHold(const Controls& controls, auto& why) const {
        if (controls.allowVarying && controls.requiredSize) {
            return refuse(why, {.code = ErrorCode::eContradiction,
                                .vuid = "VUID-VkPipelineShaderStageCreateInfo-pNext-02754",
                                .problem = "A size of {found} is required and also allowed to vary",
                                .remedy = "Drop the allow-varying flag or the required size",
                                .found = *controls.requiredSize});
        }
        if ((controls.requireFull || terms.full) && !hasWorkgroup(shader.stage)) {
            return refuse(
                why,
                {.code = ErrorCode::eNotForStage,
                 .vuid = controls.requireFull ? "VUID-VkPipelineShaderStageCreateInfo-flags-08988" : "",
                 .problem = "Only compute, task and mesh shaders can have full subgroups, and this is a {name} shader",
                 .remedy = "Drop fullSubgroups() and let the shader cope with inactive lanes",
                 .name = stageName()});
        }
        if (controls.requireFull && !caps.usable().contains(Feature::eComputeFullSubgroups)) {
            return refuse(why, missingFeature(device, Feature::eComputeFullSubgroups,
                                              "VUID-VkPipelineShaderStageCreateInfo-flags-02785"));
        }
        if (controls.allowVarying && !caps.usable().contains(Feature::eSubgroupSizeControl)) {
            return refuse(why, missingFeature(device, Feature::eSubgroupSizeControl,
                                              "VUID-VkPipelineShaderStageCreateInfo-flags-02784"));
        }
        return true;
    }

    constexpr bool requiredSizeHolds(std::uint32_t size, auto& why) const {
        if (!isPowerOfTwo(size)) {
            return refuse(
                why, {.code = ErrorCode::eInvalidSize,
                      .vuid = "VUID-VkPipelineShaderStageRequiredSubgroupSizeCreateInfo-requiredSubgroupSize-02760",
                      .problem = "The required size {found} is no power of two",
                      .remedy = "Require a power of two",
                      .found = size});
        }
        if (!range.empty() && size < device.minSubgroupSize) {
            return refuse(
                why, outOfRange("VUID-VkPipelineShaderStageRequiredSubgroupSizeCreateInfo-requiredSubgroupSize-02761",
                                "minSubgroupSize", size, device.minSubgroupSize));
        }
        if (!range.empty() && size > device.maxSubgroupSize) {
            return refuse(
                why, outOfRange("VUID-VkPipelineShaderStageRequiredSubgroupSizeCreateInfo-requiredSubgroupSize-02762",
                                "maxSubgroupSize", size, device.maxSubgroupSize));
        }
        constexpr std::string_view vuid = "VUID-VkPipelineShaderStageCreateInfo-pNext-02755";
        if (!device.features.contains(Feature::eSubgroupSizeControl)) {
            return refuse(
                why,
                cannotRequire(
                    ErrorCode::eNotSupported, vuid, toString(Feature::eSubgroupSizeControl),
                    "The device lacks subgroupSizeControl, so {found} cannot be required and {sizes} lanes may run",
                    size));
        }
        if (!has(device.requiredSubgroupSizeStages, shader.stage)) {
            return refuse(
                why,
                cannotRequire(
                    ErrorCode::eNotForStage, vuid, "requiredSubgroupSizeStages",
                    "The device cannot require a size for {name} shaders, so {sizes} lanes may run, not just {found}",
                    size));
        }
        if (!caps.usable().contains(Feature::eSubgroupSizeControl)) {
            return refuse(why, missingFeature(device, Feature::eSubgroupSizeControl, vuid));
        }
        if (range.empty()) {
            return refuse(why, cannotRequire(ErrorCode::eUnknownSize, {}, "minSubgroupSize",
                                             "The device reports no usable range of sizes, so {found} cannot be "
                                             "required and {sizes} lanes may run",
                                             size));
        }
        return true;
    }

    [[nodiscard]] constexpr Obstacle outOfRange(std::string_view vuid, std::string_view limit, std::uint32_t size,
                                                std::uint32_t bound) const {
        return {
            .code = ErrorCode::eSizeOutOfRange,
            .vuid = vuid,
            .limit = limit,
            .problem = "The device runs subgroups of {sizes}, not {found}",
            .remedy =
                "Make the shader correct for such a size and say so with sizeBetween(), or fall back to another shader",
            .found = size,
            .allowed = bound,
            .sizes = range};
    }

    [[nodiscard]] constexpr Obstacle cannotRequire(ErrorCode code, std::string_view vuid, std::string_view limit,
                                                   const char* problem, std::uint32_t size) const {
        return {.code = code,
                .vuid = vuid,
                .limit = limit,
                .problem = problem,
                .remedy =
                    "Make the shader correct for all of them without a size constant, or fall back to another shader",
                .found = size,
                .sizes = widths.empty() ? SizeSet::all() : widths,
                .name = stageName()};
    }

    [[nodiscard]] constexpr Obstacle unknownSize() const {
        if (!widths.empty() && !has(device.supportedStages, shader.stage)) {
            return {.code = ErrorCode::eNotForStage,
                    .limit = "supportedStages",
                    .problem = "The device defines no subgroups for {name} shaders, so nothing can be promised of them",
                    .remedy = "Use a variant of the shader that does not depend on subgroups",
                    .name = stageName()};
        }
        return {.code = ErrorCode::eUnknownSize,
                .limit = "subgroupSize",
                .problem = "The subgroup size is unknown: in Vulkan 1.{allowed} the device reports {found}",
                .remedy =
                    "Use a variant of the shader that does not depend on it; a size is reported from Vulkan 1.1 on",
                .found = device.subgroupSize,
                .allowed = vulkanMinor(device)};
    }

    static constexpr Obstacle unknownLargestSize() {
        return {
            .code = ErrorCode::eUnknownSize,
            .limit = "maxSubgroupSize",
            .problem =
                "Full subgroups of a varying size are measured against {limit}, and the device reports no usable range",
            .remedy = "Drop the allow-varying flag"};
    }

    constexpr bool sizesHold(SizeSet sizes, SizeSet accepted, const Shape& shape, auto& why) const {
        const bool dependsOnSize = accepted != SizeSet::all() || terms.clampTo || terms.sizeConstant || terms.full ||
                                   usesMatrices(shader) || shape.clusterSize > 1;
        if (sizes.empty() && dependsOnSize) return refuse(why, unknownSize());
        if (!accepted.containsAll(sizes) || (terms.sizeConstant && sizes.hasSeveral())) {
            return refuse(why,
                          {.code = ErrorCode::eSizeOutOfRange,
                           .limit = "minSubgroupSize",
                           .problem = accepted.containsAll(sizes)
                                          ? "Subgroups of {sizes} may run, but the size constant needs one exact size"
                                          : "Subgroups of {sizes} may run, and the request does not accept {found}",
                           .remedy = "Make the shader correct for what may run and say so with sizeBetween(), or fall "
                                     "back to another shader",
                           .found = (sizes - accepted).smallest().value(),
                           .sizes = sizes});
        }
        if (!isPowerOfTwo(shape.clusterSize)) {
            return refuse(why, {.code = ErrorCode::eInvalidShader,
                                .problem = "A cluster size is no power of two, or cannot be computed",
                                .remedy = "Pass the constants that it depends on to specialize()"});
        }
        // No VUID: SPIR-V leaves a cluster larger than the subgroup undefined.
        if (shape.clusterSize > sizes.smallest().value()) {
            return refuse(why,
                          {.code = ErrorCode::eClusterTooLarge,
                           .problem = "The shader works in clusters of {found}, but subgroups of {allowed} may run",
                           .remedy = "Use clusters of at most {allowed}",
                           .found = shape.clusterSize,
                           .allowed = sizes.smallest().value()});
        }
        return true;
    }

    /// Binds only a required size: without one, drivers run more subgroups than they report.
    constexpr bool subgroupCountHolds(const Controls& controls, const Workgroup& workgroup, auto& why) const {
        const std::uint64_t most =
            std::uint64_t{controls.requiredSize.value_or(0)} * device.maxComputeWorkgroupSubgroups;
        if (!controls.requiredSize || invocations(workgroup) <= most) return true;
        return refuse(why,
                      {.code = ErrorCode::eTooManySubgroups,
                       .vuid = "VUID-VkPipelineShaderStageCreateInfo-pNext-02756",
                       .limit = "maxComputeWorkgroupSubgroups",
                       .problem = "The workgroup has {found} invocations, but with a required size of {sizes} {limit} "
                                  "allows {allowed} at most",
                       .remedy = "Shrink the workgroup to {allowed}, or accept a larger size",
                       .found = invocations(workgroup),
                       .allowed = most,
                       .sizes = {range.nearest(*controls.requiredSize)}});
    }

    /// Where the size varies, the rules must hold for the largest, which covers the others.
    constexpr bool matricesHold(const Controls& controls, SizeSet sizes, const Workgroup& workgroup, auto& why) const {
        if (!usesMatrices(shader)) return true;
        if (!controls.requireFull && !isSpirv16(shader)) {
            return refuse(why, {.code = ErrorCode::ePartialSubgroups,
                                .vuid = "VUID-RuntimeSpirv-OpTypeCooperativeMatrixKHR-10770",
                                .problem = "Cooperative matrices need full subgroups",
                                .remedy = "Set the require-full flag, or compile to SPIR-V 1.6"});
        }
        constexpr std::string_view workgroupVuid = "VUID-VkPipelineShaderStageCreateInfo-module-10169";
        const bool workgroupScope = shader.uses.contains(Use::eWorkgroupMatrix);
        if (!sizes.largest().divides(workgroup[0])) {
            return refuse(why,
                          partial(workgroupScope ? workgroupVuid : "VUID-VkPipelineShaderStageCreateInfo-module-08987",
                                  workgroup[0], sizes.largest().value()));
        }
        const std::uint64_t total = invocations(workgroup);
        if (workgroupScope &&
            (!isPowerOfTwo(total) || total > device.cooperativeMatrixWorkgroupScopeMaxWorkgroupSize)) {
            return refuse(why,
                          {.code = isPowerOfTwo(total) ? ErrorCode::eWorkgroupTooLarge : ErrorCode::eInvalidWorkgroup,
                           .vuid = workgroupVuid,
                           .limit = "cooperativeMatrixWorkgroupScopeMaxWorkgroupSize",
                           .problem = "The workgroup has {found} invocations, but a matrix of Workgroup scope needs a "
                                      "power of two up to {allowed}",
                           .remedy = "Resize the workgroup",
                           .found = total,
                           .allowed = device.cooperativeMatrixWorkgroupScopeMaxWorkgroupSize});
        }
        return true;
    }

    constexpr bool fullnessHolds(const Controls& controls, SizeSet sizes, std::uint32_t x, auto& why) const {
        if (controls.requireFull) {
            if (controls.allowVarying && range.empty()) return refuse(why, unknownLargestSize());
            const auto [vuid, lanes] = fullFlagRule(controls);
            const auto size = SubgroupSize::from(lanes);
            if (!size) return refuse(why, unknownSize());
            if (!size->divides(x)) return refuse(why, partial(vuid, x, lanes));
        }
        if (!terms.full || isFull(controls, sizes, x)) return true;
        if (!sizes.largest().divides(x)) return refuse(why, partial({}, x, sizes.largest().value()));
        return refuse(why, {.code = ErrorCode::ePartialSubgroups,
                            .problem = "Full subgroups are asked for, and nothing makes the driver fill them",
                            .remedy = "Set the require-full flag, or compile to SPIR-V 1.6"});
    }

    /// With require-full, the workgroup's x size must be a multiple of this.
    [[nodiscard]] constexpr std::pair<std::string_view, std::uint32_t> fullFlagRule(const Controls& controls) const {
        if (controls.requiredSize) return {"VUID-VkPipelineShaderStageCreateInfo-pNext-02757", *controls.requiredSize};
        if (controls.allowVarying) return {"VUID-VkPipelineShaderStageCreateInfo-flags-02758", device.maxSubgroupSize};
        return {"VUID-VkPipelineShaderStageCreateInfo-flags-02759", device.subgroupSize};
    }

    static constexpr Obstacle partial(std::string_view vuid, std::uint32_t x, std::uint32_t lanes) {
        return {
            .code = ErrorCode::ePartialSubgroups,
            .vuid = vuid,
            .problem =
                "Full subgroups of {allowed} need the workgroup's x size to be a multiple of that, and it is {found}",
            .remedy = "Make local_size_x a multiple of {allowed}; y and z do not count",
            .found = x,
            .allowed = lanes};
    }
};

} // namespace vksg::detail
