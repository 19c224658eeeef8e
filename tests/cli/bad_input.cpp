#include "profiles.hpp"
#include "program.hpp"

#include <filesystem>
#include <string>

using namespace test;

TEST_SUITE_BEGIN("bad-input");

TEST_CASE_FIXTURE(Shell, "Bad options") {
    expectRefusal("", "No command", "info or probe");
    expectRefusal("chekc", "chekc", "not expected");
    expectRefusal("check", "shaders", "required");
    expectRefusal("check sum.spv --fast", "--fast", "not expected");
    expectRefusal("check sum.spv --size 48", "--size 48", "power of two");
    expectRefusal("check sum.spv --size 4..", "--size 4..", "power of two");
    expectRefusal("check sum.spv --size ''", "--size", "power of two");
    expectRefusal("check sum.spv --size 4294967328", "--size", "power of two");
    expectRefusal("check sum.spv --size 64..16", "--size 64..16", "smaller size comes first");
    expectRefusal("check sum.spv --size 32,", "--size 32,", "power of two");
    expectRefusal("check sum.spv --size 32..64..128", "--size 32..64..128", "power of two");
    expectRefusal("check sum.spv --devices radeon", "--devices radeon", "the reference devices are nvidia, amdGcn");
    expectRefusal("check sum.spv --devices ''", "--devices", "No such device");
    expectRefusal("check sum.spv --min-vulkan 2", "--min-vulkan 2", "like 1.2");
    expectRefusal("check sum.spv --min-vulkan 1.9", "--min-vulkan 1.9", "none is left");
    expectRefusal("check sum.spv --header sum.hpp", "--header", "needs --manifest");
    expectRefusal("check sum.spv --size 32 --any", "--size", "--any");
    expectRefusal("check sum.spv --size 32 --size 64", "--size: ", "exactly one value");
    expectRefusal("check sum.spv --spec", "--spec: ", "exactly one value");
    expectRefusal("check sum.spv --prefer 256", "--prefer 256", "power of two");
    expectRefusal("check sum.spv --clamp -1", "--clamp", "whole number");
    expectRefusal("check sum.spv --stage pixel", "--stage pixel", "fragment");
}

TEST_CASE_FIXTURE(Shell, "Bad constants and entry points") {
    expectRefusal("check sum.spv --spec 0", "--spec 0", "ID=VALUE");
    expectRefusal("check sum.spv --spec x=1", "--spec x=1", "whole number");
    expectRefusal("check sum.spv --spec 9=1", "sum.spv", "no specialization constant 9");
    expectRefusal("check sum.spv --spec 0=1.5", "--spec 0=1.5", "integer of 32 bits");
    expectRefusal("check sum.spv --spec 0=4294967296", "--spec", "integer of 32 bits");
    expectRefusal("check sum.spv --spec 0=4.0", "--spec 0=4.0", "an unsigned integer");
    expectRefusal("check sum.spv --spec 0=-1", "--spec 0=-1", "an unsigned integer");
    expectRefusal("check sum.spv --spec 1=2", "--spec 1=2", "true or false");
    expectRefusal("check sum.spv --spec 2=1e39", "--spec 2=1e39", "float of 32 bits");
    expectRefusal("check sum.spv --spec 2=", "--spec 2=", "float of 32 bits");
    expectRefusal("check sum.spv --spec 3=32768", "--spec 3=32768", "a signed integer of 16 bits");
    expectRefusal("check sum.spv --spec 3=-32769", "--spec 3=-32769", "integer of 16 bits");
    expectRefusal("check sum.spv --spec 0=8 --spec 0=16", "--spec 0=16", "twice");
    expectRefusal("check sum.spv --spec 0=8 --size-constant 0", "--spec 0=8", "--size-constant");
    expectRefusal("check sum.spv --size-constant 2", "sum.spv", "integer");
    expectRefusal("check sum.spv --spec 0=0", "sum.spv", "local_size_x is 0");
    expectRefusal("check sum.spv --entry other", "sum.spv", "no entry point other");
    expectRefusal("check twins.spv --entry main", "twins.spv", "main (compute), main (vertex)");
}

TEST_CASE_FIXTURE(Shell, "Files that are no shaders") {
    const std::string spirv = read(path("sum.spv"));
    write("empty.spv", "");
    write("source.comp", "#version 450\nvoid main() {}\n");
    write("ragged.spv", spirv.substr(0, spirv.size() - 1));
    expectRefusal("check absent.spv", "absent.spv", "No such file");
    expectRefusal("check ..", "..", "directory");
    expectRefusal("check empty.spv", "empty.spv", "empty");
    write("array.h", "const uint32_t code[] = {0x07230203, 0x00010300};\n");
    write("gpu.json", fileOf(twoSizes()).dump());
    for (const std::string file : {"empty.spv", "source.comp", "array.h", "gpu.json"})
        expectRefusal("check " + file, file, "`glslc --target-env=vulkan1.2 -g shader.comp -o shader.spv`");
    expectRefusal("check ragged.spv", "ragged.spv", "middle of a SPIR-V word");
}

