#include "profiles.hpp"
#include "program.hpp"

#include <string>

#include <fcntl.h>
#include <unistd.h>

using namespace test;

TEST_SUITE_BEGIN("check");

TEST_CASE_FIXTURE(Shell, "JSON has a plan or an error for each shader and device") {
    const Json results = check("sum.spv sum-1.6.spv --size 32 --full");
    CHECK(on(results, "AMD RDNA (RADV)") == Json::parse(R"json({
        "shader": "sum.spv", "device": "VP_GPUINFO_report_38844", "label": "AMD RDNA (RADV)", "ok": true,
        "requiredSize": 32, "allowVarying": false, "requireFull": true, "minSize": 32, "maxSize": 32, "full": true,
        "workgroup": [64, 1, 1], "emulation": null, "error": null})json"));
    Json rejected = on(results, "AMD RDNA (old Windows driver)");
    CHECK_FALSE(message(rejected).empty());
    rejected["error"].erase("message");
    CHECK(rejected == Json::parse(R"json({
        "shader": "sum.spv", "device": "VP_GPUINFO_report_36506", "label": "AMD RDNA (old Windows driver)", "ok": false,
        "error": {"code": "not-for-stage", "vuid": "VUID-VkPipelineShaderStageCreateInfo-pNext-02755"}})json"));
    CHECK(results.size() == 2 * check("sum.spv").size());
    CHECK(results.back()["shader"] == "sum-1.6.spv");
}

TEST_CASE_FIXTURE(Shell, "Each option reaches the request") {
    const auto with = [&](const std::string& options) {
        return outcome(on(check(options + " sum.spv"), "Intel UHD Graphics"));
    };
    CHECK(with("") == "no-size-claimed");
    CHECK(with("--any") == "8..32 varying");
    CHECK(with("--size 16") == "16..16 required");
    CHECK(with("--size 4..16") == "16..16 required");
    CHECK(with("--size=64..128") == "size-out-of-range");
    CHECK(with("--size 4-16") == "16..16 required");
    CHECK(with("--size 8,128") == "8..8 required");
    CHECK(with("--size '1..4, 16,64-128'") == "16..16 required");
    CHECK(with("--size 8,32 --prefer 16") == "32..32 required");
    CHECK(with("--clamp 48") == "32..32 required");
    CHECK(with("--prefer 64 --prefer 8 --prefer 16") == "8..8 required");
    CHECK(with("--any --full") == "8..32 varying full-flag");
    CHECK(with("--size 16 --spec 0=1024") == "too-many-subgroups");
    CHECK(with("--any --spec 1=true --spec 2=-1.5e3 --spec 3=-32768") == "8..32 varying");
    CHECK(with("--any --spec 1=0 --spec 2=7 --spec 3=32767") == "8..32 varying");
    CHECK(on(check("sum.spv --prefer 16 --size-constant 0"), "Intel UHD Graphics")["workgroup"][0] == 16);
}

TEST_CASE_FIXTURE(Shell, "--entry and --stage pick an entry point") {
    CHECK(check("twins.spv --entry narrow")[0]["workgroup"] == Json{8, 2, 1});
    CHECK(check("twins.spv --entry main --stage compute")[0]["workgroup"] == Json{128, 1, 1});
    CHECK(check("twins.spv --stage vertex")[0]["workgroup"] == Json{0, 0, 0});
}

TEST_CASE_FIXTURE(Shell, "Text explains each rule once, however many devices break it") {
    Json file;
    for (int index = 0; index < 900; ++index) {
        Json block = twoSizes();
        if (index < 500) block["properties"][sizeControl]["minSubgroupSize"] = index < 300 ? 64 : 32;
        if (index >= 500) block["properties"][sizeControl]["minSubgroupSize"] = 16;
        if (index >= 850) block["properties"][subgroups].erase("supportedOperations");
        addProfile(file, "GPU " + std::to_string(1000 + index), block, "1.3.0");
    }
    write("many.json", file.dump());
    const Output output = run("check sum.spv --size 16 --devices many.json");
    INFO(output.out);
    CHECK(output.status == 1);
    CHECK(output.out.starts_with("sum.spv passes the subgroup and workgroup checks on 350 of 900 devices\n"
                                 "  Sizes: 16. Workgroup: 64 x 1 x 1.\n"
                                 "  350 ok: Subgroups of 16, with a required size set.\n"
                                 "    - GPU 1500; GPU 1501; "));
    CHECK(contains(output.out, "\n  500 rejected: Subgroup size 16 is unavailable"));
    CHECK(contains(output.out, " more (+200 with other details)\n  50 unknown: The answer needs supportedOperations,"));
    CHECK(std::ranges::count(output.out, '\n') <= 13);
}

