#pragma once

#include "../core/capabilities.hpp"
#include "../support/shared_pointer.hpp"
#include "../support/small_vector.hpp"
#include "feature_structs.hpp"
#include "hpp.hpp"

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <utility>

namespace vksg {
namespace detail {

inline bool enables(const VkDeviceCreateInfo& info, std::string_view extension) {
    for (std::uint32_t index = 0; index < info.enabledExtensionCount; ++index) {
        if (extension == info.ppEnabledExtensionNames[index]) return true;
    }
    return false;
}

} // namespace detail

/// Turns on the subgroup features that a device supports. It owns what it adds, so it must live until the device has
/// been created; copying or moving it keeps the create info valid.
class DeviceFeatures {
public:
    explicit DeviceFeatures(const Capabilities& supported)
        : features_(supported.features - detail::applicationFeatures), vulkanMinor_(detail::vulkanMinor(supported)) {}

    /// Sets each feature in the struct of the chain that holds it, which must be writable, or else adds that struct;
    /// below a feature's core version, adds its extensions. Call it once the create info is otherwise complete.
    void addTo(vk::DeviceCreateInfo& createInfo) & {
        VkDeviceCreateInfo& info = createInfo;
        added_ = detail::SharedPointer<Additions>{std::in_place, added_};
        detail::FeatureStruct* unused = added_->structs.data();
        for (const auto& [feature, single, aggregate] : detail::featurePlaces) {
            if (!features_.contains(feature)) continue;
            // An aggregate excludes the structs that it absorbed (VUID-VkDeviceCreateInfo-pNext-02830, -06532, -10360).
            std::byte* member = detail::findMember(info.pNext, aggregate);
            if (member == nullptr) member = detail::findMember(info.pNext, single);
            if (member == nullptr && single.sType != 0) member = addStruct(info, *unused++, single);
            constexpr VkBool32 on = VK_TRUE;
            if (member != nullptr) std::memcpy(member, &on, sizeof on);
        }
        addExtensions(info);
    }

private:
    /// What one call of addTo() has put into its create info.
    struct Additions {
        explicit Additions(const detail::SharedPointer<Additions>& before) : earlier(before) {}

        detail::SharedPointer<Additions> earlier;
        std::array<detail::FeatureStruct, detail::featurePlaces.size()> structs{};
        detail::SmallVector<const char*, 16> extensions;
    };

    static std::byte* addStruct(VkDeviceCreateInfo& info, detail::FeatureStruct& added, detail::MemberPlace place) {
        added.sType = static_cast<VkStructureType>(place.sType);
        added.pNext = const_cast<void*>(info.pNext);
        info.pNext = &added;
        return detail::findMember(&added, place);
    }

    void addExtensions(VkDeviceCreateInfo& info) {
        auto& names = added_->extensions;
        for (std::uint32_t index = 0; index < info.enabledExtensionCount; ++index)
            names.append(info.ppEnabledExtensionNames[index]);
        for (const Feature feature : features_) {
            for (const std::string_view extension : detail::extensionsFor(feature, vulkanMinor_)) {
                if (extension.empty() || detail::enables(info, extension)) continue;
                names.append(extension.data()); // NOLINT(bugprone-suspicious-stringview-data-usage): a whole literal.
                info.enabledExtensionCount = static_cast<std::uint32_t>(names.size());
                info.ppEnabledExtensionNames = names.begin();
            }
        }
    }

    FeatureSet features_;
    std::uint32_t vulkanMinor_;
    detail::SharedPointer<Additions> added_;
};

/// What a device made from `createInfo` really has on, however that was put together.
[[nodiscard]] inline EnabledCapabilities enabled(const Capabilities& supported,
                                                 const vk::DeviceCreateInfo& createInfo) {
    const VkDeviceCreateInfo& info = createInfo;
    const std::uint32_t vulkanMinor = detail::vulkanMinor(supported);
    FeatureSet on;
    for (const detail::FeatureOrigin& origin : detail::featureOrigins) {
        on.set(origin.feature, detail::isCore(origin.feature, vulkanMinor) || detail::enables(info, origin.extension));
    }
    for (const auto& [feature, single, aggregate] : detail::featurePlaces) {
        const bool inAggregate = detail::isCore(feature, vulkanMinor) && detail::isSet(info.pNext, aggregate);
        if (!inAggregate && !detail::isSet(info.pNext, single)) on.set(feature, false);
    }
    return {supported, on};
}

} // namespace vksg
