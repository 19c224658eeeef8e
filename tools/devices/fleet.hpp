#pragma once

#include "devices/device.hpp"

#include <vk_subgroup/devices.hpp>

#include <filesystem>
#include <optional>

namespace tools {

/// Finds the built-in device with this name in devices.hpp, such as "amdGcn", or the group "desktop", "mobile" or
/// "all". Case is ignored. The result is empty if the name is unknown.
std::span<const vksg::ReferenceDevice> findReferenceDevices(std::string_view name);

/// Returns a sentence for error messages that lists the names which findReferenceDevices() accepts.
std::string listReferenceDevices();

/// The unparsed options, from the command line or a manifest, that select the devices to check shaders against.
struct FleetOptions {
    std::vector<std::string> devices;
    bool local = false;
    std::optional<std::string> minVulkan;
    std::filesystem::path folder; ///< The folder that relative paths in `devices` are resolved against.

    [[nodiscard]] bool namesDevices() const { return local || !devices.empty(); }
};

/// Throws BadInput if an entry of `options.devices` is not a device name, file or folder, or `minVulkan` is malformed.
void validate(const FleetOptions& options);

/// The devices to check shaders against. Devices that differ only in name form one "kind", which is checked once.
struct Fleet {
    std::vector<Device> devices;
    std::vector<std::size_t> kindOf;      ///< For each device, the index of its group of identical devices.
    std::vector<std::size_t> firstOfKind; ///< For each group of identical devices, its first index in `devices`.
    std::uint32_t oldestMinor = 0;
    std::vector<Device> tooOld;           ///< The devices that --min-vulkan left out.
    std::vector<std::string> brokenFiles; ///< For each file of a folder that could not be read, its name and why.

    /// Returns a message about the devices and files that were left out of the check, or "" if there are none.
    [[nodiscard]] std::string describeOmissions() const;
};

/// Loads the devices that the options name. Throws BadInput if that yields no device to check.
Fleet selectDevices(const FleetOptions& options);

/// Whether a user's `name` means this device: its display name, its JSON key, or a built-in name or group ("mobile").
bool isNamed(const Device& device, const std::string& name);

} // namespace tools
