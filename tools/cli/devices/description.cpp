#include "devices/description.hpp"

#include <algorithm>
#include <cstddef>
#include <utility>

namespace cli {
namespace {

namespace detail = vksg::detail;
using vksg::Feature;

const Description::Entry& entryOf(const Description& description, Feature feature) {
    return description.entries[facts().size() - detail::featureOrigins.size() + static_cast<std::size_t>(feature)];
}

/// A file that lists no mesh shader extension can still show, by its stages, that the device has one.
void markImpliedMeshLimits(Device& device) {
    const vksg::Capabilities& capabilities = device.capabilities;
    if (!detail::has(capabilities.supportedStages, VK_SHADER_STAGE_MESH_BIT_EXT)) return;
    if (capabilities.mesh.invocations != 0 || capabilities.meshNV.invocations != 0) return;
    for (const Fact& fact : facts()) {
        if (fact.origin.extension.ends_with("_mesh_shader") && !device.lacks(fact.name)) device.markMissing(fact);
    }
}

} // namespace

void Description::Entry::state(const Fact::Value& stated) {
    disputed = disputed || value.value_or(stated) != stated;
    value = stated;
}

void Description::add(const Description& other) {
    for (std::size_t index = 0; index < entries.size(); ++index) {
        Entry& ours = entries[index];
        const Entry& theirs = other.entries[index];
        if (theirs.value) ours.state(*theirs.value);
        ours.disputed = ours.disputed || theirs.disputed;
        ours.revision = std::max(ours.revision, theirs.revision);
    }
    hasDriverId = hasDriverId || other.hasDriverId;
    namesMoltenVk = namesMoltenVk || other.namesMoltenVk;
}

Device Description::device(std::string key, std::string label, std::uint32_t vulkanMinor) const {
    Device device{std::move(key), std::move(label), {.apiVersion = VK_MAKE_API_VERSION(0, 1, vulkanMinor, 0)}};
    vksg::Capabilities& capabilities = device.capabilities;
    const std::span<const Fact> all = facts();
    for (std::size_t index = 0; index < all.size(); ++index) {
        const Fact& fact = all[index];
        const Entry& entry = entries[index];
        const bool inCore = vulkanMinor >= fact.origin.sinceMinor;
        // Vulkan 1.0 cannot be asked for the structs of extensions.
        if (fact.kind == Fact::Kind::eExtension || (vulkanMinor == 0 && !inCore)) continue;
        // Revision 1 of size control has both features and no struct to say so.
        const bool implied = !inCore && entry.revision == 1 && fact.kind == Fact::Kind::eBool &&
                             fact.origin.extension == VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME;
        if (implied) fact.assume(capabilities, VK_TRUE);
        else if (entry.value && !entry.disputed) fact.set(capabilities, *entry.value);
        else if (entry.disputed || inCore || entry.revision != 0) device.markMissing(fact);
    }
    markImpliedMeshLimits(device);
    detail::addBareExtensions(capabilities, [&](Feature feature) {
        return detail::isCore(feature, vulkanMinor) || entryOf(*this, feature).revision != 0;
    });
    if (namesMoltenVk || (!hasDriverId && capabilities.features.contains(Feature::ePortabilitySubset)))
        capabilities.driverID = VK_DRIVER_ID_MOLTENVK;
    return device;
}

} // namespace cli
