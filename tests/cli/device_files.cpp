#include "profiles.hpp"
#include "program.hpp"

#include <filesystem>
#include <string>

using namespace test;

TEST_SUITE_BEGIN("device-files");

TEST_CASE_FIXTURE(Shell, "A fact may stand under any of its struct names, and in any block") {
    const Json plain = twoSizes();
    const Json expected = checkOn(fileOf(plain), "sum.spv --size 32 --full");
    CHECK(outcome(expected[0]) == "32..32 required full-flag");

    for (const std::string name : {"VkPhysicalDeviceSubgroupSizeControl%EXT", "VkPhysicalDeviceVulkan13%"}) {
        const auto named = [&](const char* kind) { return std::string{name}.replace(name.find('%'), 1, kind); };
        Json file = fileOf(plain);
        Json& first = file["capabilities"]["gpu"];
        first["features"].erase(controlFeatures);
        first["properties"].erase(sizeControl);
        first["properties"].erase(subgroups);
        first["properties"]["VkPhysicalDeviceVulkan11Properties"] = {
            {"subgroupSize", 64},
            {"subgroupSupportedStages", 0x20},
            {"subgroupSupportedOperations", plain["properties"][subgroups]["supportedOperations"]}};
        file["capabilities"]["second"]["features"][named("Features")] = plain["features"][controlFeatures];
        file["capabilities"]["second"]["properties"][named("Properties")] = plain["properties"][sizeControl];
        file["profiles"]["gpu"]["capabilities"].push_back("second");
        CHECK(checkOn(file, "sum.spv --size 32 --full") == expected);
    }
}

TEST_CASE_FIXTURE(Shell, "Groups of stages count only where no single stage is listed") {
    const auto with = [&](const Json& stages) {
        Json block = twoSizes();
        block["properties"][sizeControl]["requiredSubgroupSizeStages"] = stages;
        return outcome(checkOn(fileOf(block), "sum.spv --size 32")[0]);
    };
    CHECK(with({"VK_SHADER_STAGE_ALL"}) == "32..32 required");
    CHECK(with({"VK_SHADER_STAGE_ALL_GRAPHICS"}) == "not-for-stage");
    CHECK(with({"VK_SHADER_STAGE_FRAGMENT_BIT", "VK_SHADER_STAGE_ALL_GRAPHICS", "VK_SHADER_STAGE_ALL"}) ==
          "not-for-stage");
    CHECK(with(Json::array({"VK_SHADER_STAGE_CLUSTER_CULLING_BIT_HUAWEI", "VK_SHADER_STAGE_ALL"})) == "not-for-stage");
    CHECK(with(Json::array()) == "not-for-stage");
}

TEST_CASE_FIXTURE(Shell, "Revision 1 of size control implies both features") {
    Json block = twoSizes();
    block["features"][controlFeatures] = {{"subgroupSizeControl", false}, {"computeFullSubgroups", false}};
    CHECK(outcome(checkOn(fileOf(block, "1.1.0"), "sum.spv --size 32 --full")[0]) == "not-supported");
    block["extensions"]["VK_EXT_subgroup_size_control"] = 1;
    CHECK(outcome(checkOn(fileOf(block, "1.1.0"), "sum.spv --size 32 --full")[0]) == "32..32 required full-flag");
    block.erase("features");
    CHECK(outcome(checkOn(fileOf(block, "1.1.0"), "sum.spv --size 32 --full")[0]) == "32..32 required full-flag");
}

TEST_CASE_FIXTURE(Shell, "MoltenVK is recognised, so its default size is not trusted") {
    const auto trusts = [&](const char* key, const Json& value, bool portability = false) {
        Json block = twoSizes();
        block["properties"][sizeControl]["requiredSubgroupSizeStages"] = Json::array();
        block["properties"]["VkPhysicalDeviceDriverPropertiesKHR"][key] = value;
        if (portability) block["extensions"]["VK_KHR_portability_subset"] = 1;
        return outcome(checkOn(fileOf(block), "sum.spv --size 64")[0]) == "64..64 full-flag";
    };
    CHECK(trusts("driverID", nullptr));
    CHECK(trusts("driverID", "VK_DRIVER_ID_MESA_RADV", true));
    CHECK_FALSE(trusts("driverID", "VK_DRIVER_ID_MOLTENVK_KHR"));
    CHECK_FALSE(trusts("driverID", 14));
    CHECK_FALSE(trusts("driverName", "MoltenVK"));
    CHECK_FALSE(trusts("driverID", nullptr, true));
    CHECK_FALSE(trusts("driverID", "unknown (14)", true));
}

