#pragma once

#include <vk_subgroup/core/capabilities.hpp>

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

/// A Vulkan layer for the place between the validation layer and lavapipe, with one instance and device at a time.
/// Given a persona, it reports that device and stops pipelines before the driver. Without one, it only claims the
/// subgroup size in the environment variable VKSG_CLAIMED_SIZE, and lavapipe runs everything at its own.
namespace impostor {

inline constexpr const char* layerName = "VK_LAYER_VKSG_impostor";

struct Persona {
    vksg::Capabilities facts;                                     ///< Its apiVersion is the device's own.
    std::map<std::string, std::uint32_t, std::less<>> extensions; ///< Names and revisions.
};

/// Shared with the test, which links the same library that the loader opens.
struct State {
    std::unique_ptr<Persona> persona; ///< Set it before the instance is created.
    std::uint32_t instanceVersion = 0;
    std::vector<VkStructureType> strays; ///< Queried, although this instance and device do not have them.
    vksg::FeatureSet turnedOn;           ///< By the feature structs of the latest device's create info.
};

State& state();

} // namespace impostor
