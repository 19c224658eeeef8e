// Buffers, push constants and the other things that a shader is run with.

#include "verifier.hpp"

namespace {

TEST_SUITE_BEGIN("inputs");

TEST_CASE("Buffers that are not named are made to suit the shader") {
    for (const std::string body :
         {"outputs[ID * 1000] = inputs[ID * 500];", "outputs[ID] = inputs[inputs[ID]];", "outputs[inputs[ID]] = ID;",
          "outputs[ID] = (1000 / inputs[ID]) << inputs[ID + 1];"}) {
        const test::Json result = test::Verifier{"KERNEL(64, uint, uint) void main() {" + body + "}"}.json();
        CHECK_MESSAGE(result.at("ok") == true, body, result.dump());
        CHECK(result.at("madeUp").at(0) == "0");
    }
    test::Verifier{"KERNEL(64, uint, uint) void main() { outputs[ID + 0x10000000] = 1; }"}.expectText(
        "", 2, {"is undecided at 1..128", "may not suit the shader"});
}

TEST_CASE("A made-up address points at a buffer that grows") {
    for (const std::string name :
         {"cases/pointer_in_buffer", "cases/made_up_address_overrun", "pairs/split_address.good"})
        CHECK(test::Verifier{test::shaderIn(name)}.json("--size 16..32").at("ok") == true);
}

TEST_CASE("The search is the same each time, and the seed changes it") {
    const test::Verifier verifier{R"(KERNEL(64, float, float)
        void main() { outputs[ID] = inputs[ID] + (ID > 0 ? 0 : gl_SubgroupSize); })"};
    const std::string options = "--size 16..32 --reference 32";
    const test::Json result = verifier.json(options);
    CHECK(result.at("sizes").at(0).at("faults").at(0).at("count") == 1);
    CHECK(result == verifier.json(options));
    CHECK(result != verifier.json(options + " --seed 2"));
}

TEST_CASE("The options that are printed give the fault again, from one input") {
    for (const std::string name : {"rare_mode", "marked_keys", "count_beside_total", "scene_of_pointers"}) {
        const test::Verifier verifier{test::shaderIn("mistakes/" + name, "--target-env vulkan1.2 -DMENDED=false")};
        const test::Json fault = verifier.json("--reference 32").at("sizes").at(6).at("faults").at(0);
        const test::Json again = verifier.json("--reference 32 " + fault.at("reproduce").get<std::string>());
        INFO(name, again.dump());
        CHECK(again.at("tried").at("inputs") == 1);
        CHECK(again.at("sizes").at(6).at("faults").at(0).at("message") == fault.at("message"));
    }
}

TEST_CASE("Push constants are given by name, by offset or as a file") {
    const test::Verifier verifier{R"(KERNEL(1, uint, uint)
        layout(push_constant) uniform Push { ivec2 shift; float scale; uint unused; } p;
        void main() { outputs[0] = uint(float(p.shift.x - p.shift.y) * p.scale); })"};
    verifier.writeWords("truth", {25});
    verifier.writeWords("push", {7, 0xFFFFFFFD, 0x3F800000});
    for (const std::string push : {"--push shift=7,-3 --push p.scale=2.5", "--push 0=7,-3,2.5", "--push shift=7,-3,2.5",
                                   "--push-file push --push scale=2.5"})
        CHECK(verifier.json(push + " --expect 1=truth").at("ok") == true);
    verifier.expectText("--expect 1=truth", 2, {"some of the inputs were made up", "--push 'shift[0]=VALUE'"});
    verifier.refuses("--push scales=1", "--push scales=1", "The nearest name is scale.");
    verifier.refuses("--push shift=1.5", "--push shift=1.5", "no value for p.shift[0]");
    verifier.refuses("--push shift=1,2,3,4,5", "--push", "room for 4 values");
    verifier.refuses("--push scale", "--push", "NAME=VALUE");
    verifier.refuses("--push-file truth", "--push-file truth", "reads up to byte");
}

TEST_CASE("The members of buffers are set as push constants are, addresses too") {
    const test::Verifier verifier{R"(#extension GL_EXT_buffer_reference : require
        #extension GL_EXT_buffer_reference_uvec2 : require
        layout(buffer_reference) buffer Numbers { uint bias, at[]; };
        layout(binding = 0) uniform Scene { Numbers whole; uvec2 split; uint count; } scene;
        layout(binding = 1) buffer Out { uint count, total; };
        void main() { total = scene.whole.bias + scene.whole.at[2] + Numbers(scene.split).bias + scene.count + count; })"};
    verifier.writeWords("truth", {10000, 11111});
    verifier.writeWords("hundred", {0, 100});
    const std::string rest =
        " --set 5.at=0,0,10 --set scene.whole=@5 --set split=@6+4 --buffer 6=hundred --set 0+16=1000 "
        "--set 1.count=10000 --buffer 5=zero:16 --expect 1=truth";
    CHECK(verifier.json("--set bias=1" + rest).at("ok") == true);
    CHECK(verifier.json("--set bias=2" + rest).at("ok") == false);
    verifier.refuses("--set count=1", "--set count=1", "Write 0.count");
    verifier.refuses("--set counter=1", "--set counter=1", "The nearest name is 0.count.");
    verifier.refuses("--set total=1 --buffer 1=zero:4", "total is set", "has only 4 bytes");
}

TEST_CASE("Bindings may share memory, lie at an address or be null") {
    const test::Verifier verifier{"KERNEL(4, uint, uint) void main() { outputs[ID] = inputs[ID] + 1; }"};
    verifier.writeWords("heap", {1, 2, 3, 4, 0, 0, 0, 0});
    verifier.writeWords("after", {1, 2, 3, 4, 2, 3, 4, 5});
    verifier.writeWords("ones", {1, 1, 1, 1});
    const std::string heap = "--buffer 0x1000=heap --expect 0x1000=after --buffer 0=@0x1000:16 --buffer 1=@0x1000";
    CHECK(verifier.json(heap + "+16").at("ok") == true);
    verifier.expectText(heap + "+8", 1, {"race"});
    verifier.refuses(heap + "+16:32", "--buffer 1=", "outside the 32 bytes");
    verifier.expectText("--buffer 0=null --expect 1=ones", 1, {"out-of-bounds"});
    verifier.expectText("--buffer 0=null --expect 1=ones --null-descriptor", 0, {});
    verifier.expectText("--buffer 0=zero:4 --expect 1=ones --robust2", 0, {});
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
        {"--allow race@", "race@scan.comp:14"},
        {"--fill nonsense", "one of random"},
        {"--buffer 0=@0", "own memory"},
        {"--fill 7=small", "no such buffer"},
        {"--budget 0", "number"},
        {"--seed -1", "number"},
        {"--max-steps 0", "number"},
    };
    for (const auto& [arguments, cause] : cases)
        verifier.refuses(arguments, arguments.substr(0, arguments.find(' ')), cause);
    verifier.refuses("--buffer 0=absent", "absent", "");
    verifier.refuses("--entry other", "shader.spv", "other");
    verifier.expectRefusal("verify long", "long", "glslc --target-env");
    CHECK_FALSE(test::contains(verifier.run("verify shader.spv --entry steps").err, "--max-steps"));
}

TEST_SUITE_END();

} // namespace