TEST_CASE_FIXTURE(Shell, "NV mesh limits are not EXT mesh limits") {
    Json block = twoSizes();
    const auto offer = [&](const std::string& vendor, int most) {
        block["extensions"]["VK_" + vendor + "_mesh_shader"] = 1;
        block["properties"]["VkPhysicalDeviceMeshShaderProperties" + vendor] = {{"maxMeshWorkGroupInvocations", most},
                                                                                {"maxMeshWorkGroupSize", {most, 1, 1}}};
    };
    block["properties"][subgroups]["supportedStages"].push_back("VK_SHADER_STAGE_MESH_BIT_NV");
    offer("NV", 32);
    Json results = checkOn(fileOf(block), "wide.spv narrow_nv.spv");
    CHECK(outcome(results[0]) == "not-supported");
    CHECK(outcome(results[1]) == "32..64");
    offer("EXT", 64);
    offer("NV", 16);
    results = checkOn(fileOf(block), "wide.spv narrow_nv.spv");
    CHECK(outcome(results[0]) == "32..64");
    CHECK(outcome(results[1]) == "workgroup-too-large");
}

TEST_CASE_FIXTURE(Shell, "NV cooperative matrices are not KHR cooperative matrices") {
    Json block = twoSizes();
    const auto offering = [&](const std::string& vendor) {
        block["extensions"]["VK_" + vendor + "_cooperative_matrix"] = 1;
        block["features"]["VkPhysicalDeviceCooperativeMatrixFeatures" + vendor]["cooperativeMatrix"] = true;
        return outcome(checkOn(fileOf(block), "matrix.spv")[0]);
    };
    CHECK(offering("NV") == "not-supported");
    CHECK(offering("KHR") == "32..64");
}

TEST_CASE_FIXTURE(Shell, "A profile without a label goes by its key") {
    Json file = fileOf(twoSizes());
    for (const Json& label : {Json(), Json("")}) {
        file["profiles"]["gpu"]["label"] = label;
        CHECK(checkOn(file, "sum.spv")[0]["label"] == "gpu");
    }
}

TEST_CASE_FIXTURE(Shell, "The version and the extensions decide what a shader may use") {
    Json block = twoSizes();
    CHECK(outcome(checkOn(fileOf(block, "1.2.0"), "sum-1.6.spv")[0]) == "spirv-too-new");
    CHECK(outcome(checkOn(fileOf(block, "1.1.0"), "sum-1.4.spv")[0]) == "spirv-too-new");
    CHECK(outcome(checkOn(fileOf(block), "ballot_ext.spv")[0]) == "not-supported");
    block["extensions"].update({{"VK_KHR_spirv_1_4", 1}, {"VK_EXT_shader_subgroup_ballot", 1}});
    CHECK(outcome(checkOn(fileOf(block, "1.1.0"), "sum-1.4.spv --any")[0]) == "32..64 varying");
    CHECK(outcome(checkOn(fileOf(block), "ballot_ext.spv --any")[0]) == "32..64 varying");
    CHECK(outcome(checkOn(fileOf(block, "1.0.68"), "ballot_ext.spv --size 64")[0]) == "unknown-size");
}

TEST_CASE_FIXTURE(Shell, "A BOM, CRLF, upper case and spaces change nothing") {
    const Json file = fileOf(twoSizes());
    std::string text = "\xEF\xBB\xBF";
    for (const char letter : file.dump(2)) text += letter == '\n' ? "\r\n" : std::string{letter};
    write("my devices/below/A GPU.JSON", text);
    write("my devices/README.txt", "Not a device.");
    write("MY SHADER.SPV", read(path("sum.spv")));
    const Json expected = checkOn(file, "'MY SHADER.SPV' --size 32");
    CHECK(outcome(expected[0]) == "32..32 required");
    CHECK(check("--devices 'my devices' 'MY SHADER.SPV' --size 32") == expected);
    CHECK(check("'MY SHADER.SPV' --devices 'my devices/below/A GPU.JSON' --size 32") == expected);
    CHECK(check("sum.spv --devices 'my devices' --devices devices.json").size() == 2);
}

