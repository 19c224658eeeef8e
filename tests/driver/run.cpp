#include "cli/program.hpp"

#include <regex>
#include <vector>

namespace test {
namespace {

std::ptrdiff_t occurrences(const std::string& text, const std::string& pattern) {
    const std::regex wanted{pattern};
    return std::distance(std::sregex_iterator{text.begin(), text.end(), wanted}, std::sregex_iterator{});
}

struct Runs : Shell {
    /// Runs `vk-subgroup run`, with $DISPATCH for the program of dispatch.cpp, and expects that exit code and each
    /// pattern once in the report.
    // NOLINTNEXTLINE(modernize-use-nodiscard)
    Output expect(int status, const std::string& arguments, const std::vector<std::string>& patterns = {}) const {
        Output output = shell("export DISPATCH='" DISPATCH "'; '" PROGRAM "' run " + arguments);
        INFO(arguments, "\n", output.out, output.err);
        CHECK(output.status == status);
        for (const std::string& pattern : patterns) CHECK_MESSAGE(occurrences(output.err, pattern) == 1, pattern);
        return output;
    }
};

} // namespace

TEST_SUITE_BEGIN("run");

TEST_CASE_FIXTURE(Runs, "by default it runs as devices that span the behaviours, and as each width of them") {
    const Output output =
        expect(0, R"(-- "$DISPATCH" add.spv)",
               {"\nnvidia +passed +1 +none", "\namdGcn +passed", "\nintelUhd +passed", "\nintelUhd:16 +passed",
                "\nintelUhd:8 +passed", "\nadrenoTurnip +passed +1 +none\n$"});
    CHECK(occurrences(output.err, "running as") == 6);
}

TEST_CASE_FIXTURE(Runs, "a device runs once more for each width that a pipeline leaves open") {
    const auto runs = [&](const std::string& device, const std::string& words) {
        return occurrences(expect(0, "--device " + device + R"( -- "$DISPATCH" lanes.spv )" + words).err, "running as");
    };
    CHECK(runs("amdRdna", "") == 1);
    CHECK(runs("amdRdna", "vary") == 2);
    CHECK(runs("intelUhd", "require=16") == 1);
    CHECK(runs("intelUhd", "full") == 1);
    CHECK(runs("intelUhd", "vary full") == 3);
}

TEST_CASE_FIXTURE(Runs, "a fault names its shader and line, once for all devices, processes and threads") {
    expect(
        1,
        R"(--size 64 --device nvidia -- sh -c 'for i in 1 2 3; do "$DISPATCH" stray.spv threads name=scatter & done; wait')",
        {R"(stray\.comp:7 \(scatter\): out-of-bounds: )", R"(\| outputs\[4096u \+ gl_WorkGroupID\.x\] = 1u;)",
         "96 times, on nvidia and size 64", "\nsize 64 +passed +12 +1 out-of-bounds\n"});
}

TEST_CASE_FIXTURE(Runs, "a shader without a name or source lines is told by its size") {
    const std::string bytes = std::to_string(std::filesystem::file_size(path("stray-bare.spv")));
    expect(1, R"(--size 32 -- "$DISPATCH" stray-bare.spv)",
           {"\nthe shader of " + bytes + " bytes: out-of-bounds: .*instruction [0-9]+", "Compile the shaders with -g"});
}

TEST_CASE_FIXTURE(Runs, "faults outlive a crash, and a signal to stop") {
    expect(1, R"(--size 32 -- "$DISPATCH" stray.spv crash)", {"out-of-bounds: ", "signal 9 .* 1 +1 out-of-bounds"});
    const Output output = shell("mkfifo ready; '" PROGRAM "' run -- '" DISPATCH "' stray.spv hang >ready & "
                                "read -r hash <ready; kill $!; wait $!");
    INFO(output.err);
    CHECK(output.status == 1);
    CHECK(occurrences(output.err, "running as") == 1);
    CHECK(occurrences(output.err, "\nnvidia +signal 15 .* 1 +1 out-of-bounds") == 1);
}

TEST_CASE_FIXTURE(Runs, "allowed faults, notes and robust access do not fail") {
    expect(0, R"(--size 32 --allow out-of-bounds -- "$DISPATCH" stray.spv)", {"none, 1 allowed"});
    expect(1, R"(--size 32 --allow race -- "$DISPATCH" stray.spv)");
    expect(0, R"(--size 32 -- "$DISPATCH" stray.spv robust)", {" none\n"});
    expect(0, R"(--size 8 -- "$DISPATCH" neighbour.spv)", {R"(race \(note\): )", "none, 1 note"});
    expect(1, R"(--size 8 --strict -- "$DISPATCH" neighbour.spv)", {" 1 race\n"});
    expect(1, R"(--size 1 -- "$DISPATCH" neighbour.spv)", {" 2 race, 1 undefined\n"});
}

TEST_CASE_FIXTURE(Runs, "an invalid stage is a fault, and still runs") {
    expect(1, R"(--device amdGcn -- env -u VKSG_VALIDATE "$DISPATCH" lanes.spv require=32)",
           {"the shader of [0-9]+ bytes: invalid: .*-0276", "passed +1 +1 invalid"});
    expect(1, R"(--device nvidia -- env -u VKSG_VALIDATE "$DISPATCH" add.spv full)", {"-02759"});
    expect(0, R"(--device nvidia --allow invalid -- env -u VKSG_VALIDATE "$DISPATCH" add.spv full)");
    write("empty.spv", "text");
    expect(1, R"(--device nvidia -- env -u VKSG_VALIDATE "$DISPATCH" empty.spv)", {"invalid: No pipeline can be made"});
}

TEST_CASE_FIXTURE(Runs, "a dispatch past the device's limits is a fault, and does not run") {
    expect(1, R"(--size 32 -- env -u VKSG_VALIDATE "$DISPATCH" add.spv groups=4000000000)",
           {"invalid: A dispatch has 4000000000 workgroups along x", "exit code 3 +0 +1 invalid"});
}

TEST_CASE_FIXTURE(Runs, "a workgroup that passes the step limit loses the device") {
    const Output output = expect(1, R"(--size 32 --max-steps 10 -- "$DISPATCH" lanes.spv)",
                                 {"exit code 3 +1 +1 endless", "raise --max-steps"});
    CHECK(output.out == "VkResult -4\n");
}

TEST_CASE_FIXTURE(Runs, "a program that needs what the device lacks is told so in one line") {
    expect(1, R"(-- env -u VKSG_VALIDATE "$DISPATCH" add.spv image)",
           {"refused: The program uses VkFormat 157, which a simulated device lacks.\n"});
    expect(1, R"(-- env -u VKSG_VALIDATE "$DISPATCH" image.spv)",
           {"refused: No pipeline can be made of .*[Ii]mage", "\nnvidia .*not checked, 1 refused"});
    expect(1, R"(-- "$DISPATCH" add.spv window)", {"No dispatch ran: .* has no graphics, images or windows.\n"});
}

TEST_CASE_FIXTURE(Runs, "a command that fails or checks nothing is no pass") {
    expect(2, "-- true", {"No dispatch ran: the command did not load", "\nnvidia +passed +0 +not checked"});
    expect(1, R"(--size 8 -- sh -c '"$DISPATCH" add.spv; exit 7')", {"exit code 7 +1 +none"});
    expect(2, R"(--size 8 --size 16 -- sh -c '[ "$VK_SUBGROUP_DEVICE" = 8 ] || "$DISPATCH" add.spv')");
    expect(2, "-- ./absent", {R"(\./absent: It cannot be started: No such file)"});
}

TEST_CASE_FIXTURE(Runs, "arguments, input, output and the environment pass through") {
    write("input", "typed");
    CHECK(expect(2, R"(--size 8 -- printf '%s|' --size '[a,b]' '' -- 'x  y' --help '"q"')").out ==
          R"(--size|[a,b]||--|x  y|--help|"q"|)");
    CHECK(expect(2, "--size 8 -- cat <input").out == "typed");
    const std::string others = "env | grep -Ev '^(_|VK_DRIVER_FILES|VK_ICD_FILENAMES|VK_SUBGROUP_[A-Z]+)=' | sort";
    CHECK(shell("'" PROGRAM "' run --size 8 -- " + others).out == shell(others).out);
}

TEST_CASE_FIXTURE(Runs, "a shader's names cannot steer the terminal or split the report") {
    const Output output = expect(1, R"sh(--size 32 -- "$DISPATCH" stray.spv "name=$(printf 'a\033[2J"\n\\ä')")sh");
    CHECK(contains(output.err, R"((a?[2J"?\ä): out-of-bounds)"));
}

TEST_CASE_FIXTURE(Runs, "bad options are refused before anything runs") {
    expectRefusal("run --device amd -- true", "--device amd", "amdGcn");
    expectRefusal("run --size 48 -- true", "--size", "power of two");
    expectRefusal("run --allow differs -- true", "--allow differs", "out-of-bounds");
    expectRefusal("run --max-steps 1e9 -- true", "--max-steps 1e9", "whole number");
    expectRefusal("run --size 8", "No command", "--");
}

TEST_CASE_FIXTURE(Runs, "an installed package that has moved finds its driver, which also works alone") {
    REQUIRE(shell(INSTALL " --prefix old && mv old 'new place'").status == 0);
    const Output moved = shell("ln -s new*/bin/vk-subgroup link && ./link run --size 64 -- "
                               "sh -c 'echo \"$VK_DRIVER_FILES\"; \"" DISPATCH "\" add.spv'");
    INFO(moved.err);
    CHECK(moved.status == 0);
    CHECK(contains(moved.out, "/new place/"));

    const Output alone =
        shell("VK_DRIVER_FILES=$(find \"$PWD\" -name vk_subgroup_icd.json) VK_SUBGROUP_DEVICE=amdGcn '" DISPATCH
              "' stray.spv threads");
    CHECK(alone.status == 0);
    CHECK(occurrences(alone.err, "vk-subgroup: .*stray.comp:7: out-of-bounds: ") == 1);

    const Output broken = shell("find . -name vk_subgroup_icd.json -delete; ./link run -- true");
    CHECK(broken.status == 2);
    CHECK(contains(broken.err, "The simulated driver is missing"));
}

TEST_SUITE_END();

TEST_SUITE_BEGIN("twins");

// `differs` needs two runs to compare, and `run` leaves comparing to the program.
TEST_CASE_FIXTURE(Runs, "run and verify find the same kinds of fault in each twin at each size") {
    std::size_t twins = 0;
    std::size_t faulty = 0;
    for (const auto& entry : std::filesystem::directory_iterator{WORK "/twins"}) {
        const std::string file = "'" + entry.path().string() + "'";
        const Json verified = Json::parse(
            run("verify --json --groups 4 --buffer 0=random:16384 --buffer 1=zero:16384 --max-steps 2000000 " + file)
                .out);
        const Output ran =
            shell("env -u VKSG_VALIDATE '" PROGRAM "' run --size 1..128 --max-steps 2000000 -- '" DISPATCH "' " + file);
        INFO(file, "\n", ran.err);
        bool anyFault = false;
        for (const Json& size : verified.at("sizes")) {
            const std::string row = "\nsize " + size.at("size").dump() + " [^\n]* ";
            for (const std::string kind : {"out-of-bounds", "undefined", "race", "barrier", "cluster", "endless"}) {
                const bool found =
                    std::ranges::any_of(size.at("faults"), [&](const Json& fault) { return fault.at("kind") == kind; });
                CHECK_MESSAGE(occurrences(ran.err, row + kind) == (found ? 1 : 0), row, kind);
                anyFault = anyFault || found;
            }
        }
        CHECK(ran.status == (anyFault ? 1 : 0));
        ++twins;
        faulty += anyFault ? 1 : 0;
    }
    CHECK(twins >= 24);
    CHECK(faulty >= 6);
}

TEST_SUITE_END();

} // namespace test
