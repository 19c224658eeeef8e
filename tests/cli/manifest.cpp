#include "profiles.hpp"
#include "program.hpp"

#include <filesystem>
#include <map>
#include <string>

using namespace test;

namespace {

/// Users keep manifests, so this one must mean the same in every later version. Add to it; never change it.
constexpr const char* storedManifest = R"(
devices = ["nvidia", "amdGcn", "maliG52", "maliG710", "customers/"]
min-vulkan = "1.2"
local = false

[shaders.scan]
file = "spirv/two_steps.spv"
size = "32..128"
full = true
fallback = "scan_portable"
verify = { groups = 2, buffer = { "1.0" = "numbers.bin", 1 = "zero:8" }, push = { factor = 3 } }

[shaders.scan_portable]
file = "spirv/tile.spv"
spec = { 0 = 128 }

[shaders.sum-32]
file = "spirv/constants.spv"
size = 32
size-constant = [1, 3]
spec = { 2 = 0.5, 4 = -3 }
except = ["amdGcn", "Mali-G710", "gpu"]
verify = false

[shaders.default]
file = "spirv/twins.spv"
entry = "main"
stage = "compute"
size = [16, 64]
prefer = [64, 16]
except = "nvidia"
verify = false

[shaders.clusters]
file = "spirv/clusters.spv"
any = true
clamp = 24
guarded-clusters = true
size-constant = 7
ignore-absent = true
except = ["gpu"]
verify = false
)";

/// Shader a falls back to b, and neither runs on maliG710. The closing brace of b is left to each test.
constexpr const char* openChain = R"(devices = ["nvidia", "amdGcn", "maliG710"]
    [shaders]
    a = { file = "sum.spv", size = 32, fallback = "b" }
    b = { file = "sum.spv", size = 64)";

/// A manifest that claims these sizes for a shader that is wrong at 4.
std::string claiming(const std::string& sizes) {
    return "shaders.plain.file = 'tile.spv'\n[shaders.a]\nfile = 'two_steps.spv'\nfull = true\nsize = '" + sizes +
           "'\nverify = { buffer = { 1.0 = 'project/numbers.bin' }, push = { factor = 3 }, groups = 2 }\n";
}

struct Project : Shell {
    Project() {
        write("project/shaders.toml", storedManifest);
        write("project/customers/gpu.json", fileOf(twoSizes()).dump());
        write("project/numbers.bin", std::string(100, 'a') + std::string(411, 'x') + "b");
        std::filesystem::create_directory_symlink("..", path("project/spirv"));
    }

    [[nodiscard]] Output with(const std::string& manifest, const std::string& arguments = "check") const {
        write("m.toml", manifest);
        return run(arguments + " --manifest m.toml");
    }

    void expectError(const std::string& manifest, int line, const std::string& cause) const {
        write("m.toml", manifest);
        expectRefusal("check --manifest m.toml", "m.toml:" + std::to_string(line) + ": ", cause);
    }
};

} // namespace

TEST_SUITE_BEGIN("manifest");

TEST_CASE_FIXTURE(Project, "The stored format keeps its meaning") {
    std::map<std::string, std::string> outcomes;
    for (const Json& result : check("--manifest project/shaders.toml")) {
        outcomes[result["shader"]] +=
            (result["excuse"].is_null() ? outcome(result) : result["excuse"].get<std::string>()) + "; ";
    }
    CHECK(outcomes == std::map<std::string, std::string>{
                          {"scan", "32..32 full-flag; 64..64 full-flag; fallback; 32..64 varying full-flag; "},
                          {"scan_portable", "32..32; 64..64; 16..16; 32..64; "},
                          {"sum-32", "32..32; except; except; except; "},
                          {"default", "except; 64..64; 16..16; 64..64 required; "},
                          {"clusters", "32..32; 64..64; 16..16; except; "}});

    CHECK(run("check --manifest project/shaders.toml --header requests.hpp --namespace my-game::gpu").status == 0);
    CHECK(contains(read(path("requests.hpp")),
                   R"(
namespace my_game::gpu {

inline constexpr vksg::Request scan = vksg::Request{}.sizeBetween(32, 128).fullSubgroups();
inline constexpr vksg::Request scan_portable = vksg::Request{}.specialize(0, std::uint32_t{128U});
inline constexpr vksg::Request sum_32 = vksg::Request{}.requireSize(32).sizeConstant(1).sizeConstant(3))"
                   R"(.specialize(2, 0.5F).specialize(4, std::int32_t{-3});
inline constexpr vksg::Request default_ = vksg::Request{}.sizeIn({16, 64}).preferSize(64).preferSize(16))"
                   R"(.entryPoint("main", VkShaderStageFlags{32});
inline constexpr vksg::Request clusters = vksg::Request{}.anySize().clampSize(24).guardedClusters())"
                   R"(.sizeConstant(7, vksg::IfAbsent::eIgnore);
)"));
    CHECK(run("verify --manifest project/shaders.toml").status == 0);
}

