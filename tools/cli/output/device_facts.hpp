#pragma once

#include <vk_subgroup/core.hpp>

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

/// What `info` says of a device, in text and in JSON alike.
namespace cli {

inline std::string vulkanVersion(const vksg::Capabilities& device) {
    return "1." + std::to_string(vksg::detail::vulkanMinor(device));
}

inline std::vector<std::string_view> namesOf(std::span<const vksg::detail::NamedBit> table, std::uint32_t mask) {
    std::vector<std::string_view> names;
    for (const auto& [bit, name] : table) {
        if (vksg::detail::has(mask, bit)) names.push_back(name);
    }
    return names;
}

template <class Enum>
std::vector<std::string_view> namesOf(vksg::EnumSet<Enum> members) {
    std::vector<std::string_view> names;
    for (const Enum member : members) names.push_back(vksg::toString(member));
    return names;
}

struct ExactSize {
    std::uint32_t size;
    std::uint32_t largestWorkgroup; ///< Of X x 1 x 1; 0 for a stage that has none.
};

/// The sizes that a SPIR-V 1.3 shader of `stage` can be given.
inline std::vector<ExactSize> exactSizes(const vksg::Capabilities& device, std::uint32_t stage) {
    const vksg::EnabledCapabilities caps = vksg::assumeEnabled(device);
    const vksg::Shader shader{.stage = static_cast<VkShaderStageFlagBits>(stage)};
    std::vector<ExactSize> sizes;
    for (const vksg::SubgroupSize size : vksg::SizeSet::all()) {
        const std::uint32_t largest = vksg::largestWorkgroup(caps, size, shader);
        if (largest != 0 || vksg::possibleSizes(caps, shader).contains(size)) sizes.push_back({size.value(), largest});
    }
    return sizes;
}

} // namespace cli
