// The examples' shaders are right at the sizes that the examples claim.

#include "verifier.hpp"

#include <numeric>

namespace {

test::Words exampleShader(const std::string& name) { return test::compileFile(TESTS "/../examples/shaders/" + name); }

void expectClaim(const std::string& example, const std::string& verbs) {
    CHECK_MESSAGE(test::contains(test::read(TESTS "/../examples/" + example), verbs), example, " no longer says ",
                  verbs);
}

TEST_SUITE_BEGIN("examples");

TEST_CASE("prefix_sum") {
    expectClaim("prefix_sum.cpp", ".sizeBetween(4, 128).preferSize(32).fullSubgroups()");
    const test::Verifier verifier{exampleShader("scan_blocks.comp")};
    test::Words numbers(2048 + 2);
    std::iota(numbers.begin(), numbers.end(), 1U);
    verifier.writeWords("numbers", numbers);
    std::partial_sum(numbers.begin(), numbers.begin() + 1024, numbers.begin());
    std::partial_sum(numbers.begin() + 1024, numbers.begin() + 2048, numbers.begin() + 1024);
    numbers[2048] = numbers[1023];
    numbers[2049] = numbers[2047];
    verifier.writeWords("sums", numbers);
    const std::string inputs =
        " --full --strict --groups 2 --push first=0 --push totals=2048 --buffer 0=numbers --expect 0=sums";
    CHECK(verifier.json("--size 4..128" + inputs).at("ok") == true);
    CHECK(verifier.json("--any" + inputs).at("rightSizes") == test::sizesFrom(4, 128));
    CHECK(test::Verifier{exampleShader("add_offsets.comp")}.json("--strict --groups 2 --push 0=0,2048").at("ok") ==
          true);
}

TEST_CASE("reduction") {
    expectClaim("reduction.cpp", ".anySize();");
    const test::Verifier verifier{exampleShader("reduce.comp")};
    CHECK(verifier.json("--push quadCount=100").at("ok") == true);
    for (const std::string constants : {"--spec 0=256 --spec 1=4", "--spec 0=100"})
        CHECK(verifier.json("--any --strict --groups 3 --push quadCount=4001 " + constants).at("ok") == true);
}

TEST_CASE("c_api") {
    expectClaim("c_api.cpp", ".sizeBetween(4, 64).fullSubgroups().sizeConstant(0)");
    // It writes no buffer, so that there is nothing to compare and only the checkers can speak.
    const test::Json result =
        test::Verifier{exampleShader("sized.comp")}.json("--size 4..64 --full --size-constant 0 --strict");
    CHECK(result.at("sizes").size() == 5);
    for (const test::Json& trial : result.at("sizes")) CHECK(trial.at("faults").empty());
}

TEST_CASE("shader_object") {
    expectClaim("shader_object.cpp", ".clampSize(32).fullSubgroups().sizeConstant(0)");
    const test::Verifier verifier{exampleShader("count_lanes.comp")};
    for (std::uint32_t size = 1; size <= 128; size *= 2) {
        verifier.writeWords("lanes", test::Words(std::size_t{2} * size, size));
        CHECK(verifier.json("--full --size-constant 0 --expect 0=lanes --size " + std::to_string(size)).at("ok") ==
              true);
    }
}

TEST_CASE("faulty_sum") {
    test::Verifier{exampleShader("faulty_sum.comp")}.expectText(
        "", 1,
        {"shader.spv is right at 32..128, and wrong at 1..16", "writes sums[8], though sums has 8 elements",
         "faulty_sum.comp:14: out-of-bounds", "| if (subgroupElect())", "Use .sizeBetween(32, 128), which",
         "Add .orEmulate() to reach"});
}

TEST_SUITE_END();

} // namespace
