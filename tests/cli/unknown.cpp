#include "profiles.hpp"
#include "program.hpp"

#include <cstddef>
#include <string>
#include <vector>

using namespace test;

namespace {

/// Devices that differ in the ways that decide a size.
std::vector<Json> variedDevices() {
    std::vector<Json> blocks(6, twoSizes());
    blocks[1]["properties"][sizeControl]["requiredSubgroupSizeStages"] = Json::array();
    blocks[2]["properties"][sizeControl]["minSubgroupSize"] = 64;
    blocks[3]["properties"][sizeControl].update({{"minSubgroupSize", 8}, {"maxComputeWorkgroupSubgroups", 4}});
    blocks[4]["features"][controlFeatures] = {{"subgroupSizeControl", false}, {"computeFullSubgroups", false}};
    // Intel without size control runs fewer lanes than it reports.
    blocks[5].erase("extensions");
    blocks[5].erase("features");
    blocks[5]["properties"].erase(sizeControl);
    blocks[5]["properties"][basics]["vendorID"] = 0x8086;
    blocks[5]["properties"][subgroups]["subgroupSize"] = 32;
    return blocks;
}

/// `block` as "whole", and a profile without each of its structs and each of their members.
Json withGaps(const Json& block) {
    const std::string version = block.contains("extensions") ? "1.3.0" : "1.1.0";
    Json file;
    addProfile(file, "whole", block, version);
    for (const char* section : {"features", "properties"}) {
        const Json structs = block.value(section, Json::object());
        for (const auto& [structName, members] : structs.items()) {
            Json less = block;
            less[section].erase(structName);
            addProfile(file, structName, less, version);
            for (const auto& [name, value] : members.items()) {
                less = block;
                less[section][structName].erase(name);
                addProfile(file, name, less, version);
            }
        }
    }
    return file;
}

} // namespace

TEST_SUITE_BEGIN("unknown");

TEST_CASE_FIXTURE(Shell, "Leaving a fact out never turns a rejection into a pass, nor a pass into a rejection") {
    std::ptrdiff_t unknowns = 0;
    for (const Json& block : variedDevices()) {
        write("gaps.json", withGaps(block).dump());
        for (const std::string request : {"sum.spv --size 32", "sum.spv --size 64", "sum.spv --size 8..32",
                                          "sum.spv --size 8", "sum.spv --any --full --spec 0=32",
                                          "sum.spv --size-constant 0", "sum-1.6.spv --size 64", "sum-1.6.spv --full"}) {
            const Json results = check(request + " --devices gaps.json");
            const Json whole = on(results, "whole");
            CHECK(outcome(whole) != "unknown");
            for (const Json& result : results) {
                INFO(request, " without ", result["label"], " of ", block);
                if (outcome(result) != "unknown") CHECK(result["ok"] == whole["ok"]);
            }
            unknowns += countOf(results, "unknown");
        }
    }
    CHECK(unknowns > 0);
}

TEST_CASE_FIXTURE(Shell, "Only the facts that the answer needs make it unknown, and it names them") {
    const Json results = checkOn(withGaps(twoSizes()), "sum.spv --size 32");
    for (const std::string fact : {"supportedStages", "supportedOperations", "subgroupSizeControl", "minSubgroupSize",
                                   "maxComputeWorkgroupSubgroups", "requiredSubgroupSizeStages"}) {
        const Json result = on(results, fact);
        CHECK(outcome(result) == "unknown");
        CHECK(result["error"]["vuid"].is_null());
        CHECK(contains(message(result), "needs " + fact + ", which"));
    }
    CHECK(contains(message(on(results, "limits")), "maxComputeWorkGroupInvocations and maxComputeWorkGroupSize"));
    for (const char* fact :
         {"vendorID", "subgroupSize", "quadOperationsInAllStages", "computeFullSubgroups", "maintenance4"})
        CHECK(outcome(on(results, fact)) == "32..32 required");
}

TEST_CASE_FIXTURE(Shell, "Without a range, a plan must hold for every range") {
    Json block = twoSizes();
    block["properties"].erase(sizeControl);
    const auto with = [&](const std::string& request) { return outcome(checkOn(fileOf(block), request)[0]); };
    CHECK(with("sum.spv") == "1..128");
    CHECK(with("sum.spv --size 64") == "64..64 full-flag");
    CHECK(with("sum.spv --size 64 --spec 0=32") == "unknown");
    CHECK(with("sum-1.6.spv --size 64") == "unknown");
    CHECK(with("sum.spv --size 32") == "unknown");
    CHECK(with("sum.spv --size 32 --spec 0=2048") == "workgroup-too-large");
}

TEST_CASE_FIXTURE(Shell, "A feature is missing only where the version or an extension offers it") {
    Json block = twoSizes();
    block.erase("features");
    CHECK(outcome(checkOn(fileOf(block, "1.2.0"), "sum.spv --full")[0]) == "unknown");
    block.erase("extensions");
    CHECK(outcome(checkOn(fileOf(block, "1.3.0"), "sum.spv --full")[0]) == "unknown");
    CHECK(outcome(checkOn(fileOf(block, "1.2.0"), "sum.spv --full")[0]) == "not-supported");
}

TEST_CASE_FIXTURE(Shell, "A fact with two values is unknown") {
    Json block = twoSizes();
    block["properties"]["VkPhysicalDeviceVulkan13Properties"]["minSubgroupSize"] = 64;
    CHECK(contains(message(checkOn(fileOf(block), "sum.spv --size 32")[0]), "needs minSubgroupSize,"));
}

TEST_CASE_FIXTURE(Shell, "Subgroups in mesh shaders show that mesh limits are missing") {
    Json block = twoSizes();
    CHECK(outcome(checkOn(fileOf(block), "wide.spv")[0]) == "not-supported");
    block["properties"][subgroups]["supportedStages"].push_back("VK_SHADER_STAGE_MESH_BIT_EXT");
    CHECK(contains(message(checkOn(fileOf(block), "wide.spv")[0]), "needs maxMeshWorkGroupInvocations and"));
}

TEST_CASE_FIXTURE(Shell, "What the reference devices do not record is unknown") {
    const Json ballots = check("ballot_ext.spv");
    CHECK(countOf(ballots, "unknown") == std::ssize(ballots));
    CHECK(contains(message(ballots[0]), "needs VK_EXT_shader_subgroup_ballot,"));
    CHECK(contains(message(check("narrow_nv.spv")[0]), "needs maxMeshWorkGroupInvocations (NV) and"));
    const Json newer = check("sum-1.4.spv");
    CHECK(contains(message(on(newer, "Apple M1")), "needs VK_KHR_spirv_1_4,"));
    CHECK(outcome(on(newer, "AMD RDNA (RADV)")) == "32..64");
    CHECK(outcome(on(newer, "Adreno 506")) == "not-supported");
}

TEST_SUITE_END();
