#include "devices/description.hpp"

#include <algorithm>
#include <cstddef>
#include <utility>

namespace tools {
namespace {

constexpr Fact::Value no{};
constexpr Fact::Value yes{VK_TRUE};

/// Resolves a device limit or feature from a file's entry: zero if the device lacks it, or empty if that is unknown.
std::optional<Fact::Value> resolve(const Fact& fact, const Description::Entry& entry, std::uint32_t vulkanMinor) {
    const bool inCore = vulkanMinor >= fact.origin.sinceMinor;
    const bool offered = inCore || entry.revision != 0;
    if (fact.kind == Fact::Kind::eExtension) {
        if (offered || !entry.mayBeUnlisted) return offered ? yes : no;
        return std::nullopt;
    }
    // On Vulkan 1.0 the features and properties of extensions are not queried, so they count as absent.
    if (vulkanMinor == 0 && !inCore) return no;
    // Revision 1 of VK_EXT_subgroup_size_control has no feature struct, and implies both of its features.
    if (!inCore && entry.revision == 1 && fact.kind == Fact::Kind::eBool &&
        fact.origin.extension == VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME)
        return yes;
    if (entry.conflicting) return std::nullopt;
    return entry.value || offered || entry.mayBeUnlisted ? entry.value : no;
}

} // namespace

void Description::Entry::state(const Fact::Value& stated) {
    conflicting = conflicting || value.value_or(stated) != stated;
    value = stated;
}

void Description::add(const Description& other) {
    for (std::size_t index = 0; index < entries.size(); ++index) {
        Entry& ours = entries[index];
        const Entry& theirs = other.entries[index];
        if (theirs.value) ours.state(*theirs.value);
        ours.conflicting = ours.conflicting || theirs.conflicting;
        ours.revision = std::max(ours.revision, theirs.revision);
    }
    namesDevice = namesDevice || other.namesDevice;
    hasDriverId = hasDriverId || other.hasDriverId;
    namesMoltenVk = namesMoltenVk || other.namesMoltenVk;
}

const Description::Entry& Description::entry(std::string_view fact) const {
    return entries.at(static_cast<std::size_t>(std::ranges::find(facts(), fact, &Fact::name) - facts().begin()));
}

Device Description::device(std::string key, std::string label, std::uint32_t vulkanMinor) const {
    Device device{std::move(key),
                  std::move(label),
                  {.apiVersion = VK_MAKE_API_VERSION(0, 1, vulkanMinor, 0), .shaderStages = basicStages}};
    vksg::Capabilities& known = device.capabilities;
    for (std::size_t index = 0; const Fact& fact : facts()) {
        const std::optional<Fact::Value> value = resolve(fact, entries[index++], vulkanMinor);
        if (!value) device.missing.push_back(&fact);
        else if (*value != no) fact.set(known, *value);
    }
    std::erase_if(device.missing, [&](const Fact* fact) { return (fact->stages & known.shaderStages) != 0; });
    for (const Fact* fact : device.missing) fact->assume(known, fact->best);

    if ((known.supportedOperations & VK_SUBGROUP_FEATURE_PARTITIONED_BIT_NV) == 0)
        known.features.set(vksg::Feature::eSubgroupPartitionedNV, false);
    if (namesMoltenVk || (!hasDriverId && entry(vksg::toString(vksg::Feature::ePortabilitySubset)).revision != 0))
        known.driverID = VK_DRIVER_ID_MOLTENVK;
    return device;
}

} // namespace tools
