#pragma once

#include "devices/device.hpp"

#include <optional>

namespace tools {

/// The features and limits that a JSON file states for one device, or in one "capabilities" block of a profile.
struct Description {
    struct Entry {
        std::optional<Fact::Value> value{};
        bool conflicting = false;   ///< The file states two different values, so the real value is unknown.
        std::uint32_t revision = 0; ///< The revision of the extension that defines this entry, or 0 if not listed.
        bool mayBeUnlisted = false; ///< The device may have that extension although the file does not list it.

        void state(const Fact::Value& stated);
    };

    std::vector<Entry> entries = std::vector<Entry>(facts().size()); ///< One entry for each property in facts().
    bool namesDevice = false;                                        ///< The file names a vendor, device or driver.
    bool hasDriverId = false;
    bool namesMoltenVk = false;

    void add(const Description& other);
    [[nodiscard]] const Entry& entry(std::string_view fact) const;

    /// Builds a Device with the capabilities that vksg::query() would give, and a list of those that are unknown.
    [[nodiscard]] Device device(std::string key, std::string label, std::uint32_t vulkanMinor) const;
};

} // namespace tools
