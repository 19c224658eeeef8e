#include "cli/check/check_report.hpp"
#include "report/sizes_text.hpp"
#include "support/lists.hpp"
#include "support/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstddef>
#include <iostream>
#include <map>
#include <tuple>

namespace tools {
namespace {

constexpr std::size_t detailIndent = 4;

/// A group of devices, as indices into the list of devices being checked.
using Group = std::vector<std::size_t>;

/// Splits a group of devices into parts for which `keyOf` gives equal values, with the largest part first.
std::vector<Group> split(const Group& group, const auto& keyOf) {
    std::map<decltype(keyOf(std::size_t{})), std::size_t> places;
    std::vector<Group> parts;
    for (const std::size_t device : group) {
        const auto [place, isNew] = places.try_emplace(keyOf(device), parts.size());
        if (isNew) parts.emplace_back();
        parts[place->second].push_back(device);
    }
    std::ranges::sort(parts, [](const Group& a, const Group& b) {
        return a.size() != b.size() ? a.size() > b.size() : a.front() < b.front();
    });
    return parts;
}

std::string_view methodOf(const vksg::Plan& plan) {
    if (!plan.emulation) return "";
    if (plan.emulation->hardwareSize == 1) return ", emulated without the hardware's";
    return plan.emulation->method == vksg::Emulation::Method::eJoin ? ", emulated by joining"
                                                                    : ", emulated by splitting";
}

/// Returns a key that groups devices in the report: equal for the same subgroup flags, guarantees and emulation method.
auto kindOf(const vksg::Plan& plan) {
    return std::tuple{plan.requiredSize.has_value(), plan.allowVarying, plan.requireFull, plan.full,
                      plan.minSize == plan.maxSize,  methodOf(plan)};
}

std::string heading(const Group& group, Colour colour, const std::string& outcome, const std::string& text) {
    const std::string label = std::to_string(group.size()) + " " + outcome + ":";
    return "  " + paint(colour, label) + wrap(label + " " + printable(text), detailIndent).substr(label.size());
}

/// Formats one line with as many of the group's device names as fit, followed by `remark`.
std::string names(const ShaderResult& result, const Group& group, const std::string& remark = "") {
    const auto labels = mapped<std::string_view>(group, [&](auto i) -> auto& { return result.fleet.devices[i].label; });
    return pad("", detailIndent) + "- " + someOf(labels, screenWidth - detailIndent - 2 - remark.size()) + remark +
           "\n";
}

std::string describePasses(const ShaderResult& result, const Group& group) {
    vksg::SizeSet sizes;
    for (const std::size_t device : group)
        sizes = sizes | vksg::SizeSet{result.planOn(device).minSize, result.planOn(device).maxSize};
    const vksg::Plan& first = result.planOn(group[0]);
    std::string text = first.full ? "Full subgroups of " : "Subgroups of ";
    text += first.minSize == first.maxSize
                ? sizes.toList()
                : "the driver's choice within " + interval(sizes.smallest().value(), sizes.largest().value());
    text += std::string{methodOf(first)} + ", with " + describeControls(first, "a required size") + " set.";
    return heading(group, Colour::eGreen, "ok", text) + names(result, group);
}

/// Formats a paragraph for devices that reject a shader for the same reason, using their most common error message.
std::string describeFailures(const ShaderResult& result, const Group& group) {
    const Group commonest =
        split(group, [&](std::size_t device) { return std::string_view{result.failureOn(device).message}; }).front();
    const Failure& first = result.failureOn(commonest[0]);
    const std::size_t others = group.size() - commonest.size();
    const bool isUndecided = first.isUnknown() || first.code == noClaimCode;
    return heading(group, isUndecided ? Colour::eYellow : Colour::eRed, isUndecided ? "unknown" : "rejected",
                   first.message) +
           names(result, commonest, others == 0 ? "" : " (+" + std::to_string(others) + " with other details)");
}

void printShader(const ShaderResult& result) {
    const std::size_t devices = result.fleet.devices.size();
    std::cout << fmt::format("{} passes {} on {} of {}\n", printable(result.subject.name), checksMade, result.passCount,
                             counted(devices, "device"));
    if (const auto& candidate = result.subject.candidate) {
        const std::string workgroup = describeWorkgroup(result, *candidate);
        std::cout << "  Sizes: " << describeClaim(*candidate) << (workgroup.empty() ? "" : ". Workgroup: ") << workgroup
                  << ".\n";
    }
    Group passed;
    Group failed;
    for (std::size_t device = 0; device < devices; ++device)
        (passes(result.on(device)) ? passed : failed).push_back(device);
    for (const Group& group : split(passed, [&](std::size_t device) { return kindOf(result.planOn(device)); }))
        std::cout << describePasses(result, group);
    for (const Group& group : split(failed, [&](std::size_t device) { return result.failureOn(device).rule(); }))
        std::cout << describeFailures(result, group);
    if (const std::string omissions = result.fleet.describeOmissions(); !omissions.empty())
        std::cout << omissions << '\n';
}

} // namespace

std::string describeClaim(const Candidate& candidate) {
    const vksg::Terms terms = candidate.pipeline.request.terms();
    std::string sizes = terms.accepted() == vksg::SizeSet::all() ? "any" : terms.accepted().toString();
    if (candidate.lacksClaim()) sizes = "not claimed";
    return terms.full ? sizes + ", full" : sizes;
}

std::string describeWorkgroup(const ShaderResult& result, const Candidate& candidate) {
    std::vector<vksg::Workgroup> workgroups;
    for (const Verdict& verdict : result.verdicts)
        if (const auto* plan = std::get_if<vksg::Plan>(&verdict)) workgroups.push_back(plan->workgroup);
    const vksg::Shader& shader = candidate.pipeline.shader;
    if (workgroups.empty() && shader.shapeBySize)
        for (const vksg::SubgroupSize size : candidate.pipeline.request.terms().accepted())
            workgroups.push_back((*shader.shapeBySize)[size.log2()].workgroup);
    if (workgroups.empty()) workgroups.push_back(shader.workgroup);
    if (workgroups[0] == vksg::Workgroup{}) return "";
    std::string text;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const auto [least, most] = std::ranges::minmax(workgroups, {}, [&](const auto& one) { return one[axis]; });
        text.append(axis == 0 ? "" : " x ").append(interval(least[axis], most[axis]));
    }
    return candidate.widened ? text + " (default)" : text;
}

Exit printDetails(const Checker& checker) { return checker.checkEach(printShader); }

} // namespace tools
