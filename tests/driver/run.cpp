#include "runs.hpp"

namespace test {

TEST_SUITE_BEGIN("run");

TEST_CASE_FIXTURE(Runs, "by default it runs as devices that span the behaviours, and as each width of them") {
    const Json runs = report(0, R"(-- "$DISPATCH" add.spv)").at("runs");
    CHECK(column(runs, "name") ==
          Json{"nvidia", "amdGcn", "intelUhd", "intelUhd:16", "intelUhd:8", "adrenoTurnip", "adrenoTurnip:64"});
    CHECK(column(runs, "dispatches") == Json(7, 1));
    expect(0, R"(--device amdGcn,maliG52 -- "$DISPATCH" add.spv)",
           {"\nNo fault was found in 2 runs.\n", "\nmaliG52 +passed +1 +none\n$"});
}

TEST_CASE_FIXTURE(Runs, "a device runs once more for each width that a pipeline leaves open") {
    const auto runs = [&](const std::string& device, const std::string& words) {
        return report(0, "--device " + device + R"( -- "$DISPATCH" lanes.spv )" + words).at("runs").size();
    };
    CHECK(runs("amdRdna", "") == 1);
    CHECK(runs("amdRdna", "vary") == 2);
    CHECK(runs("intelUhd", "require=16") == 1);
    CHECK(runs("intelUhd", "full") == 1);
    CHECK(runs("intelUhd", "vary full") == 3);
}

TEST_CASE_FIXTURE(Runs, "the text names a fault's shader and line, once for all devices, processes and threads") {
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
                                                "stopped": null, "dispatches": 1, "unchecked": null}])"));
    REQUIRE(report.at("faults").size() == 1);
    const Json& fault = report.at("faults").front();
    CHECK(Json{fault.at("kind"), fault.at("line"), fault.at("count"), fault.at("shaders"), fault.at("runs")} ==
          Json::parse(R"(["out-of-bounds", 7, 4, ["scatter"], ["size 8"]])"));
    CHECK(report.at("needlessWaivers") == Json::array({"race@absent.comp:3"}));
    CHECK(Json::parse(expect(2, "--json --size 8 -- true").out).at("outcome") == "no-answer");
}

TEST_CASE_FIXTURE(Runs, "a relaxed atomic does not excuse a race between workgroups") {
    CHECK(faultsOf(report(1, R"(--size 32 -- "$DISPATCH" compact.spv)")) == "race@10");
    CHECK(faultsOf(report(0, R"(--size 32 -- "$DISPATCH" compact.spv groups=1)")) == "");
}

TEST_CASE_FIXTURE(Runs, "faults outlive a crash") {
    const Json crashed = report(1, R"(--size 32 -- "$DISPATCH" stray.spv crash)");
    CHECK(faultsOf(crashed) == "out-of-bounds@7");
    CHECK(crashed.at("runs").at(0).at("signal") == 9);
}

TEST_CASE_FIXTURE(Runs, "no fault is lost to a process that can write no file, or that cannot reach us") {
    CHECK(faultsOf(report(
              1, R"(--size 32 -- sh -c 'ulimit -f 0; env -u VKSG_VALIDATE "$DISPATCH" stray.spv >/dev/null')")) ==
          "out-of-bounds@7");
    expect(2,
           R"(--size 32 -- sh -c 'VK_SUBGROUP_REPORT=/absent/socket "$DISPATCH" stray.spv 2>&1 | grep -m1 cannot >&2')",
           {"/absent/socket"});
}

TEST_CASE_FIXTURE(Runs, "a process that outlives the command may report for a while, and is then named") {
    CHECK(
        faultsOf(report(
            1,
            R"(--size 32 -- sh -c '"$DISPATCH" add.spv; (sleep 0.1; env -u VKSG_VALIDATE "$DISPATCH" stray.spv) &')")) ==
        "out-of-bounds@7");
    expect(2, R"(--size 32 -- sh -c '"$DISPATCH" add.spv; sleep 60 & echo $! >id')", {"sleep"});
    CHECK(shell("kill $(cat id)").status == 0);
}

