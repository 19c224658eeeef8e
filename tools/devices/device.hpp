#pragma once

#include "devices/facts.hpp"

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace tools {

struct Device {
    std::string key; ///< What JSON calls it.
    std::string label;
    vksg::Capabilities capabilities;    ///< With each missing fact at its best.
    std::vector<const Fact*> missing{}; ///< What the device may have, and its description does not state.
    std::string_view id{};              ///< A reference device's name in devices.hpp.

    [[nodiscard]] bool lacks(std::string_view fact) const {
        return std::ranges::count(missing, fact, &Fact::name) != 0;
    }
};

} // namespace tools
