#pragma once

#include "devices/device.hpp"

#include <optional>

namespace tools {

/// The features and limits that a JSON file states for one device, or in one "capabilities" block of a profile.
struct Description {
    struct Entry {
        std::optional<Fact::Value> value{};
        bool conflicting = false;   ///< Whether the file gives this limit or feature two different values.
        std::uint32_t revision = 0; ///< The providing extension's specVersion in the file; 0 if the file lacks it.
        bool mayBeUnlisted = false; ///< Whether the device may have the providing extension though the file omits it.

        void state(const Fact::Value& stated);
    };

    std::vector<Entry> entries = std::vector<Entry>(facts().size()); ///< One for each known limit and feature.
    bool namesDevice = false;                                        ///< Whether a vendor, GPU or driver is named.
    bool hasDriverId = false;
    bool namesMoltenVk = false;

    void add(const Description& other);
    [[nodiscard]] const Entry& entry(std::string_view fact) const;

    /// Builds a Device from the file's values, as if it had been queried, and lists its unknown limits and features.
    [[nodiscard]] Device device(std::string key, std::string label, std::uint32_t vulkanMinor) const;
};

} // namespace tools
