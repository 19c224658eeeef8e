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
    file["capabilities"]["driver"]["properties"]["VkPhysicalDeviceDriverProperties"]["driverName"] = "test";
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
    for (Json& profile : file["profiles"]) profile["capabilities"].push_back("driver");
    return file;
}

} // namespace

TEST_SUITE_BEGIN("unknown");

TEST_CASE_FIXTURE(Shell, "Leaving a fact out never turns a rejection into a pass, nor a pass into a rejection") {
    std::ptrdiff_t unknowns = 0;
    for (const Json& block : variedDevices()) {
        write("gaps.json", withGaps(block).dump());
        for (const std::string request :
             {"sum.spv --size 32", "sum.spv --size 64", "sum.spv --size 8..32", "sum.spv --size 8",
              "sum.spv --any --full --spec 0=32", "sum.spv --any --size-constant 0", "sum-1.6.spv --size 64",
              "sum-1.6.spv --any --full", "tile.spv --spec 0=8000", "tile.spv --spec 0=9000"}) {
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
    CHECK(lacks(on(results, "limits"), {"maxComputeWorkGroupInvocations", "maxComputeWorkGroupSize"}));
    for (const char* fact :
         {"vendorID", "subgroupSize", "quadOperationsInAllStages", "computeFullSubgroups", "maintenance4"})
        CHECK(outcome(on(results, fact)) == "32..32 required");
}

TEST_CASE_FIXTURE(Shell, "Without a range, a plan must hold for every range") {
    Json block = twoSizes();
    block["properties"].erase(sizeControl);
    const auto with = [&](const std::string& request) { return outcome(checkOn(fileOf(block), request)[0]); };
    CHECK(with("sum.spv --any") == "1..128 varying");
    CHECK(with("sum.spv --size 64") == "64..64 full-flag");
    CHECK(with("sum.spv --size 64 --spec 0=32") == "unknown");
    CHECK(with("sum-1.6.spv --size 64") == "unknown");
    CHECK(with("sum.spv --size 32") == "unknown");
    CHECK(with("sum.spv --size 32 --spec 0=2048") == "workgroup-too-large");
}

TEST_CASE_FIXTURE(Shell, "A feature is missing only where the version or an extension offers it") {
    Json block = twoSizes();
    block.erase("features");
    CHECK(outcome(checkOn(fileOf(block, "1.2.0"), "sum.spv --any --full")[0]) == "unknown");
    block.erase("extensions");
    CHECK(outcome(checkOn(fileOf(block, "1.3.0"), "sum.spv --any --full")[0]) == "unknown");
    CHECK(outcome(checkOn(fileOf(block, "1.2.0"), "sum.spv --any --full")[0]) == "not-supported");
}

TEST_CASE_FIXTURE(Shell, "A fact with two values is unknown") {
    Json block = twoSizes();
    block["properties"]["VkPhysicalDeviceVulkan13Properties"]["minSubgroupSize"] = 64;
    CHECK(lacks(checkOn(fileOf(block), "sum.spv --size 32")[0], {"minSubgroupSize"}));
}

TEST_CASE_FIXTURE(Shell, "Subgroups in mesh shaders show that mesh limits are missing") {
    Json block = twoSizes();
    CHECK(outcome(checkOn(fileOf(block), "wide.spv")[0]) == "not-supported");
    block["properties"][subgroups]["supportedStages"].push_back("VK_SHADER_STAGE_MESH_BIT_EXT");
    CHECK(lacks(checkOn(fileOf(block), "wide.spv")[0], {"maxMeshWorkGroupInvocations"}));
}

TEST_CASE_FIXTURE(Shell, "The reference devices leave nothing unknown") {
    const Json results = check("ballot_ext.spv narrow_nv.spv sum-1.4.spv matrix.spv ray.spv point.spv --any");
    CHECK(countOf(results, "unknown") == 0);
    CHECK(outcome(on(results, "NVIDIA GeForce RTX 4090")) == "32..32");
}

TEST_CASE_FIXTURE(Shell, "An extension that an export may have left out is unknown") {
    Json file = fileOf(twoSizes());
    const auto with = [&](const std::string& shader) { return outcome(checkOn(file, shader + " --any")[0]); };
    CHECK(with("reconverge.spv") == "not-supported");

    file["profiles"]["gpu"]["description"] = "Exported from https://vulkan.gpuinfo.org";
    CHECK(with("reconverge.spv") == "unknown");
    CHECK(with("ballot_ext.spv") == "not-supported");

    file["profiles"]["gpu"]["description"] = "Some facts from vulkan.gpuinfo.org";
    CHECK(with("ballot_ext.spv") == "unknown");
    file["capabilities"]["other"]["extensions"]["VK_EXT_shader_subgroup_ballot"] = 1;
    CHECK(with("ballot_ext.spv") == "not-supported");
}

TEST_SUITE_END();
