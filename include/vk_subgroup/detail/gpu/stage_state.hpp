#pragma once

#include "../../spirv.hpp"
#include "feature_structs.hpp"

namespace vksg::detail {

/// Owned copies of what a shader stage is built from: device capabilities, code, entry point and spec constants.
struct StageInputs {
    EnabledCapabilities caps{};
    std::optional<Module> spirv{}; // Empty if the caller gave only the shader's properties, in `description`.
    Shader description{};
    std::string entryName{};
    std::vector<Constant> constants{};

    void set(const Constant& constant) {
        const auto earlier = std::ranges::find_if(constants, [&](const auto& one) { return constant.replaces(one); });
        if (earlier == constants.end()) constants.push_back(constant);
        else *earlier = constant;
    }

    /// Returns the specialized shader's properties, and fills in a missing entry point name and constants' byte sizes.
    Result<Shader> resolve(VkShaderStageFlags entryStages) {
        if (spirv) return spirv->resolve(entryName, entryStages, constants);
        if (entryName.empty()) entryName = "main";
        if (const auto violation = checkSizeConstantsAreFree(constants)) return *violation;
        if (description.origin && description.origin != originOf(entryName, constants)) return otherConstants();
        return description;
    }
};

/// Makes the Error for a failed Vulkan call. `command` is the call's name, and must be a string literal.
inline Error vulkanFailure(std::string_view command, VkResult result) {
    if (result == VK_ERROR_DEVICE_LOST) {
        return errorOf({eDeviceLost}, {.name = command}, "The device was lost in {name}",
                       "Create a new device, and look for a shader that hangs or reads out of bounds");
    }
    return errorOf({command == "vkCreateComputePipelines" ? ePipelineFailed : eVulkanFailed}, {.name = command},
                   "{name} failed with VkResult {quote}",
                   "Free some memory if that ran out, or else run with the validation layer", std::to_string(result));
}

inline constexpr auto requiredSizeType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO;

/// The ALLOW_VARYING_SUBGROUP_SIZE flag for create info `Info`. A pipeline stage and a shader object use other bits.
template <class Info>
inline constexpr VkFlags allowVaryingBit = std::same_as<Info, VkPipelineShaderStageCreateInfo> ? 0x1 : 0x2;
template <class Info>
inline constexpr VkFlags requireFullBit = allowVaryingBit<Info> << 1U;

/// Maps a C or Vulkan-Hpp create info to its C struct type. It is used only inside decltype, and has no definition.
VkPipelineShaderStageCreateInfo cTypeOf(const VkPipelineShaderStageCreateInfo&);

/// The SPIR-V of a VkShaderModuleCreateInfo in the stage's pNext chain; empty if there is none.
inline Words codeIn(const VkPipelineShaderStageCreateInfo& info) {
    const void* found = findInChain(info.pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
    const auto inlined = copyFrom<VkShaderModuleCreateInfo>(found);
    return inlined.pCode == nullptr ? Words{} : Words{inlined.pCode, inlined.codeSize / 4};
}

/// Sets a pipeline stage's sType. The code parameter is unused, and only matches the overload for shader objects.
inline void complete(VkPipelineShaderStageCreateInfo& info, Words /*code*/) {
    info.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO;
}

#ifdef VK_EXT_shader_object
VkShaderCreateInfoEXT cTypeOf(const VkShaderCreateInfoEXT&);

inline Words codeIn(const VkShaderCreateInfoEXT& info) {
    if (info.codeType != VK_SHADER_CODE_TYPE_SPIRV_EXT || info.pCode == nullptr) return {};
    return {static_cast<const std::uint32_t*>(info.pCode), info.codeSize / 4};
}

/// Sets a shader object's sType, and its code unless `code` is empty or the create info holds a driver's binary.
inline void complete(VkShaderCreateInfoEXT& info, Words code) {
    info.sType = VK_STRUCTURE_TYPE_SHADER_CREATE_INFO_EXT;
    if (info.pCode == nullptr) info.codeType = VK_SHADER_CODE_TYPE_SPIRV_EXT;
    if (code.empty() || info.codeType != VK_SHADER_CODE_TYPE_SPIRV_EXT) return;
    info.codeSize = code.size_bytes();
    info.pCode = code.data();
}
#endif

/// Owns what a shader stage's create info points at: code, entry point name, constants and required subgroup size. All
/// copies of a Stage share one. Its members point at each other, so it never moves.
class StageState {
public:
    /// `resolved` must have had resolve() called on it. `next` is chained after the required subgroup size struct.
    StageState(StageInputs resolved, const Terms& terms, VkShaderStageFlagBits kind, const Plan& chosen,
               const void* next = nullptr)
        : inputs(std::move(resolved)), stage(kind), plan(chosen), terms_(terms),
          requiredSize_{requiredSizeType, const_cast<void*>(next), plan.controls().requiredSize.value_or(0)} {
        for (const Constant& constant : inputs.constants) {
            // Drivers read constants straight from pData, so each value is stored at an offset aligned to eight bytes.
            withUnsignedType(constant.bytes, [&]<class Unsigned>(Unsigned value) {
                value = static_cast<Unsigned>(bitsOf(constant));
                entries_.push_back({constant.id, static_cast<std::uint32_t>(8 * data_.size()), sizeof value});
                std::memcpy(&data_.emplace_back(), &value, sizeof value);
            });
        }
        constants_ = {static_cast<std::uint32_t>(entries_.size()), entries_.data(), 8 * data_.size(), data_.data()};
    }
    StageState(const StageState&) = delete;
    StageState& operator=(const StageState&) = delete;

    template <class Info>
    void fill(Info& info) const {
        info.flags |= (plan.allowVarying ? allowVaryingBit<Info> : 0) | (plan.requireFull ? requireFullBit<Info> : 0);
        info.stage = stage;
        // For "main", use a string literal, so that pName stays valid even after this object is destroyed.
        info.pName = inputs.entryName == "main" ? "main" : inputs.entryName.c_str();
        if (plan.requiredSize && findInChain(info.pNext, requiredSizeType) == nullptr) info.pNext = &requiredSize_;
        info.pSpecializationInfo = entries_.empty() ? nullptr : &constants_;
        complete(info, code());
    }

    /// Adds this stage's subgroup flags, required size and constants to the caller's `info`, and returns what they then
    /// guarantee, or an error on a conflict. `storage` receives the owner of the data that `info` then points at.
    template <class Info>
    Result<Plan> merge(Info& info, Shared<const void>& storage) const {
        if (info.pName != nullptr && (inputs.entryName != info.pName || info.stage != stage)) {
            return errorOf({eConflict}, {.name = stageName(stage)},
                           "The create info names another entry point or stage than {quote}, a {name} shader",
                           "Correct it, or leave pName null to have both filled in", inputs.entryName);
        }
        StageInputs merged = inputs;
        if (const auto error = checkOwnCode(codeIn(info))) return *error;
        if (!inputs.spirv && !codeIn(info).empty()) {
            const Result<Module> read = Module::read(codeIn(info));
            if (!read) return read.error();
            merged.spirv = *read;
        }
        if (const auto error = mergeConstants(info.pSpecializationInfo, merged)) return *error;
        Controls controls{plan.controls().requiredSize, plan.allowVarying || has(info.flags, allowVaryingBit<Info>),
                          plan.requireFull || has(info.flags, requireFullBit<Info>)};
        if (const auto error = mergeRequiredSize(findInChain(info.pNext, requiredSizeType), controls)) return *error;
        const Result<Plan> outcome =
            merged.resolve(stage).and_then([&](const Shader& shader) { return recheck(shader, controls); });
        if (!outcome) return outcome;

        const auto owned = std::make_shared<const StageState>(std::move(merged), terms_, stage, plan, info.pNext);
        owned->fill(info);
        storage = owned;
        return outcome;
    }

    /// Throws if `theirs` differs from the SPIR-V that the stage was built from, for callers that cannot return Error.
    void expectOwnCode(Words theirs) const {
        if (const auto violation = checkOwnCode(theirs)) throwOrAbort(*violation);
    }

    [[nodiscard]] std::uint64_t key() const {
        std::uint64_t constants = 0;
        for (const auto& one : inputs.constants) constants += Hasher{}.add({one.id, one.bytes, bitsOf(one)}).mixed();
        Hasher hasher;
        hasher.add({static_cast<std::uint64_t>(stage), plan.controls().requiredSize.value_or(0),
                    plan.allowVarying ? 1U : 0U, plan.requireFull ? 1U : 0U, constants, inputs.entryName.size()});
        hasher.addText(inputs.entryName);
        for (const std::uint32_t word : code()) hasher.add({word});
        return hasher.value();
    }

    /// The stage's SPIR-V; empty if the caller gave only the shader's properties and no code.
    [[nodiscard]] Words code() const { return inputs.spirv ? Words{inputs.spirv->words()} : Words{}; }

    const StageInputs inputs;
    const VkShaderStageFlagBits stage;
    const Plan plan;

private:
    /// The bits to write for a specialization constant: the caller's value, or else the chosen subgroup size.
    [[nodiscard]] std::uint64_t bitsOf(Constant one) const { return one.isSize() ? plan.minSize.value() : one.bits; }

    [[nodiscard]] Violation checkOwnCode(Words theirs) const {
        if (theirs.empty() || !inputs.spirv || std::ranges::equal(theirs, code())) return {};
        return errorOf({eConflict}, "The create info holds other SPIR-V than the stage was built from",
                       "Build the stage from those words");
    }

    Violation mergeConstants(const VkSpecializationInfo* theirs, StageInputs& merged) const {
        if (theirs == nullptr) return {};
        Violation conflict;
        const Violation invalid = readSpecialization(*theirs, [&](const Constant& their) {
            const Constant* our = findConstant(inputs.constants, their.id);
            if (our == nullptr) merged.set(their);
            if (our == nullptr || (their.bytes == our->bytes && their.bits == bitsOf(*our))) return;
            const char* cause = "The create info gives specialization constant {id} another value than the stage does";
            conflict = errorOf({eConflict}, {.id = their.id}, cause, "Set it in one place only");
        });
        return invalid ? invalid : conflict;
    }

    static Violation mergeRequiredSize(const void* existing, Controls& controls) {
        if (existing == nullptr) return {};
        const auto theirs = copyFrom<VkPipelineShaderStageRequiredSubgroupSizeCreateInfo>(existing);
        constexpr const char* fix = "Take the required-size struct out of the chain";
        if (controls.requiredSize.value_or(theirs.requiredSubgroupSize) != theirs.requiredSubgroupSize) {
            return errorOf({eConflict},
                           {.found = theirs.requiredSubgroupSize, .allowed = controls.requiredSize.value_or(0)},
                           "The create info requires a size of {found}, and the plan {allowed}", fix);
        }
        if (findInChain(theirs.pNext, requiredSizeType) != nullptr) {
            return errorOf({eConflict, "VUID-VkPipelineShaderStageCreateInfo-sType-unique"},
                           "The create info's chain has the required-size struct twice", fix);
        }
        controls.requiredSize = theirs.requiredSubgroupSize;
        return {};
    }

    Result<Plan> recheck(const Shader& shader, const Controls& controls) const {
        Terms promised = terms_;
        promised.sizes = promised.sizes & SizeSet::between(plan.minSize, plan.maxSize);
        const Result<Plan> outcome = (check)(inputs.caps, shader, controls, Request{promised});
        if (!outcome) {
            const std::string cause = outcome.error().cause();
            return errorOf({eConflict, outcome.error().vuid, outcome.error().limit},
                           "The create info contradicts the plan. {quote}",
                           "Take its own subgroup flags and required size out, and pass its constants to {specialize}",
                           cause.substr(0, cause.size() - 1)); // Drop the quoted sentence's full stop.
        }
        if (outcome->workgroup == plan.workgroup) return outcome;
        return errorOf({eConflict},
                       "The create info's code or constants give another workgroup size than the plan was made for",
                       "Build the stage from that code, and pass the constants to {specialize} before build()");
    }

    Terms terms_;
    VkPipelineShaderStageRequiredSubgroupSizeCreateInfo requiredSize_;
    std::vector<VkSpecializationMapEntry> entries_;
    std::vector<std::uint64_t> data_;
    VkSpecializationInfo constants_{};
};

} // namespace vksg::detail
