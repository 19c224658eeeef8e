#pragma once

#include "simulator/simulator.hpp"

#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

/// What went wrong, for `verify`, `run` and the driver alike.
namespace tools {

/// The Finding::kind for a shader stage or an API call that Vulkan forbids. The simulator names the other faults.
inline constexpr std::string_view invalidKind = "invalid";
/// The Finding::kind for a request that the simulated driver does not support. It does not count as a fault.
inline constexpr std::string_view refusedKind = "refused";

using vksg::sim::Place;

/// All occurrences of one kind of problem at one location.
struct Finding {
    std::uint64_t identity = 0; ///< Findings with equal identities are merged.
    std::string kind;
    bool note = false; ///< The finding breaks the specification, but is reported only as a note.
    std::uint64_t count = 1;
    std::string message{}; ///< Describes one of the occurrences.
    Place place{};
    std::set<std::string> shaders{};
    std::vector<std::string> runs{}; ///< The names of the runs that saw it, each once.
};

/// Converts a simulator fault. The finding's identity is unique only within one shader module.
Finding findingOf(const vksg::sim::Fault& fault);

/// Makes a finding that has no instruction. Findings with the same `topic` are merged.
Finding findingAbout(std::string_view topic, std::string_view kind, const std::string& message);

/// Findings in the order of their first occurrence, each once.
class Findings {
public:
    /// Returns whether the finding is new. A duplicate adds its count, shaders and runs to the existing entry.
    bool add(const Finding& finding);
    [[nodiscard]] const std::vector<Finding>& all() const { return all_; }

private:
    std::vector<Finding> all_;
    std::map<std::uint64_t, std::size_t> indexOfIdentity_;
};

} // namespace tools
