#include "cli/run/results.hpp"
#include "report/json.hpp"

namespace tools::runner {
namespace {

std::string_view outcomeOf(Exit exit) {
    if (exit == Exit::eNoAnswer) return "no-answer";
    return exit == Exit::ePassed ? "right" : "wrong";
}

Json runJson(const Run& run, const Results& results) {
    const Ending& ending = run.ending;
    const std::string unchecked = run.whyUnchecked();
    const Exit unlessWrong = unchecked.empty() ? Exit::ePassed : Exit::eNoAnswer;
    return {{"name", run.label()},
            {"outcome", outcomeOf(results.isWrong(run) ? Exit::eFailed : unlessWrong)},
            {"exitCode", ending.signal == 0 ? Json(ending.exitCode) : Json()},
            {"signal", ending.signal == 0 ? Json() : Json(ending.signal)},
            {"stopped", ending.stopped ? Json(ending.timedOut ? "timeout" : "signal") : Json()},
            {"dispatches", run.dispatches},
            {"unchecked", stringOrNull(unchecked)}};
}

} // namespace

std::string resultsJson(const Results& results) {
    Json object{{"outcome", outcomeOf(results.verdict())}, {"runs", Json::array()}};
    for (const Run& run : results.runs) object["runs"].push_back(runJson(run, results));
    setFindings(object, results.findings, results.waivers);
    object["needlessWaivers"] =
        results.isAllChecked() ? results.waivers.needless(results.findings) : std::vector<std::string>{};
    object["saved"] = nullptr;
    if (const std::optional<Saved>& saved = results.saved) {
        object["saved"] = {
            {"manifest", stringOrNull(saved->manifest)}, {"cases", saved->entries}, {"leftOut", saved->leftOut}};
    }
    return dump(object) + '\n';
}

} // namespace tools::runner
