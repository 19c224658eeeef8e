#pragma once

#include "../detail/gpu/feature_structs.hpp"
#include "../spirv.hpp"

namespace vksg {

/// The features that a device has on if it is created from `info`, which may be a vk::DeviceCreateInfo too.
[[nodiscard]] inline EnabledCapabilities enabled(const Capabilities& supported, const VkDeviceCreateInfo& info) {
    const std::uint32_t minor = detail::vulkanMinor(supported);
    const std::span extensions{info.ppEnabledExtensionNames, info.enabledExtensionCount};
    FeatureSet on;
    for (const Feature feature : allFeatures) {
        const detail::FeatureInfo where = describe(feature);
        const bool isCore = detail::isCore(feature, minor);
        const bool isListed = std::count(extensions.begin(), extensions.end(), where.extension) != 0;
        const bool isOn = isSet(info.pNext, where.single) || (isCore && isSet(info.pNext, where.aggregate));
        on.set(feature, (isCore || isListed) && (where.isExtensionOnly() || isOn));
    }
    return {supported, on};
}

namespace detail {

/// A deep copy of a device create info, in which features can be turned on without writing to the caller's structs.
class DeviceInfoCopy {
public:
    /// `sizeOf(address)` gives the size of a struct in the pNext chain, or 0 if that is unknown.
    DeviceInfoCopy(const VkDeviceCreateInfo& given, auto sizeOf) : info(given), borrowed_(given.pNext) {
        VkDeviceQueueCreateInfo* const queues = keep(info.pQueueCreateInfos, info.queueCreateInfoCount);
        for (std::uint32_t index = 0; queues != nullptr && index < info.queueCreateInfoCount; ++index)
            queues[index].pQueuePriorities = keep(queues[index].pQueuePriorities, queues[index].queueCount);
        info.pQueueCreateInfos = queues;
        info.pEnabledFeatures = keep(info.pEnabledFeatures, 1);
        for (const char* name : std::span{info.ppEnabledExtensionNames, info.enabledExtensionCount})
            extensions_.push_back(keep(name, std::strlen(name) + 1));

        for (void* link = &info; borrowed_ != nullptr && sizeOf(borrowed_) != 0;) {
            char* const copy = keep(static_cast<const char*>(borrowed_), sizeOf(borrowed_));
            std::memcpy(static_cast<char*>(link) + offsetof(StructHeader, pNext), &copy, sizeof copy);
            link = copy;
            borrowed_ = headerOf(borrowed_).pNext;
        }
    }

    /// Enables each supported subgroup feature, and also its extensions if this Vulkan version lacks it in core.
    Violation turnOn(const Capabilities& supported) {
        const FeatureSet wanted = supported.features - applicationFeatures;
        for (const Feature feature : wanted) {
            const FeatureInfo where = describe(feature);
            // Vulkan forbids an extension's feature struct beside the Vulkan1xFeatures that holds the same feature
            // (VUID-VkDeviceCreateInfo-pNext-02830, -06532 and -10360).
            const auto place = findMember(info.pNext, where.aggregate) != nullptr ? where.aggregate : where.single;
            if (place.sType == 0 || isSet(info.pNext, place)) continue;
            if (findMember(borrowed_, place) != nullptr) return cannotReach(feature);
            if (findMember(info.pNext, place) == nullptr) {
                const FeatureStruct added{static_cast<VkStructureType>(place.sType), const_cast<void*>(info.pNext)};
                info.pNext = keep(&added, 1);
            }
            constexpr VkBool32 on = VK_TRUE;
            std::memcpy(const_cast<char*>(findMember(info.pNext, place)), &on, sizeof on);
        }
        for (const Feature feature : wanted) {
            for (const std::string_view extension : extensionsFor(feature, vulkanMinor(supported))) {
                if (extension.empty() || std::count(extensions_.begin(), extensions_.end(), extension) != 0) continue;
                extensions_.push_back(extension.data()); // NOLINT(bugprone-suspicious-stringview-data-usage)
            }
        }
        info.enabledExtensionCount = static_cast<std::uint32_t>(extensions_.size());
        info.ppEnabledExtensionNames = extensions_.data();
        return {};
    }