TEST_CASE_FIXTURE(Project, "The text has a row for each shader, with its fallbacks and exceptions") {
    const Output text = run("check --manifest project/shaders.toml");
    CHECK(text.out == "Shader         Sizes          Workgroup    Devices\n"
                      "scan           32..128, full  64 x 1 x 1   3 of 4   ok, 1 by scan_portable\n"
                      "scan_portable  any            64 x 1 x 1   4 of 4   ok, as a fallback\n"
                      "sum-32         32             32 x 32 x 1  1 of 4   ok, 3 excepted\n"
                      "default        16 or 64       128 x 1 x 1  3 of 4   ok, 1 excepted\n"
                      "clusters       any            64 x 1 x 1   3 of 4   ok, 1 excepted\n"
                      "\n"
                      "Left out: 1 device older than Vulkan 1.2.\n"
                      "5 of 5 shaders pass the subgroup and workgroup checks on 4 devices.\n");

    const Output gap = with(std::string{openChain} + " }");
    CHECK(contains(squeezed(gap.out), "1 of 3 fails on 1, 1 by b b 64 64 x 1 x 1 1 of 3 fails on 1, as a fallback"));
    CHECK(contains(gap.out, "  - maliG710\n"));
}

TEST_CASE_FIXTURE(Project, "verify's text says why a shader fails or is skipped") {
    const Output output = with(claiming("4..64") + "[shaders.b]\nfile = 'fence.spv'\nany = true", "verify");
    CHECK(contains(output.out, "is wrong somewhere in 4..64"));
    CHECK(contains(squeezed(output.out), "b skipped: only compute shaders can be run"));
}

TEST_CASE_FIXTURE(Project, "The header compiles, and has each value's exact bits") {
    write("project/shaders.toml", std::string{storedManifest} + R"(
        [shaders."all types"]
        file = "spirv/types.spv"
        spec = { 0 = true, 1 = -128, 2 = "18446744073709551615", 3 = -0.1, 4 = 0.1, 5 = 1e-300 }
        [shaders.NULL]
        file = "spirv/types.spv"
        spec = { 4 = "0x3F800000" }
        [shaders.SUM]
        file = "spirv/types.spv")");
    REQUIRE(run("check --manifest project/shaders.toml --header requests.hpp").status == 0);
    write("use.cpp", R"(#include "requests.hpp"
        constexpr auto values = shaders::all_types.constants();
        static_assert(values[0].bits == 1 && values[1].bits == 0x80 && values[1].bytes == 1);
        static_assert(values[2].bits == UINT64_MAX && values[3].bits == 0xAE66 && values[3].bytes == 2);
        static_assert(values[4].bits == 0x3DCCCCCD && std::bit_cast<double>(values[5].bits) == 1e-300);
        static_assert(shaders::NULL_.constants()[0].bits == 0x3F800000 && shaders::SUM.constants().empty());
        static_assert(shaders::default_.entryName() == "main");)");
    const Output compiler =
        shell("'" CXX "' -std=c++20 -fsyntax-only -Wall -Wextra -Wconversion -Werror " INCLUDES " use.cpp");
    INFO(compiler.err);
    CHECK(compiler.status == 0);
}

TEST_CASE_FIXTURE(Project, "A name that C++ cannot have is refused") {
    const Output clash =
        with("shaders = { a-b = { file = 'tile.spv' }, a_b = { file = 'tile.spv' } }", "check --header h");
    CHECK(clash.status == 2);
    CHECK(contains(clash.err, "Both would be a_b"));
    CHECK(with("[shaders.'a;int b']\nfile = 'tile.spv'", "check --header h").status == 2);
    CHECK_FALSE(std::filesystem::exists(path("h")));
}

