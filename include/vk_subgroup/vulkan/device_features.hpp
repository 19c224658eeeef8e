#pragma once

#include "../core/capabilities.hpp"
#include "../detail/gpu/feature_structs.hpp"

#include <forward_list>
#include <memory>
#include <span>
#include <vector>

namespace vksg {
namespace detail {

inline bool enables(std::span<const char* const> extensions, std::string_view extension) {
    for (const char* name : extensions) {
        if (extension == name) return true;
    }
    return false;
}

} // namespace detail

/// What a device made from `info` has on, however that was put together. It takes a vk::DeviceCreateInfo too.
[[nodiscard]] inline EnabledCapabilities enabled(const Capabilities& supported, const VkDeviceCreateInfo& info) {
    const std::uint32_t minor = vulkanMinor(supported);
    const std::span extensions{info.ppEnabledExtensionNames, info.enabledExtensionCount};
    FeatureSet on;
    for (const Feature feature : allFeatures)
        on.set(feature, detail::isCore(feature, minor) || detail::enables(extensions, describe(feature).extension));
    for (const auto& [feature, single, aggregate] : detail::featurePlaces) {
        const bool inAggregate = detail::isCore(feature, minor) && detail::isSet(info.pNext, aggregate);
        if (!inAggregate && !detail::isSet(info.pNext, single)) on.set(feature, false);
    }
    return {supported, on};
}

/// Turns on the subgroup features that a device supports, and adds their extensions below the core version.
/// It owns what it adds, so a create info is valid as long as this object, or a copy of it, lives.
class DeviceFeatures {
public:
    explicit DeviceFeatures(const Capabilities& supported) : supported_(supported) {}

    /// Adds to a create info that is otherwise complete, and returns what a device made from it has on. It writes to
    /// `info` alone: a struct of yours that holds one of the features is replaced in the chain by a copy. That cannot
    /// be done behind a struct that the library does not know, and such a feature stays off; see addInPlace().
    /// A vk::StructureChain must not lead out of itself, so give that to DeviceSetup, and none of its members to this.
    EnabledCapabilities addTo(VkDeviceCreateInfo& info) & {
        return add(info, [](const void*) { return false; });
    }

    /// The same, but it sets the features in your own structs, wherever they stand. So none of them may be const.
    EnabledCapabilities addInPlace(VkDeviceCreateInfo& info) & {
        return add(info, [](const void*) { return true; });
    }

    template <template <class...> class Chain, std::convertible_to<const VkDeviceCreateInfo&> Info, class... Structs>
    EnabledCapabilities addTo(Chain<Info, Structs...>& /*chain*/) & {
        static_assert(sizeof(Info) == 0,
                      "A StructureChain cannot safely lead to other structs. Write "
                      "vksg::DeviceSetup setup{supported, chain}, and use setup.createInfo() and setup.enabled().");
        return {};
    }

private:
    friend class DeviceSetup;

    /// What one call has put into its create info.
    struct Additions {
        std::forward_list<detail::FeatureStruct> structs;
        std::vector<const char*> extensions;
    };

    /// `mayWrite(member)` says whether a feature may be set where it stands in the caller's chain.
    EnabledCapabilities add(VkDeviceCreateInfo& info, auto mayWrite) {
        Additions& added = *additions_.emplace_front(std::make_shared<Additions>());
        const FeatureSet wanted = supported_.features - detail::applicationFeatures;
        for (const auto& [feature, single, aggregate] : detail::featurePlaces) {
            // An aggregate excludes the structs that it absorbed (VUID-VkDeviceCreateInfo-pNext-02830, -06532, -10360).
            const detail::MemberPlace place = detail::findMember(info.pNext, aggregate) != nullptr ? aggregate : single;
            if (!wanted.contains(feature) || place.in.sType == 0 || detail::isSet(info.pNext, place)) continue;
            if (detail::findMember(info.pNext, place) == nullptr) {
                info.pNext = &added.structs.emplace_front(
                    detail::FeatureStruct{static_cast<VkStructureType>(place.in.sType), const_cast<void*>(info.pNext)});
            } else if (!mayWrite(detail::findMember(info.pNext, place)) && !copyChain(info, place.in.sType, added)) {
                continue;
            }
            constexpr VkBool32 on = VK_TRUE;
            std::memcpy(const_cast<char*>(detail::findMember(info.pNext, place)), &on, sizeof on);
        }
        addExtensions(info, wanted, added.extensions);
        return enabled(supported_, info);
    }

    /// Replaces the chain's structs up to `last` with copies, unless the size of one is unknown.
    static bool copyChain(VkDeviceCreateInfo& info, std::uint32_t last, Additions& added) {
        const void* const rest = detail::headerOf(detail::findInChain(info.pNext, last)).pNext;
        void* first = nullptr;
        void** link = &first;
        for (const void* original = info.pNext; original != rest; original = detail::headerOf(original).pNext) {
            const std::size_t size = detail::sizeOfFeatureStruct(detail::headerOf(original).sType);
            if (size == 0) return false;
            detail::FeatureStruct& copy = added.structs.emplace_front();
            *link = std::memcpy(static_cast<void*>(&copy), original, size);
            link = &copy.pNext;
        }
        info.pNext = first;
        return true;
    }

    void addExtensions(VkDeviceCreateInfo& info, FeatureSet wanted, std::vector<const char*>& names) const {
        names.assign(info.ppEnabledExtensionNames, info.ppEnabledExtensionNames + info.enabledExtensionCount);
        for (const Feature feature : wanted) {
            for (const std::string_view extension : detail::extensionsFor(feature, vulkanMinor(supported_))) {
                if (extension.empty() || detail::enables(names, extension)) continue;
                names.push_back(extension.data()); // NOLINT(bugprone-suspicious-stringview-data-usage): a literal.
                info.enabledExtensionCount = static_cast<std::uint32_t>(names.size());
                info.ppEnabledExtensionNames = names.data();
            }
        }
    }

    Capabilities supported_;
    std::forward_list<std::shared_ptr<Additions>> additions_;
};

} // namespace vksg
