#pragma once

#include "devices/device.hpp"

#include <vk_subgroup/devices.hpp>

#include <filesystem>
#include <optional>

namespace tools {

/// The reference device with this name in devices.hpp, such as "amdGcn", or the group "desktop", "mobile" or "all".
/// Case does not matter. Empty if there is none.
std::span<const vksg::ReferenceDevice> findReferenceDevices(std::string_view name);

/// A sentence that lists what findReferenceDevices() takes.
std::string listReferenceDevices();

/// Which devices to check, as typed in options or in a manifest.
struct FleetOptions {
    std::vector<std::string> devices;
    bool local = false;
    std::optional<std::string> minVulkan;
    std::filesystem::path folder; ///< Where relative paths start.

    [[nodiscard]] bool namesDevices() const { return local || !devices.empty(); }
};

/// Throws BadInput for an entry that is no name, file or folder, or for a malformed version.
void validate(const FleetOptions& options);

/// The devices of a check. Devices that differ only in name are of one kind, and each kind is judged once.
struct Fleet {
    std::vector<Device> devices;
    std::vector<std::size_t> kindOf;      ///< For each device, the index of its kind.
    std::vector<std::size_t> firstOfKind; ///< For each kind, the index of its first device.
    std::uint32_t oldestMinor = 0;
    std::vector<Device> tooOld;           ///< The devices that --min-vulkan left out.
    std::vector<std::string> brokenFiles; ///< For each file of a folder that could not be read, its name and why.

    /// Sentences about the devices that are not in the check; empty if all are.
    [[nodiscard]] std::string describeOmissions() const;
};

/// Loads the devices that the options name. Throws BadInput if none is left.
Fleet selectDevices(const FleetOptions& options);

/// Whether `name` is the device's label or key or, for a reference device, its name or group.
bool isNamed(const Device& device, const std::string& name);

} // namespace tools