TEST_CASE_FIXTURE(Shell, "Colour is for terminals") {
    const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    REQUIRE((terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0));
    write("gpu.json", fileOf(twoSizes()).dump());
    const auto shown = [&](const std::string& setting) {
        const std::string command = "env " + setting + " '" PROGRAM "' check sum.spv --any --devices gpu.json >";
        REQUIRE(shell(command + ptsname(terminal)).status == 0);
        std::string text;
        for (char letter = 0; ::read(terminal, &letter, 1) == 1;) text += letter;
        return text;
    };
    CHECK(contains(shown("-u NO_COLOR"), "\x1B[32m1 ok:\x1B[0m"));
    CHECK(contains(shown("NO_COLOR=1"), "  1 ok: "));
    CHECK(contains(run("check sum.spv --any --devices gpu.json").out, "  1 ok: "));
    close(terminal);
}

TEST_CASE_FIXTURE(Shell, "Control characters in names are not printed") {
    Json file = fileOf(twoSizes());
    const std::string label = "A\x1B[2J\r\n\x7F\xC2\x9B \xC2\xAE\xE2\x84\xA2";
    file["profiles"]["gpu"]["label"] = label;
    write("gpu.json", file.dump());
    write("bell\a\x9B.spv", read(path("sum.spv")));
    const std::string text = run("check bell*.spv --devices gpu.json").out;
    CHECK(text.starts_with("bell??.spv passes"));
    CHECK(contains(text, "- A?[2J???? \xC2\xAE\xE2\x84\xA2\n"));

    const std::string json = run("check bell*.spv --devices gpu.json --json").out;
    CHECK(std::ranges::all_of(json, [](char letter) { return letter == '\n' || (letter >= ' ' && letter <= '~'); }));
    CHECK(Json::parse(json)[0]["label"] == label);

    file["profiles"][label] = 0;
    write("gpu.json", file.dump());
    expectRefusal("check sum.spv --devices gpu.json", "gpu.json", "A?[2J???? ");
}

TEST_CASE_FIXTURE(Shell, "Characters that reorder or hide text are spelt out") {
    Json file = fileOf(twoSizes());
    file["profiles"]["gpu"]["label"] = Json::parse(R"("a\u202Eb\u2066c\u200Bd\uDB40\uDC41\u05D0")");
    write("gpu.json", file.dump());
    write("overlong\xF0\x82\x80\xAE.spv", read(path("sum.spv")));
    const std::string text = run("check overlong*.spv --devices gpu.json").out;
    CHECK(text.starts_with("overlong?.spv"));
    CHECK(contains(text, "a<U+202E>b<U+2066>c<U+200B>d<U+E0041>\xD7\x90"));
}

TEST_CASE_FIXTURE(Shell, "Messages give the cause with its numbers, and what to do") {
    CHECK(contains(message(on(check("sum.spv --size 32 --full"), "AMD RDNA (old Windows driver)")),
                   "you accept only 32"));
    CHECK(contains(message(check("reads_size.spv --any --devices intelOldDriver")[0]),
                   "gl_SubgroupSize says 32 while 8, 16 or 32 lanes may run"));
    CHECK(contains(squeezed(run("check sum.spv").out), "--size or --any. `vk-subgroup verify` finds them."));
}

TEST_CASE_FIXTURE(Shell, "The text ends with what was not checked") {
    const std::string shaders = run("check absent.spv sum.spv --any --devices nvidia").out;
    CHECK(contains(squeezed(shaders), "absent.spv cannot be checked sum.spv any 64 x 1 x 1 1 of 1 ok"));
    CHECK(shaders.ends_with(
        "1 of 2 shaders passes the subgroup and workgroup checks on 1 device, and 1 cannot be checked.\n"));

    const std::string versions = run("check tile.spv --devices mobile --min-vulkan 1.3.0").out;
    CHECK(versions.ends_with("Left out: 5 devices older than Vulkan 1.3.\n"));

    write("folder/good.json", twoSizesReport().dump());
    for (const char* name : {"folder/empty.json", "folder/void.json"}) write(name, "");
    const std::string files = run("check tile.spv --devices folder").out;
    CHECK(contains(files, "on 1 of 1 device\n"));
    CHECK(files.ends_with("Not read: 2 device files.\n"));
}

TEST_CASE_FIXTURE(Shell, "Messages name options, and never the library's verbs") {
    std::string all;
    for (const std::string arguments :
         {"clusters.spv --any --spec 0=64", "twins.spv --stage vertex --any --full", "twins.spv",
          "sum.spv --any --spec 0=0", "sum.spv --size-constant 2", "sum.spv --spec 7=1", "sum.spv --size 8 --full",
          "sum-1.6.spv --any", "sum.spv --any --size-constant 0"}) {
        const Output output = run("check --json " + arguments);
        all += output.out + output.err;
    }
    for (const char* verb : {"()", "::", "instance", "Builder"}) CHECK_FALSE(contains(all, verb));
    for (const char* option : {"--guarded-clusters", "--full", "--entry", "--spec", "--size-constant"})
        CHECK(contains(all, option));
}

