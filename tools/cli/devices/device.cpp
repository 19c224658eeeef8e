#include "devices/device.hpp"

#include <vk_subgroup/devices.hpp>

#include <algorithm>

namespace cli {
namespace {

namespace detail = vksg::detail;
using vksg::Capabilities;
using vksg::Feature;
using enum Fact::Kind;

Fact::Origin originOf(Feature feature) {
    const detail::FeatureOrigin& origin = detail::originOf(feature);
    return {origin.coreMinor == 0 ? UINT32_MAX : origin.coreMinor, origin.extension};
}

template <class Member>
auto setter(Member Capabilities::* member) {
    return [member](Capabilities& device, const Fact::Value& value) { device.*member = static_cast<Member>(value[0]); };
}

void addLimits(std::vector<Fact>& all, const detail::LimitRule& rule, Fact::Origin origin) {
    const auto limits = rule.limits;
    all.push_back({rule.invocationsName, eNumber, origin, [limits](Capabilities& device, const Fact::Value& value) {
                       (device.*limits).invocations = value[0];
                   }});
    all.push_back({rule.sizeName, eWorkgroup, origin,
                   [limits](Capabilities& device, const Fact::Value& value) { (device.*limits).size = value; }});
}

std::vector<Fact> listFacts() {
    const Fact::Origin always{0};
    const Fact::Origin vulkan11{1};
    const Fact::Origin control = originOf(Feature::eSubgroupSizeControl);
    std::vector<Fact> all{
        {"vendorID", eNumber, always, setter(&Capabilities::vendorID), detail::intelVendor, detail::appleVendor},
        // No default size is better than another, and the library takes 0 for an unknown one.
        {"subgroupSize", eNumber, vulkan11, setter(&Capabilities::subgroupSize), 0, 0},
        {"supportedStages", eStages, vulkan11, setter(&Capabilities::supportedStages)},
        {"supportedOperations", eOperations, vulkan11, setter(&Capabilities::supportedOperations)},
        {"quadOperationsInAllStages", eBool, vulkan11, setter(&Capabilities::quadOperationsInAllStages)},
        // The widest range lets the most sizes run unasked, and the most be asked for.
        {"minSubgroupSize", eNumber, control, setter(&Capabilities::minSubgroupSize), 1, 1},
        {"maxSubgroupSize", eNumber, control, setter(&Capabilities::maxSubgroupSize), 128, 128},
        {"maxComputeWorkgroupSubgroups", eNumber, control, setter(&Capabilities::maxComputeWorkgroupSubgroups)},
        {"requiredSubgroupSizeStages", eStages, control, setter(&Capabilities::requiredSubgroupSizeStages)},
        {"cooperativeMatrixSupportedStages", eStages, originOf(Feature::eCooperativeMatrix),
         setter(&Capabilities::cooperativeMatrixSupportedStages)},
        {"cooperativeMatrixWorkgroupScopeMaxWorkgroupSize", eNumber,
         originOf(Feature::eCooperativeMatrixWorkgroupScope),
         setter(&Capabilities::cooperativeMatrixWorkgroupScopeMaxWorkgroupSize)},
    };
    addLimits(all, detail::computeLimitRule, always);
    for (const auto& rule : {detail::taskLimitRule, detail::meshLimitRule})
        addLimits(all, rule, {.extension = VK_EXT_MESH_SHADER_EXTENSION_NAME});
    for (const auto& rule : {detail::taskNVLimitRule, detail::meshNVLimitRule})
        addLimits(all, rule, {.extension = VK_NV_MESH_SHADER_EXTENSION_NAME});
    for (const detail::FeatureOrigin& origin : detail::featureOrigins) {
        const Feature feature = origin.feature;
        all.push_back({origin.name, detail::isBareExtension(feature) ? eExtension : eBool, originOf(feature),
                       [feature](Capabilities& device, const Fact::Value& value) {
                           device.features.set(feature, value[0] != 0);
                       }});
    }
    return all;
}

/// Whether devices.hpp leaves `fact` out.
bool isUnrecorded(const Fact& fact, const Capabilities& device) {
    const auto comesWith = [&](Feature feature) { return fact.origin.extension == originOf(feature).extension; };
    if (comesWith(Feature::eSpirv14)) return detail::vulkanMinor(device) == 1;
    return comesWith(Feature::eSubgroupBallotEXT) || comesWith(Feature::eSubgroupVoteEXT) ||
           comesWith(Feature::eCooperativeMatrixWorkgroupScope) || comesWith(Feature::eShaderSubgroupPartitioned) ||
           comesWith(Feature::eShaderObject) || fact.origin.extension == VK_NV_MESH_SHADER_EXTENSION_NAME;
}

} // namespace

std::span<const Fact> facts() {
    static const std::vector<Fact> all = listFacts();
    return all;
}

void Device::markMissing(const Fact& fact) {
    missing.push_back(&fact);
    fact.assume(capabilities, fact.best);
}

bool Device::lacks(std::string_view fact) const { return std::ranges::count(missing, fact, &Fact::name) != 0; }

std::vector<Device> referenceDevices() {
    std::vector<Device> devices;
    for (const auto& [name, report, capabilities] : vksg::devices::all) {
        devices.push_back({"VP_GPUINFO_report_" + std::to_string(report), std::string{name}, capabilities});
        for (const Fact& fact : facts()) {
            if (isUnrecorded(fact, capabilities)) devices.back().markMissing(fact);
        }
    }
    return devices;
}

Capabilities idealDevice() {
    Capabilities device{.apiVersion = VK_API_VERSION_1_3};
    for (const Fact& fact : facts()) fact.assume(device, fact.best);
    return device;
}

} // namespace cli