TEST_CASE_FIXTURE(Shell, "Files that describe no devices") {
    const auto expectCause = [&](const std::string& bytes, const std::string& cause) {
        write("bad.json", bytes);
        expectRefusal("check sum.spv --devices bad.json", "bad.json", cause);
    };
    const auto with = [](const std::string& pointer, const Json& value) {
        Json file = fileOf(twoSizes());
        file[Json::json_pointer{pointer}] = value;
        return file.dump();
    };
    expectCause("", "Not valid JSON");
    expectCause("{\n\"profiles\": {,}}", "line 2");
    expectCause({"\xFF\xFE{\0}\0", 6}, "JSON in UTF-8");
    expectCause("==========\nVULKANINFO\n==========\n", "the file that `vulkaninfo --json` writes");
    expectCause("[1, 2]", "describes no device");
    expectCause(R"({"profiles": {}})", "describes no device");
    expectCause(with("/profiles/gpu/api-version", "one"), R"(profile "gpu": "api-version" is not a Vulkan version)");
    expectCause(with("/profiles/gpu/capabilities/0", "other"), R"("other" is not among the file's capabilities)");
    expectCause(with("/profiles/gpu/capabilities/1", Json::array({"gpu"})), "no single device");
    expectCause(with("/profiles/gpu/profiles", Json::array({"base"})), "no single device");
    expectCause(with("/capabilities/gpu/features", "all"), R"("features" is not an object)");
    const std::string inSubgroups = std::string{"/capabilities/gpu/properties/"} + subgroups;
    for (const Json& size : {Json(-32), Json(32.5), Json(4294967328), Json("many")})
        expectCause(with(inSubgroups + "/subgroupSize", size), R"("subgroupSize" is not a whole number)");
    expectCause(with(inSubgroups + "/supportedStages", Json::array({true})), "list of flags");
    expectCause(with(inSubgroups + "/quadOperationsInAllStages", "no"), "true or false");

    write("folder/notes.txt", "");
    expectRefusal("check sum.spv --devices folder", "folder", "no .json file");
    expectRefusal("check sum.spv --devices absent.json", "absent.json", "No such file");
}

TEST_CASE_FIXTURE(Shell, "Limits on nesting and size") {
    Json file = fileOf(twoSizes());
    file["quoted"] = "\\\"" + std::string(100, '[');
    file["nested"] = Json::parse(std::string(63, '[') + std::string(63, ']'));
    CHECK(outcome(checkOn(file, "tile.spv")[0]) == "32..64");
    file["nested"] = Json::array({file["nested"]});
    write("deep.json", file.dump());
    expectRefusal("check sum.spv --devices deep.json", "deep.json", "limit of 64");

    write("huge", "");
    std::filesystem::resize_file(path("huge"), (256U << 20U) + 1);
    expectRefusal("check huge", "huge", "limit of 256 MiB");
    expectRefusal("check sum.spv --devices huge", "huge", "limit of 256 MiB");
}

TEST_CASE_FIXTURE(Shell, "A file that outgrows the memory is named") {
    std::string list = "[";
    for (int index = 0; index < 2'000'000; ++index) list += "[1],";
    write("big.json", list + "0]");
    const Output output = shell("ulimit -v 100000; '" PROGRAM "' check tile.spv --devices big.json");
    CHECK(output.status == 2);
    CHECK(output.err == "vk-subgroup: big.json: There is not enough memory to read this file.\n");

    std::filesystem::resize_file(path("sum.spv"), 150'000'000);
    const Output shaders = shell("ulimit -v 100000; '" PROGRAM "' check sum.spv tile.spv --json --devices nvidia");
    CHECK(shaders.status == 2);
    CHECK(shaders.err == "vk-subgroup: sum.spv: There is not enough memory to read this file.\n");
    CHECK(outcome(Json::parse(shaders.out)[1]) == "32..32");
}

TEST_CASE_FIXTURE(Shell, "Without a driver, the commands that need one say how to get it") {
    for (const char* command : {"info", "probe", "check sum.spv --local"})
        expectRefusal(command, "No Vulkan driver was found", "apt install mesa-vulkan-drivers");
}

TEST_SUITE_END();
