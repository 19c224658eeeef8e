#include "devices/reference_devices.hpp"

#include "support/text.hpp"

#include <vector>

namespace tools {

std::span<const vksg::ReferenceDevice> findReferenceDevices(std::string_view name) {
    const std::string wanted = upperCase(std::string{name});
    if (wanted == "DESKTOP") return vksg::devices::desktop;
    if (wanted == "MOBILE") return vksg::devices::mobile;
    if (wanted == "ALL") return vksg::devices::all;
    for (const vksg::ReferenceDevice& device : vksg::devices::all) {
        if (upperCase(std::string{device.id}) == wanted) return {&device, 1};
    }
    return {};
}

std::string listReferenceDevices() {
    std::vector<std::string_view> ids;
    ids.reserve(vksg::devices::all.size());
    for (const vksg::ReferenceDevice& device : vksg::devices::all) ids.push_back(device.id);
    return "The groups are desktop, mobile and all, and the reference devices are " + join(ids, " and ") + ".";
}

} // namespace tools
