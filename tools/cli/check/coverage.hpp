#pragma once

#include "cli/check/judge.hpp"
#include "devices/fleet.hpp"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace tools {

/// One shader of a check.
struct Subject {
    std::string name;
    std::optional<Candidate> candidate{};  ///< Empty if the shader cannot be read.
    std::string problem{};                 ///< Then, why.
    std::optional<std::size_t> fallback{}; ///< A place among the subjects. No chain of them is a circle.
    std::vector<std::string> except{};     ///< Names of devices.
};

/// Why a device that a shader does not pass on fails no check.
enum class Excuse : std::uint8_t { eNone, eFallback, eException, eNotNeeded };

/// What every device makes of one shader.
struct Reach {
    const Subject& subject;
    const Fleet& fleet;
    bool isFallback = false;
    std::vector<Verdict> verdicts{}; ///< In step with the fleet's kinds.
    std::vector<Excuse> excuses{};   ///< In step with its devices.

    [[nodiscard]] const Verdict& on(std::size_t device) const { return verdicts[fleet.kindOf[device]]; }
    [[nodiscard]] bool failsOn(std::size_t device) const {
        return !passes(on(device)) && excuses[device] == Excuse::eNone;
    }
    [[nodiscard]] std::size_t countPasses() const;
    [[nodiscard]] std::size_t countFailures() const;
};

/// Weighs shaders together with their fallbacks and exceptions. It refers to its arguments.
class Coverage {
public:
    Coverage(std::span<const Subject> subjects, const Fleet& fleet);

    /// Of a subject that has a candidate.
    [[nodiscard]] Reach reach(std::size_t subject) const;

    /// A sentence for each exception without which the check would end the same.
    [[nodiscard]] std::vector<std::string> needlessExceptions() const;

private:
    [[nodiscard]] bool chainPasses(std::size_t first, std::size_t device) const;
    [[nodiscard]] Excuse excuseOfChain(std::size_t first, std::size_t device) const;
    [[nodiscard]] std::vector<Verdict> judgeKinds(const Candidate& candidate) const;

    std::span<const Subject> subjects_;
    const Fleet& fleet_;
    std::vector<std::vector<std::size_t>> firsts_; // For each subject, the first shaders of the chains that it is in.
    std::vector<std::vector<bool>> passes_; // By kind, for subjects that have to do with fallbacks or exceptions.
};

} // namespace tools
