#include "cli/verify/settings.hpp"

#include "support/files.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <ranges>

namespace tools {
namespace {

std::array<std::uint32_t, 3> parseGroups(const std::string& text) {
    std::array<std::uint32_t, 3> groups{1, 1, 1};
    const std::vector<std::string> parts = splitAtCommas(text);
    for (std::size_t i = 0; i < std::min(parts.size(), groups.size()); ++i)
        groups.at(i) = parseInteger<std::uint32_t>(parts[i]).value_or(0);
    if (parts.empty() || parts.size() > groups.size() || std::ranges::count(groups, 0U) != 0)
        throw BadInput{"--groups " + text, "Give one to three positive numbers, such as 64 or 8,8."};
    return groups;
}

std::uint64_t parseCount(const std::string& option, const std::string& text, std::uint64_t least, std::uint64_t most) {
    const std::optional<std::uint64_t> count = parseInteger<std::uint64_t>(text);
    if (count && *count >= least && *count <= most) return *count;
    throw BadInput{option + " " + text,
                   "Give a number from " + std::to_string(least) + " to " + std::to_string(most) + "."};
}

} // namespace

std::vector<std::string> splitAtCommas(const std::string& text) {
    std::vector<std::string> parts;
    for (const auto part : std::views::split(text, ',')) parts.emplace_back(trim({part.begin(), part.end()}));
    return parts;
}

Settings parseSettings(const VerifyOptions& options) {
    Settings settings;
    settings.claim = parseClaim(options.claim);
    settings.sizes = settings.claim.sizes.value_or(vksg::SizeSet::all());
    settings.reference = options.reference ? parseSize("--reference", *options.reference) : settings.sizes.nearest(32);
    if (options.groups) settings.groups = parseGroups(*options.groups);
    if (options.seed) settings.seed = parseCount("--seed", *options.seed, 0, UINT64_MAX);
    if (options.steps) settings.stepLimit = parseCount("--max-steps", *options.steps, 1, 1'000'000'000'000'000);
    for (const std::string& kind : options.allow) {
        const auto* const found = std::ranges::find(sim::faultKindNames, kind);
        if (found == sim::faultKindNames.end())
            throw BadInput{"--allow " + kind, "The kinds are " + join(sim::faultKindNames, " and ") + "."};
        settings.allowed.insert(static_cast<sim::FaultKind>(found - sim::faultKindNames.begin()));
    }
    settings.strict = options.strict;
    return settings;
}

} // namespace tools
