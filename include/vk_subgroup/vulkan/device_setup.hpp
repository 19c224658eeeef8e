#pragma once

#include "device_features.hpp"
#include "hpp.hpp"

namespace vksg {

/// A copy of your device create info or structure chain, with the subgroup features turned on as by DeviceFeatures.
/// What you pass is left as it is. The copy still points at your queues and extension names.
class DeviceSetup {
public:
    DeviceSetup(const Capabilities& supported, const vk::DeviceCreateInfo& info)
        : features_(supported), info_(info), enabled_(features_.addTo(info_)) {}

    template <class... Extras>
    DeviceSetup(const Capabilities& supported, const vk::StructureChain<vk::DeviceCreateInfo, Extras...>& chain)
        : features_(supported) {
        // Vulkan-Hpp's own copy would follow a pNext that leads out of the chain, and write there.
        const std::tuple<vk::DeviceCreateInfo, Extras...>& original = chain;
        const auto copy = std::make_shared<std::tuple<vk::DeviceCreateInfo, Extras...>>(original);
        const auto relink = [&](auto& member) {
            const std::uintptr_t offset = distance(&original, member.pNext);
            if (offset < sizeof original) member.pNext = reinterpret_cast<char*>(copy.get()) + offset;
        };
        std::apply([&](auto&... members) { (relink(members), ...); }, *copy);
        structs_ = copy;
        info_ = std::get<0>(*copy);
        enabled_ =
            features_.add(info_, [&](const void* member) { return distance(copy.get(), member) < sizeof original; });
    }

    /// It is valid while this object, or a copy of it, lives.
    [[nodiscard]] vk::DeviceCreateInfo createInfo() const& { return info_; }
    void createInfo() const&& = delete; // Keep the setup in a variable: the result points into it.

    /// What a device made from createInfo() has on.
    [[nodiscard]] EnabledCapabilities enabled() const { return enabled_; }

private:
    /// It wraps around to a huge number where `to` lies before `from`.
    static std::uintptr_t distance(const void* from, const void* to) {
        return reinterpret_cast<std::uintptr_t>(to) - reinterpret_cast<std::uintptr_t>(from);
    }

    DeviceFeatures features_;
    std::shared_ptr<const void> structs_;
    vk::DeviceCreateInfo info_{};
    EnabledCapabilities enabled_;
};

} // namespace vksg
