#pragma once

#include "feature_structs.hpp"
#include "recipe.hpp"

#include <forward_list>
#include <mutex>

namespace vksg::detail {

inline constexpr VkStructureType requiredSizeType =
    VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO;

/// The two flags have other values in a shader object's create info than in a pipeline's.
template <class Info>
inline constexpr VkFlags allowVaryingBit = std::same_as<Info, VkPipelineShaderStageCreateInfo> ? 0x1 : 0x2;
template <class Info>
inline constexpr VkFlags requireFullBit = allowVaryingBit<Info> << 1U;

/// The structs that a create info points at. They point at each other, so they never move.
struct Links {
    Links(Constants constants, const Plan& plan, const void* next)
        : requiredSize{requiredSizeType, const_cast<void*>(next), plan.controls().requiredSize.value_or(0)} {
        for (const Constant& constant : constants) {
            // Drivers read the values in place, so each is aligned for the widest type.
            withUnsignedType(constant.bytes, [&]<class Unsigned>(Unsigned value) {
                value = static_cast<Unsigned>(constant.isSize() ? plan.minSize.value() : constant.bits);
                entries.push_back(
                    {constant.id, static_cast<std::uint32_t>(sizeof data[0] * data.size()), sizeof value});
                std::memcpy(&data.emplace_back(), &value, sizeof value);
            });
        }
        specialization = {static_cast<std::uint32_t>(entries.size()), entries.data(), sizeof data[0] * data.size(),
                          data.data()};
    }
    Links(const Links&) = delete;
    Links& operator=(const Links&) = delete;

    std::vector<VkSpecializationMapEntry> entries;
    std::vector<std::uint64_t> data;
    VkSpecializationInfo specialization{};
    VkPipelineShaderStageRequiredSubgroupSizeCreateInfo requiredSize;
};

/// What all copies of a stage share. `Info` below is VkPipelineShaderStageCreateInfo or VkShaderCreateInfoEXT.
class StageState {
public:
    /// `resolved` has been through Recipe::resolve().
    StageState(Recipe resolved, const Terms& terms, VkShaderStageFlagBits kind, const Plan& chosen)
        : recipe(std::move(resolved)), stage(kind), plan(chosen), terms_(terms), own_(recipe.constants, plan, nullptr) {
    }

    template <class Info>
    void fill(Info& info) const {
        write(info, own_, plan.requiredSize.has_value());
    }

    /// Judges the create info as it would be with the plan added, and changes it only if the plan then still holds.
    template <class Info>
    Result<Plan> attach(Info& info) const {
        if (info.pName != nullptr && (recipe.entryName != info.pName || info.stage != stage)) {
            return Error{.code = ErrorCode::eConflict,
                         .wording = {"The create info names another entry point or stage than {quote}, a {name} shader",
                                     "Correct it, or leave pName null to have both filled in", recipe.entryName},
                         .name = stageName(stage)};
        }
        Recipe merged = recipe;
        if (const auto violation = mergeConstants(info.pSpecializationInfo, merged)) return *violation;
        const void* existing = findInChain(info.pNext, requiredSizeType);
        Controls controls{plan.controls().requiredSize, plan.allowVarying || has(info.flags, allowVaryingBit<Info>),
                          plan.requireFull || has(info.flags, requireFullBit<Info>)};
        if (const auto violation = mergeRequiredSize(existing, controls)) return *violation;
        const Result<Plan> outcome =
            merged.resolve(stage).and_then([&](const Shader& shader) { return recheck(shader, controls); });
        if (!outcome) return outcome;

        const bool addsSize = plan.requiredSize && existing == nullptr;
        const bool needsOwnLinks = info.pSpecializationInfo != nullptr || (addsSize && info.pNext != nullptr);
        const std::scoped_lock lock{mutex_};
        write(info, needsOwnLinks ? attached_.emplace_front(merged.constants, plan, info.pNext) : own_, addsSize);
        return outcome;
    }

    const Recipe recipe;
    const VkShaderStageFlagBits stage;
    const Plan plan;

private:
    template <class Info>
    void write(Info& info, const Links& links, bool addsSize) const {
        info.flags |= (plan.allowVarying ? allowVaryingBit<Info> : 0) | (plan.requireFull ? requireFullBit<Info> : 0);
        info.stage = stage;
        info.pName = recipe.entryName.c_str();
        if (addsSize) info.pNext = &links.requiredSize;
        if (!links.entries.empty()) info.pSpecializationInfo = &links.specialization;
    }

    Violation mergeConstants(const VkSpecializationInfo* theirs, Recipe& merged) const {
        if (theirs == nullptr) return {};
        Violation conflict;
        const Violation invalid = readSpecialization(*theirs, [&](const Constant& their) {
            const Constant* our = findConstant(recipe.constants, their.id);
            if (our == nullptr) merged.set(their);
            else if (their.bytes != our->bytes || their.bits != (our->isSize() ? plan.minSize.value() : our->bits))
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
        VkPipelineShaderStageRequiredSubgroupSizeCreateInfo theirs{};
        std::memcpy(&theirs, existing, sizeof theirs);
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
        promised.range = SizeSet::between(plan.minSize, plan.maxSize);
        const Result<Plan> outcome = (check)(recipe.caps, shader, controls, Request{promised});
        if (!outcome) {
            return Error{.code = ErrorCode::eConflict,
                         .vuid = outcome.error().vuid,
                         .limit = outcome.error().limit,
                         .wording = {"The create info contradicts the plan. {quote}",
                                     "Take its own subgroup flags and required size out, and pass its constants to "
                                     "specialize()",
                                     withoutFullStop(outcome.error().cause())}};
        }
        if (outcome->workgroup == plan.workgroup) return outcome;
        return Error{.code = ErrorCode::eConflict,
                     .wording = {"The create info's specialization constants change the workgroup size that the plan "
                                 "was made for",
                                 "Pass them to specialize() before build()"}};
    }

    static std::string withoutFullStop(const std::string& sentence) { return sentence.substr(0, sentence.size() - 1); }

    Terms terms_;
    Links own_;
    mutable std::mutex mutex_;
    mutable std::forward_list<Links> attached_;
};

} // namespace vksg::detail
