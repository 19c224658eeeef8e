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
    std::string problem{};                 ///< Why the shader cannot be read.
    std::optional<std::size_t> fallback{}; ///< The index of the shader's fallback. Fallbacks form no cycle.
    std::vector<std::string> except{};     ///< The names of the devices on which the shader may fail.
};

/// Why a shader's failure on a device does not fail the check.
enum class Excuse : std::uint8_t { eNone, eFallback, eException, eNotNeeded };

/// The verdicts of all devices on one shader.
struct Reach {
    const Subject& subject;
    const Fleet& fleet;
    bool isFallback = false;
    std::vector<Verdict> verdicts{}; ///< One for each kind of device in the fleet.
    std::vector<Excuse> excuses{};   ///< One for each device in the fleet.

    [[nodiscard]] const Verdict& on(std::size_t device) const { return verdicts[fleet.kindOf[device]]; }
    [[nodiscard]] bool failsOn(std::size_t device) const {
        return !passes(on(device)) && excuses[device] == Excuse::eNone;
    }
    [[nodiscard]] std::size_t countPasses() const;
    [[nodiscard]] std::size_t countFailures() const;
};

/// Judges shaders together with their fallbacks and exceptions. Its arguments must outlive it.
class Coverage {
public:
    Coverage(std::span<const Subject> subjects, const Fleet& fleet);

    /// Judges one subject, which must have a candidate, on every device.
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
    std::vector<std::vector<bool>> passes_; // By subject and kind of device. Empty without fallback or exception.
};

} // namespace tools
