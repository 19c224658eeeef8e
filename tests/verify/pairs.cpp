// Faulty shaders and their repairs. The expected sizes are model-labelled.

#include "verifier.hpp"

#include <set>

namespace {

using test::Json;

/// A mistake from a public report.
struct Twins {
    std::string name;
    unsigned least; ///< The sizes that the mistake is right at.
    unsigned most;
    unsigned reference = 32;
};

void checkTwin(const Twins& pair, bool good) {
    const std::string file = pair.name + (good ? ".good" : ".bad");
    const test::Verifier verifier{test::compileFile(TESTS "/verify/twins/" + file + ".comp")};
    const std::set<std::string> needingFull{"butterfly.good", "derived_id.bad",      "key_step.bad",
                                            "key_step.good",  "reported_stride.bad", "row_step.bad"};
    const bool needsFull = needingFull.contains(file);
    const test::Json result =
        verifier.json("--groups 4 --buffer 0=random:16384 --buffer 1=zero:16384 --max-steps 4000000 --reference " +
                      std::to_string(pair.reference));
    INFO(file, ": ", result.dump());
    CHECK(result.at("rightSizes") == (good ? test::sizesFrom(1, 128) : test::sizesFrom(pair.least, pair.most)));
    CHECK(result.at("assumesLaneOrder") == (!good && (pair.name == "derived_id" || pair.name == "row_per_subgroup")));
    CHECK(result.at("needsFull") == needsFull);
    CHECK(result.at("ok") == (good && !needsFull));
}

TEST_CASE("The twins are right at exactly their sizes" * doctest::test_suite("twins")) {
    const std::array<Twins, 12> all{{
        {"ballot_word", 1, 32},
        {"butterfly", 32, 32},
        {"derived_id", 1, 128},
        {"key_step", 1, 16, 16},
        {"lane_bit", 1, 32},
        {"narrow_barrier", 32, 128},
        {"partials_array", 32, 128},
        {"reported_stride", 1, 128},
        {"row_per_subgroup", 32, 32},
        {"row_step", 16, 128},
        {"second_level", 16, 128},
        {"voted_barrier", 32, 128},
    }};
    for (const Twins& pair : all)
        for (const bool good : {false, true}) checkTwin(pair, good);
}

/// No size may be called right that is wrong, or wrong that is right. Unless `isExact`, sizes may stay undecided.
void checkSizes(const test::Verifier& verifier, const std::string& options, const std::string& label, bool isExact) {
    const Json known = label == "all" || label == "note" ? test::sizesFrom(1, 128) : test::sizesIn(label);
    const Json first = verifier.json(options);
    const Json last = verifier.answering(first, options, known);
    INFO(last.dump().substr(0, 2000));
    for (const Json& result : {first, last}) {
        for (const Json& trial : result.at("sizes")) {
            if (!trial.at("ok").is_null()) CHECK(trial.at("ok") == (std::ranges::count(known, trial.at("size")) != 0));
        }
    }
    CHECK_FALSE(last.at("sizes").empty());
    CHECK(last.at("undecidedSizes").empty() == isExact);
    const auto hasNote = [](const Json& trial) { return !trial.at("notes").empty(); };
    if (label == "note") CHECK(std::ranges::any_of(last.at("sizes"), hasNote));
}

test::Words compilePair(const std::string& name) {
    const std::string hlsl = TESTS "/verify/pairs/" + name + ".hlsl";
    if (!std::filesystem::exists(hlsl)) return test::shaderIn("pairs/" + name);
    return test::runCompiler("'" GLSLANG "' --quiet -V -g --target-env vulkan1.1 -D -e main -S comp '" + hlsl + "'");
}

TEST_CASE("Each of the pairs gets its sizes from made-up inputs" * doctest::test_suite("pairs")) {
    std::istringstream rows{test::read(TESTS "/verify/pairs/expected.tsv")};
    std::string heading;
    std::getline(rows, heading);
    for (std::string name, options, label;
         std::getline(rows, name, '\t') && std::getline(rows, options, '\t') && std::getline(rows, label);) {
        INFO(name);
        // These have a result for each subgroup, or need indices, links or an order that only their program knows.
        const std::set<std::string> open{"partials_per_subgroup.bad",
                                         "partials_per_subgroup.good",
                                         "bvh_refit.bad",
                                         "bvh_refit.good",
                                         "cdf_search.bad",
                                         "cdf_search.good",
                                         "embedding_grad_scatter.bad"};
        checkSizes(test::Verifier{compilePair(name + ".bad")}, options, label, !open.contains(name + ".bad"));
        checkSizes(test::Verifier{compilePair(name + ".good")}, options, "all", !open.contains(name + ".good"));
    }
}

TEST_CASE("Each single shader gets an exit code that is right for it" * doctest::test_suite("singles")) {
    std::istringstream rows{test::read(TESTS "/verify/singles/expected.tsv")};
    std::string heading;
    std::getline(rows, heading);
    for (std::string name, options, exits;
         std::getline(rows, name, '\t') && std::getline(rows, options, '\t') && std::getline(rows, exits);) {
        const test::Output output =
            test::Verifier{test::shaderIn("singles/" + name)}.run("verify shader.spv " + options);
        CHECK_MESSAGE(test::contains(exits, std::to_string(output.status)), name, ": ", output.out, output.err);
    }
}

// Each of these needs its own kind of input, or has a repair that a careless input would blame. MENDED selects that.
TEST_CASE("The search finds each mistake, and blames no repair" * doctest::test_suite("mistakes")) {
    for (const auto& file : std::filesystem::directory_iterator{TESTS "/verify/mistakes"}) {
        const std::string source = test::read(file);
        const std::string name = "mistakes/" + file.path().stem().string();
        const std::string options = test::after(source, "\n// verify ");
        INFO(name);
        checkSizes(test::Verifier{test::shaderIn(name, "--target-env vulkan1.2 -DMENDED=false")}, options,
                   test::after(source, "// right at "), !test::contains(source, "// undecided"));
        checkSizes(test::Verifier{test::shaderIn(name, "--target-env vulkan1.2 -DMENDED=true")}, options, "all", true);
    }
}

} // namespace