TEST_CASE_FIXTURE(Shell, "Devices are chosen by name, group and version, and each counts once") {
    const auto count = [&](const std::string& options) { return check("tile.spv " + options).size(); };
    CHECK(check("tile.spv --devices AMDGCN")[0]["label"] == "AMD GCN (RADV)");
    CHECK(count("--devices all") == count(""));
    CHECK(count("--devices mobile") == 8);
    CHECK(count("--devices mobile,nvidia --devices maliG52") == 9);
    CHECK(count("--devices mobile --min-vulkan 1.2") == 4);
    CHECK(count("--devices mobile --min-vulkan 1.3.0") == 3);
    write("mobile/gpu.json", fileOf(twoSizes()).dump());
    CHECK(count("--devices mobile/ --devices mobile/gpu.json") == 1);
}

TEST_CASE_FIXTURE(Shell, "A linked subfolder is read, and a circle of links ends") {
    write("elsewhere/gpu.json", fileOf(twoSizes()).dump());
    write("folder/report.json", twoSizesReport().dump());
    std::filesystem::create_directory_symlink("../elsewhere", path("folder/linked"));
    std::filesystem::create_directory_symlink("../folder", path("elsewhere/back"));
    CHECK(check("tile.spv --devices folder").size() == 2);
}

TEST_CASE_FIXTURE(Shell, "Broken files in a folder are named, and are no pass") {
    write("folder/good.json", twoSizesReport().dump());
    write("folder/cut.json", twoSizesReport().dump().substr(0, 100));
    std::filesystem::create_directory_symlink("gone", path("folder/link"));
    const Output output = run("check tile.spv --devices folder --json");
    CHECK(output.status == 1);
    CHECK(countOf(Json::parse(output.out), "32..64") == 1);
    CHECK(contains(output.err, "folder/cut.json: Not valid JSON"));
    CHECK(contains(output.err, "folder/link: No such file"));
    write("folder/good.json", "");
    expectRefusal("check tile.spv --devices folder", "No file in folder can be read", "cut.json");
}

TEST_CASE_FIXTURE(Shell, "A report of vulkan.gpuinfo.org gives what the same profile does") {
    for (const std::string request :
         {"sum.spv --size 32 --full", "sum.spv --size 8", "sum.spv --size 32 --spec 0=1024", "ballot_ext.spv --any",
          "tile.spv --spec 0=8193", "wide.spv", "sum-1.6.spv --any"}) {
        Json result = checkOn(twoSizesReport(), request)[0];
        CHECK(result["device"] == "devices.json");
        CHECK(result["label"] == "Test GPU (windows, 2.0.1)");
        result.update({{"device", "gpu"}, {"label", "gpu"}});
        CHECK(result == checkOn(fileOf(twoSizes(), "1.2.0"), request)[0]);
    }
}

TEST_CASE_FIXTURE(Shell, "A stage that the device lacks is rejected, and one that its file is silent on is unknown") {
    Json report = twoSizesReport();
    CHECK(outcome(checkOn(report, "point.spv")[0]) == "not-supported");
    report["features"]["geometryShader"] = 1;
    CHECK(checkOn(report, "point.spv")[0]["ok"] == true);
    CHECK(lacks(checkOn(fileOf(twoSizes()), "point.spv")[0], {"geometryShader"}));

    CHECK(outcome(checkOn(report, "ray.spv")[0]) == "not-supported");
    report["extensions"].push_back({{"extensionName", "VK_KHR_ray_tracing_pipeline"}, {"specVersion", 1}});
    CHECK(outcome(checkOn(report, "ray.spv")[0]) == "unknown");
    report["extensions"].push_back({{"extensionName", "VK_NV_ray_tracing"}, {"specVersion", 3}});
    CHECK(checkOn(report, "ray.spv")[0]["ok"] == true);
    CHECK(countOf(check("ray.spv point.spv wide.spv --devices appleA12"), "not-supported") == 3);
}

TEST_CASE_FIXTURE(Shell, "A profile of minimum requirements is no device") {
    Json block = twoSizes();
    Json file;
    addProfile(file, "VP_KHR_roadmap_2022", block, "1.3.0");
    write("named.json", file.dump());
    expectRefusal("check sum.spv --size 64 --devices named.json", "VP_KHR_roadmap_2022", "minimum requirements");
    block["properties"][basics].erase("vendorID");
    block["properties"][basics].erase("deviceName");
    write("nameless.json", fileOf(block).dump());
    expectRefusal("check sum.spv --size 64 --devices nameless.json", "no vendorID", "minimum requirements");
}

TEST_SUITE_END();
