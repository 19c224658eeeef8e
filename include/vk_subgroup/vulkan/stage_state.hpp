#pragma once

#include "../core/choose.hpp"
#include "feature_structs.hpp"
#include "recipe.hpp"

#include <atomic>
#include <cstdint>
#include <cstring>
#include <string>
#include <utility>

namespace vksg::detail {

inline constexpr VkStructureType requiredSizeType =
    VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO;

/// The two flags have other values in a shader object's create info than in a pipeline's.
struct FlagBits {
    VkFlags allowVarying;
    VkFlags requireFull;

    [[nodiscard]] constexpr VkFlags of(const Plan& plan) const {
        return (plan.allowVarying ? allowVarying : 0) | (plan.requireFull ? requireFull : 0);
    }
};

inline constexpr FlagBits pipelineBits{VK_PIPELINE_SHADER_STAGE_CREATE_ALLOW_VARYING_SUBGROUP_SIZE_BIT,
                                       VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT};
#ifdef VK_EXT_shader_object
inline constexpr FlagBits objectBits{VK_SHADER_CREATE_ALLOW_VARYING_SUBGROUP_SIZE_BIT_EXT,
                                     VK_SHADER_CREATE_REQUIRE_FULL_SUBGROUPS_BIT_EXT};
#endif

/// The structs that a create info points at. They point at each other, so they never move.
struct Links {
    Links(const OwnedConstants& values, const Plan& plan, const void* next)
        : constants(values), specialization(constants.view()),
          requiredSize{requiredSizeType, const_cast<void*>(next), plan.controls().requiredSize.value_or(0)} {}
    Links(const Links&) = delete;
    Links& operator=(const Links&) = delete;

    OwnedConstants constants;
    VkSpecializationInfo specialization;
    VkPipelineShaderStageRequiredSubgroupSizeCreateInfo requiredSize;
    const Links* older = nullptr;
};

/// What all copies of a stage share. `Info` below is VkPipelineShaderStageCreateInfo or VkShaderCreateInfoEXT.
class StageState {
public:
    StageState(const Recipe& recipe, const Terms& terms, VkShaderStageFlagBits stage, const Plan& plan)
        : recipe_(recipe), terms_(terms), stage_(stage), plan_(plan), name_(recipe_.resolvedEntryName()),
          own_(recipe_.constantsFor(terms, plan), plan, nullptr) {}
    StageState(const StageState&) = delete;
    StageState& operator=(const StageState&) = delete;
    ~StageState() {
        for (const Links* links = attached_.load(); links != nullptr;) delete std::exchange(links, links->older);
    }

    [[nodiscard]] const Plan& plan() const { return plan_; }

    template <class Info>
    void fill(Info& info, FlagBits bits) const {
        write(info, bits, own_, plan_.requiredSize.has_value());
    }

    /// Judges the create info as it would be with the plan added, and changes it only if the plan then still holds.
    template <class Info>
    Result<Plan> attach(Info& info, FlagBits bits) const {
        if (info.pName != nullptr && (name_ != info.pName || info.stage != stage_)) {
            Error error = conflict("The create info names another entry point or stage than {excerpt}, a {name} shader",
                                   "Correct it, or leave pName null to have both filled in");
            error.excerpt.append(name_);
            error.name = nameOfBit(stageNames, stage_);
            return error;
        }
        Recipe merged = recipe_;
        if (const auto obstacle = mergeConstants(info.pSpecializationInfo, merged)) return *obstacle;
        const Result<Shader> shader = merged.shader(terms_);
        if (!shader) return shader.error();

        const void* existing = findInChain(info.pNext, requiredSizeType);
        Controls controls{plan_.controls().requiredSize, plan_.allowVarying || has(info.flags, bits.allowVarying),
                          plan_.requireFull || has(info.flags, bits.requireFull)};
        if (const auto obstacle = mergeRequiredSize(existing, controls)) return *obstacle;
        const Result<Plan> outcome = recheck(*shader, controls);
        if (!outcome) return outcome;

        const bool addsSize = plan_.requiredSize && existing == nullptr;
        const bool needsOwnLinks = info.pSpecializationInfo != nullptr || (addsSize && info.pNext != nullptr);
        write(info, bits, needsOwnLinks ? keep(merged.constantsFor(terms_, plan_), info.pNext) : own_, addsSize);
        return outcome;
    }

private:
    static Obstacle conflict(const char* problem, const char* remedy) {
        return {.code = ErrorCode::eConflict, .problem = problem, .remedy = remedy};
    }

