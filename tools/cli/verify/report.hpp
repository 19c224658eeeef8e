#pragma once

#include "report/json.hpp"
#include "verifier/verdict/verdict.hpp"

namespace tools {

/// What a report is printed from: a shader's verdict, the subgroup size request to recommend, and how many of the
/// library's known GPUs can grant that request. `job` and `verdict` must outlive this object.
struct Conclusion {
    const verifier::Job& job;
    const verifier::Verdict& verdict;
    std::string verbs{}; ///< The library calls to recommend, such as ".sizeBetween(16, 64)", or empty if none.
    std::size_t devicesReached = 0;
    std::size_t devicesByEmulation = 0; ///< How many reference devices need .orEmulate() to run the shader.
    std::size_t devices = 0;
};

/// Returns the report's first line, which says at which subgroup sizes the shader is right, without a final full stop.
std::string headlineOf(const Conclusion& conclusion);

/// Returns the full report: the answer, its likeliest cause, what was tested, and the next step.
std::string textOf(const Conclusion& conclusion);

/// Returns the warnings to print even for a pass: assumptions about inputs, coverage gaps and unused --allow options.
std::string caveatsOf(const Conclusion& conclusion);

Json toJson(const Conclusion& conclusion);

/// Returns sentences that say why some subgroup sizes are undecided or none can run, or else an empty string.
std::string reasonForDoubt(const Conclusion& conclusion);

/// Returns advice on what the user should do next, in terms of command-line options.
std::string nextStep(const Conclusion& conclusion);

/// Phrases a fault as a condition on the input, as in "assumes that no value of n leads out of bounds (a.comp:12)".
std::string assumptionText(const verifier::Counterexample& assumption);

/// Describes a coverage goal that no input met, as in "never ran".
std::string_view goalText(const verifier::UnmetGoal& goal);

/// Returns the options that reproduce a finding's input, or an empty string if no input was generated.
std::string optionsToReproduce(const verifier::Counterexample& example);

} // namespace tools
