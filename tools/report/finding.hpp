#pragma once

#include "simulator/simulator.hpp"

#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

/// The record of a problem found in a shader or an API call, shared by `verify`, `run` and the simulated driver.
namespace tools {

/// The kind of problem reported for a shader stage or an API call that Vulkan forbids.
inline constexpr std::string_view invalidKind = "invalid";
/// The kind of problem reported for a call that the simulated driver does not support. It does not fail the check.
inline constexpr std::string_view refusedKind = "refused";

using vksg::sim::Place;

/// All occurrences of one kind of problem, such as a data race, at one location in a shader or in the API calls.
struct Finding {
    std::uint64_t identity = 0; ///< A hash that identifies the problem, by which repeated reports are merged.
    std::string kind;
    bool note = false; ///< Whether the problem is only a warning, which fails the check only with --strict.
    std::uint64_t count = 1;
    std::string message{}; ///< The text that describes one occurrence of the problem.
    Place place{};
    std::set<std::string> shaders{};
    std::vector<std::string> runs{}; ///< The simulated devices on which the problem occurred, each named once.
};

/// Converts a fault from the shader simulator for reporting. Its identifying hash is unique only within one module.
Finding findingOf(const vksg::sim::Fault& fault);

/// Makes a report of a problem that is tied to no shader instruction. Reports with the same `topic` are merged.
Finding findingAbout(std::string_view topic, std::string_view kind, const std::string& message);

/// A list of the problems found, in the order of their first occurrence, with repeats merged.
class Findings {
public:
    /// Adds a problem, and returns whether it is new. A repeat adds its count, shaders and runs to the existing entry.
    bool add(const Finding& finding);
    [[nodiscard]] const std::vector<Finding>& all() const { return all_; }

private:
    std::vector<Finding> all_;
    std::map<std::uint64_t, std::size_t> indexOfIdentity_;
};

} // namespace tools
