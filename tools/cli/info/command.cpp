// The commands `info` and `probe`, which report on this machine's devices as text or as JSON.

#include "cli/commands.hpp"
#include "devices/local_devices.hpp"
#include "report/json.hpp"
#include "report/sizes_text.hpp"
#include "support/lists.hpp"
#include "support/text.hpp"

#include <fmt/format.h>

#include <iostream>
#include <memory>

namespace tools {
namespace {

std::string vulkanVersion(const vksg::Capabilities& device) {
    return "1." + std::to_string(VK_API_VERSION_MINOR(device.apiVersion));
}

std::vector<std::string_view> memberNames(auto members) {
    return mapped<std::string_view>(members, [](auto member) { return vksg::toString(member); });
}

struct ExactSize {
    std::uint32_t size;
    std::uint32_t largestWorkgroup; ///< The largest X of a workgroup of X x 1 x 1, or 0 if the stage has no workgroups.
};

/// Lists the exact subgroup sizes that the device can guarantee to a SPIR-V 1.3 shader of `stage`.
std::vector<ExactSize> exactSizes(const vksg::Capabilities& device, std::uint32_t stage) {
    const vksg::EnabledCapabilities caps = vksg::assumeEnabled(device);
    const vksg::Shader shader{.stage = static_cast<VkShaderStageFlagBits>(stage),
                              .spirvVersion =
                                  vksg::spirvVersion(1, VK_API_VERSION_MINOR(device.apiVersion) == 0 ? 0 : 3)};
    std::vector<ExactSize> sizes;
    for (const vksg::SubgroupSize size : vksg::SizeSet::all()) {
        const std::uint32_t largest = vksg::largestWorkgroup(caps, size, shader);
        if (largest != 0 || vksg::possibleSizes(caps, shader).contains(size)) sizes.push_back({size.value(), largest});
    }
    return sizes;
}

std::string item(std::string_view name, std::string_view text) {
    constexpr std::size_t indent = 28;
    return pad("  " + std::string{name}, indent) + wrap(text, indent);
}

std::string describeSizes(const vksg::Capabilities& device) {
    const vksg::SizeSet widths = vksg::widths(device);
    if (widths.empty()) return "unknown";
    if (!widths.hasSeveral()) return "always " + widths.toList();
    return std::to_string(device.subgroupSize) + " by default; " + widths.toList() + " may run";
}

std::string describeExactSizes(const vksg::Capabilities& device, std::uint32_t stage) {
    std::string text;
    for (const auto& [size, largest] : exactSizes(device, stage)) {
        text.append(text.empty() ? "can be given " : "; ").append(std::to_string(size));
        if (largest != 0) text += ", in workgroups of up to " + std::to_string(largest);
    }
    return text.empty() ? "the driver chooses the size" : text;
}

std::string describe(const Device& device) {
    const vksg::Capabilities& supported = device.capabilities;
    std::string text = printable(device.label) + ", Vulkan " + vulkanVersion(supported) + "\n";
    text += item("Subgroup size", describeSizes(supported));
    text += item("Operations", join(namesOf(vksg::operationName, supported.supportedOperations)));
    if ((supported.supportedOperations & VK_SUBGROUP_FEATURE_QUAD_BIT) != 0)
        text += item("Quad operations", supported.quadOperationsInAllStages ? "in every stage below"
                                                                            : "in fragment and compute shaders only");
    text += item("Features", join(memberNames(supported.features)));
    text += "  Stages with subgroups\n";
    for (const auto& [stage, name] : namedBits(vksg::stageName, supported.supportedStages & supported.shaderStages))
        text += item("  " + std::string{name}, describeExactSizes(supported, stage));
    const std::vector<std::string_view> broken = memberNames(vksg::brokenPromises(supported));
    if (broken.empty()) text += item("Broken promises", "none");
    for (const std::string_view promise : broken) text += item("Broken promise", promise);
    return text;
}

std::string row(const std::array<std::string, 7>& cells, const std::string& outcome) {
    constexpr std::array<std::size_t, 7> widths{32, 11, 10, 11, 6, 7, 11};
    std::string text = "  ";
    for (std::size_t column = 0; column < cells.size(); ++column) text += pad(cells[column], widths[column]);
    text += outcome;
    return text.substr(0, text.find_last_not_of(' ') + 1) + "\n";
}

std::string describe(const vksg::ProbeRun& run) {
    const vksg::Plan& plan = run.plan;
    std::string subgroups = std::to_string(run.subgroups);
    if (run.builtInSubgroups != run.subgroups) subgroups += ", says " + std::to_string(run.builtInSubgroups);
    return row({describeControls(plan, "size " + std::to_string(plan.minSize.value())),
                std::to_string(plan.workgroup[0]),
                interval(plan.minSize.value(), plan.maxSize.value()) + (plan.full ? " full" : ""),
                interval(plan.minSubgroups, plan.maxSubgroups), interval(run.builtInSize.least, run.builtInSize.most),
                interval(run.liveLanes.least, run.liveLanes.most), subgroups},
               run.confirmed() ? paint(Colour::eGreen, "ok") : paint(Colour::eRed, "MISMATCH"));
}

std::string describe(const Probe& probe) {
    std::string text = printable(probe.device.label) + ": ";
    if (probe.error) return text + "cannot be probed\n  " + wrap(printable(probe.error->message), 2);
    text += std::to_string(std::ranges::count(probe.runs, true, &vksg::ProbeRun::confirmed)) + " of " +
            std::to_string(probe.runs.size()) + " ways run as promised\n";
    text += row({"", "", "Promised", "", "Ran", "", ""}, "");
    text += row({"Asked for", "workgroup", "size", "subgroups", "size", "lanes", "subgroups"}, "");
    for (const vksg::ProbeRun& run : probe.runs) text += describe(run);
    return text;
}

Json identify(const Device& device) { return {{"device", device.key}, {"label", device.label}}; }

Json jsonOf(const Device& device) {
    const vksg::Capabilities& supported = device.capabilities;
    Json object = identify(device);
    object["apiVersion"] = vulkanVersion(supported);
    object["subgroupSize"] = supported.subgroupSize;
    object["minSubgroupSize"] = supported.minSubgroupSize;
    object["maxSubgroupSize"] = supported.maxSubgroupSize;
    object["maxComputeWorkgroupSubgroups"] = supported.maxComputeWorkgroupSubgroups;
    object["supportedStages"] = namesOf(vksg::stageName, supported.supportedStages);
    object["requiredSubgroupSizeStages"] = namesOf(vksg::stageName, supported.requiredSubgroupSizeStages);
    object["supportedOperations"] = namesOf(vksg::operationName, supported.supportedOperations);
    object["quadOperationsInAllStages"] = supported.quadOperationsInAllStages;
    object["features"] = memberNames(supported.features);
    object["brokenPromises"] = memberNames(vksg::brokenPromises(supported));
    Json& sizes = object["exactSizes"] = Json::array();
    for (const auto& [stage, name] : namedBits(vksg::stageName))
        for (const auto& [size, largest] : exactSizes(supported, stage))
            sizes.push_back({{"stage", name}, {"size", size}, {"largestWorkgroup", largest}});
    return object;
}

Json jsonOf(const vksg::ProbeRun& run) {
    Json object{{"ok", run.confirmed()}};
    setPlan(object, run.plan);
    object["minSubgroups"] = run.plan.minSubgroups;
    object["maxSubgroups"] = run.plan.maxSubgroups;
    object["builtInSize"] = {run.builtInSize.least, run.builtInSize.most};
    object["liveLanes"] = {run.liveLanes.least, run.liveLanes.most};
    object["subgroups"] = run.subgroups;
    object["builtInSubgroups"] = run.builtInSubgroups;
    return object;
}

Json jsonOf(const Probe& probe) {
    Json object = identify(probe.device);
    object["ok"] = probe.confirmed();
    object["runs"] = mapped<Json>(probe.runs, [](const vksg::ProbeRun& run) { return jsonOf(run); });
    object["error"] = probe.error ? toJson(*probe.error) : Json();
    return object;
}

void printAll(const auto& subjects, bool json) {
    const auto texts =
        mapped<std::string>(subjects, [&](auto& one) { return json ? dump(jsonOf(one)) : describe(one); });
    if (json) std::cout << fmt::format("[\n{}\n]\n", fmt::join(texts, ",\n"));
    else std::cout << fmt::to_string(fmt::join(texts, "\n"));
}

Exit runInfo(bool json) {
    printAll(localDevices(), json);
    return Exit::ePassed;
}

Exit runProbe(bool json) {
    const std::vector<Probe> probes = probeLocalDevices();
    printAll(probes, json);
    return passedIf(std::ranges::all_of(probes, &Probe::confirmed));
}

Command withJsonFlag(std::string name, std::string help, Exit (*run)(bool json)) {
    const auto json = std::make_shared<bool>();
    return {.name = std::move(name),
            .help = std::move(help),
            .options = {{"--json", "", "Print JSON", json.get()}},
            .run = [json, run] { return run(*json); }};
}

} // namespace

Command infoCommand() { return withJsonFlag("info", "Describe the subgroups of this machine's devices", runInfo); }

Command probeCommand() {
    return withJsonFlag("probe", "Measure whether this machine's devices run the sizes that they promise", runProbe);
}

} // namespace tools