TEST_CASE_FIXTURE(Runs, "TMPDIR may be empty or long, and a bad one is named") {
    const std::string run = " '" PROGRAM "' run --size 8 -- '" DISPATCH "' add.spv";
    const std::string longName(200, 'x');
    CHECK(shell("TMPDIR=" + run).status == 0);
    CHECK(shell("mkdir " + longName + "; TMPDIR=" + longName + run).status == 0);
    const Output output = shell("TMPDIR=absent" + run);
    CHECK(output.status == 2);
    CHECK(contains(output.err, "absent: "));
}

TEST_CASE_FIXTURE(Runs, "allowed faults and notes do not fail") {
    for (const std::string waiver : {"out-of-bounds", "stray.comp:7", "out-of-bounds@scatter"}) {
        const Json allowed = report(0, "--size 32 --allow " + waiver + R"( -- "$DISPATCH" stray.spv name=scatter)");
        CHECK(column(allowed.at("notes"), "allowed") == Json::array({true}));
        CHECK(allowed.at("needlessWaivers").empty());
    }
    for (const std::string waiver : {"race", "out-of-bounds@stray.comp:8"})
        CHECK(report(1, "--size 32 --allow " + waiver + R"( -- "$DISPATCH" stray.spv)").at("needlessWaivers") ==
              Json::array({waiver}));
    const Json oneOfTwo = report(
        1, R"(--size 32 --allow out-of-bounds@a -- sh -c 'for n in a b; do "$DISPATCH" stray.spv name=$n; done')");
    CHECK(column(oneOfTwo.at("faults"), "shaders").dump() == R"([["b"]])");
    CHECK(faultsOf(report(0, R"(--size 8 -- "$DISPATCH" harmless.spv)"), "notes") == "race@8");
    CHECK(faultsOf(report(1, R"(--size 8 --strict -- "$DISPATCH" harmless.spv)")) == "race@8");
}

TEST_CASE_FIXTURE(Runs, "each kind of buffer has the robustness that the pipeline or else the device gives it") {
    // Line 9 reads past a uniform buffer, and line 10 past a storage buffer. The behaviours are Vulkan's numbers:
    // 0 for the device's default, 1 for none, 2 for robustBufferAccess and 3 for robustBufferAccess2.
    const auto faults = [&](int status, const std::string& words) {
        return faultsOf(
            report(status, R"(--size 8 -- env -u VKSG_VALIDATE "$DISPATCH" overread.spv groups=1 words=4 )" + words));
    };
    CHECK(faults(1, "") == "out-of-bounds@9 out-of-bounds@10");
    CHECK(faults(1, "robust") == "out-of-bounds@9 out-of-bounds@10");
    CHECK(faults(0, "robust2") == "");
    CHECK(faults(1, "uniform=3") == "out-of-bounds@10");
    CHECK(faults(1, "storage=3") == "out-of-bounds@9");
    CHECK(faults(1, "robust2 uniform=1") == "out-of-bounds@9");
    CHECK(faults(1, "robust2 storage=2") == "out-of-bounds@10");
    // With robustBufferAccess alone, what is read is undefined, but a write past the end is only a note.
    const std::string stray = R"(--size 8 -- env -u VKSG_VALIDATE "$DISPATCH" stray.spv )";
    for (const char* words : {"robust", "storage=2", "robust2 storage=2"})
        CHECK(faultsOf(report(0, stray + words), "notes") == "out-of-bounds@7");
    CHECK(faultsOf(report(1, stray + "robust storage=1")) == "out-of-bounds@7");
}

TEST_CASE_FIXTURE(Runs, "nullDescriptor and maintenance8 excuse what they define, once they are enabled") {
    const std::string command = R"(--size 8 -- env -u VKSG_VALIDATE "$DISPATCH" )";
    CHECK(faultsOf(report(1, command + "unbound.spv")) == "out-of-bounds@8");
    expect(0, command + "unbound.spv lenient");
    CHECK(faultsOf(report(1, command + "remainder.spv")) == "undefined@7");
    expect(0, command + "remainder.spv lenient");
}

