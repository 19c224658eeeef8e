#pragma once

#include "support/checks.hpp"

#include <vk_subgroup/vk_subgroup.hpp>

#include <cstring>
#include <map>
#include <vector>

namespace test {

/// Constant 0 is the workgroup's width, 1 the rounds of work, 2 a bool.
inline const std::vector<std::uint32_t> fill{
#include "fill.comp.inc"
};

inline vksg::StageBuilder fillOnIntel() { return {on(vksg::devices::intelUhd), fill}; }

/// The sType of each struct behind `head`.
inline std::vector<vk::StructureType> chainOf(const auto& head) {
    std::vector<vk::StructureType> types;
    for (const void* next = head.pNext; next != nullptr; next = vksg::detail::headerOf(next).pNext) {
        types.push_back(static_cast<vk::StructureType>(vksg::detail::headerOf(next).sType));
    }
    return types;
}

template <class... Structs>
std::vector<vk::StructureType> typesOf() {
    return {Structs::structureType...};
}

/// A copy of the `Struct` that stands behind `head`.
template <class Struct>
Struct linked(const auto& head) {
    const void* const found = vksg::detail::findInChain(head.pNext, static_cast<std::uint32_t>(Struct::structureType));
    REQUIRE(found != nullptr);
    return *static_cast<const Struct*>(found);
}

using RequiredSize = vk::PipelineShaderStageRequiredSubgroupSizeCreateInfo;

/// The required subgroup size, whose struct must be the first in the pNext chain.
inline std::uint32_t requiredSizeOf(const auto& info) {
    REQUIRE(chainOf(info).at(0) == RequiredSize::structureType);
    return static_cast<const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo*>(info.pNext)->requiredSubgroupSize;
}

using Constants = std::map<std::uint32_t, std::uint32_t>;

inline Constants constantsOf(const auto& info) {
    Constants values;
    if (info.pSpecializationInfo == nullptr) return values;
    const VkSpecializationInfo& given = *info.pSpecializationInfo;
    for (const VkSpecializationMapEntry& entry : std::span{given.pMapEntries, given.mapEntryCount}) {
        REQUIRE(entry.size == 4);
        REQUIRE(entry.offset + entry.size <= given.dataSize);
        REQUIRE_FALSE(values.contains(entry.constantID));
        std::memcpy(&values[entry.constantID], static_cast<const char*>(given.pData) + entry.offset, 4);
    }
    return values;
}

} // namespace test
