// Each pair is a mistake from a public report, and its repair. The expected sizes are model-labelled.

#include "verifier.hpp"

#include <set>

namespace {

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

} // namespace
