#include "devices/fleet.hpp"

#include "devices/local_devices.hpp"
#include "support/files.hpp"
#include "support/lists.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <sstream>

namespace tools {
namespace {

namespace fs = std::filesystem;

std::uint32_t oldestMinorOf(const FleetOptions& options) {
    const std::string version = options.minVulkan.value_or("1.0");
    if (const auto minor = parseVulkanMinor(trim(version))) return *minor;
    throw BadInput{"--min-vulkan " + version, "A Vulkan version is written like 1.2."};
}

/// Finds the built-in devices named in `entry`, a comma-separated list. Empty if any of the names is unknown.
std::vector<vksg::ReferenceDevice> referenceDevicesOf(const std::string& entry) {
    std::vector<vksg::ReferenceDevice> devices;
    std::istringstream names{entry};
    for (std::string name; std::getline(names, name, ',');) {
        const auto named = findReferenceDevices(trim(name));
        if (named.empty()) return {};
        devices.insert(devices.end(), named.begin(), named.end());
    }
    return devices;
}

/// Collects the devices to check shaders against. It adds each device once, however often the user names it.
class Selection {
public:
    explicit Selection(Fleet& fleet) : fleet_(fleet) {}

    void add(Device device) {
        const vksg::Capabilities& facts = device.capabilities;
        if (VK_API_VERSION_MINOR(facts.apiVersion) < fleet_.oldestMinor) {
            fleet_.tooOld.push_back(std::move(device));
            return;
        }
        std::vector<std::size_t>& similar = kinds_[{
            facts.apiVersion, facts.vendorID, facts.subgroupSize, facts.supportedStages, facts.supportedOperations,
            facts.maxComputeWorkgroupSubgroups, facts.compute.invocations, facts.compute.sharedMemory}];
        auto kind = std::ranges::find_if(similar, [&](std::size_t other) {
            const Device& first = fleet_.devices[fleet_.firstOfKind[other]];
            return first.capabilities == facts && first.missing == device.missing;
        });
        if (kind == similar.end()) {
            kind = similar.insert(kind, fleet_.firstOfKind.size());
            fleet_.firstOfKind.push_back(fleet_.devices.size());
        }
        fleet_.kindOf.push_back(*kind);
        fleet_.devices.push_back(std::move(device));
    }

    void addEntry(const std::string& entry, const fs::path& folder) {
        const std::vector<vksg::ReferenceDevice> named = referenceDevicesOf(entry);
        for (const vksg::ReferenceDevice& device : named) {
            if (!taken_.emplace(device.id).second) continue;
            const std::string key = "VP_GPUINFO_report_" + std::to_string(device.report);
            add({key, std::string{device.name}, device.capabilities, {}, device.id});
        }
        if (!named.empty()) return;
        const std::string path = (folder / entry).string();
        if (fs::is_directory(path)) addFolder(path);
        else addFile(path);
    }

private:
    void addFile(const std::string& path) {
        std::error_code isPipe;
        if (const fs::path file = fs::canonical(path, isPipe); !isPipe && !taken_.insert(file.string()).second) return;
        for (Device& device : readDeviceFile(path)) add(std::move(device));
    }

    void addFolder(const std::string& folder) {
        const std::vector<std::string> files = jsonFiles(folder);
        if (files.empty()) throw BadInput{folder, "The folder has no .json file."};
        const std::size_t brokenBefore = fleet_.brokenFiles.size();
        for (const std::string& file : files) {
            try {
                addFile(file);
            } catch (const BadInput& error) {
                fleet_.brokenFiles.emplace_back(error.what());
            }
        }
        if (fleet_.brokenFiles.size() - brokenBefore == files.size())
            throw BadInput{"No file in " + folder + " can be read", fleet_.brokenFiles[brokenBefore]};
    }

    Fleet& fleet_;
    std::set<std::string> taken_;
    // Groups of identical devices, indexed by eight properties that often differ, to speed up the search for a match.
    std::map<std::array<std::uint32_t, 8>, std::vector<std::size_t>> kinds_;
};

} // namespace

std::span<const vksg::ReferenceDevice> findReferenceDevices(std::string_view name) {
    const std::string wanted = upperCase(std::string{name});
    if (wanted == "DESKTOP") return vksg::devices::desktop;
    if (wanted == "MOBILE") return vksg::devices::mobile;
    if (wanted == "ALL") return vksg::devices::all;
    for (const vksg::ReferenceDevice& device : vksg::devices::all)
        if (upperCase(std::string{device.id}) == wanted) return {&device, 1};
    return {};
}

std::string listReferenceDevices() {
    const auto ids = mapped<std::string_view>(vksg::devices::all, &vksg::ReferenceDevice::id);
    return "The groups are desktop, mobile and all, and the reference devices are " + join(ids, " and ") + ".";
}

void validate(const FleetOptions& options) {
    oldestMinorOf(options);
    for (const std::string& entry : options.devices) {
        if (entry == "-" || !referenceDevicesOf(entry).empty() ||
            (!entry.empty() && fs::exists(options.folder / entry)))
            continue;
        const bool isPath = entry.find_first_of("./\\") != std::string::npos;
        throw BadInput{"--devices " + entry, isPath ? "No such file or folder."
                                                    : "No such device, file or folder. " + listReferenceDevices()};
    }
}

std::string Fleet::describeOmissions() const {
    std::string text;
    if (!tooOld.empty())
        text += " Left out: " + counted(tooOld.size(), "device") + " older than Vulkan 1." +
                std::to_string(oldestMinor) + '.';
    if (!brokenFiles.empty()) text += " Not read: " + counted(brokenFiles.size(), "device file") + '.';
    return std::string{trim(text)};
}

Fleet selectDevices(const FleetOptions& options) {
    validate(options);
    Fleet fleet;
    fleet.oldestMinor = oldestMinorOf(options);
    Selection selection{fleet};
    if (options.local)
        for (Device& device : localDevices()) selection.add(std::move(device));
    if (!options.namesDevices()) selection.addEntry("all", {});
    for (const std::string& entry : options.devices) selection.addEntry(entry, options.folder);
    if (fleet.devices.empty())
        throw BadInput{"--min-vulkan " + options.minVulkan.value_or(""),
                       "Every device is older, so none is left to check."};
    return fleet;
}

bool isNamed(const Device& device, const std::string& name) {
    return name == device.label || name == device.key ||
           (!device.id.empty() &&
            std::ranges::count(findReferenceDevices(name), device.id, &vksg::ReferenceDevice::id) != 0);
}

} // namespace tools
