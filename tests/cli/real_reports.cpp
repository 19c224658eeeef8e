#include "program.hpp"
#include "support/csv.hpp"

#include <cstddef>
#include <fstream>
#include <map>
#include <sstream>
#include <string>
#include <vector>

using namespace test;

namespace {

using csv::Row;

/// By the key of the same report in devices.json.
std::map<std::string, Row> fleetTable() {
    std::map<std::string, Row> rows;
    for (const Row& row : csv::read(FLEET "/devices.csv")) rows["VP_GPUINFO_report_" + row.at("report")] = row;
    return rows;
}

/// Whether 64 x 1 x 1 invocations of subgroup arithmetic can have exactly 32 lanes, worked out without the library.
bool canHave32(const Row& row) {
    const auto number = [&](const char* column) { return std::stoull("0" + row.at(column)); };
    const bool computes = (number("supportedStages") & 0x20U) != 0 && (number("supportedOperations") & 5U) == 5;
    if (row.at("apiVersion").starts_with("1.0.") || !computes) return false;
    const bool implied = number("sizeControlExtension") == 1;
    const bool control = implied || number("subgroupSizeControl") == 1;
    const bool full = implied || number("computeFullSubgroups") == 1;
    const bool rangeUnreported = number("sizeControlExtension") != 0 && row.at("minSubgroupSize").empty();
    const auto smallest = number("minSubgroupSize");
    const auto largest = number("maxSubgroupSize");

    const bool oneWidth = smallest == 0 ? !rangeUnreported && number("vendorID") != 0x8086 : smallest == largest;
    const bool required = control && (number("requiredSubgroupSizeStages") & 0x20U) != 0 && smallest != 0 &&
                          smallest <= 32 && largest >= 32 && number("maxComputeWorkgroupSubgroups") >= 2;
    const bool byDefault = full && (number("driverID") != 14 || number("vendorID") == 0x106B);
    return required || (number("subgroupSize") == 32 && (oneWidth || byDefault));
}

} // namespace

TEST_SUITE_BEGIN("fleet");

TEST_CASE_FIXTURE(Shell, "The fleet's file gives what its table does") {
    const std::map<std::string, Row> table = fleetTable();
    const Json results = check("sum.spv --size 32 --devices '" FLEET "/devices.json'");
    REQUIRE(results.size() == 3487);
    for (const Json& result : results) {
        INFO(result);
        const Row& row = table.at(result["device"]);
        CHECK(result["ok"] == canHave32(row));
        if (outcome(result) == "unknown")
            CHECK((row.at("minSubgroupSize").empty() || row.at("subgroupSizeControl").empty()));
    }
}

TEST_CASE_FIXTURE(Shell, "The fleet fits one screen") {
    for (const std::string request : {"", "--size 32", "--size 32 --full", "--size 8..64 --size-constant 0"}) {
        const std::string text = run("check sum.spv --devices '" FLEET "/devices.json' " + request).out;
        INFO(text);
        CHECK(contains(text, " of 3487 devices\n"));
        CHECK(std::ranges::count(text, '\n') <= 48);
        std::istringstream lines{text};
        for (std::string line; std::getline(lines, line);) CHECK(line.size() <= 100);
    }
}

TEST_SUITE_END();

TEST_SUITE_BEGIN("profiles");

TEST_CASE_FIXTURE(Shell, "Six exports of vulkan.gpuinfo.org") {
    // In order: RX 570, RX 9070 XT, Vega 64 on MoltenVK, Apple M1, HD Graphics 620, RTX 5080.
    const auto with = [&](const std::string& request) {
        std::string outcomes;
        for (const Json& result : check(request + " --devices '" PROFILES "'")) outcomes += outcome(result) + "; ";
        return outcomes;
    };
    CHECK(with("sum.spv --any") == "64..64; 32..64 varying; unknown; 4..32 varying; 8..32 varying; 32..32; ");
    CHECK(with("reconverge.spv --any") == "unknown; unknown; unknown; unknown; unknown; unknown; ");
    CHECK(with("sum.spv --size 32") ==
          "size-out-of-range; 32..32 required; size-out-of-range; 32..32 full-flag; 32..32 required; 32..32; ");
    CHECK(with("sum-1.6.spv --size 32") ==
          "size-out-of-range; 32..32 required; spirv-too-new; not-for-stage; 32..32 required; 32..32; ");
    CHECK(with("twins.spv --stage vertex --size 32") ==
          "size-out-of-range; not-for-stage; size-out-of-range; not-for-stage; not-for-stage; 32..32; ");
    CHECK(with("wide.spv") == "not-supported; 32..64; not-supported; not-supported; not-supported; 32..32; ");
    CHECK(with("narrow_nv.spv") ==
          "not-supported; not-supported; not-supported; not-supported; not-supported; 32..32; ");
    CHECK(lacks(check("sum.spv --any --devices '" PROFILES "'")[2],
                {"supportedStages", "supportedOperations", "maxComputeWorkGroupSize"}));
}

TEST_SUITE_END();
