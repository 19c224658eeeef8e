#pragma once

#include "devices/device.hpp"

#include <optional>

namespace tools {

/// The facts that a device file states about one device, or in one block of capabilities.
struct Description {
    struct Entry {
        std::optional<Fact::Value> value{};
        bool disputed = false;      ///< The file states two different values, so the fact is unknown.
        std::uint32_t revision = 0; ///< The revision of the fact's extension, or 0 if the file does not list it.
        bool unrecorded = false;    ///< The device may have the extension although it is not listed.

        void state(const Fact::Value& stated);
    };

    std::vector<Entry> entries = std::vector<Entry>(facts().size()); ///< One entry for each of facts().
    bool namesDevice = false;                                        ///< The file names a vendor, device or driver.
    bool hasDriverId = false;
    bool namesMoltenVk = false;

    void add(const Description& other);
    [[nodiscard]] const Entry& entry(std::string_view fact) const;

    /// Builds the capabilities that vksg::query() would give, and lists the facts that the file leaves unknown.
    [[nodiscard]] Device device(std::string key, std::string label, std::uint32_t vulkanMinor) const;
};

} // namespace tools