TEST_CASE_FIXTURE(Project, "Neither a header nor a stamp takes the place of the user's file") {
    const std::string manifest = "shaders.a.file = 'tile.spv'";
    CHECK(with(manifest, "verify --stamp m.toml").status == 0);
    expectRefusal("check --manifest m.toml --header m.toml", "--header m.toml", "no generated header");
    CHECK(read(path("m.toml")) == manifest);
    for (const std::string name : {"first", "second"}) {
        CHECK(run("check --manifest m.toml --header h --namespace " + name).status == 0);
        CHECK(contains(read(path("h")), name));
    }
}

TEST_CASE_FIXTURE(Project, "A header that cannot be written whole leaves the old one, and its link and mode stay") {
    namespace fs = std::filesystem;
    write("m.toml", "shaders.a.file = 'tile.spv'");
    fs::create_directory(path("made"));
    fs::create_symlink("made/h", path("link"));
    const std::string command = "'" PROGRAM "' check --manifest m.toml --header link >/dev/null --namespace ";
    REQUIRE(shell(command + "first").status == 0);
    fs::permissions(path("made/h"), fs::perms::owner_all);
    const std::string old = read(path("made/h"));
    CHECK(shell("ulimit -f 0 && " + command + "second").status == 2);
    CHECK(read(path("made/h")) == old);
    CHECK(std::distance(fs::directory_iterator{path("made")}, {}) == 1);
    CHECK(shell(command + "second").status == 0);
    CHECK(contains(read(path("made/h")), "second"));
    CHECK(fs::status(path("made/h")).permissions() == fs::perms::owner_all);
}

TEST_CASE_FIXTURE(Project, "A device needs one shader of a chain of fallbacks") {
    const std::string chain = openChain;
    CHECK(with(chain + " }").status == 1);
    Json excuses;
    for (const Json& result : check("--manifest m.toml"))
        excuses.push_back(result["ok"] == true ? "ok" : result["excuse"]);
    CHECK(excuses == Json{"ok", "fallback", nullptr, "not-needed", "ok", nullptr});
    CHECK(with(chain + ", fallback = 'c' }\nc = { file = 'sum.spv', size = 16 }").status == 0);
    CHECK(with(chain + ", except = 'mobile' }").status == 0);
}

TEST_CASE_FIXTURE(Project, "Neither a fallback nor an exception excuses a missing claim") {
    CHECK(with("shaders.a = { file = 'sum.spv', fallback = 'b' }\nshaders.b.file = 'tile.spv'").status == 1);
    CHECK(with("shaders.a = { file = 'sum.spv', except = 'all' }").status == 1);
}

TEST_CASE_FIXTURE(Project, "An exception that is no longer needed is reported") {
    const Output output = with(
        "devices = ['nvidia', 'amdGcn']\nshaders.a = { file = 'sum.spv', size = 32, except = ['amdGcn', 'nvidia'] }");
    CHECK(output.status == 0);
    CHECK(contains(output.out, "\n\nNote: a no longer needs \"nvidia\" in its except list.\n\n"));
}

TEST_CASE_FIXTURE(Project, "Options replace the manifest's devices and its folder of shaders, and nothing else") {
    CHECK(check("--manifest project/shaders.toml --devices amdRdna").size() == 5);
    CHECK(check("--manifest project/shaders.toml --min-vulkan 1.4").size() == 5);
    CHECK(with("shaders.a.file = 'spirv/tile.spv'", "check --shader-folder project").status == 0);
    expectRefusal("check --manifest m.toml --size 32", "--size", "belongs in the manifest");
    expectRefusal("verify --manifest m.toml --groups 2", "--groups", "belongs in the manifest");
    expectRefusal("check --manifest m.toml sum.spv", "sum.spv", "not both");
}