    VkDeviceCreateInfo info;

private:
    template <class Item>
    Item* keep(const Item* items, std::size_t count) {
        if (items == nullptr || count == 0) return nullptr;
        const std::size_t bytes = sizeof(Item) * count;
        return static_cast<Item*>(std::memcpy(blocks_.emplace_back((bytes + 7) / 8).data(), items, bytes));
    }

    [[nodiscard]] Error cannotReach(Feature feature) const {
        return errorOf({eConflict, {}, toString(feature)}, {.found = headerOf(borrowed_).sType},
                       "{limit} cannot be turned on: its struct stands in the pNext chain behind one with sType "
                       "{found}, which the library does not know and so cannot copy",
                       "Move that struct to the end of the chain, or turn the feature on yourself");
    }

    const void* borrowed_; ///< The uncopied tail of the caller's pNext chain, from the first unknown struct on.
    std::vector<const char*> extensions_;
    std::vector<std::vector<std::uint64_t>> blocks_;
};

/// The base class of DeviceSetup, with the members that are safe to call on a temporary Result<DeviceSetup>.
struct FeaturesOfSetup {
    /// The supported and the enabled features of a VkDevice that is created from this object's create info.
    [[nodiscard]] EnabledCapabilities enabled() const { return enabled_; }
    void createInfo() const = delete; // Keep the setup in a variable: the result points into it.

protected:
    EnabledCapabilities enabled_;
};

/// A copy of your device create info with the subgroup features turned on. Use it as DeviceSetup with Vulkan-Hpp, or as
/// c::DeviceSetup with the C API. It can be copied and returned, and your own structs are never written to.
/// It owns the queues, their priorities, the features, the extension names and the chained structs. It borrows a
/// queue's pNext, layer names, what a chained struct points at, and the chain from the first struct it does not know.
template <class Info>
class BasicDeviceSetup : public FeaturesOfSetup {
    static constexpr bool isC = std::same_as<Info, VkDeviceCreateInfo>;

public:
    using Temporary = FeaturesOfSetup;

    /// Copies `info` and enables the supported subgroup features in the copy. It throws an Exception if that fails.
    BasicDeviceSetup(const Capabilities& supported, const Info& info) : BasicDeviceSetup(*from(supported, info)) {}
    template <template <class...> class Chain, class... Extras>
    BasicDeviceSetup(const Capabilities& supported, const Chain<Info, Extras...>& chain)
        : BasicDeviceSetup(*from(supported, chain)) {}

    /// Copies `info` and enables the subgroup features. It fails if a struct to change is chained after an unknown one.
    static Result<BasicDeviceSetup> from(const Capabilities& supported, const Info& info) {
        return make(supported, info, sizeOfDeviceStruct);
    }

    /// Copies a vk::StructureChain and enables the subgroup features. Its types give the size of every struct to copy.
    template <template <class...> class Chain, class... Extras>
    static Result<BasicDeviceSetup> from(const Capabilities& supported, const Chain<Info, Extras...>& chain) {
        return make(supported, chain.get(), [](const void* link) {
            std::size_t size = sizeOfDeviceStruct(link);
            ((size = headerOf(link).sType == static_cast<std::uint32_t>(Extras::structureType) ? sizeof(Extras) : size),
             ...);
            return size;
        });
    }

    /// The create info to make the device from. It is valid while this object or a copy of it lives.
    [[nodiscard]] std::conditional_t<isC, const Info&, Info> createInfo() const& {
        if constexpr (isC) return copy_->info;
        else return std::bit_cast<Info>(copy_->info);
    }
    void createInfo() const&& = delete; // Keep the setup in a variable: the result points into it.

private:
    BasicDeviceSetup() = default;

    static Result<BasicDeviceSetup> make(const Capabilities& supported, const Info& info, auto sizeOf) {
        const auto copy = std::make_shared<DeviceInfoCopy>(std::bit_cast<VkDeviceCreateInfo>(info), sizeOf);
        if (const auto violation = copy->turnOn(supported)) return *violation;
        BasicDeviceSetup setup;
        setup.copy_ = copy;
        setup.enabled_ = vksg::enabled(supported, copy->info);
        return setup;
    }

    Shared<const DeviceInfoCopy> copy_;
};

} // namespace detail

namespace c {
/// Turns on the subgroup features in a copy of a VkDeviceCreateInfo.
using DeviceSetup = detail::BasicDeviceSetup<VkDeviceCreateInfo>;
} // namespace c

} // namespace vksg
