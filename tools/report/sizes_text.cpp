#include "report/sizes_text.hpp"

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
    std::vector<std::uint32_t> values;
    for (const vksg::SubgroupSize size : sizes) values.push_back(size.value());
    if (sizes == vksg::SizeSet::all()) return ".anySize()";
    if (values.size() == 1) return fmt::format(".requireSize({})", values[0]);
    if (values.empty() || sizes.hasGaps()) return fmt::format(".sizeIn({{{}}})", fmt::join(values, ", "));
    return fmt::format(".sizeBetween({}, {})", values.front(), values.back());
}

} // namespace tools
