// The shaders in faults/ and idioms/, as compiled and as optimized. Their comments say what must come of them:
//   // verify OPTIONS
//   // right at 16..128
//   // cannot tell: PART OF THE REASON
//   // KIND at 1..8: PART OF THE MESSAGE    (on the line that the fault must name)

#include "verifier.hpp"

namespace {

using test::after;
using test::Json;
using test::sizesIn;

void checkPlace(const Json& result, const std::string& source, const std::string& kind) {
    const std::string start = "; // " + kind + " at ";
    const std::string claim = after(source, start);
    const auto line = 1 + std::ranges::count(source.substr(0, source.find(start)), '\n');
    Json sizes = Json::array();
    std::string messages;
    for (const Json& trial : result.at("sizes")) {
        const auto found = std::ranges::find_if(trial.at("faults"), [&](const Json& fault) {
            return fault.at("kind") == kind && (kind == "differs" || fault.at("line") == line);
        });
        if (found == trial.at("faults").end()) continue;
        sizes.push_back(trial.at("size"));
        messages += found->at("message").get<std::string>();
    }
    CHECK(sizes == sizesIn(claim));
    CHECK(test::contains(messages, after(claim, ": ")));
}

void forEachShader(const std::string& folder, auto check) {
    for (const auto& file : std::filesystem::directory_iterator{TESTS "/verify/" + folder}) {
        const std::string source = test::read(file);
        const test::Verifier verifier{test::compileFile(file.path())};
        for (const bool optimized : {false, true}) {
            if (optimized) verifier.optimize();
            // The optimizer changes what the checks see, and not which inputs matter.
            const std::string options = after(source, "\n// verify ") + (optimized ? " --fill random" : "");
            INFO(file.path().filename(), std::string{optimized ? ", optimized" : ""});
            const std::string right = after(source, "// right at ");
            check(verifier.answering(verifier.json(options), options, right.empty() ? Json::array() : sizesIn(right)),
                  source, optimized);
        }
    }
}

TEST_CASE("Each planted fault is found at its sizes and place" * doctest::test_suite("faults")) {
    forEachShader("faults", [](const Json& result, const std::string& source, bool optimized) {
        INFO(result.dump().substr(0, 1500));
        CHECK(result.at("ok") == false);
        CHECK(result.at("rightSizes") == sizesIn(after(source, "// right at ")));
        const std::string claim = after(source, "; // ");
        if (!optimized) checkPlace(result, source, claim.substr(0, claim.find(' ')));
    });
}

TEST_CASE("Correct idioms raise no fault" * doctest::test_suite("idioms")) {
    forEachShader("idioms", [](const Json& result, const std::string& source, bool /*optimized*/) {
        INFO(result.dump().substr(0, 1500));
        for (const Json& trial : result.at("sizes")) CHECK(trial.at("faults").empty());
        const std::string doubt = after(source, "// cannot tell: ");
        CHECK(result.at("ok") == (doubt.empty() ? Json(true) : Json()));
        CHECK(test::contains(result.at("cannotTell").dump(), doubt));
    });
}

} // namespace