TEST_CASE_FIXTURE(Shell, "A workgroup of 1 by default is shown, and --spec is suggested where it is the obstacle") {
    const std::string text = squeezed(run("check constants.spv --size 32 --full --devices nvidia").out);
    CHECK(contains(text, "Workgroup: 1 x 1 x 1 (default)."));
    CHECK(contains(text, "give its value with --spec 1=N."));
    for (const std::string options : {"--size 64 --full", "--size 32 --full --spec 1=1"})
        CHECK_FALSE(contains(run("check constants.spv --devices nvidia " + options).out, "=N"));
    CHECK(contains(run("check sum.spv --size 32..64 --size-constant 0").out, "Workgroup: 32..64 x 1 x 1."));
}

TEST_CASE_FIXTURE(Shell, "Several shaders give a table, then each cause once, then the totals") {
    const Output output = run("check tile.spv sum.spv constants.spv --size 32 --devices nvidia,amdGcn,amdRdna");
    INFO(output.out);
    CHECK(output.status == 1);
    CHECK(output.out.starts_with("Shader         Sizes  Workgroup            Devices\n"
                                 "tile.spv       32     64 x 1 x 1           2 of 3   fails on 1\n"
                                 "sum.spv        32     64 x 1 x 1           2 of 3   fails on 1\n"
                                 "constants.spv  32     1 x 1 x 1 (default)  2 of 3   fails on 1\n"
                                 "\n"
                                 "Rejected on 1 device: tile.spv; sum.spv; constants.spv\n"
                                 "  tile.spv on AMD GCN (RADV): Subgroup size 32 is unavailable"));
    CHECK(
        output.out.ends_with("\n  - amdGcn\n\n0 of 3 shaders pass the subgroup and workgroup checks on 3 devices.\n"));
}

TEST_CASE_FIXTURE(Shell, "The folder that all shaders share is said once") {
    for (const char* name : {"build/spirv/a.spv", "build/spirv-old/a.spv"}) write(name, read(path("tile.spv")));
    const std::string text = run("check build/spirv/a.spv build/spirv-old/a.spv --size 32 --devices amdGcn").out;
    CHECK(text.starts_with("In build/\nShader "));
    CHECK(contains(text, "Rejected on 1 device: spirv/a.spv; spirv-old/a.spv\n"));
}

TEST_CASE_FIXTURE(Shell, "A shader that cannot be read hides no other's result") {
    const Output text = run("check absent.spv sum.spv --any --devices nvidia");
    CHECK(text.status == 2);
    CHECK(contains(text.err, "absent.spv: No such file"));
    CHECK(contains(text.out, "sum.spv"));

    const Output json = run("check absent.spv sum.spv --any --devices nvidia --json");
    CHECK(json.status == 2);
    CHECK(outcome(Json::parse(json.out)[0]) == "bad-input");
    CHECK(outcome(Json::parse(json.out)[1]) == "32..32");
}

TEST_CASE_FIXTURE(Shell, "Shaders and devices may come from a pipe") {
    write("gpu.json", fileOf(twoSizes()).dump());
    for (const std::string command : {"cat sum.spv | '" PROGRAM "' check - --devices gpu.json",
                                      "cat sum.spv | '" PROGRAM "' check /dev/stdin --devices gpu.json",
                                      "cat gpu.json | '" PROGRAM "' check sum.spv --devices /dev/stdin"})
        CHECK(outcome(Json::parse(shell(command + " --size 32 --json").out)[0]) == "32..32 required");
}

TEST_CASE_FIXTURE(Shell, "Memory does not grow with shaders times devices") {
    Json file = fileOf(twoSizes());
    for (int index = 0; index < 3000; ++index) file["profiles"][std::to_string(index)] = file["profiles"]["gpu"];
    write("many.json", file.dump());
    const Output output = shell("ulimit -v 100000; '" PROGRAM
                                "' check $(yes sum.spv | head -n 300) --size 8 --json --devices many.json | wc -l");
    CHECK(output.out == std::to_string(300 * 3001 + 2) + "\n");
}

TEST_CASE_FIXTURE(Shell, "--version and --help succeed") {
    CHECK(run("--version").out == "vk-subgroup " VERSION "\n");
    const Output help = run("check --help");
    CHECK(help.status == 0);
    CHECK(contains(help.out, "--size SIZES"));
}

TEST_SUITE_END();
