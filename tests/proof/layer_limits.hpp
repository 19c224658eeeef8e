#pragma once

#include "oracle.hpp"

#include <cstdint>
#include <string_view>

/// What the validation layer can judge. The oracle alone judges the rest.
namespace proof {

/// Whether the layer and the headers are 1.4.341 or later. Otherwise the layer is held to what 1.3.239 knows.
[[nodiscard]] bool isCurrentStack();

[[nodiscard]] std::uint32_t newestVulkan();

/// The device without the version and features that the layer would refuse as unknown.
[[nodiscard]] vksg::Capabilities knownPartOf(vksg::Capabilities facts);

/// Whether the layer notices that this stage breaks the rule.
[[nodiscard]] bool layerChecks(std::string_view vuid, const vksg::EnabledCapabilities& caps, const vksg::Shader& shader,
                               const Outcome& outcome);

/// Whether the layer raises this VUID only as a consequence of another rule that the stage breaks.
[[nodiscard]] bool followsOn(std::string_view vuid, const vksg::EnabledCapabilities& caps, const Outcome& outcome);

/// Today's VUID for one that the layer has raised.
[[nodiscard]] std::string_view currentName(std::string_view vuid);

} // namespace proof
