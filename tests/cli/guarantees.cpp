#include "profiles.hpp"
#include "program.hpp"

#include <map>
#include <string>

using namespace test;

// A pass is a promise about what will run.
TEST_SUITE_BEGIN("guarantees");

TEST_CASE_FIXTURE(Shell, "A shader that uses subgroups passes nowhere until sizes are claimed") {
    for (const std::string options : {"", "--full", "--size-constant 0"}) {
        const Json results = check("sum.spv " + options);
        CHECK(std::ranges::none_of(results, [](const Json& result) { return result["ok"] == true; }));
        CHECK(outcome(on(results, "NVIDIA GeForce RTX 4090")) == "no-size-claimed");
    }
    CHECK(run("check tile.spv").status == 0);
}

TEST_CASE_FIXTURE(Shell, "Every size constant gets the size") {
    const Json result = check("constants.spv --size 32 --size-constant 1 --size-constant 3 --devices nvidia")[0];
    CHECK(result["workgroup"] == Json{32, 32, 1});
}

TEST_CASE_FIXTURE(Shell, "A constant that the shader lacks is refused, unless it may be absent") {
    expectRefusal("check constants.spv --any --size-constant 0", "no specialization constant 0; it has 1, 2, 3, 4",
                  "--ignore-absent");
    expectRefusal("check constants.spv --any --spec 9=1", "no specialization constant 9; it has 1, 2, 3, 4",
                  "--ignore-absent");
    CHECK(run("check constants.spv --any --size-constant 0 --spec 9=1 --ignore-absent --devices nvidia").status == 0);
}

TEST_CASE_FIXTURE(Shell, "Shared memory must fit") {
    const auto with = [&](const std::string& words) {
        return outcome(checkOn(fileOf(twoSizes()), "tile.spv --spec 0=" + words)[0]);
    };
    CHECK(with("8192") == "32..64");
    CHECK(with("8193") == "shared-memory-too-large");
    const Json results = check("tile.spv --spec 0=65536");
    CHECK(countOf(results, "shared-memory-too-large") == std::ssize(results));
}

TEST_CASE_FIXTURE(Shell, "Only a cluster that can run asks for a size") {
    const auto with = [&](const std::string& options) {
        return check("clusters.spv --size 32 --devices nvidia " + options)[0];
    };
    CHECK(outcome(with("")) == "32..32");
    CHECK(outcome(with("--spec 0=64")) == "cluster-too-large");
    CHECK(outcome(with("--spec 0=64 --guarded-clusters")) == "32..32");
}

TEST_CASE_FIXTURE(Shell, "A size that leaves an array empty is not chosen") {
    const std::string shader = "per_subgroup.spv --size-constant 0 --devices adrenoTurnip ";
    CHECK(outcome(check(shader + "--any")[0]) == "64..64 required");
    CHECK(outcome(check(shader + "--size 128")[0]) == "empty-array");
}

TEST_CASE_FIXTURE(Shell, "gl_SubgroupSize tells the truth, or the shader is rejected") {
    const Json onMetal = check("reads_size.spv --any --full --devices intelMac,amdRdnaMac");
    CHECK(outcome(onMetal[0]) == "8..32 varying full-flag");
    CHECK(outcome(onMetal[1]) == "32..64 varying full-flag");
    const Json onOldIntel = check("reads_size.spv sum.spv --any --devices intelOldDriver");
    CHECK(outcome(onOldIntel[0]) == "not-supported");
    CHECK(outcome(onOldIntel[1]) == "8..32");
}

TEST_CASE_FIXTURE(Shell, "A vendor's subgroup code needs its extension") {
    const std::map<std::string, std::string> extensions{{"amd_ballot", "VK_AMD_shader_ballot"},
                                                        {"nv_derivatives", "VK_NV_compute_shader_derivatives"},
                                                        {"nv_matrix", "VK_NV_cooperative_matrix"},
                                                        {"nv_warps", "VK_NV_shader_sm_builtins"}};
    for (const auto& [shader, extension] : extensions) {
        const Json results =
            check(shader + ".spv --any --devices maliG710," + (shader == "amd_ballot" ? "amdGcn" : "nvidia"));
        CHECK(outcome(results[0]) == "not-supported");
        CHECK(contains(message(results[0]), extension));
        CHECK(results[1]["ok"] == true);
    }
}

TEST_CASE_FIXTURE(Shell, "A memory barrier of subgroup scope needs subgroups in its stage") {
    const Json results = check("fence.spv --any --devices maliG710,nvidia");
    CHECK(results[0]["error"]["vuid"] == "VUID-RuntimeSpirv-None-06343");
    CHECK(results[1]["ok"] == true);
}

TEST_SUITE_END();
