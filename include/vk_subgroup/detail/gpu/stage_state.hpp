#pragma once

#include "feature_structs.hpp"
#include "recipe.hpp"

namespace vksg::detail {

/// The error for a Vulkan call that failed. `command` is a string literal.
inline Error vulkanFailure(std::string_view command, VkResult result) {
    if (result == VK_ERROR_DEVICE_LOST) {
        return {.code = ErrorCode::eDeviceLost,
                .wording = {"The device was lost in {name}",
                            "Create a new device, and look for a shader that hangs or reads out of bounds"},
                .name = command};
    }
    return {.code = command == "vkCreateComputePipelines" ? ErrorCode::ePipelineFailed : ErrorCode::eVulkanFailed,
            .wording = {"{name} failed with VkResult {quote}",
                        "Free some memory if that ran out, or else run with the validation layer",
                        std::to_string(result)},
            .name = command};
}

inline constexpr VkStructureType requiredSizeType =
    VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO;

/// The value to write for a specialization constant: its own bits, or the plan's subgroup size for a sizeConstant().
constexpr std::uint64_t bitsUnder(const Plan& plan, const Constant& constant) {
    return constant.isSize() ? plan.minSize.value() : constant.bits;
}

/// Owns everything that a stage's create info points at. Its members point at each other, so it never moves.
struct InfoStorage {
    /// `next` is the rest of the pNext chain, behind the required-size struct.
    InfoStorage(const Recipe& recipe, const Plan& plan, const void* next)
        : spirv(recipe.spirv), name(recipe.entryName),
          requiredSize{requiredSizeType, const_cast<void*>(next), plan.controls().requiredSize.value_or(0)} {
        for (const Constant& constant : recipe.constants) {
            // Drivers read constants straight from pData, so each value is stored at an offset aligned to eight bytes.
            withUnsignedType(constant.bytes, [&]<class Unsigned>(Unsigned value) {
                value = static_cast<Unsigned>(bitsUnder(plan, constant));
                entries.push_back(
                    {constant.id, static_cast<std::uint32_t>(sizeof data[0] * data.size()), sizeof value});
                std::memcpy(&data.emplace_back(), &value, sizeof value);
            });
        }
        specialization = {static_cast<std::uint32_t>(entries.size()), entries.data(), sizeof data[0] * data.size(),
                          data.data()};
    }
    InfoStorage(const InfoStorage&) = delete;
    InfoStorage& operator=(const InfoStorage&) = delete;

