#pragma once

#include "impostor.hpp"

#include <cstdint>
#include <functional>

/// What a persona says in each struct. All go by their names in the headers, unlike the library's tables.
namespace impostor {

enum class Presence : std::uint8_t { eAbsent, ePresent, eUnrelated };

/// Whether the persona has the struct under an instance of this version.
Presence presenceOf(VkStructureType type, const Persona& persona, std::uint32_t instanceVersion);

void writeProperties(const vksg::Capabilities& facts, VkPhysicalDeviceProperties& properties);
void writeProperties(const vksg::Capabilities& facts, VkBaseOutStructure& link);
void writeFeatures(const vksg::Capabilities& facts, VkPhysicalDeviceFeatures& features);
void writeFeatures(const vksg::Capabilities& facts, VkBaseOutStructure& link);

/// Visits each member of `link` that stands for a vksg::Feature.
void forEachFeature(VkBaseOutStructure& link, const std::function<void(vksg::Feature, VkBool32&)>& visit);

} // namespace impostor
