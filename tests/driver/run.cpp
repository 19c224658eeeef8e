#include "runs.hpp"

namespace test {

TEST_SUITE_BEGIN("run");

TEST_CASE_FIXTURE(Runs, "by default it runs as devices that span the behaviours, and as each width of them") {
    const Output output = expect(0, R"(-- "$DISPATCH" add.spv)",
                                 {"\nNo fault was found in 7 runs.\n", "\nnvidia +passed +1 +none", "\namdGcn +passed",
                                  "\nintelUhd +passed", "\nintelUhd:16 +passed", "\nintelUhd:8 +passed",
                                  "\nadrenoTurnip +passed", "\nadrenoTurnip:64 +passed +1 +none\n$"});
    CHECK(occurrences(output.err, "running as") == 7);
    expect(0, R"(--device amdGcn,maliG52 -- "$DISPATCH" add.spv)", {"in 2 runs", "\nmaliG52 +passed"});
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
         "96 times, in every run", "\nsize 64 +passed +12 +1 out-of-bounds\n"});
}

TEST_CASE_FIXTURE(Runs,
                  "without a name or source lines, a fault has its module's size, its binding and its instruction") {
    const std::string bytes = std::to_string(std::filesystem::file_size(path("stray-bare.spv")));
    expect(1, R"(--size 32 -- "$DISPATCH" stray-bare.spv)",
           {"\ninstruction [0-9]+.*the shader of " + bytes + " bytes.*: out-of-bounds: .*binding ?1", R"(\| OpStore )",
            "Compile the shaders with -g"});
}

TEST_CASE_FIXTURE(Runs,
                  "the answer comes first, then the faults that the command never got past, and notes are counted") {
    const std::string script = R"("$DISPATCH" add.spv groups=5000; "$DISPATCH" harmless.spv; )"
                               R"([ "$VK_SUBGROUP_DEVICE" = 8 ] || ! "$DISPATCH" stray.spv)";
    const Output output =
        expect(1, "--size 8,16 -- sh -c '" + script + "'",
               {"\nThe command failed on size 16.\nFound [0-9] faults, the likeliest cause first.\n\n.*stray.comp:7",
                "Not shown: 1 note", "add --allow out-of-bounds@stray.comp:7"});
    CHECK(contains(output.err, "add.comp:9"));
    CHECK(!contains(output.err, "harmless.comp"));
}

TEST_CASE_FIXTURE(Runs, "--json takes standard output, and says what the text does") {
    const Output output = expect(
        1, R"(--json --size 8 --allow race@absent.comp:3 -- sh -c 'echo noise; "$DISPATCH" stray.spv name=scatter')",
        {"noise"});
    const Json report = Json::parse(output.out);
    CHECK(report.at("outcome") == "wrong");
    CHECK(report.at("runs") == Json::parse(R"([{"name": "size 8", "outcome": "wrong", "exitCode": 0, "signal": null,
                                                "dispatches": 1, "unchecked": null}])"));
    REQUIRE(report.at("faults").size() == 1);
    const Json& fault = report.at("faults").front();
    CHECK(Json{fault.at("kind"), fault.at("line"), fault.at("count"), fault.at("shaders"), fault.at("runs")} ==
          Json::parse(R"(["out-of-bounds", 7, 4, ["scatter"], ["size 8"]])"));
    CHECK(report.at("needlessWaivers") == Json::array({"race@absent.comp:3"}));
    CHECK(Json::parse(expect(2, "--json --size 8 -- true").out).at("outcome") == "no-answer");
}

TEST_CASE_FIXTURE(Runs, "faults outlive a crash") {
    expect(1, R"(--size 32 -- "$DISPATCH" stray.spv crash)", {"out-of-bounds: ", "signal 9 .* 1 +1 out-of-bounds"});
}

