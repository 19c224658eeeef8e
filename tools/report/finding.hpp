#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace vksg::sim {
struct Fault;
struct Place;
} // namespace vksg::sim

/// What went wrong, for `verify`, `run` and the driver alike.
namespace tools {

/// The kind of fault of a stage or a call that Vulkan forbids. The other kinds are the simulator's.
inline constexpr std::string_view invalidKind = "invalid";
/// No fault: the program asked for something that the driver does not have.
inline constexpr std::string_view refusedKind = "refused";

/// A place in a shader. The strings are the module's own bytes, and empty where it does not say.
struct Place {
    std::string file{};
    std::uint32_t line = 0; ///< 0 when unknown.
    std::string source{};
    std::string function{};
    std::uint32_t instruction = 0; ///< Its index in the module; 0 for what belongs to no instruction.
    std::string assembly{};        ///< That instruction, disassembled, where there is no line.
};

/// All that went wrong in one way at one place.
struct Finding {
    std::uint64_t identity = 0; ///< Findings with the same number are one.
    std::string kind;
    bool note = false; ///< Only the specification forbids it.
    std::uint64_t count = 1;
    std::string message{}; ///< Tells of one of the times.
    Place place{};
    std::set<std::string> shaders{};
    std::vector<std::string> runs{}; ///< The names of the runs that saw it, each once.
};

Place placeOf(const vksg::sim::Place& place);

/// `module` keeps the faults of different modules apart.
Finding findingOf(const vksg::sim::Fault& fault, std::uint64_t module = 0);

/// A finding that belongs to no instruction. Those with the same `topic` are one.
Finding findingAbout(std::string_view topic, std::string_view kind, const std::string& message);

/// Findings in the order of their first occurrence, each once.
class Findings {
public:
    /// Says whether it is new. One that is not adds its count, shaders and runs to the first.
    bool add(const Finding& finding);
    [[nodiscard]] const std::vector<Finding>& all() const { return all_; }

private:
    std::vector<Finding> all_;
    std::map<std::uint64_t, std::size_t> indexOfIdentity_;
};

} // namespace tools
