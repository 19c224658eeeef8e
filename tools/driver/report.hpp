#pragma once

#include <cstdint>
#include <iosfwd>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

/// What the driver saw, and how that reaches `vk-subgroup run` from any number of processes.
namespace vksg::driver {

/// The kind of fault of a stage or a call that Vulkan forbids. The other kinds are the simulator's.
inline constexpr std::string_view invalidKind = "invalid";
/// No fault: the program asked for something that the driver does not have.
inline constexpr std::string_view refusedKind = "refused";

struct Finding {
    std::uint64_t place = 0; ///< Findings with the same number are one.
    std::string kind;
    bool note = false;
    std::uint64_t count = 1;
    std::set<std::string> shaders{};
    std::string message{}; ///< Tells of the first time.
    std::string file{};
    std::uint32_t line = 0; ///< 0 when unknown.
    std::string source{};
};

/// Findings in the order of their first occurrence, each place once.
class Findings {
public:
    /// Says whether the place is new.
    bool add(const Finding& finding);
    [[nodiscard]] const std::vector<Finding>& all() const { return all_; }

private:
    std::vector<Finding> all_;
    std::map<std::uint64_t, std::size_t> indexOfPlace_;
};

/// Reports add up, so each event is a small one that is written at once and survives a crash.
struct Report {
    bool loaded = false;
    std::uint64_t devices = 0;
    std::uint64_t dispatches = 0;
    std::uint32_t widths = 0; ///< Those that the driver could have chosen among, as the sum of the distinct ones.
    Findings findings{};
};

std::string serialize(const Report& report);

/// The sum of all the whole reports in a stream.
Report readReports(std::istream& stream);

/// Where and what, for a terminal: a line, and another with the source if that is known.
std::string describe(const Finding& finding);

} // namespace vksg::driver
