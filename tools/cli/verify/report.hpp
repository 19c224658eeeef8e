#pragma once

#include "report/json.hpp"
#include "verifier/verdict.hpp"

/// A verdict in words and in JSON.
namespace tools {

/// A verdict, and what the library makes of it. It refers to both.
struct Conclusion {
    const verifier::Job& job;
    const verifier::Verdict& verdict;
    std::string verbs{}; ///< For the builder. Empty if no size is advisable.
    std::size_t devicesReached = 0;
    std::size_t devices = 0;
};

/// The answer in one sentence, without its full stop.
std::string headlineOf(const Conclusion& conclusion);

/// The answer, its likeliest cause, what was tried, and one thing to do.
std::string textOf(const Conclusion& conclusion);

Json toJson(const Conclusion& conclusion);

} // namespace tools
