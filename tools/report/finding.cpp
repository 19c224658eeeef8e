#include "report/finding.hpp"

#include "support/lists.hpp"

#include <fmt/core.h>

namespace tools {

Finding findingOf(const vksg::sim::Fault& fault) {
    const std::string_view kind = name(fault.kind);
    const std::string topic = fmt::format("{} {} {} {}", kind, fault.note, fault.place.instruction, fault.origin);
    return {std::hash<std::string>{}(topic), std::string{kind}, fault.note, fault.count, fault.message, fault.place};
}

Finding findingAbout(std::string_view topic, std::string_view kind, const std::string& message) {
    return {.identity = std::hash<std::string_view>{}(topic), .kind = std::string{kind}, .message = message};
}

bool Findings::add(const Finding& finding) {
    const auto [entry, isNew] = indexOfIdentity_.emplace(finding.identity, all_.size());
    if (isNew) {
        all_.push_back(finding);
        return true;
    }
    Finding& known = all_[entry->second];
    known.count += finding.count;
    known.shaders.insert(finding.shaders.begin(), finding.shaders.end());
    for (const std::string& run : finding.runs) addNew(known.runs, run);
    return false;
}

} // namespace tools