    std::optional<Module> spirv;
    std::string name;
    std::vector<VkSpecializationMapEntry> entries;
    std::vector<std::uint64_t> data;
    VkSpecializationInfo specialization{};
    VkPipelineShaderStageRequiredSubgroupSizeCreateInfo requiredSize;
};

/// The allow-varying and require-full flags have other values for a shader object than for a pipeline.
template <class Info>
inline constexpr VkFlags allowVaryingBit = std::same_as<Info, VkPipelineShaderStageCreateInfo> ? 0x1 : 0x2;
template <class Info>
inline constexpr VkFlags requireFullBit = allowVaryingBit<Info> << 1U;

/// The SPIR-V that a create info holds itself, in an inline module. It is empty if there is none.
inline Words codeIn(const VkPipelineShaderStageCreateInfo& info) {
    const void* found = findInChain(info.pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
    const auto inlined = copyFrom<VkShaderModuleCreateInfo>(found);
    return inlined.pCode == nullptr ? Words{} : Words{inlined.pCode, inlined.codeSize / 4};
}

/// Sets a pipeline stage's sType. Unlike a shader object's create info, this one holds no code.
inline void complete(VkPipelineShaderStageCreateInfo& info, Words /*code*/) {
    info.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO;
}

#ifdef VK_EXT_shader_object
inline Words codeIn(const VkShaderCreateInfoEXT& info) {
    if (info.codeType != VK_SHADER_CODE_TYPE_SPIRV_EXT || info.pCode == nullptr) return {};
    return {static_cast<const std::uint32_t*>(info.pCode), info.codeSize / 4};
}

/// Points a shader object at `code`, if there is any, unless the create info holds a driver's binary.
inline void complete(VkShaderCreateInfoEXT& info, Words code) {
    info.sType = VK_STRUCTURE_TYPE_SHADER_CREATE_INFO_EXT;
    if (info.pCode == nullptr) info.codeType = VK_SHADER_CODE_TYPE_SPIRV_EXT;
    if (code.empty() || info.codeType != VK_SHADER_CODE_TYPE_SPIRV_EXT) return;
    info.codeSize = code.size_bytes();
    info.pCode = code.data();
}
#endif

/// The data that all copies of a Stage share. `Info` is VkPipelineShaderStageCreateInfo or VkShaderCreateInfoEXT.
class StageState {
public:
    /// Recipe::resolve() must have been called on `resolved`.
    StageState(Recipe resolved, const Terms& terms, VkShaderStageFlagBits kind, const Plan& chosen)
        : recipe(std::move(resolved)), stage(kind), plan(chosen), terms_(terms), own_(recipe, plan, nullptr) {}

    template <class Info>
    void fill(Info& info) const {
        write(info, own_, plan.requiredSize.has_value());
    }

    /// Writes the plan's flags, required size and constants into `info`, and returns the resulting plan, or an error if
    /// `info` contradicts them. `storage` receives the owner of the data that `info` then points at.
    template <class Info>
    Result<Plan> merge(Info& info, Shared<const void>& storage) const {
        if (info.pName != nullptr && (recipe.entryName != info.pName || info.stage != stage)) {
            return Error{.code = ErrorCode::eConflict,
                         .wording = {"The create info names another entry point or stage than {quote}, a {name} shader",
                                     "Correct it, or leave pName null to have both filled in", recipe.entryName},
                         .name = stageName(stage)};
        }
        Recipe merged = recipe;
        if (const auto violation = mergeCode(codeIn(info), merged)) return *violation;
        if (const auto violation = mergeConstants(info.pSpecializationInfo, merged)) return *violation;
        const void* existing = findInChain(info.pNext, requiredSizeType);
        Controls controls{plan.controls().requiredSize, plan.allowVarying || has(info.flags, allowVaryingBit<Info>),
                          plan.requireFull || has(info.flags, requireFullBit<Info>)};
        if (const auto violation = mergeRequiredSize(existing, controls)) return *violation;
        const Result<Plan> outcome =
            merged.resolve(stage).and_then([&](const Shader& shader) { return recheck(shader, controls); });
        if (!outcome) return outcome;

        const bool addsSize = plan.requiredSize && existing == nullptr;
        const auto owned = std::make_shared<const InfoStorage>(merged, plan, info.pNext);
        write(info, *owned, addsSize);
        storage = owned;
        return outcome;
    }

    /// Throws if `theirs` differs from the SPIR-V that the stage was built from, for callers that cannot return Error.
    void expectOwnCode(Words theirs) const {
        if (const auto violation = checkOwnCode(theirs)) throwOrAbort(*violation);
    }

    [[nodiscard]] std::uint64_t key() const {
        std::uint64_t constants = 0;
        for (const Constant& one : recipe.constants)
            constants += Hasher{}.add({one.id, one.bytes, bitsUnder(plan, one)}).summand();
        Hasher hasher;
        hasher.add({static_cast<std::uint64_t>(stage), plan.controls().requiredSize.value_or(0),
                    plan.allowVarying ? 1U : 0U, plan.requireFull ? 1U : 0U, constants, recipe.entryName.size()});
        hasher.addLetters(recipe.entryName);
        for (const std::uint32_t word : code()) hasher.add({word});
        return hasher.value();
    }

    /// The stage's SPIR-V, which is empty if the stage was built from a Shader.
    [[nodiscard]] Words code() const { return recipe.spirv ? Words{recipe.spirv->words()} : Words{}; }

    const Recipe recipe;
    const VkShaderStageFlagBits stage;
    const Plan plan;

private:
    template <class Info>
    void write(Info& info, const InfoStorage& storage, bool addsSize) const {
        info.flags |= (plan.allowVarying ? allowVaryingBit<Info> : 0) | (plan.requireFull ? requireFullBit<Info> : 0);
        info.stage = stage;
        // A string literal outlives the storage, so a create info for "main" with no constants points at nothing in it.
        info.pName = storage.name == "main" ? "main" : storage.name.c_str();
        if (addsSize) info.pNext = &storage.requiredSize;
        info.pSpecializationInfo = storage.entries.empty() ? nullptr : &storage.specialization;
        complete(info, storage.spirv ? Words{storage.spirv->words()} : Words{});
    }

    [[nodiscard]] Violation checkOwnCode(Words theirs) const {
        if (theirs.empty() || !recipe.spirv || std::ranges::equal(theirs, code())) return {};
        return Error{.code = ErrorCode::eConflict,
                     .wording = {"The create info holds other SPIR-V than the stage was built from",
                                 "Build the stage from those words"}};
    }

    /// Checks that the create info's SPIR-V, `theirs`, is the stage's. If the stage has none, `merged` takes `theirs`.
    Violation mergeCode(Words theirs, Recipe& merged) const {
        if (theirs.empty() || recipe.spirv) return checkOwnCode(theirs);
        const Result<Module> read = Module::read(theirs);
        if (!read) return read.error();
        merged.spirv = *read;
        return {};
    }

    Violation mergeConstants(const VkSpecializationInfo* theirs, Recipe& merged) const {
        if (theirs == nullptr) return {};
        Violation conflict;
        const Violation invalid = readSpecialization(*theirs, [&](const Constant& their) {
            const Constant* our = findConstant(recipe.constants, their.id);
            if (our == nullptr) merged.set(their);
            else if (their.bytes != our->bytes || their.bits != bitsUnder(plan, *our))
                conflict = Error{.code = ErrorCode::eConflict,
                                 .wording = {"The create info gives specialization constant {id} another value than "
                                             "the stage does",
                                             "Set it in one place only"},
                                 .id = their.id};
        });
        return invalid ? invalid : conflict;
    }

    static Violation mergeRequiredSize(const void* existing, Controls& controls) {
        if (existing == nullptr) return {};
        const auto theirs = copyFrom<VkPipelineShaderStageRequiredSubgroupSizeCreateInfo>(existing);
        constexpr const char* fix = "Take the required-size struct out of the chain";
        if (controls.requiredSize.value_or(theirs.requiredSubgroupSize) != theirs.requiredSubgroupSize) {
            return Error{.code = ErrorCode::eConflict,
                         .wording = {"The create info requires a size of {found}, and the plan {allowed}", fix},
                         .found = theirs.requiredSubgroupSize,
                         .allowed = controls.requiredSize.value_or(0)};
        }
        if (findInChain(theirs.pNext, requiredSizeType) != nullptr) {
            return Error{.code = ErrorCode::eConflict,
                         .vuid = "VUID-VkPipelineShaderStageCreateInfo-sType-unique",
                         .wording = {"The create info's chain has the required-size struct twice", fix}};
        }
        controls.requiredSize = theirs.requiredSubgroupSize;
        return {};
    }

    Result<Plan> recheck(const Shader& shader, const Controls& controls) const {
        Terms promised = terms_;
        promised.sizes = promised.sizes & SizeSet::between(plan.minSize, plan.maxSize);
        const Result<Plan> outcome = (check)(recipe.caps, shader, controls, Request{promised});
        if (!outcome) {
            const std::string cause = outcome.error().cause();
            return Error{
                .code = ErrorCode::eConflict,
                .vuid = outcome.error().vuid,
                .limit = outcome.error().limit,
                .wording = {"The create info contradicts the plan. {quote}",
                            "Take its own subgroup flags and required size out, and pass its constants to {specialize}",
                            cause.substr(0, cause.size() - 1)}}; // The quote loses its full stop.
        }
        if (outcome->workgroup == plan.workgroup) return outcome;
        return Error{
            .code = ErrorCode::eConflict,
            .wording = {"The create info's code or constants give another workgroup size than the plan was made for",
                        "Build the stage from that code, and pass the constants to {specialize} before build()"}};
    }

    Terms terms_;
    InfoStorage own_;
};

} // namespace vksg::detail
