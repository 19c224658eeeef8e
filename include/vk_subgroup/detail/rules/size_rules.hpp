#pragma once

#include "guarantees.hpp"
#include "shader_rules.hpp"

namespace vksg::detail {

/// Validates a create info's subgroup flags and required size, for one shader on one device. It applies Vulkan's rules
/// for pipelines to shader objects too, although the specification gives those fewer VUIDs.
class SizeRules : public Guarantees {
public:
    using Guarantees::Guarantees;

    /// Checks that the flags and required size are valid, meet the request, and let only `accepted` subgroup sizes run.
    [[nodiscard]] constexpr Violation validate(const Controls& controls, SizeSet accepted) const {
        const SizeSet sizes = sizesThatMayRun(controls);
        const Shape shape = shapeAt(sizes.largest());
        if (Violation violation = checkFlags(controls)) return violation;
        if (Violation violation = checkRequiredSize(controls)) return violation;
        if (Violation violation = checkSizes(controls, sizes, accepted)) return violation;
        if (Violation violation = checkClusters(controls, sizes)) return violation;
        if (Violation violation = checkArrays(shape, sizes)) return violation;
        if (!hasWorkgroup(shader.stage)) return {};
        if (Violation violation = checkSharedMemory(device, shader, shape.sharedMemory)) return violation;
        if (!knowsWorkgroup) return checkUnknownWorkgroup(controls);
        if (Violation violation = checkWorkgroup(device, shader, shape.workgroup)) return violation;
        if (Violation violation = checkSubgroupCount(controls, shape.workgroup)) return violation;
        if (Violation violation = checkMatrices(controls, sizes, shape.workgroup)) return violation;
        return checkFullness(controls, sizes, shape.workgroup[0]);
    }

    /// If the caller requires the device's default subgroup size, checks that it is among the accepted sizes `claimed`.
    [[nodiscard]] constexpr Violation checkDefaultSize(SizeSet claimed) const {
        if (!terms.sizes.empty()) return {};
        if (!SubgroupSize::from(device.subgroupSize)) return unknownSize();
        return errorOf({eSizeOutOfRange, {}, "subgroupSize"}, {.found = device.subgroupSize, .accepted = claimed},
                       "This device's default subgroup size is {found}, and you accept only {accepted}",
                       "Accept {found} if the shader is right there, or drop {defaultSize}");
    }

private:
    [[nodiscard]] constexpr Violation checkFlags(const Controls& controls) const {
        if (controls.allowVarying && controls.requiredSize) {
            return errorOf({eContradiction, "VUID-VkPipelineShaderStageCreateInfo-pNext-02754"},
                           {.found = *controls.requiredSize},
                           "Subgroup size {found} is required and also allowed to vary",
                           "Drop the allow-varying flag or the required size");
        }
        if ((controls.requireFull || terms.full) && !hasWorkgroup(shader.stage)) {
            return errorOf(
                {eNotForStage, controls.requireFull ? "VUID-VkPipelineShaderStageCreateInfo-flags-08988" : ""},
                {.name = stageName(shader.stage)},
                "Only compute, task and mesh shaders can have full subgroups, and this is a {name} shader",
                "Drop {fullSubgroups}, and let the shader cope with inactive lanes");
        }
        if (controls.requireFull && !caps.usable().contains(eComputeFullSubgroups)) {
            return checkFeature(caps, eComputeFullSubgroups, "VUID-VkPipelineShaderStageCreateInfo-flags-02785",
                                "Full subgroups need");
        }
        if (!controls.allowVarying) return {};
        return checkFeature(caps, eSubgroupSizeControl, "VUID-VkPipelineShaderStageCreateInfo-flags-02784",
                            "A varying subgroup size needs");
    }

    [[nodiscard]] constexpr Violation checkRequiredSize(const Controls& controls) const {
        if (!controls.requiredSize) return {};
        const std::uint32_t size = *controls.requiredSize;
        if (!std::has_single_bit(size)) {
            return errorOf(
                {eInvalidSize, "VUID-VkPipelineShaderStageRequiredSubgroupSizeCreateInfo-requiredSubgroupSize-02760"},
                {.found = size}, "The required subgroup size, {found}, is no power of two", "Require one that is");
        }
        if (!range.empty() && (size < device.minSubgroupSize || size > device.maxSubgroupSize)) return outOfRange(size);
        constexpr std::string_view vuid = "VUID-VkPipelineShaderStageCreateInfo-pNext-02755";
        if (!device.features.contains(eSubgroupSizeControl))
            return cannotRequire(eNotSupported, vuid, toString(eSubgroupSizeControl), size);
        if (!has(device.requiredSubgroupSizeStages, shader.stage))
            return cannotRequire(eNotForStage, vuid, "requiredSubgroupSizeStages", size);
        if (!caps.usable().contains(eSubgroupSizeControl))
            return checkFeature(caps, eSubgroupSizeControl, vuid, "A required subgroup size needs");
        if (range.empty()) return cannotRequire(eUnknownSize, {}, "minSubgroupSize", size);
        return {};
    }

