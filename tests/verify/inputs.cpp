// Buffers, push constants and the other things that a shader is run with.

#include "verifier.hpp"

namespace {

TEST_SUITE_BEGIN("inputs");

TEST_CASE("Buffers that are not named are made to suit the shader") {
    test::Verifier{"KERNEL(64, float, float) void main() { outputs[ID * 1000] = inputs[ID * 500]; }"}.expectText(
        "", 0, {"made up: 0=random:131072, 1=zero:262144"});
    test::Verifier{"KERNEL(64, uint, uint) void main() { outputs[ID] = inputs[inputs[ID]]; }"}.expectText(
        "", 0, {"(with integers below 16)"});
    test::Verifier{"KERNEL(64, uint, uint) void main() { outputs[ID + 0x10000000] = 1; }"}.expectText(
        "", 2, {"cannot be judged", "runs past the end of buffer 1"});
}

TEST_CASE("Random floats are finite, and the seed decides them") {
    const test::Verifier verifier{R"(KERNEL(64, float, float)
        void main() { outputs[ID] = inputs[ID] + (abs(inputs[ID]) <= 1 && ID > 0 ? 0 : gl_SubgroupSize); })"};
    const test::Json result = verifier.json("--size 16..32");
    CHECK(result.at("sizes").at(0).at("faults").at(0).at("count") == 1);
    CHECK(result == verifier.json("--size 16..32"));
    CHECK(result != verifier.json("--size 16..32 --seed 2"));
}

TEST_CASE("Push constants are never guessed") {
    const test::Verifier verifier{R"(KERNEL(1, uint, uint)
        layout(push_constant) uniform Push { ivec2 shift; float scale; uint unused; } p;
        void main() { outputs[0] = uint(float(p.shift.x - p.shift.y) * p.scale); })"};
    verifier.refuses("", "--push", "shift[0] (int at 0), shift[1] (int at 4), scale (float at 8).");
    verifier.writeWords("truth", {25});
    for (const std::string push : {"--push shift=7,-3 --push p.scale=2.5", "--push 0=7,-3,2.5"})
        CHECK(verifier.json(push + " --expect 1=truth").at("ok") == true);
    verifier.refuses("--push size=1", "--push size=1", "no such push constant");
    verifier.refuses("--push shift=1.5", "--push shift=1.5", "no value for shift[0]");
    verifier.refuses("--push shift=1,2,3", "--push", "room for 2 values");
    verifier.refuses("--push scale", "--push", "NAME=VALUE");
}

TEST_CASE("A push constant can hold a buffer's address") {
    const test::Verifier verifier{R"(#extension GL_EXT_buffer_reference : require
        layout(buffer_reference) buffer Numbers { uint at[]; };
        layout(push_constant) uniform Push { Numbers from, to; };
        layout(local_size_x = 64) in;
        void main() { if (subgroupElect()) atomicAdd(to.at[0], from.at[0] * min(gl_SubgroupSize, 16)); })"};
    verifier.refuses("", "from (address at 0)", "@1");
    CHECK(verifier.json("--push from=@0 --push to=@1 --reference 4").at("rightSizes") == test::sizesFrom(1, 16));
}

TEST_CASE("Constants, sets and arrays of buffers") {
    const test::Verifier verifier{R"(layout(constant_id = 3) const uint size = 32;
        layout(constant_id = 4) const uint bias = 0;
        layout(set = 2, binding = 5) buffer Both { uint x; } both[2];
        void main() { both[1].x = both[0].x + bias + gl_SubgroupSize - size; })"};
    verifier.writeWords("ten", {10});
    verifier.writeWords("twelve", {12});
    const std::string buffers = "--buffer '2.5[0]=ten' --expect '2.5[1]=twelve' --spec 4=2";
    CHECK(verifier.json(buffers).at("rightSizes") == test::sizesFrom(32, 32));
    CHECK(verifier.json(buffers + " --size-constant 3").at("verbs") == ".anySize().sizeConstant(3)");
    verifier.refuses("--size-constant 9", "shader.spv", "9");
}

TEST_CASE("A bad option is refused with its cause") {
    const test::Verifier verifier{"KERNEL(64, uint, uint) void main() { outputs[ID] = inputs[ID]; }"};
    verifier.write("long", std::string(300, 'x'));
    const std::initializer_list<std::pair<std::string, std::string>> cases{
        {"--groups 0", "positive"},
        {"--groups 1,2,3,4", "one to three"},
        {"--buffer 7=zero:4", "It uses 0, 1"},
        {"--buffer x=zero:4", "Name a buffer"},
        {"--buffer 0=zero:0", "from 1 to"},
        {"--buffer 0=random:99999999999", "from 1 to"},
        {"--buffer 0", "after ="},
        {"--buffer 0=zero:4 --buffer 0.0=zero:8", "twice"},
        {"--expect 1=long --buffer 1=zero:256", "300 bytes"},
        {"--unordered 1=x", "number"},
        {"--scratch 1=4", "only the name"},
        {"--allow races", "The kinds are"},
        {"--reference 3", "power of two"},
        {"--seed -1", "number"},
        {"--max-steps 0", "number"},
    };
    for (const auto& [arguments, cause] : cases)
        verifier.refuses(arguments, arguments.substr(0, arguments.find(' ')), cause);
    verifier.refuses("--buffer 0=absent", "absent", "");
    verifier.refuses("--entry other", "shader.spv", "other");
    verifier.expectRefusal("verify long", "long", "not SPIR-V");
}

TEST_SUITE_END();

} // namespace
