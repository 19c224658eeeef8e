#pragma once

#include <algorithm>
#include <functional>
#include <iterator>
#include <vector>

namespace tools {

/// Applies `function`, which may be a pointer to a member, to each of `items`, and lists the results.
template <class Result>
std::vector<Result> mapped(auto&& items, const auto& function) {
    std::vector<Result> results;
    std::ranges::transform(items, std::back_inserter(results),
                           [&](auto&& item) { return Result(std::invoke(function, item)); });
    return results;
}

/// Appends `item` unless the list already has it, and returns whether it was appended.
bool addNew(auto& list, const auto& item) {
    if (std::ranges::count(list, item) != 0) return false;
    list.push_back(item);
    return true;
}

} // namespace tools