TEST_CASE_FIXTURE(Runs, "a signal to stop gives what was found so far, exit code 2, and leaves no file") {
    const std::string script = "; ulimit -c 0; mkfifo $S; mkdir -p temp; TMPDIR=temp env --default-signal '" PROGRAM
                               "' run -- '" DISPATCH "' stray.spv hang >$S & read -r hash <$S; kill -$S $!; wait $!";
    for (const std::string signal : {"S=INT", "S=QUIT", "S=TERM", "S=HUP"}) {
        const Output output = shell(signal + script);
        INFO(signal, output.err);
        CHECK(output.status == 2);
        CHECK(occurrences(output.err, "running as") == 1);
        CHECK(occurrences(output.err, "\nnvidia +interrupted +1 +1 out-of-bounds") == 1);
        CHECK(std::filesystem::is_empty(path("temp")));
    }
}

TEST_CASE_FIXTURE(Runs, "no fault is lost to a process that can write no file, or that cannot reach us") {
    expect(1, R"(--size 32 -- sh -c 'ulimit -f 0; env -u VKSG_VALIDATE "$DISPATCH" stray.spv >/dev/null')",
           {"passed +1 +1 out-of-bounds"});
    expect(2,
           R"(--size 32 -- sh -c 'VK_SUBGROUP_REPORT=/absent/socket "$DISPATCH" stray.spv 2>&1 | grep -m1 cannot >&2')",
           {"cannot report to `vk-subgroup run`", "passed +0 +not checked"});
}

TEST_CASE_FIXTURE(Runs, "a process that outlives the command is heard out for a while, and then named") {
    expect(1, R"(--size 32 -- sh -c '"$DISPATCH" add.spv; (sleep 0.1; env -u VKSG_VALIDATE "$DISPATCH" stray.spv) &')",
           {"passed +2 +1 out-of-bounds"});
    expect(2, R"(--size 32 -- sh -c '"$DISPATCH" add.spv; sleep 60 & echo $! >id')", {"ended before sleep, whose"});
    CHECK(shell("kill $(cat id)").status == 0);
}

TEST_CASE_FIXTURE(Runs, "TMPDIR may be empty or long, and a bad one is named") {
    const std::string run = " '" PROGRAM "' run --size 8 -- '" DISPATCH "' add.spv";
    const std::string longName(200, 'x');
    CHECK(shell("TMPDIR=" + run).status == 0);
    CHECK(shell("mkdir " + longName + "; TMPDIR=" + longName + run).status == 0);
    const Output output = shell("TMPDIR=absent" + run);
    CHECK(output.status == 2);
    CHECK(contains(output.err, "absent: No temporary socket can be made here"));
}

TEST_CASE_FIXTURE(Runs, "allowed faults, notes and robust access do not fail") {
    for (const std::string waiver : {"out-of-bounds", "stray.comp:7", "out-of-bounds@scatter"}) {
        const Output output =
            expect(0, "--size 32 --allow " + waiver + R"( -- "$DISPATCH" stray.spv name=scatter)", {"none, 1 allowed"});
        CHECK(!contains(output.err, "Nothing needed"));
    }
    expect(1, R"(--size 32 --allow race -- "$DISPATCH" stray.spv)", {"Nothing needed --allow race,"});
    expect(1, R"(--size 32 --allow out-of-bounds@stray.comp:8 -- "$DISPATCH" stray.spv)", {"Nothing needed"});
    expect(1, R"(--size 32 --allow out-of-bounds@a -- sh -c 'for n in a b; do "$DISPATCH" stray.spv name=$n; done')",
           {R"(stray.comp:7 \(b\))", "1 out-of-bounds, 1 allowed"});
    expect(0, R"(--size 32 -- "$DISPATCH" stray.spv robust)", {" none\n"});
    expect(0, R"(--size 8 -- "$DISPATCH" harmless.spv)", {"none, 1 note"});
    expect(1, R"(--size 8 --strict -- "$DISPATCH" harmless.spv)", {"harmless.comp:[0-9]+: race: ", " 1 race\n"});
}

