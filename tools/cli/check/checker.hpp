#pragma once

#include "cli/check/judge.hpp"
#include "devices/fleet.hpp"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace tools {

/// One of the shaders that `vk-subgroup check` was asked to check.
struct Subject {
    std::string name;
    std::optional<Candidate> candidate{};  ///< The reflected shader and its options; empty if it cannot be read.
    std::string problem{};                 ///< The error message, if the shader cannot be read.
    std::optional<std::size_t> fallback{}; ///< The index of the shader to use where this one fails. Never cyclic.
    std::vector<std::string> except{};     ///< The names of the devices on which the shader may fail.
};

/// The reason, if any, why a shader's failure on a device is tolerated by `vk-subgroup check`.
enum class Excuse : std::uint8_t { eNone, eFallback, eException, eNotNeeded };

/// The result of checking one shader against every selected device. The lists are empty if the shader is unreadable.
struct ShaderResult {
    const Subject& subject;
    const Fleet& fleet;
    bool isFallback = false;
    std::size_t passCount = 0;       ///< The number of devices on which the shader passes.
    std::vector<Verdict> verdicts{}; ///< The subgroup settings or the error, for each group of identical devices.
    std::vector<Excuse> excuses{};   ///< For each device, why a failure there is tolerated, if it is.

    [[nodiscard]] const Verdict& on(std::size_t device) const { return verdicts[fleet.kindOf[device]]; }
    [[nodiscard]] const vksg::Plan& planOn(std::size_t device) const { return std::get<vksg::Plan>(on(device)); }
    [[nodiscard]] const Failure& failureOn(std::size_t device) const { return std::get<Failure>(on(device)); }
    [[nodiscard]] std::size_t count(Excuse excuse) const {
        return static_cast<std::size_t>(std::ranges::count(excuses, excuse));
    }
    [[nodiscard]] std::size_t countFailures() const { return count(Excuse::eNone) - passCount; }
};

/// Checks shaders against devices, allowing for fallback shaders and exempted devices. Its arguments must outlive it.
class Checker {
public:
    Checker(std::span<const Subject> shaders, const Fleet& devices);

    /// Checks each shader and passes the result to `visit`, so that only one shader's verdicts are in memory at a time.
    /// It prints why a shader is unreadable, and returns the exit code of the whole check.
    Exit checkEach(const std::function<void(const ShaderResult&)>& visit) const;

    /// Returns a message for each device that a manifest exempts (`except`) for a shader, but that no longer needs it.
    [[nodiscard]] std::vector<std::string> needlessExceptions() const;

    std::span<const Subject> subjects;
    const Fleet& fleet;

private:
    [[nodiscard]] ShaderResult check(std::size_t subject) const;
    [[nodiscard]] Excuse excuseOfChain(std::size_t first, std::size_t device) const;
    [[nodiscard]] std::vector<Verdict> judgeKinds(const Candidate& candidate) const;

    // For each shader, the indices of the first-choice shaders that may fall back to it, or its own if there are none.
    std::vector<std::vector<std::size_t>> firsts_;
    // Whether each shader passes on each distinct device. Filled only for shaders with fallbacks or exempted devices.
    std::vector<std::vector<bool>> passes_;
};

} // namespace tools