    [[nodiscard]] constexpr Error outOfRange(std::uint32_t size) const {
        const bool below = size < device.minSubgroupSize;
        const bool acceptsOthers = terms.sizes.hasSeveral() && (terms.sizes & range).empty();
        return errorOf({eSizeOutOfRange,
                        below ? "VUID-VkPipelineShaderStageRequiredSubgroupSizeCreateInfo-requiredSubgroupSize-02761"
                              : "VUID-VkPipelineShaderStageRequiredSubgroupSizeCreateInfo-requiredSubgroupSize-02762",
                        below ? "minSubgroupSize" : "maxSubgroupSize"},
                       {.found = size,
                        .allowed = below ? device.minSubgroupSize : device.maxSubgroupSize,
                        .sizes = range,
                        .accepted = terms.sizes},
                       acceptsOthers ? "Subgroup sizes {accepted} are unavailable: this device runs only {sizes}"
                                     : "Subgroup size {found} is unavailable: this device runs only {sizes}");
    }

    [[nodiscard]] constexpr Error cannotRequire(ErrorCode code, std::string_view vuid, std::string_view limit,
                                                std::uint32_t size) const {
        const SizeSet sizes = widths.empty() ? SizeSet::all() : widths;
        const char* cause = "The driver may run this stage at {unwanted}, and you accept only {accepted}: {quote}";
        if (terms.sizes.containsAll(sizes))
            cause = "Size {found} cannot be required of this stage, for which the driver has {sizes}: {quote}";
        const char* why = "this device lacks subgroupSizeControl";
        if (code == eNotForStage) why = "this device cannot require a size for the stage";
        if (code == eUnknownSize) why = "this device reports no usable range of sizes";
        return errorOf({code, vuid, limit},
                       {.found = size, .sizes = sizes, .accepted = terms.sizes, .name = stageName(shader.stage)}, cause,
                       "", why);
    }

    [[nodiscard]] constexpr Error unknownSize() const {
        if (!widths.empty() && !has(device.supportedStages, shader.stage)) {
            return errorOf({eNotForStage, {}, "supportedStages"}, {.name = stageName(shader.stage)},
                           "This device defines no subgroups for {name} shaders");
        }
        return errorOf({eUnknownSize, {}, "subgroupSize"},
                       {.found = device.subgroupSize, .allowed = vulkanMinor(device)},
                       vulkanMinor(device) == 0 ? "The subgroup size is unknown: {versionLimiter} has only Vulkan 1.0"
                                                : "The subgroup size is unknown: this device reports {found}",
                       "Use a shader that does not depend on the size");
    }

    [[nodiscard]] constexpr Error inaccurateBuiltIn(const Controls& controls, std::string_view consequence) const {
        if (caps.usable().contains(eSubgroupSizeControl)) {
            return errorOf({ePartialSubgroups, {}, toString(eSubgroupSizeControl)},
                           {.found = builtInSize(controls), .sizes = widths, .name = consequence},
                           "gl_SubgroupSize says {found} while {sizes} lanes may run, {name}",
                           controls.requiredSize ? "Set the require-full flag" : "Set the allow-varying flag");
        }
        const bool isOff = device.features.contains(eSubgroupSizeControl);
        return errorOf({isOff ? eNotEnabled : eNotSupported, {}, toString(eSubgroupSizeControl)},
                       {.found = builtInSize(controls), .sizes = widths, .name = consequence},
                       "Without {limit}, gl_SubgroupSize says {found} while {sizes} lanes may run, {name}",
                       isOff ? "{enableFeatures}" : "");
    }