TEST_CASE_FIXTURE(Project, "An unknown key or a wrong type is an error with its line") {
    const std::string shader = "[shaders.a]\nfile = 'sum.spv'\n";
    expectError("\ndevice = 'nvidia'\n" + shader, 2,
                "no key \"device\" here. The keys are shaders, devices, local and min-vulkan.");
    expectError("devices = []\n" + shader, 1, "one device or more");
    expectError("devices = ['radeon']\n" + shader, 1, "No such device");
    expectError("min-vulkan = 1.2\n" + shader, 1, "in quotes");
    expectError("[[shaders]]\nfile = 'sum.spv'", 1, "\"shaders\" must be a table");
    expectError("\n[shaders.a]\nsize = 32", 2, "has no \"file\"");
    const std::map<std::string, std::string> causes{{"size_constant = 0", "no key \"size_constant\""},
                                                    {"devices = 'nvidia'", "no key \"devices\""},
                                                    {"full = 'true'", "true or false"},
                                                    {"size = 32.0", "whole number"},
                                                    {"size = true", "whole number"},
                                                    {"size = 48", "power of two"},
                                                    {"size = []", "power of two"},
                                                    {"size = 16..128", "TOML"},
                                                    {"entry = 1", "a string"},
                                                    {"spec = [1, 2]", "a table"},
                                                    {"spec = { x = 1 }", "whole number"},
                                                    {"spec = { 0 = 2025-01-01 }", "a number"},
                                                    {"fallback = 'b'", "no shader \"b\""},
                                                    {"fallback = 'a'", "leads back"},
                                                    {"except = [1]", "a string"},
                                                    {"except = ['radeon']", "No device has the name"},
                                                    {"verify = 'no'", "a table, or false"},
                                                    {"verify = { group = 4 }", "no key \"group\""},
                                                    {"verify = { groups = true }", "whole number"}};
    for (const auto& [line, cause] : causes) expectError(shader + line, 3, cause);
    expectError({"\xFF\xFE#\0", 4}, 1, "UTF-8");
    write("m.toml", "");
    expectRefusal("check --manifest m.toml", "m.toml", "names no shader");
}

TEST_CASE_FIXTURE(Project, "A value that the shader cannot take is named with its shader's line") {
    const Output output = with("shaders.a.file = 'tile.spv'\nshaders.b = { file = 'tile.spv', spec = { 0 = 64.0 } }",
                               "check --json --devices nvidia");
    CHECK(output.status == 2);
    CHECK(contains(output.err, "m.toml:2: --spec 0=64.0: In tile.spv, that constant is an unsigned integer"));
    CHECK(Json::parse(output.out)[0]["ok"] == true);
}

TEST_CASE_FIXTURE(Project, "A BOM and CRLF change nothing") {
    const Json expected = check("--manifest project/shaders.toml");
    std::string text = "\xEF\xBB\xBF";
    for (const char letter : std::string_view{storedManifest}) text += letter == '\n' ? "\r\n" : std::string{letter};
    write("project/shaders.toml", text);
    CHECK(check("--manifest project/shaders.toml") == expected);
}

TEST_CASE_FIXTURE(Project, "verify holds each shader to its claim, and stamps only a pass") {
    const Output wrong = with(claiming("4..64"), "verify --json --stamp stamp");
    INFO(wrong.out, wrong.err);
    CHECK(wrong.status == 1);
    CHECK(Json::parse(wrong.out)[1]["report"]["ok"] == false);
    CHECK_FALSE(std::filesystem::exists(path("stamp")));

    CHECK(with(claiming("8..64"), "verify --stamp stamp").status == 0);
    CHECK(std::filesystem::exists(path("stamp")));
    for (const char* input : {"/m.toml", "/tile.spv", "/two_steps.spv", "/project/numbers.bin"})
        CHECK(contains(read(path("stamp.d")), input));

    const Output json = with(claiming("8..64") + "[shaders.b]\nfile = 'absent.spv'\nany = true", "verify --json");
    CHECK(json.status == 2);
    CHECK(contains(json.err, "m.toml:7: "));
    const Json results = Json::parse(json.out);
    CHECK(results[0]["outcome"] == "skipped");
    CHECK(results[1]["report"]["rightSizes"] == Json{8, 16, 32, 64});
    CHECK(results[2]["outcome"] == "no-answer");
}

TEST_CASE_FIXTURE(Project, "verify skips what it cannot run, but a pass needs a shader that ran") {
    const std::string skipped = "shaders.a = { file = 'sum.spv', any = true, verify = false }\n"
                                "shaders.b = { file = 'fence.spv', any = true }\n";
    write("m.toml", skipped);
    expectRefusal("verify --manifest m.toml", "m.toml", "Nothing would be verified");
    const Output output = with(skipped + "shaders.c = { file = 'tile.spv', verify = true }", "verify --json");
    CHECK(output.status == 0);
    CHECK(Json::parse(output.out)[1]["outcome"] == "skipped");
}

TEST_SUITE_END();
