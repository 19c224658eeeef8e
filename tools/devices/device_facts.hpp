#pragma once

#include <vk_subgroup/core.hpp>

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

/// What `info` says of a device, in text and in JSON alike.
namespace tools {

inline std::string vulkanVersion(const vksg::Capabilities& device) {
    return "1." + std::to_string(VK_API_VERSION_MINOR(device.apiVersion));
}

/// vksg::stageName or vksg::operationName.
using BitName = std::string_view (*)(VkFlags);

struct NamedBit {
    VkFlags bit;
    std::string_view name;
};

/// The bits of `mask` that have a name.
inline std::vector<NamedBit> namedBits(BitName nameOf, VkFlags mask = ~VkFlags{}) {
    std::vector<NamedBit> bits;
    for (VkFlags bit = 1; bit != 0; bit <<= 1U) {
        if ((mask & bit) != 0 && !nameOf(bit).empty()) bits.push_back({bit, nameOf(bit)});
    }
    return bits;
}

inline std::vector<std::string_view> namesOf(BitName nameOf, VkFlags mask) {
    std::vector<std::string_view> names;
    for (const NamedBit& named : namedBits(nameOf, mask)) names.push_back(named.name);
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
    const vksg::Shader shader{.stage = static_cast<VkShaderStageFlagBits>(stage),
                              .spirvVersion =
                                  vksg::spirvVersion(1, VK_API_VERSION_MINOR(device.apiVersion) == 0 ? 0 : 3)};
    std::vector<ExactSize> sizes;
    for (const vksg::SubgroupSize size : vksg::SizeSet::all()) {
        const std::uint32_t largest = vksg::largestWorkgroup(caps, size, shader);
        if (largest != 0 || vksg::possibleSizes(caps, shader).contains(size)) sizes.push_back({size.value(), largest});
    }
    return sizes;
}

} // namespace tools