    [[nodiscard]] constexpr Violation checkSizes(const Controls& controls, SizeSet sizes, SizeSet accepted) const {
        const bool mayReadSize = shader.isComplete ? shader.uses.contains(eSubgroupSize) : shader.usesSubgroups();
        const bool needsAccurateSize = terms.namesSizes && mayReadSize;
        if (sizes.empty() && (accepted != SizeSet::all() || terms.clampTo || terms.hasSizeConstant || terms.full ||
                              usesMatrices(shader) || needsAccurateSize)) {
            return unknownSize();
        }
        if (!accepted.containsAll(sizes) || (terms.hasSizeConstant && sizes.hasSeveral())) {
            return errorOf({eSizeOutOfRange, {}, "minSubgroupSize"},
                           {.found = (sizes - accepted).smallest().value(), .sizes = sizes, .accepted = accepted},
                           accepted.containsAll(sizes)
                               ? "The driver may run this stage at {sizes}, and a size constant needs one size"
                               : "The driver may run this stage at {unwanted}, and you accept only {accepted}");
        }
        if (!needsAccurateSize || builtInIsAccurate(controls)) return {};
        return inaccurateBuiltIn(controls, shader.uses.contains(eSubgroupSize)
                                               ? "and the shader reads it"
                                               : "and a Shader that is not marked isComplete may read it");
    }

    /// Checks that no cluster is larger than a subgroup that may run. SPIR-V leaves that undefined, without a VUID.
    [[nodiscard]] constexpr Violation checkClusters(const Controls& controls, SizeSet sizes) const {
        const bool knowsClusters = shader.isComplete || shader.clusterSize != 1 || shader.clusterBySize ||
                                   (terms.hasSizeConstant && shader.shapeBySize);
        if (has(shader.operations, clusterBits) && !knowsClusters && !terms.guardedClusters) {
            return errorOf(
                {eClusterTooLarge}, {.found = 128},
                "The Shader has clustered operations and no clusterSize, so a cluster may have {found} lanes",
                "Give its clusterSize, or say {guardedClusters} if no cluster is too large to run");
        }
        for (const SubgroupSize size : sizes.empty() ? SizeSet::all() : sizes) {
            // A shader that branches on gl_SubgroupSize sees the reported value, even if the real size differs.
            const bool isInaccurate = !sizes.empty() && !builtInIsAccurate(controls);
            const auto builtIn = isInaccurate ? SubgroupSize::from(builtInSize(controls)).value_or(size) : size;
            const std::uint32_t byBuiltIn = shapeAt(builtIn).clusterSize;
            const std::uint32_t byWidth = shapeAt(mayBeSpirv16 && obeysSpirv16 ? size : builtIn).clusterSize;
            const std::uint32_t cluster = byBuiltIn > byWidth ? byBuiltIn : byWidth;
            if (!std::has_single_bit(byBuiltIn) || !std::has_single_bit(byWidth)) {
                return errorOf({eInvalidShader}, "One of the shader's cluster sizes is no power of two",
                               "Correct it, or the constant that it depends on");
            }
            if (cluster <= size.value() || terms.guardedClusters) continue;
            if (sizes.empty()) return unknownSize();
            return errorOf({eClusterTooLarge}, {.found = cluster, .allowed = size.value()},
                           "The shader works in clusters of {found}, but the driver may run it at {allowed}",
                           "Use smaller clusters, or say {guardedClusters} if those never run at that size");
        }
        return {};
    }

    [[nodiscard]] constexpr Violation checkArrays(const Shape& shape, SizeSet sizes) const {
        if (!shape.emptyArray) return {};
        return errorOf({eEmptyArray, "VUID-VkPipelineShaderStageCreateInfo-pSpecializationInfo-06849"},
                       {.id = *shape.emptyArray, .sizes = sizes},
                       terms.hasSizeConstant
                           ? "At subgroup size {sizes}, specialization constant {id} leaves an array no elements"
                           : "An array has no elements after specialization constant {id} is applied",
                       "Make its length at least 1");
    }

    /// Rejects a required size or full subgroups for a tile shader (QCOM), since only the driver knows its workgroup.
    [[nodiscard]] constexpr Violation checkUnknownWorkgroup(const Controls& controls) const {
        if (!controls.requiredSize && !controls.requireFull && !terms.full && !usesMatrices(shader)) return {};
        return errorOf({eUnknownLimit}, "The driver picks a tile shader's workgroup, so neither a required size nor "
                                        "full subgroups can be promised");
    }

