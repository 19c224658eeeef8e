#pragma once

#include "../../core/plan.hpp"
#include "../rules/specialization_rules.hpp"

#include <map>
#include <mutex>
#include <vector>

namespace vksg::detail {

inline constexpr VkStructureType requiredSizeType =
    VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO;

/// What a constant is in a create info: a size constant has the size that was chosen.
constexpr std::uint64_t bitsUnder(const Plan& plan, const Constant& constant) {
    return constant.isSize() ? plan.minSize.value() : constant.bits;
}

/// What a create info points at. The structs point at each other, so they never move.
struct Links {
    Links(const std::string& entryName, Constants constants, const Plan& plan, const void* next)
        : name(entryName),
          requiredSize{requiredSizeType, const_cast<void*>(next), plan.controls().requiredSize.value_or(0)} {
        for (const Constant& constant : constants) {
            // Drivers read the values in place, so each is aligned for the widest type.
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
    Links(const Links&) = delete;
    Links& operator=(const Links&) = delete;

    std::string name;
    std::vector<VkSpecializationMapEntry> entries;
    std::vector<std::uint64_t> data;
    VkSpecializationInfo specialization{};
    VkPipelineShaderStageRequiredSubgroupSizeCreateInfo requiredSize;
};

/// Links that last until the program ends, one for each distinct content. A caller's create info can own nothing and
/// may outlive any stage, so nothing that could be freed is safe to put into it.
inline const Links& lastingLinks(const std::string& entryName, Constants constants, const Plan& plan,
                                 const void* next) {
    struct Store {
        std::mutex mutex;
        std::map<std::string, Links> links;
    };
    static Store& store = *new Store; // Never destroyed, since a static create info may be used late.

    std::string content = entryName + '\0';
    const auto append = [&](std::uint64_t number) { content.append(std::to_string(number)) += ' '; };
    append(reinterpret_cast<std::uintptr_t>(next));
    append(plan.controls().requiredSize.value_or(0));
    for (const Constant& constant : constants) {
        append(constant.id);
        append(constant.bytes);
        append(bitsUnder(plan, constant));
    }
    const std::scoped_lock lock{store.mutex};
    return store.links.try_emplace(content, entryName, constants, plan, next).first->second;
}

} // namespace vksg::detail
