#pragma once

#include "cli/input/verify_options.hpp"

#include <simulator.hpp>

#include <set>

namespace tools {

namespace sim = vksg::sim;

/// The options whose meaning does not depend on the shader.
struct Settings {
    Claim claim;
    vksg::SizeSet sizes; ///< Those to run.
    vksg::SubgroupSize reference = 32;
    std::array<std::uint32_t, 3> groups{1, 1, 1};
    std::uint64_t seed = 1;
    std::uint64_t stepLimit = sim::defaultStepLimit;
    std::set<sim::FaultKind> allowed;
    bool strict = false;
};

/// Throws BadInput.
Settings parseSettings(const VerifyOptions& options);

/// The parts of `text` between commas.
std::vector<std::string> splitAtCommas(const std::string& text);

} // namespace tools
