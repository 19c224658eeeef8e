#include "report/sizes_text.hpp"

#include "support/lists.hpp"
#include "support/text.hpp"

#include <fmt/format.h>

#include <vector>

namespace tools {

std::string sizesText(vksg::SizeSet sizes) {
    std::vector<std::pair<std::uint32_t, std::uint32_t>> ranges;
    for (const vksg::SubgroupSize size : sizes) {
        if (!ranges.empty() && 2 * ranges.back().second == size.value()) ranges.back().second = size.value();
        else ranges.emplace_back(size.value(), size.value());
    }
    std::string text;
    for (const auto& [least, most] : ranges) text += (text.empty() ? "" : ", ") + interval(least, most);
    return text;
}

std::string sizeVerb(vksg::SizeSet sizes) {
    const auto values = mapped<std::uint32_t>(sizes, [](auto size) { return size.value(); });
    if (sizes == vksg::SizeSet::all()) return ".anySize()";
    if (values.size() == 1) return fmt::format(".requireSize({})", values[0]);
    if (values.empty() || sizes.hasGaps()) return fmt::format(".sizeIn({{{}}})", fmt::join(values, ", "));
    return fmt::format(".sizeBetween({}, {})", values.front(), values.back());
}

std::string describeControls(const vksg::Plan& plan, std::string_view required) {
    std::vector<std::string_view> controls;
    if (plan.requiredSize) controls.push_back(required);
    if (plan.allowVarying) controls.emplace_back("allow-varying");
    if (plan.requireFull) controls.emplace_back("require-full");
    return controls.empty() ? "nothing" : join(controls, " and ");
}

} // namespace tools
