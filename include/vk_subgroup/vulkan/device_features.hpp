#pragma once

#include "../core/capabilities.hpp"
#include "feature_structs.hpp"
#include "hpp.hpp"

#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

namespace vksg {
namespace detail {

inline bool lists(std::span<const char* const> names, std::string_view extension) {
    for (const char* name : names) {
        if (extension == name) return true;
    }
    return false;
}

} // namespace detail

/// Turns on the subgroup features that a device supports. It owns what it adds, so it must live until the device has
/// been created; moving it keeps the create info valid.
class DeviceFeatures {
public:
    explicit DeviceFeatures(const Capabilities& supported)
        : features_(supported.features - detail::applicationFeatures), vulkanMinor_(detail::vulkanMinor(supported)) {}

    /// Sets each feature in the struct of the chain that holds it, which must be writable, or else adds that struct;
    /// below a feature's core version, adds its extensions. Call it once the create info is otherwise complete.
    void addTo(vk::DeviceCreateInfo& createInfo) & {
        VkDeviceCreateInfo& info = createInfo;
        for (const auto& [feature, single, aggregate] : detail::featurePlaces) {
            if (!features_.contains(feature)) continue;
            // An aggregate excludes the structs that it absorbed (VUID-VkDeviceCreateInfo-pNext-02830, -06532, -10360).
            std::byte* member = detail::findMember(info.pNext, aggregate);
            if (member == nullptr) member = detail::findMember(info.pNext, single);
            if (member == nullptr && single.sType != 0) member = addStruct(info, single);
            constexpr VkBool32 on = VK_TRUE;
            if (member != nullptr) std::memcpy(member, &on, sizeof on);
        }
        addExtensions(info);
    }

private:
    std::byte* addStruct(VkDeviceCreateInfo& info, detail::MemberPlace place) {
        detail::FeatureStruct& added = *structs_.emplace_back(std::make_unique<detail::FeatureStruct>());
        added.sType = static_cast<VkStructureType>(place.sType);
        added.pNext = const_cast<void*>(info.pNext);
        info.pNext = &added;
        return detail::findMember(&added, place);
    }

    void addExtensions(VkDeviceCreateInfo& info) {
        std::vector<const char*> names(info.ppEnabledExtensionNames,
                                       info.ppEnabledExtensionNames + info.enabledExtensionCount);
        for (const Feature feature : features_) {
            for (const std::string_view extension : detail::extensionsFor(feature, vulkanMinor_)) {
                // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): each is a whole literal.
                if (!extension.empty() && !detail::lists(names, extension)) names.push_back(extension.data());
            }
        }
        if (names.size() == info.enabledExtensionCount) return;
        info.enabledExtensionCount = static_cast<std::uint32_t>(names.size());
        info.ppEnabledExtensionNames = extensionLists_.emplace_back(std::move(names)).data();
    }

    FeatureSet features_;
    std::uint32_t vulkanMinor_;
    std::vector<std::unique_ptr<detail::FeatureStruct>> structs_;
    std::vector<std::vector<const char*>> extensionLists_; // Earlier create infos may still point at earlier lists.
};

/// What a device made from `createInfo` really has on, however that was put together.
[[nodiscard]] inline EnabledCapabilities enabled(const Capabilities& supported,
                                                 const vk::DeviceCreateInfo& createInfo) {
    const VkDeviceCreateInfo& info = createInfo;
    const std::uint32_t vulkanMinor = detail::vulkanMinor(supported);
    FeatureSet on;
    for (const detail::FeatureOrigin& origin : detail::featureOrigins) {
        on.set(origin.feature,
               detail::isCore(origin.feature, vulkanMinor) ||
                   detail::lists({info.ppEnabledExtensionNames, info.enabledExtensionCount}, origin.extension));
    }
    for (const auto& [feature, single, aggregate] : detail::featurePlaces) {
        const bool inAggregate = detail::isCore(feature, vulkanMinor) && detail::isSet(info.pNext, aggregate);
        if (!inAggregate && !detail::isSet(info.pNext, single)) on.set(feature, false);
    }
    return {supported, on};
}

} // namespace vksg
