// What counts as a fault, as a note, and as no answer.

#include "verifier.hpp"

#include <bit>

namespace {

using test::shaderIn;
using test::sizesFrom;

TEST_SUITE_BEGIN("verdicts");

TEST_CASE("A run that shows nothing is no pass") {
    const test::Verifier verifier{R"(KERNEL(64, uint, uint)
        layout(push_constant) uniform Push { uint level; };
        void main() {
            if (level > 0) outputs[ID] = 1;
            if (level > 1) outputs[ID] = subgroupMax(2u);
            if (level > 2) outputs[ID] = subgroupMin(3u);
        })"};
    verifier.expectText("--push level=0", 2, {"No input led the shader to change any buffer"});
    verifier.expectText("--push level=2", 2,
                        {"depends on subgroups never ran", "OpGroupNonUniformUMin", "--allow unreached@"});
    const std::string waiver = verifier.json("--push level=2").at("obstacle").at("waiver");
    verifier.expectText("--push level=2 --allow " + waiver, 0, {"no fault found at 1..128", "never ran at 1..128"});
    verifier.expectText("", 0, {"and met every goal"});
    verifier.expectText("--push level=2 --scratch 1", 2, {"no buffer to compare"});
    CHECK(verifier.json("--push level=0").at("rightSizes").empty());
}

TEST_CASE("Results that are never finite are no pass") {
    test::Verifier{"KERNEL(64, float, float) void main() { outputs[ID] = subgroupAdd(log(-1 - abs(inputs[ID]))); }"}
        .expectText("", 2, {"not finite"});
}

TEST_CASE("Specialization constants are inputs") {
    test::Verifier{shaderIn("cases/default_count")}.expectText("--reference 32", 1,
                                                               {"right at 32..128, and wrong at 1..16", "--spec 0="});
    CHECK(test::Verifier{shaderIn("cases/idle_loop")}.json().at("agreeing").size() > 1);
    CHECK(test::Verifier{shaderIn("singles/spec_gate")}.json("--reference 32").at("rightSizes") == sizesFrom(32, 128));
    const test::Verifier sized{shaderIn("singles/spec_width_unrecognised")};
    CHECK(test::contains(sized.json().at("verbs").dump(), ".sizeConstant(1)"));
    sized.expectText("", 0, {"no fault found at 1..128, if constant 1 is set to the size."});
    CHECK(sized.json("--size 16..32").at("ok") == false);
}

TEST_CASE("A constant gets the value that it is compared with, on either side") {
    for (const std::string condition : {"mode == 77", "77 == mode"}) {
        const test::Verifier verifier{"KERNEL(64, uint, uint) layout(constant_id = 0) const uint mode = 5;"
                                      "void main() { outputs[ID] = 1; if (" +
                                      condition + ") outputs[ID] = gl_SubgroupSize; }"};
        verifier.expectText("--reference 32", 1, {"--spec 0=77"});
    }
}

TEST_CASE("A fault that made-up values cause at every size is an assumption, in text, JSON and manifests") {
    const test::Verifier verifier{shaderIn("singles/index_off_by_one")};
    verifier.expectText("", 0, {"It assumes that no value of x[] leads out of bounds", "bins[255]"});
    CHECK(verifier.json().at("assumes").at(0).at("line") == 17);
    const test::Json strict = verifier.json("--strict");
    CHECK(strict.at("ok") == false);
    CHECK(strict.at("rightSizes") == sizesFrom(1, 128));
    verifier.write("m.toml", "shaders.a = { file = 'shader.spv', any = true }");
    CHECK(test::contains(verifier.run("verify --manifest m.toml").out, "It assumes that"));
    for (const std::string name :
         {"singles/channel_index", "singles/dispatch_matches_count", "singles/spec_zero_divisor",
          "pairs/padded_row.good", "pairs/embedding_grad_scatter.bad"})
        CHECK_MESSAGE(!test::Verifier{shaderIn(name)}.json().at("assumes").empty(), name);
}

TEST_CASE("Advice keeps the common sizes, offers emulation, and is never a lone size of 1") {
    CHECK(test::Verifier{shaderIn("singles/tile_8x8_advice")}.json().at("verbs") == ".sizeBetween(32, 128)");
    CHECK(test::Verifier{shaderIn("pairs/tail_return.bad")}.json().at("verbs").is_null());
    const test::Verifier quads{shaderIn("singles/quads_exit_1")};
    quads.expectText("", 0, {"wrong at 1..2", ".sizeBetween(4, 128)"});
    quads.expectText("--any", 1, {"wrong at 1..2"});
}

TEST_CASE("No size is right for being 32") {
    for (const std::string name : {"pairs/wave64_sum.bad", "cases/no_two_agree", "cases/guarded_ticket"}) {
        const test::Json result = test::Verifier{shaderIn(name)}.json();
        CHECK(result.at("undecidedSizes") == sizesFrom(1, 128));
        CHECK(result.at("verbs").is_null());
    }
    const test::Verifier verifier{shaderIn("pairs/wave64_sum.bad")};
    verifier.expectText("", 2, {"1 | 2 | 4 | 8 | 16 | 32 | 64..128", "with --reference N"});
    verifier.expectText("--reference 64", 1, {"right at 64..128, and wrong at 1..32", "Use .sizeBetween(64, 128)"});
    CHECK(verifier.json("--allow differs").at("ok") == true);
}

TEST_CASE("No majority decides, and a claimed size must be compared with something") {
    const test::Verifier lastLane{shaderIn("pairs/wave64_last_lane.bad")};
    lastLane.expectText("", 2, {"1..32 | 64..128"});
    CHECK(lastLane.json("--size 16..32").at("rightSizes").empty());

    const test::Verifier unlike{shaderIn("cases/no_two_agree")};
    unlike.expectText("--size 32", 2, {"compared with nothing", "--reference"});
    unlike.expectText("--size 32 --reference 32", 0, {"no fault found at 32"});
    unlike.expectText("--size 32..64", 1, {"is wrong somewhere in 32..64"});
    unlike.write(
        "m.toml",
        "shaders.a = { file = 'shader.spv', size = '32..64' }\nshaders.b = { file = 'shader.spv', size = 32 }");
    CHECK(unlike.run("verify --manifest m.toml").status == 1);

    const test::Verifier wide{shaderIn("twins/second_level.bad")};
    CHECK(wide.json("--size 32,128").at("verbs") == ".sizeIn({32, 128})");
    wide.expectText("--size 8 --reference 32", 1, {"shader.spv is wrong at 8."});
}

TEST_CASE("A reference with a fault is no truth") {
    test::Verifier{shaderIn("faults/reused_partials")}.expectText("--reference 32", 1,
                                                                  {"right at 64..128", "wrong at 1..32"});
}

TEST_CASE("A buffer with a place for each subgroup is not held against any size") {
    const test::Verifier verifier{shaderIn("pairs/partials_per_subgroup.good")};
    verifier.expectText("", 2, {"each subgroup's share of buffer 1", "--scratch 1"});
    verifier.expectText("--reference 32", 2, {"right at 32, and undecided at 1..16, 64..128"});
}

TEST_CASE("Workgroups that collide are a question until their number is given") {
    const test::Verifier verifier{shaderIn("pairs/plain_total.bad")};
    verifier.expectText("", 2, {"unless the shader is dispatched once", "--groups 1 or --groups N"});
    verifier.expectText("--groups 1", 0, {});
    verifier.expectText("--groups 2", 1, {"race"});
    test::Verifier{"KERNEL(64, uint, uint) void main() { outputs[ID] = subgroupMax(1u); }"}.expectText(
        "--buffer 1=zero:256", 0, {"in 1 workgroup"});
}

TEST_CASE("A size that the shader cannot be given is left out by name") {
    test::Verifier{shaderIn("cases/growing_workgroup")}.expectText("--size-constant 0", 0,
                                                                   {"no fault found at 1..64", "Size 128 is left out"});
}

TEST_CASE("A waiver names a kind, a place or both, and is reported once it is needless") {
    const test::Verifier verifier{shaderIn("cases/spare_bits")};
    const std::string waiver = verifier.json().at("sizes").at(0).at("faults").at(0).at("waiver");
    CHECK(waiver == "undefined@spare_bits.comp:15");
    for (const std::string& allowed : {waiver, std::string{"undefined"}, std::string{"cases/spare_bits.comp:15"}})
        verifier.expectText("--allow " + allowed, 0, {"1 allowed finding"});
    for (const std::string other : {"race@spare_bits.comp:15", "spare_bits.comp:14", "bits.comp:15"})
        verifier.expectText("--allow " + other, 1, {"Nothing needed --allow " + other});
    verifier.write("m.toml", "shaders.a = { file = 'shader.spv', verify = { allow = ['" + waiver + "', 'race'] } }");
    const test::Output output = verifier.run("verify --manifest m.toml");
    CHECK(output.status == 0);
    CHECK(test::contains(output.out, "Nothing needed --allow race"));
}

TEST_CASE("Short subgroups are a fault only when no size is claimed") {
    const test::Verifier verifier{shaderIn("twins/reported_stride.bad")};
    verifier.expectText("", 1, {"right at 1..128 only with full subgroups", "Use .anySize().fullSubgroups()"});
    verifier.expectText("--size 16..32", 0, {"Note: it needs full subgroups"});
    verifier.expectText("--any", 0, {"Note: it needs full subgroups"});
    verifier.expectText("--size 16..32 --strict", 1, {"It needs full subgroups"});
    verifier.expectText("--full --strict", 0, {"no fault found"});
    test::Verifier{shaderIn("cases/spirv16_short")}.expectText("", 1, {"needs full subgroups"});
    test::Verifier{shaderIn("cases/spirv16_short", "--target-env vulkan1.3")}.expectText("", 0, {});
}

TEST_CASE("The lanes of a workgroup that is one subgroup come in tiles too") {
    test::Verifier{shaderIn("pairs/quad_2d.bad")}.expectText("--size 64", 1, {"is a tile", "Adreno", "No verb fixes"});
}

TEST_CASE("--full rules out sizes that the workgroup does not fill") {
    const test::Verifier verifier{R"(KERNEL(16, uint, uint)
        void main() { outputs[ID] = subgroupShuffle(inputs[0], gl_SubgroupSize - 1); })"};
    verifier.expectText("", 1, {"wrong at 32..128"});
    verifier.expectText(
        "--full", 0, {"no fault found at 1..16", "Sizes 32..128 are left out", ".sizeBetween(1, 16).fullSubgroups()"});
    test::Verifier{shaderIn("cases/square_workgroup")}.expectText("--full --size 32", 2,
                                                                  {"divides local_size_x, which is 8"});
}

TEST_CASE("What only the specification allows is a note") {
    const test::Verifier order{R"(KERNEL(128, uint, uint)
        void main() { outputs[ID] = subgroupBroadcastFirst(INDEX) + subgroupExclusiveAdd(1u); })"};
    order.expectText("", 0, {"Note: it fails when neighbouring invocations are in different subgroups"});
    order.expectText("--strict", 1, {"only with lanes in index order"});
    const test::Verifier sameValue{shaderIn("pairs/same_value_store.bad")};
    sameValue.expectText("--size 32", 0, {"race (note)"});
    sameValue.expectText("--size 32 --strict", 1, {"wrong at 32"});
}

TEST_CASE("A made-up stride that suits only some sizes makes no size wrong") {
    const std::string start = "KERNEL(64, uint, uint) layout(push_constant) uniform Push { uint stride; };";
    for (const auto& [index, options] : {std::pair{"LANE / 8 * stride + ID / 64 * 8 + LANE % 8", "--length 3"},
                                         std::pair{"LANE / 8 * stride * stride * 32", "--length 3141"}}) {
        const test::Verifier verifier{start +
                                      "void main() { if (gl_SubgroupID == 0 && ID < 16 && LANE % 8 < 5) outputs[" +
                                      index + "] = LANE / 8 + 1; }"};
        CHECK(verifier.json(std::string{"--groups 1 --size 32 --reference 32 "} + options).at("ok") != false);
    }
}

TEST_CASE("A made-up index makes no size wrong, if the others pass only by doing nothing") {
    const test::Verifier verifier{R"(KERNEL(64, uint, uint) shared uint table[4];
        void main() {
            if (gl_SubgroupSize != 32 || ID != 0) return;
            table[inputs[0]] = 1;
            outputs[0] = table[inputs[0]];
        })"};
    verifier.expectText("--fill 9", 2, {"undecided at 1..128"});
}

TEST_CASE("Subgroups that write one place, whatever the stride, are wrong") {
    const test::Verifier verifier{R"(KERNEL(32, uint, uint) layout(push_constant) uniform Push { uint stride; };
        void main() {
            const uint mask = subgroupOr((inputs[ID] & 1) << INDEX);
            outputs[gl_WorkGroupID.x * stride] = mask;
        })"};
    verifier.expectText("", 1, {"right at 32..128, and wrong at 1..16"});
}

TEST_CASE("A collision is an assumption if it needs too many axes, and otherwise a question") {
    const std::string start = R"(KERNEL(64, uint, uint) layout(push_constant) uniform Push { uint count; };
        layout(binding = 2) buffer Counter { uint finished; };
        void main() { const uint sum = subgroupMax(inputs[gl_WorkGroupID.x]);)";
    const auto expect = [&](const std::string& body, int status, const std::string& text) {
        test::Verifier{start + body + "}"}.expectText("", status, {text});
    };
    expect("if (INDEX == 0) outputs[gl_WorkGroupID.y] = sum;", 0, "no value of the number of workgroups");
    expect("if (INDEX == 0) outputs[gl_WorkGroupID.y] += sum;", 2, "Several workgroups collide");
    expect("if (INDEX == 0 && ID < count) outputs[0] = sum;", 2, "Several workgroups collide");
    expect("if (ID == 0) finished = 0; memoryBarrierBuffer(); barrier();"
           "if (ID < count) outputs[atomicAdd(finished, 1)] = sum;",
           2, "collide");
}

TEST_CASE("A made-up count may overrun a buffer's array, but one that overruns shared memory is a question") {
    const std::string start = R"(KERNEL(64, uint, uint) layout(push_constant) uniform Push { uint count; };
        layout(binding = 2) buffer Lights { uint lights[16]; }; shared uint copies[16];
        void main() { uint sum = 0; for (uint i = 0; i < count; ++i))";
    test::Verifier{start + "sum += lights[i]; outputs[ID] = sum; }"}.expectText("", 0, {"It assumes that no value of"});
    test::Verifier{start + "if (INDEX == 0) copies[i] = i; outputs[ID] = 1; }"}.expectText("", 2, {"unless"});
}

TEST_CASE("A float that is compared is also tried as an extent") {
    const test::Verifier verifier{R"(KERNEL(32, uint, uint) layout(push_constant) uniform Push { vec2 extent; };
        void main() {
            const bool isInside = all(lessThan(vec2(INDEX % 8, INDEX / 8) * 4, extent));
            const uint mask = subgroupOr(uint(isInside) << INDEX);
            if (INDEX == 0) outputs[0] = mask;
        })"};
    CHECK(verifier.json("--reference 32").at("rightSizes") == sizesFrom(32, 128));
}

TEST_CASE("Random changes find an input that works where no single change does") {
    const test::Verifier verifier{R"(KERNEL(64, uint, uint)
        layout(constant_id = 0) const bool first = false;
        layout(constant_id = 1) const bool second = false;
        layout(constant_id = 2) const bool third = false;
        void main() { if (first && second && !third) outputs[ID] = subgroupMax(1u); })"};
    verifier.expectText("", 0, {"no fault found at 1..128"});
}

TEST_CASE("Many ranges from an allocator are the same in any order, unless one has another length") {
    const std::string start = R"(KERNEL(256, uint, uint) layout(binding = 2) buffer Counter { uint count; };
        void main() {
            uint length = 1 + ID % 7;)";
    const std::string end = "outputs[ID] = atomicAdd(count, length); }";
    const std::string options = "--groups 65 --size 32..64 --reference 32";
    CHECK(test::Verifier{start + end}.json(options).at("rightSizes") == sizesFrom(32, 64));
    const std::string swap = "if (gl_SubgroupSize == 64) length = 1 + (ID ^ 1) % 7;";
    CHECK(test::Verifier{start + swap + end}.json(options).at("ok") == false);
}

TEST_CASE("An append buffer can be compared in any order") {
    const test::Verifier append{shaderIn("idioms/append_buffer")};
    append.expectText("", 0, {"only because of the order of atomics in buffer 1"});
    append.expectText("--any --strict", 1, {});
    CHECK(append.json("--unordered 1").at("sizes").at(0).at("notes").empty());
    const test::Verifier mixedUp{R"(KERNEL(64, uint, uvec2) layout(binding = 2) buffer Counter { uint count; };
        void main() { for (uint i = 0; i < 2; ++i) outputs[atomicAdd(count, 1)] = uvec2(ID, gl_SubgroupSize > 32 ? ID ^ 1 : ID); })"};
    for (const std::string options : {"", "--unordered 1"})
        CHECK(mixedUp.json(options + " --reference 32").at("rightSizes") == sizesFrom(1, 32));
}

TEST_CASE("The order of atomics excuses no difference from what is expected, unless that is asked for") {
    const test::Verifier verifier{R"(KERNEL(4, uint, uint) layout(binding = 2) buffer Counter { uint count; };
        void main() { outputs[atomicAdd(count, 1)] = ID + 1; })"};
    verifier.writeWords("reversed", {4, 3, 2, 1});
    verifier.expectText("--expect 1=reversed", 1, {"wrong at 1..128"});
    verifier.expectText("--expect 1=reversed --unordered 1", 0, {});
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
