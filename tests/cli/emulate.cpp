#include "program.hpp"

using namespace test;

TEST_SUITE_BEGIN("emulate");

TEST_CASE_FIXTURE(Shell, "check says where emulation helps, and --emulate uses it") {
    CHECK(contains(message(on(check("sum.spv --size 32 --full"), "AMD GCN (RADV)")), "--emulate"));
    CHECK_FALSE(contains(message(on(check("sum.spv --size 32 --full --spec 0=48"), "AMD GCN (RADV)")), "--emulate"));

    const Json results = check("sum.spv --size 32 --full --emulate");
    CHECK(std::ranges::all_of(results, [](const Json& result) { return result.value("minSize", 0) == 32; }));
    CHECK(on(results, "NVIDIA GeForce RTX 4090")["emulation"].is_null());
    CHECK(on(results, "AMD GCN (RADV)")["emulation"] ==
          Json{{"method", "split"}, {"hardwareSize", 64}, {"sharedMemory", 0}});
    CHECK(on(results, "Mali-G710")["emulation"] ==
          Json{{"method", "join"}, {"hardwareSize", 16}, {"sharedMemory", 40}});
    CHECK(outcome(check("nv_matrix.spv --size 64 --emulate --devices nvidia")[0]) == "cannot-emulate");
}

TEST_CASE_FIXTURE(Shell, "emulate writes a module that the device takes as its plan says") {
    const Output written = run("emulate sum.spv --size 32 --full --spec 0=96 --devices maliG710 -o out.spv --json");
    REQUIRE(written.status == 0);
    CHECK(Json::parse(written.out) == check("sum.spv --size 32 --full --spec 0=96 --devices maliG710 --emulate")[0]);
    const Json native = check("out.spv --size 16 --full --devices maliG710")[0];
    CHECK(outcome(native) == "16..16 full-flag");
    CHECK(native["workgroup"] == Json{96, 1, 1});

    const std::string text =
        squeezed(run("emulate sum.spv --size 16 --size-constant 0 --devices amdRdna -o out.spv").out);
    CHECK(contains(text, "a required size of 32 and require-full"));
    CHECK(contains(text, "Set constant 0 to 16."));
}

TEST_CASE_FIXTURE(Shell, "emulate copies a shader that needs none, and writes nothing for one that is rejected") {
    CHECK(run("emulate sum.spv --size 32 --devices nvidia -o out.spv").status == 0);
    CHECK(run("emulate sum.spv --size 32 --full --spec 0=48 --devices amdGcn -o out.spv").status == 1);
    CHECK(run("emulate sum.spv --devices amdGcn -o out.spv").status == 1);
    CHECK(read(path("out.spv")) == read(path("sum.spv")));

    expectRefusal("emulate sum.spv --size 32 --devices nvidia,amdGcn -o out.spv", "one device", "AMD GCN");
    expectRefusal("emulate sum.spv --size 32 -o out.spv", "emulate", "--devices");
    expectRefusal("emulate sum.spv --size 32 --devices nvidia", "emulate", "-o");
    expectRefusal("emulate sum.spv --size 32 --devices nvidia -o absent/out.spv", "absent/out.spv", "");
}

TEST_CASE_FIXTURE(Shell, "A manifest's emulate reaches the check and the generated request") {
    write("m.toml", "[shaders.sum]\nfile = 'sum.spv'\nsize = 32\nemulate = true\n");
    REQUIRE(run("check --manifest m.toml --header requests.hpp").status == 0);
    write("use.cpp", R"(#include "requests.hpp"
        constexpr vksg::EmulatingRequest sum = shaders::sum;
        static_assert(sum.request.terms().accepted() == vksg::SizeSet{32});)");
    const Output compiler = shell("'" CXX "' -std=c++20 -fsyntax-only " INCLUDES " use.cpp");
    CHECK_MESSAGE(compiler.status == 0, compiler.err);
}

TEST_SUITE_END();
