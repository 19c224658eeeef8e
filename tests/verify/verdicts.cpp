// What counts as a fault, as a note, and as no answer.

#include "verifier.hpp"

#include <bit>

namespace {

test::Words shaderIn(const std::string& name) { return test::compileFile(TESTS "/verify/" + name + ".comp"); }

TEST_SUITE_BEGIN("verdicts");

TEST_CASE("A run that shows nothing is no pass") {
    const test::Verifier verifier{R"(KERNEL(64, uint, uint)
        layout(push_constant) uniform Push { uint level; };
        void main() {
            if (level > 0) outputs[ID] = 1;
            if (level > 1) outputs[ID] = subgroupMax(2u);
            if (level > 2) outputs[ID] = subgroupMin(3u);
        })"};
    verifier.expectText("--push level=0", 2, {"wrote to no buffer"});
    verifier.expectText("--push level=1", 2, {"reached none of its subgroup operations"});
    verifier.expectText(
        "--push level=2", 0,
        {"no fault found at 1..128 with these inputs", "never reached 1 subgroup operation: OpGroupNonUniformUMin"});
    verifier.expectText("--push level=2 --scratch 1", 2, {"no buffer to compare"});
    CHECK(verifier.json("--push level=0").at("rightSizes").empty());
}

TEST_CASE("Sizes that agree are grouped, since the reference may be the wrong one") {
    const test::Verifier verifier{shaderIn("twins/ballot_word.bad")};
    verifier.expectText("--reference 64", 1, {"is right at 64", "1..32 agree with each other", "add --reference 32"});
    verifier.expectText("--size 64 --reference 32", 1, {"shader.spv is wrong at 64 64 differs:"});
    CHECK(verifier.json("--size 4..16").at("reference") == 16);
    CHECK(verifier.json("--size 4..16").at("sizes").size() == 3);
    CHECK(verifier.json("--allow differs").at("ok") == true);
}

TEST_CASE("A size is not called wrong for differing from a reference that has faults") {
    const test::Verifier verifier{shaderIn("faults/reused_partials")};
    verifier.expectText("", 1, {"is wrong at 1..32, which leaves nothing sure to compare 64..128 with"});
    verifier.expectText("--size 32..64", 1, {"is wrong at 32, which", "add --reference 64"});
}

TEST_CASE("Short subgroups are a fault only when no size is claimed") {
    const test::Verifier verifier{shaderIn("twins/reported_stride.bad")};
    verifier.expectText("", 1, {"but only with full subgroups", "Use .anySize().fullSubgroups()"});
    verifier.expectText("--size 16..32", 0, {"Note: it needs full subgroups"});
    verifier.expectText("--any", 0, {"Note: it needs full subgroups"});
    verifier.expectText("--size 16..32 --strict", 1, {"It needs full subgroups"});
    verifier.expectText("--full --strict", 0, {"no fault found"});
}

TEST_CASE("--full rules out sizes that the workgroup does not fill") {
    const test::Verifier verifier{R"(KERNEL(16, uint, uint)
        void main() { outputs[ID] = subgroupShuffle(inputs[0], gl_SubgroupSize - 1); })"};
    verifier.expectText("", 1, {"wrong at 32..128"});
    verifier.expectText(
        "--full", 0, {"no fault found at 1..16", "full subgroups of 32..128", ".sizeBetween(1, 16).fullSubgroups()"});
    verifier.expectText("--full --size 64", 2, {"does not divide"});
}

TEST_CASE("What only the specification allows is a note") {
    const test::Verifier order{R"(KERNEL(128, uint, uint)
        void main() { outputs[ID] = subgroupBroadcastFirst(INDEX) + subgroupExclusiveAdd(1u); })"};
    order.expectText("", 0, {"Note: it assumes that lanes follow"});
    order.expectText("--strict", 1, {"only in index order"});
    const test::Verifier lanes{R"(KERNEL(32, uint, uint) shared uint line[32];
        void main() { line[INDEX] = inputs[ID]; outputs[ID] = line[31 - INDEX]; })"};
    lanes.expectText("--size 32", 0, {"note: race"});
    lanes.expectText("--size 32 --strict", 1, {"wrong at 32"});
}

TEST_CASE("An append buffer can be compared in any order") {
    const test::Verifier append{shaderIn("idioms/append_buffer")};
    append.expectText("", 0, {"depends on the order of atomics", "--unordered 1"});
    CHECK(append.json("--unordered 1").at("sizes").at(0).at("notes").empty());
    const test::Verifier mixedUp{R"(KERNEL(64, uint, uvec2) layout(binding = 2) buffer Counter { uint count; };
        void main() { for (uint i = 0; i < 2; ++i) outputs[atomicAdd(count, 1)] = uvec2(ID, gl_SubgroupSize > 32 ? ID ^ 1 : ID); })"};
    CHECK(mixedUp.json("--unordered 1").at("rightSizes") == test::sizesFrom(1, 32));
}

TEST_CASE("--expect gives the truth, to within rounding") {
    const test::Verifier verifier{R"(KERNEL(64, float, float) shared float sums[64];
        void main() {
            sums[gl_SubgroupID] = subgroupAdd(0.1 * ID);
            barrier();
            if (ID == 0) for (uint i = 0; i < gl_NumSubgroups; ++i) outputs[0] += sums[i];
        })"};
    verifier.writeWords("right", {std::bit_cast<std::uint32_t>(201.6F)});
    verifier.writeWords("wrong", {std::bit_cast<std::uint32_t>(201.7F)});
    verifier.expectText("--expect 1=right", 0, {"no fault found at 1..128"});
    verifier.expectText("--expect 1=wrong", 1, {"wrong at 1..128", "201.7 in the expected file"});
}

TEST_SUITE_END();

} // namespace
