#pragma once

#include "cli/verify/report.hpp"

/// Why a verdict is open and what to do next, in the terms of the options.
namespace tools {

/// Sentences. Empty if no size is undecided.
std::string reasonForDoubt(const Conclusion& conclusion);

/// The one thing to do next, as a sentence.
std::string nextStep(const Conclusion& conclusion);

/// The options to add for the input of a sighting. Empty if nothing was made up.
std::string optionsToReproduce(const verifier::Sighting& sighting);

/// "specialization constant 0 (count)"
std::string constantText(const verifier::UnsetConstant& constant);

/// "3", or "3,2" with that separator.
std::string dispatchText(const verifier::Groups& groups, std::string_view separator);

} // namespace tools
