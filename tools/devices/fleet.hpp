#pragma once

#include "devices/device.hpp"

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace tools {

/// Which devices to check, as typed in options or in a manifest.
struct FleetOptions {
    std::vector<std::string> devices;
    bool local = false;
    std::optional<std::string> minVulkan;
    std::filesystem::path folder; ///< Where relative paths start.

    [[nodiscard]] bool namesDevices() const { return local || !devices.empty(); }
};

/// Throws BadInput for an entry that is no name, file or folder, or for a version that is none.
void validate(const FleetOptions& options);

/// The devices of a check. Those that differ only in name are of one kind, and are judged once.
struct Fleet {
    std::vector<Device> devices;
    std::vector<std::size_t> kindOf;      ///< In step with `devices`.
    std::vector<std::size_t> firstOfKind; ///< For each kind, a place in `devices`.
    std::uint32_t oldestMinor = 0;
    std::vector<Device> tooOld;           ///< Those that were left out.
    std::vector<std::string> brokenFiles; ///< For each file of a folder that could not be read, its name and why.

    /// Sentences about the devices that are not in the check; empty if all are.
    [[nodiscard]] std::string describeOmissions() const;
};

/// Throws BadInput rather than return no device.
Fleet selectDevices(const FleetOptions& options);

/// Whether `name` is the device's label or key or, for a reference device, its name or group.
bool isNamed(const Device& device, const std::string& name);

} // namespace tools
