#pragma once

#include "layer/impostor.hpp"

#include <cstdint>

namespace proof {

/// Whether a device still lists the extensions that its own version has absorbed. Drivers do both.
enum class Promoted : std::uint8_t { eUnlisted, eListed };

/// A device with these facts and the extensions that they imply. The revision is VK_EXT_subgroup_size_control's, and
/// 0 leaves that extension out.
[[nodiscard]] impostor::Persona personaOf(const vksg::Capabilities& facts, std::uint32_t sizeControlRevision,
                                          Promoted promoted = Promoted::eUnlisted);

/// What query() should learn of a persona under an instance of this version.
[[nodiscard]] vksg::Capabilities visibleFacts(const impostor::Persona& persona, std::uint32_t instanceVersion);

} // namespace proof
