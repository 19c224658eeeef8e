#include "output/plan_text.hpp"
#include "output/reports.hpp"
#include "output/terminal.hpp"

#include <algorithm>
#include <cstddef>
#include <map>
#include <tuple>
#include <utility>

namespace cli {
namespace {

constexpr std::size_t indent = 4;

/// Indices of devices.
using Group = std::vector<std::size_t>;

/// The parts of `group` that agree in `keyOf`, the largest first.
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

/// One shader's verdicts, with a paragraph for each kind of outcome rather than for each device.
class Report {
public:
    Report(const CheckedShader& shader, std::span<const Device> devices) : shader_(shader), devices_(devices) {}

    [[nodiscard]] std::string text() const {
        const Group passed = devicesWith<vksg::Plan>();
        std::string text = "runs on " + std::to_string(passed.size()) + " of " + std::to_string(devices_.size()) +
                           " devices: " + printable(shader_.path) + "\n";
        for (const Group& group : split(passed, [&](std::size_t device) { return way(at<vksg::Plan>(device)); }))
            text += describePasses(group);
        for (const Group& group :
             split(devicesWith<vksg::Error>(), [&](std::size_t device) { return rule(at<vksg::Error>(device)); }))
            text += describeRejections(group);
        if (const Group unknown = devicesWith<Unknown>(); !unknown.empty()) text += describeUnknown(unknown);
        return text;
    }

private:
    static std::tuple<bool, bool, bool, bool, bool> way(const vksg::Plan& plan) {
        return {plan.requiredSize.has_value(), plan.allowVarying, plan.requireFull, plan.full,
                plan.minSize == plan.maxSize};
    }

    /// A message's pattern stands for its rule, unless it is the pattern for any missing feature.
    static std::pair<std::string_view, std::string_view> rule(const vksg::Error& error) {
        return {error.problem, error.code == vksg::ErrorCode::eNotSupported ? error.limit : ""};
    }

    template <class Outcome>
    [[nodiscard]] const Outcome& at(std::size_t device) const {
        return std::get<Outcome>(shader_.verdicts[device]);
    }

    template <class Outcome>
    [[nodiscard]] Group devicesWith() const {
        Group group;
        for (std::size_t device = 0; device < devices_.size(); ++device) {
            if (std::holds_alternative<Outcome>(shader_.verdicts[device])) group.push_back(device);
        }
        return group;
    }

    static std::string heading(const Group& group, Colour colour, const std::string& outcome, const std::string& text) {
        const std::string label = std::to_string(group.size()) + " " + outcome + ":";
        return "  " + paint(colour, label) + wrap(label + " " + text, indent).substr(label.size());
    }

    /// One line with as many names as fit, and then `remark`.
    [[nodiscard]] std::string names(const Group& group, const std::string& remark = "") const {
        const std::size_t room = screenWidth - std::string_view{"... and 99999 more"}.size() - remark.size();
        std::string line = pad("", indent) + "- ";
        std::size_t shown = 0;
        for (; shown < group.size(); ++shown) {
            const std::string& label = devices_[group[shown]].label;
            if (shown != 0 && line.size() + label.size() + 2 > room) break;
            line += shown == 0 ? "" : "; ";
            line += printable(label, room - line.size());
        }
        if (shown != group.size()) line += " and " + std::to_string(group.size() - shown) + " more";
        return line + remark + "\n";
    }

    [[nodiscard]] std::string describePasses(const Group& group) const {
        vksg::SizeSet sizes;
        for (const std::size_t device : group)
            sizes = sizes | vksg::SizeSet{at<vksg::Plan>(device).minSize, at<vksg::Plan>(device).maxSize};
        const auto& plan = at<vksg::Plan>(group[0]);
        std::string text = plan.full ? "Full subgroups of " : "Subgroups of ";
        text += plan.minSize == plan.maxSize
                    ? vksg::detail::listSizes(sizes)
                    : "the driver's choice within " + interval(sizes.smallest().value(), sizes.largest().value());
        text += ", with " + describeControls(plan, "a required size") + " set.";
        return heading(group, Colour::eGreen, "ok", text) + names(group);
    }

    /// The commonest message stands for all that break the same rule.
    [[nodiscard]] std::string describeRejections(const Group& group) const {
        const auto message = [&](std::size_t device) { return at<vksg::Error>(device).message(); };
        const Group commonest = split(group, message).front();
        const std::size_t others = group.size() - commonest.size();
        return heading(group, Colour::eRed, "rejected", message(commonest[0])) +
               names(commonest, others == 0 ? "" : " (+" + std::to_string(others) + " with other details)");
    }

    [[nodiscard]] std::string describeUnknown(const Group& group) const {
        Unknown all;
        for (const std::size_t device : group) {
            for (const std::string_view fact : at<Unknown>(device).facts) {
                if (std::ranges::count(all.facts, fact) == 0) all.facts.push_back(fact);
            }
        }
        const bool alike = std::ranges::all_of(
            group, [&](std::size_t device) { return at<Unknown>(device).facts.size() == all.facts.size(); });
        return heading(group, Colour::eYellow, "unknown", all.message()) +
               names(group, alike ? "" : " (each lacks some of those)");
    }

    const CheckedShader& shader_;
    std::span<const Device> devices_;
};

} // namespace

std::string checkText(std::span<const CheckedShader> shaders, std::span<const Device> devices) {
    std::string text;
    for (const CheckedShader& shader : shaders)
        text.append(text.empty() ? "" : "\n").append(Report{shader, devices}.text());
    return text;
}

} // namespace cli
