#pragma once

#include "support/files.hpp"
#include "verifier/resources.hpp"

/// Finding the descriptors that a job's wishes name. A wish has an `origin` and a `name`. All of it throws BadInput.
namespace tools::verifier {

bool isNamed(const Resource& resource, const BufferName& name);

/// Those of a declaration that are made up, and those that the job names.
std::vector<BufferName> descriptorsOf(const sim::Buffer& declared, const Job& job);

[[noreturn]] void refuseUnknown(const Resources& resources, const std::string& origin, const BufferName& name);

/// A wish for one element comes after a wish for its whole array, and so overrules it.
template <class Wish>
std::vector<const Wish*> inOrder(const std::vector<Wish>& wishes) {
    std::map<BufferName, const Wish*> byName;
    for (const Wish& wish : wishes) {
        if (!byName.emplace(wish.name, &wish).second) throw BadInput{wish.origin, "That binding is given twice."};
    }
    std::vector<const Wish*> sorted;
    sorted.reserve(byName.size());
    for (const auto& [name, wish] : byName) sorted.push_back(wish);
    return sorted;
}

void forEachNamed(Resources& resources, const auto& wish, const auto& apply) {
    bool found = false;
    for (auto& resource : resources.all) {
        if (!isNamed(resource, wish.name)) continue;
        apply(resource);
        found = true;
    }
    if (!found) refuseUnknown(resources, wish.origin, wish.name);
}

} // namespace tools::verifier
