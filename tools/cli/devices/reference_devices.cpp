#include "devices/reference_devices.hpp"

#include "output/terminal.hpp"

#include <array>

namespace cli {
namespace {

/// In step with vksg::devices::all.
constexpr std::array<std::string_view, vksg::devices::all.size()> ids{
    "nvidia",     "amdGcn",    "amdGcnWindows", "amdGcnOldDriver", "amdRdna",        "amdRdna4",   "amdRdnaOldDriver",
    "amdRdnaMac", "intelUhd",  "intelArc",      "intelXe2",        "intelOldDriver", "intelMac",   "appleM1",
    "adreno506",  "adreno650", "adreno830",     "adrenoTurnip",    "maliG52",        "maliG710",   "powerVrRogue",
    "appleA12",   "d3d12Amd",  "d3d12Nvidia",   "d3d12Intel",      "lavapipe",       "swiftShader"};

} // namespace

std::span<const vksg::ReferenceDevice> findReferenceDevices(std::string_view name) {
    const std::string wanted = upperCase(std::string{name});
    if (wanted == "DESKTOP") return vksg::devices::desktop;
    if (wanted == "MOBILE") return vksg::devices::mobile;
    if (wanted == "ALL") return vksg::devices::all;
    for (std::size_t index = 0; index < ids.size(); ++index) {
        if (upperCase(std::string{ids[index]}) == wanted) return {&vksg::devices::all[index], 1};
    }
    return {};
}

std::string listReferenceDevices() {
    return "The groups are desktop, mobile and all, and the reference devices are " + join(ids, " and ") + ".";
}

} // namespace cli