    /// Checks maxComputeWorkgroupSubgroups, which Vulkan applies only to a stage with a required size.
    [[nodiscard]] constexpr Violation checkSubgroupCount(const Controls& controls, const Workgroup& workgroup) const {
        if (!controls.requiredSize) return {};
        const std::uint64_t most = std::uint64_t{*controls.requiredSize} * device.maxComputeWorkgroupSubgroups;
        if (invocations(workgroup) <= most) return {};
        return errorOf(
            {eTooManySubgroups, "VUID-VkPipelineShaderStageCreateInfo-pNext-02756", "maxComputeWorkgroupSubgroups"},
            {.found = invocations(workgroup), .allowed = most, .sizes = {range.nearest(*controls.requiredSize)}},
            "The workgroup has {found} invocations, but at subgroup size {sizes} this device's {limit} allows "
            "{allowed}",
            "Shrink the workgroup");
    }

    /// Checks the workgroup rules of cooperative matrices. If the largest of `sizes` passes, so do the smaller ones.
    [[nodiscard]] constexpr Violation checkMatrices(const Controls& controls, SizeSet sizes, Workgroup axes) const {
        if (!usesMatrices(shader)) return {};
        if (!controls.requireFull && !isFullWithoutFlag)
            return missingFullFlag(isSpirv16 ? "" : "VUID-RuntimeSpirv-OpTypeCooperativeMatrixKHR-10770");
        const bool workgroupScope = shader.uses.contains(eWorkgroupMatrix);
        const std::string_view vuid = workgroupScope ? "VUID-VkPipelineShaderStageCreateInfo-module-10169"
                                                     : "VUID-VkPipelineShaderStageCreateInfo-module-08987";
        if (!sizes.largest().divides(axes[0])) return partialSubgroups(vuid, axes[0], sizes.largest());
        const std::uint64_t total = invocations(axes);
        const std::uint32_t most = device.cooperativeMatrixWorkgroupScopeMaxWorkgroupSize;
        if (!workgroupScope || (std::has_single_bit(total) && total <= most)) return {};
        return errorOf({std::has_single_bit(total) ? eWorkgroupTooLarge : eInvalidWorkgroup, vuid,
                        "cooperativeMatrixWorkgroupScopeMaxWorkgroupSize"},
                       {.found = total, .allowed = most},
                       "The workgroup has {found} invocations, but a matrix of Workgroup scope needs a power of two "
                       "up to {allowed}",
                       "Resize the workgroup");
    }

    [[nodiscard]] constexpr Violation checkFullness(const Controls& controls, SizeSet sizes, std::uint32_t x) const {
        if (controls.requireFull) {
            if (controls.allowVarying && range.empty()) {
                return errorOf(
                    {eUnknownSize, {}, "maxSubgroupSize"},
                    "Full subgroups of a varying size depend on {limit}, and this device reports no usable one",
                    "Drop the allow-varying flag");
            }
            const auto [vuid, lanes] = fullFlagRule(controls);
            const auto size = SubgroupSize::from(lanes);
            if (!size) return unknownSize();
            if (!size->divides(x)) return partialSubgroups(vuid, x, *size);
        }
        if (!terms.full || isFull(controls)) return {};
        if (!sizes.largest().divides(x)) return partialSubgroups({}, x, sizes.largest());
        return controls.requireFull ? inaccurateBuiltIn(controls, "so subgroups are not full") : missingFullFlag({});
    }

    /// For REQUIRE_FULL_SUBGROUPS: the VUID that applies, and the number that local_size_x must be a multiple of.
    [[nodiscard]] constexpr std::pair<std::string_view, std::uint32_t> fullFlagRule(const Controls& controls) const {
        if (controls.requiredSize) return {"VUID-VkPipelineShaderStageCreateInfo-pNext-02757", *controls.requiredSize};
        if (controls.allowVarying) return {"VUID-VkPipelineShaderStageCreateInfo-flags-02758", device.maxSubgroupSize};
        return {"VUID-VkPipelineShaderStageCreateInfo-flags-02759", device.subgroupSize};
    }

    [[nodiscard]] constexpr Error missingFullFlag(std::string_view vuid) const {
        return errorOf({ePartialSubgroups, vuid},
                       "The shader needs full subgroups, and nothing makes the driver fill them",
                       isSpirv16 ? "Set the require-full flag" : "Set the require-full flag, or compile to SPIR-V 1.6");
    }

    [[nodiscard]] constexpr Error partialSubgroups(std::string_view vuid, std::uint32_t x, SubgroupSize size) const {
        return errorOf({ePartialSubgroups, vuid}, aboutAxis(shader, 0, {.found = x, .allowed = size.value()}),
                       "{axis} is {found}, which does not fill subgroups of {allowed}",
                       "Make it a multiple of {allowed}");
    }
};

} // namespace vksg::detail
