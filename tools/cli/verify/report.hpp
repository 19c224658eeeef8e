#pragma once

#include "report/json.hpp"
#include "verifier/verdict.hpp"

/// A verdict in words and in JSON.
namespace tools {

/// A verdict, and what the library makes of it. It refers to the job and the verdict.
struct Conclusion {
    const verifier::Job& job;
    const verifier::Verdict& verdict;
    std::string verbs{}; ///< The verbs for the builder, or empty if no size is advisable.
    std::size_t devicesReached = 0;
    std::size_t devicesByEmulation = 0; ///< The reference devices that only .orEmulate() reaches.
    std::size_t devices = 0;
};

/// The answer in one sentence, without its full stop.
std::string headlineOf(const Conclusion& conclusion);

/// The answer, its likeliest cause, what was tried, and one thing to do.
std::string textOf(const Conclusion& conclusion);

/// The assumptions, the unmet goals and the needless waivers, which hold even for a pass.
std::string caveatsOf(const Conclusion& conclusion);

Json toJson(const Conclusion& conclusion);

/// Why some sizes are undecided, in sentences. The text is empty if none is.
std::string reasonForDoubt(const Conclusion& conclusion);

/// The one thing to do next, in the terms of the options.
std::string nextStep(const Conclusion& conclusion);

/// What an assumption takes for granted, as in "assumes that index[] keeps every index within bounds (a.comp:12)".
std::string assumptionText(const verifier::Sighting& assumption);

/// What no input did, as in "never ran".
std::string_view goalText(const verifier::UnmetGoal& goal);

/// The options that give the input of a sighting again. The text is empty if nothing was made up.
std::string optionsToReproduce(const verifier::Sighting& sighting);

} // namespace tools