    template <class Info>
    void write(Info& info, FlagBits bits, const Links& links, bool addsSize) const {
        info.flags |= bits.of(plan_);
        info.stage = stage_;
        info.pName = name_.c_str();
        if (addsSize) info.pNext = &links.requiredSize;
        if (links.specialization.mapEntryCount != 0) info.pSpecializationInfo = &links.specialization;
    }

    Verdict mergeConstants(const VkSpecializationInfo* theirs, Recipe& merged) const {
        if (theirs == nullptr) return {};
        if (auto obstacle = checkEntries(*theirs)) return obstacle;
        for (const VkSpecializationMapEntry& entry : entriesOf(*theirs)) {
            const VkSpecializationMapEntry* ours = findEntry(own_.specialization, entry.constantID);
            if (ours == nullptr) {
                merged.constants.set(entry.constantID, bytesOf(*theirs, entry), entry.size);
            } else if (ours->size != entry.size ||
                       std::memcmp(bytesOf(own_.specialization, *ours), bytesOf(*theirs, entry), entry.size) != 0) {
                Obstacle obstacle =
                    conflict("The create info gives specialization constant {id} another value than the stage does",
                             "Set it in one place only");
                obstacle.id = entry.constantID;
                return obstacle;
            }
        }
        return {};
    }

    static Verdict mergeRequiredSize(const void* existing, Controls& controls) {
        if (existing == nullptr) return {};
        VkPipelineShaderStageRequiredSubgroupSizeCreateInfo theirs{};
        std::memcpy(&theirs, existing, sizeof theirs);
        Obstacle obstacle = conflict("The create info requires a size of {found}, and the plan {allowed}",
                                     "Take the required-size struct out of the chain");
        obstacle.found = theirs.requiredSubgroupSize;
        obstacle.allowed = controls.requiredSize.value_or(theirs.requiredSubgroupSize);
        if (obstacle.found != obstacle.allowed) return obstacle;
        if (findInChain(theirs.pNext, requiredSizeType) != nullptr) {
            obstacle.vuid = "VUID-VkPipelineShaderStageCreateInfo-sType-unique";
            obstacle.problem = "The create info's chain has the required-size struct twice";
            return obstacle;
        }
        controls.requiredSize = theirs.requiredSubgroupSize;
        return {};
    }

    Result<Plan> recheck(const Shader& shader, const Controls& controls) const {
        Terms promised = terms_;
        promised.range = SizeSet::between(plan_.minSize, plan_.maxSize);
        const Result<Plan> outcome = check(recipe_.caps, shader, controls, Request{promised});
        if (!outcome) {
            Error error = outcome.error();
            error.code = ErrorCode::eConflict;
            error.workingSizes = {};
            error.remedy = "Take the create info's own subgroup flags and required size out, and pass its constants to "
                           "specialize()";
            return error;
        }
        if (outcome->workgroup == plan_.workgroup) return outcome;
        return conflict(
            "The create info's specialization constants change the workgroup size that the plan was made for",
            "Pass them to specialize() before build()");
    }

    /// Safe from many threads: the list is read only by the destructor.
    const Links& keep(const OwnedConstants& constants, const void* next) const {
        auto* const links = new Links{constants, plan_, next};
        links->older = attached_.exchange(links);
        return *links;
    }

    Recipe recipe_;
    Terms terms_;
    VkShaderStageFlagBits stage_;
    Plan plan_;
    std::string name_;
    Links own_;
    mutable std::atomic<const Links*> attached_ = nullptr;
};

} // namespace vksg::detail
