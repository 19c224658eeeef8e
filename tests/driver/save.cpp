#include "runs.hpp"

namespace test {
namespace {

struct Saves : Runs {
    /// What `verify` says of each entry, after the folder has moved and the program's shaders are gone.
    [[nodiscard]] Json verified(int status) const {
        const Output output =
            shell("mv cases 'new place'; rm *.spv; '" PROGRAM "' verify --json --manifest new*/shaders.toml");
        INFO(read(path("new place/shaders.toml")), output.out, output.err);
        CHECK(output.status == status);
        return Json::parse(output.out);
    }

    [[nodiscard]] std::string manifest() const { return read(path("cases/shaders.toml")); }
};

} // namespace

TEST_SUITE_BEGIN("save");

TEST_CASE_FIXTURE(Saves, "a fault reproduces from the folder alone, at the sizes where it arose") {
    expect(1, R"(--device intelUhd --save cases -- "$DISPATCH" slots.spv vary full)");
    CHECK(contains(manifest(), "size = \"8..32\"\nfull = true\nverify.reference = 32\n"));
    const Json entry = verified(1).at(0);
    CHECK(entry.at("shader") == "slots_intelUhd");
    CHECK(entry.at("report").at("rightSizes") == Json::array({32}));
    CHECK(contains(entry.dump(), "out-of-bounds"));
}

TEST_CASE_FIXTURE(Saves, "so does a fault that needs short subgroups, and only for the device that runs them") {
    expect(1, R"(--device intelUhd,nvidia --save cases -- "$DISPATCH" last_lane.spv)");
    const Json entries = verified(1);
    CHECK(Json{entries.at(0).at("shader"), entries.at(0).at("outcome"), entries.at(1).at("outcome")} ==
          Json{"last_lane_intelUhd", "wrong", "right"});
}

TEST_CASE_FIXTURE(Saves, "an entry claims only the sizes for which the host chose its constants") {
    expect(0, R"(--size 16..64 --save cases -- sh -c '"$DISPATCH" slots.spv constant=$((128 / VK_SUBGROUP_DEVICE))')");
    CHECK(contains(manifest(), "size = \"64\"\nfull = true\nspec = { 0 = 2 }\n"));
    CHECK(occurrences(shell("ls cases").out, "\n") == 3); // The entries share their module and their input.
    const Json entries = verified(0);
    CHECK(std::ranges::count(entries, "right", [](const Json& entry) { return entry.at("outcome"); }) == 3);
}

TEST_CASE_FIXTURE(Saves, "devices with the same dispatch share an entry, without the constants that its module lacks") {
    CHECK(report(0, R"(--size 8,64 --save cases -- "$DISPATCH" add.spv constant=5 robust)").at("saved").at("cases") ==
          1);
    CHECK(contains(manifest(), "size = \"8, 64\"\n"));
    CHECK(contains(manifest(), "verify.robust = true"));
    CHECK(verified(0).at(0).at("outcome") == "right");
}

TEST_CASE_FIXTURE(Saves, "the first dispatch with a fault is kept, with the inputs as they were before it") {
    expect(1, R"(--size 8 --save cases -- sh -c 'for n in 4 4097 5000 2; do "$DISPATCH" add.spv groups=$n; done')");
    CHECK(contains(manifest(), "verify.groups = [4097, 1, 1]"));
    CHECK(contains(manifest(), R"("0.1" = "zero:16384")"));
    CHECK(verified(1).at(0).at("outcome") == "wrong");
}

TEST_CASE_FIXTURE(Saves, "a case keeps its robustness, and is left out if its buffers differ in that") {
    const std::string command = R"( -- env -u VKSG_VALIDATE "$DISPATCH" overread.spv groups=1 words=4 )";
    CHECK(report(1, "--size 8 --save mixed" + command + "uniform=3").at("saved").at("leftOut").size() == 1);
    expect(0, "--size 8 --save cases" + command + "robust2");
    CHECK(verified(0).at(0).at("outcome") == "right");
}

TEST_CASE_FIXTURE(Saves, "a waiver goes with its case") {
    expect(0, R"(--size 8 --allow out-of-bounds --save cases -- "$DISPATCH" add.spv groups=4097)");
    CHECK(verified(0).at(0).at("outcome") == "right");
}

TEST_CASE_FIXTURE(Saves, "arrays, inline blocks, dynamic offsets, aliases and addresses all come back") {
    expect(0, "--size 32 --save cases -- '" DRIVER_TESTS "' --test-suite=descriptors");
    CHECK(contains(manifest(), "\"0.4[2]\" = "));
    CHECK(!contains(manifest(), "\"0.4[3]\" = "));
    CHECK(!contains(manifest(), "\"0.4[4]\" = "));
    CHECK(contains(manifest(), "buffer.\"0x"));
    CHECK(contains(manifest(), " = \"@"));
    for (const Json& entry : verified(0)) CHECK_MESSAGE(entry.at("outcome") == "right", entry.dump());
}

TEST_CASE_FIXTURE(Saves, "a pipeline's name can neither leave the folder nor break the manifest") {
    expect(0, R"sh(--size 8 --save cases -- "$DISPATCH" add.spv "name=$(printf '../"a"\n[b]\377')")sh");
    CHECK(verified(0).at(0).at("shader") == "a_b_size_8");
}

TEST_CASE_FIXTURE(Saves, "what is too large is left out by name") {
    const std::string large = R"(env -u VKSG_VALIDATE "$DISPATCH" slots.spv words=8400000 name=big)";
    const Json saved = report(1, "--size 8 --save cases -- " + large).at("saved");
    CHECK(saved.at("cases") == 0);
    CHECK(contains(saved.at("leftOut").dump(), " big "));
    CHECK(std::filesystem::is_empty(path("cases")));
}

TEST_CASE_FIXTURE(Saves, "nothing is overwritten, and a failed write leaves no case but still the report") {
    write("mine/notes", "text");
    expectRefusal("run --save mine -- true", "--save mine", "not empty");
    expectRefusal("run --save mine/notes -- true", "--save mine/notes", "No folder");
    expect(2, R"(--size 8 --save cases -- sh -c '"$DISPATCH" add.spv; echo mine >cases/shaders.toml')");
    CHECK(shell("cat cases/*").out == "mine\n");

    const Output output =
        shell("ulimit -f 16; '" PROGRAM "' run --json --size 32 --save small -- '" DISPATCH "' slots.spv words=99999");
    CHECK(output.status == 2);
    CHECK(Json::parse(output.out).at("runs").at(0).at("outcome") == "right");
    CHECK(std::filesystem::is_empty(path("small")));
}

TEST_CASE_FIXTURE(Saves, "the cases that version 0.3.0 saved still open whole, with the same verdicts") {
    const Output output = run("verify --json --manifest '" SAVED_CASES "/shaders.toml'");
    INFO(output.out, output.err);
    CHECK(output.status == 1);
    const Json entries = Json::parse(output.out);
    CHECK(entries.size() == 9);
    for (const Json& entry : entries) {
        const bool isFaulty = entry.at("shader") == "last_lane_intelUhd";
        CHECK_MESSAGE(entry.at("outcome") == (isFaulty ? "wrong" : "right"), entry.at("shader"));
    }
}

TEST_SUITE_END();

} // namespace test