TEST_CASE_FIXTURE(Runs, "an invalid stage is a fault that names its VUID, and still runs") {
    const auto expectInvalid = [&](const std::string& device, const std::string& words, const std::string& vuid) {
        const Json invalid = report(1, "--device " + device + R"( -- env -u VKSG_VALIDATE "$DISPATCH" )" + words);
        CHECK(faultsOf(invalid) == "invalid");
        CHECK(contains(invalid.dump(), vuid));
        CHECK(!contains(invalid.dump(), "DeviceSetup")); // The program may not use the library.
        CHECK(invalid.at("runs").at(0).at("dispatches") == 1);
    };
    expectInvalid("amdGcn", "lanes.spv require=32", "-0276");
    expectInvalid("nvidia", "add.spv full", "-02759");
    expectInvalid("intelUhd", "lanes.spv require=16 plain", "-02755");
    expect(0, R"(--device nvidia --allow invalid -- env -u VKSG_VALIDATE "$DISPATCH" add.spv full)");
    write("empty.spv", "text");
    CHECK(faultsOf(report(1, R"(--device nvidia -- env -u VKSG_VALIDATE "$DISPATCH" empty.spv)")) == "invalid");
}

TEST_CASE_FIXTURE(Runs, "a dispatch past the device's limits is a fault, and does not run") {
    const Json invalid = report(1, R"(--size 32 -- env -u VKSG_VALIDATE "$DISPATCH" add.spv groups=4000000000)");
    CHECK(faultsOf(invalid) == "invalid");
    CHECK(invalid.at("runs").at(0).at("dispatches") == 0);
}

TEST_CASE_FIXTURE(Runs, "a workgroup that passes the step limit loses the device") {
    const Output output =
        expect(1, R"(--size 32 --max-steps 10 -- "$DISPATCH" lanes.spv)", {"1 endless", "--max-steps"});
    CHECK(output.out == "VkResult -4\n");
}

TEST_CASE_FIXTURE(Runs, "a program that needs what the device lacks is told so in one line") {
    expect(1, R"(-- env -u VKSG_VALIDATE "$DISPATCH" add.spv image)",
           {"\nrefused: The program uses VkFormat 157, which a simulated device lacks.\n"});
    expect(1, R"(--size 8 -- env -u VKSG_VALIDATE "$DISPATCH" add.spv draw)",
           {"\nrefused: The program calls vkCmdDraw, but a simulated device cannot draw.\n", "not checked, 1 refused"});
    expect(1, R"(--size 8 -- "$DISPATCH" add.spv window)",
           {"VK_KHR_surface", "created no instance. It may need a window"});
    expect(1, R"(--size 8 -- env -u VKSG_VALIDATE "$DISPATCH" add.spv extension=VK_KHR_ray_query)",
           {"VK_KHR_ray_query", "created an instance and no device"});
}

TEST_CASE_FIXTURE(Runs, "a command that fails or checks nothing is no pass") {
    CHECK(column(report(2, "--size 8 -- true").at("runs"), "dispatches") == Json::array({0}));
    CHECK(report(1, R"(--size 8 -- sh -c '"$DISPATCH" add.spv; exit 7')").at("runs").at(0).at("exitCode") == 7);
    expect(2, R"(--size 8 --size 16 -- sh -c '[ "$VK_SUBGROUP_DEVICE" = 8 ] || "$DISPATCH" add.spv')");
    expect(2, R"(--size 8 --allow endless --max-steps 10 -- sh -c '"$DISPATCH" lanes.spv; true')");
    expect(2, "-- ./absent", {R"(\./absent: )"});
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
    const Output output =
        expect(1, R"sh(--size 32 -- "$DISPATCH" stray.spv "name=$(printf 'a\033[2J"\n\\ä\342\200\256')")sh");
    CHECK(contains(output.err, R"((a?[2J"?\ä<U+202E>): out-of-bounds)"));
}

TEST_CASE_FIXTURE(Runs, "bad options are refused before anything runs") {
    expectRefusal("run --device amd -- true", "--device amd", "amdGcn");
    expectRefusal("run --device nvidia, -- true", "--device", "no such device");
    expectRefusal("run --size 48 -- true", "--size", "power of two");
    expectRefusal("run --allow differs -- true", "--allow differs", "out-of-bounds");
    expectRefusal("run --max-steps 1e9 -- true", "--max-steps 1e9", "whole number");
    for (const std::string seconds : {"0", "nan", "1m"})
        expectRefusal("run --timeout " + seconds + " -- true", "--timeout " + seconds, "seconds");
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
    CHECK(contains(broken.err, "vk_subgroup_icd.json"));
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
