#pragma once

#include "devices/device.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tools {

/// What a device file says of one device, or one block of capabilities does.
struct Description {
    struct Entry {
        std::optional<Fact::Value> value{};
        bool disputed = false;      ///< Stated twice with different values, which settles nothing.
        std::uint32_t revision = 0; ///< Of the fact's extension; 0 if that is not listed.
        bool unrecorded = false;    ///< The device may have the extension although it is not listed.

        void state(const Fact::Value& stated);
    };

    std::vector<Entry> entries = std::vector<Entry>(facts().size()); ///< In step with facts().
    bool namesDevice = false;                                        ///< It has a vendor, device or driver.
    bool hasDriverId = false;
    bool namesMoltenVk = false;

    void add(const Description& other);
    [[nodiscard]] const Entry& entry(std::string_view fact) const;

    /// What vksg::query() would find on such a device, and the facts that it might find beyond those.
    [[nodiscard]] Device device(std::string key, std::string label, std::uint32_t vulkanMinor) const;
};

} // namespace tools
