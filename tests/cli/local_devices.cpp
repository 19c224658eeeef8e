#include "program.hpp"

#include <cstdlib>
#include <string>

using namespace test;

namespace {

int lavapipeLanes() {
    const char* bits = std::getenv("LP_NATIVE_VECTOR_WIDTH");
    REQUIRE(bits != nullptr);
    return std::stoi(bits) / 32;
}

} // namespace

TEST_SUITE_BEGIN("local");

TEST_CASE_FIXTURE(Shell, "vulkaninfo's file and --local agree") {
    REQUIRE(shell("mkdir exported && cd exported && '" VULKANINFO "' --json").status == 0);
    const std::string size = std::to_string(lavapipeLanes());
    CHECK(outcome(check("sum.spv --any --devices exported")[0]) == size + ".." + size);
    for (const std::string& request :
         {"--size " + size, "--size " + size + " --full", std::string{"--size 32"}, std::string{"--any"}}) {
        const std::string shaders =
            " sum.spv sum-1.4.spv sum-1.6.spv ballot_ext.spv wide.spv narrow_nv.spv point.spv ray.spv tile.spv";
        const Json results = check(request + shaders + " --local --devices exported");
        REQUIRE(results.size() == 18);
        for (std::size_t index = 0; index < results.size(); index += 2) {
            Json fromFile = results[index + 1];
            CHECK(fromFile["device"].get<std::string>().starts_with("VP_VULKANINFO_llvmpipe"));
            fromFile.update({{"device", "local-0"}, {"label", results[index]["label"]}});
            CHECK(fromFile == results[index]);
        }
    }
}

TEST_CASE_FIXTURE(Shell, "info describes lavapipe") {
    const int lanes = lavapipeLanes();
    const Output text = run("info");
    CHECK(text.status == 0);
    CHECK(text.out.starts_with("llvmpipe"));
    CHECK(contains(text.out, "always " + std::to_string(lanes) + "\n"));
    CHECK(contains(text.out, "can be given " + std::to_string(lanes) + ", in workgroups of up to 1024\n"));

    const Json device = Json::parse(run("info --json").out).at(0);
    CHECK(device["subgroupSize"] == lanes);
    CHECK(device["features"][0] == "subgroupSizeControl");
    CHECK(device["brokenPromises"] == Json::array());
    CHECK(device["exactSizes"][0] == Json{{"stage", "fragment"}, {"size", lanes}, {"largestWorkgroup", 0}});
}

TEST_CASE_FIXTURE(Shell, "probe confirms lavapipe, and the validation layer has nothing to say") {
    const int lanes = lavapipeLanes();
    const Output output = shell("VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation '" PROGRAM "' probe --json");
    INFO(output.out, output.err);
    CHECK(output.status == 0);
    const Json device = Json::parse(output.out).at(0); // The layer would write to standard output.
    CHECK(device["ok"] == true);
    CHECK(device["runs"].size() == 6);
    for (const Json& way : device["runs"]) {
        CHECK(way["ok"] == true);
        CHECK(way["builtInSize"] == Json{lanes, lanes});
        CHECK(way["liveLanes"] == Json{lanes, lanes});
        CHECK(way["subgroups"] == 128 / lanes);
    }
    CHECK(contains(run("probe").out, ": 6 of 6 ways run as promised\n"));
}

TEST_SUITE_END();