TEST_CASE_FIXTURE(Runs, "nullDescriptor and maintenance8 excuse what they define, once they are enabled") {
    const std::string command = R"(--size 8 -- env -u VKSG_VALIDATE "$DISPATCH" )";
    expect(1, command + "unbound.spv", {" 1 out-of-bounds\n"});
    expect(0, command + "unbound.spv lenient");
    expect(1, command + "remainder.spv", {" 1 undefined\n"});
    expect(0, command + "remainder.spv lenient");
}

TEST_CASE_FIXTURE(Runs, "an invalid stage is a fault, and still runs") {
    expect(1, R"(--device amdGcn -- env -u VKSG_VALIDATE "$DISPATCH" lanes.spv require=32)",
           {"the shader of [0-9]+ bytes: invalid: .*-0276", "passed +1 +1 invalid"});
    expect(1, R"(--device nvidia -- env -u VKSG_VALIDATE "$DISPATCH" add.spv full)", {"-02759"});
    expect(0, R"(--device nvidia --allow invalid -- env -u VKSG_VALIDATE "$DISPATCH" add.spv full)");
    const Output output =
        expect(1, R"(--device intelUhd -- env -u VKSG_VALIDATE "$DISPATCH" lanes.spv require=16 plain)",
               {"invalid: .*subgroupSizeControl.*-02755"});
    CHECK(!contains(output.err, "DeviceSetup"));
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
    expect(1, R"(--size 8 -- env -u VKSG_VALIDATE "$DISPATCH" add.spv draw)",
           {"refused: The program calls vkCmdDraw, but a simulated device cannot draw.\n", "not checked, 1 refused"});
    expect(1, R"(--size 8 -- "$DISPATCH" add.spv window)",
           {"VK_KHR_surface", "created no instance. It may need a window"});
    expect(1, R"(--size 8 -- env -u VKSG_VALIDATE "$DISPATCH" add.spv extension=VK_KHR_ray_query)",
           {"VK_KHR_ray_query", "created an instance and no device"});
}

TEST_CASE_FIXTURE(Runs, "a command that fails or checks nothing is no pass") {
    expect(2, "-- true", {"The command did not load", "\nnvidia +passed +0 +not checked"});
    expect(1, R"(--size 8 -- sh -c '"$DISPATCH" add.spv; exit 7')", {"exit code 7 +1 +none"});
    expect(2, R"(--size 8 --size 16 -- sh -c '[ "$VK_SUBGROUP_DEVICE" = 8 ] || "$DISPATCH" add.spv')");
    expect(2, R"(--size 8 --allow endless --max-steps 10 -- sh -c '"$DISPATCH" lanes.spv; true')",
           {"The device was lost"});
    expect(2, "-- ./absent", {R"(\./absent: It cannot be started: No such file)"});
}

TEST_CASE_FIXTURE(Runs, "arguments, input, output and the environment pass through") {
    write("input", "typed");
    CHECK(expect(2, R"(--size 8 -- printf '%s|' --size '[a,b]' '' -- 'x  y' --help '"q"')").out ==
          R"(--size|[a,b]||--|x  y|--help|"q"|)");
    CHECK(expect(2, "--size 8 -- cat <input").out == "typed");
    const std::string others =
        "env | grep -Ev '^(_|VK_DRIVER_FILES|VK_ICD_FILENAMES|VK_LOADER_DEBUG|VK_SUBGROUP_[A-Z]+)=' | sort";
    CHECK(shell("'" PROGRAM "' run --size 8 -- " + others).out == shell(others).out);
}

TEST_CASE_FIXTURE(Runs, "a shader's names cannot steer the terminal or split the report") {
    const Output output = expect(1, R"sh(--size 32 -- "$DISPATCH" stray.spv "name=$(printf 'a\033[2J"\n\\ä')")sh");
    CHECK(contains(output.err, R"((a?[2J"?\ä): out-of-bounds)"));
}

TEST_CASE_FIXTURE(Runs, "bad options are refused before anything runs") {
    expectRefusal("run --device amd -- true", "--device amd", "amdGcn");
    expectRefusal("run --device nvidia, -- true", "--device", "no such device");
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
