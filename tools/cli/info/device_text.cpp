#include "cli/info/device_text.hpp"

#include "devices/device_facts.hpp"
#include "report/plan_text.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <array>
#include <cstddef>

namespace tools {
namespace {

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
    text += item("Features", join(namesOf(supported.features)));
    text += "  Stages with subgroups\n";
    for (const auto& [stage, name] : namedBits(vksg::stageName, supported.supportedStages & supported.shaderStages))
        text += item("  " + std::string{name}, describeExactSizes(supported, stage));
    const std::vector<std::string_view> broken = namesOf(vksg::brokenPromises(supported));
    if (broken.empty()) text += item("Broken promises", "none");
    for (const std::string_view promise : broken) text += item("Broken promise", promise);
    return text;
}

using Cells = std::array<std::string, 7>;

std::string row(const Cells& cells, const std::string& outcome) {
    constexpr std::array<std::size_t, 7> widths{32, 11, 10, 11, 6, 7, 11};
    std::string text = "  ";
    for (std::size_t column = 0; column < cells.size(); ++column) text += pad(cells[column], widths[column]);
    text += outcome;
    return text.substr(0, text.find_last_not_of(' ') + 1) + "\n";
}

std::string describe(const Measurement& run) {
    const vksg::Plan& plan = run.plan;
    std::string subgroups = std::to_string(run.subgroups);
    if (run.builtInSubgroups != run.subgroups) subgroups += ", says " + std::to_string(run.builtInSubgroups);
    return row({describeControls(plan, "size " + std::to_string(plan.minSize.value())),
                std::to_string(plan.workgroup[0]),
                interval(plan.minSize.value(), plan.maxSize.value()) + (plan.full ? " full" : ""),
                interval(plan.minSubgroups, plan.maxSubgroups), interval(run.builtInSize[0], run.builtInSize[1]),
                interval(run.liveLanes[0], run.liveLanes[1]), subgroups},
               run.confirmed ? paint(Colour::eGreen, "ok") : paint(Colour::eRed, "MISMATCH"));
}

std::string describe(const Probe& probe) {
    std::string text = printable(probe.device.label) + ": ";
    if (probe.error) return text + "cannot be probed\n  " + wrap(printable(probe.error->message), 2);
    text += std::to_string(std::ranges::count(probe.runs, true, &Measurement::confirmed)) + " of " +
            std::to_string(probe.runs.size()) + " ways run as promised\n";
    text += row({"", "", "Promised", "", "Ran", "", ""}, "");
    text += row({"Asked for", "workgroup", "size", "subgroups", "size", "lanes", "subgroups"}, "");
    for (const Measurement& run : probe.runs) text += describe(run);
    return text;
}

std::string paragraphs(const auto& subjects) {
    std::string text;
    for (const auto& subject : subjects) text.append(text.empty() ? "" : "\n").append(describe(subject));
    return text;
}

} // namespace

std::string infoText(std::span<const Device> devices) { return paragraphs(devices); }
std::string probeText(std::span<const Probe> probes) { return paragraphs(probes); }

} // namespace tools
