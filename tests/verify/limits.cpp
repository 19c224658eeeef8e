// Work that is endless or huge gets an answer, under a cap on memory and time.

#include "verifier.hpp"

namespace {

void expectUnderCaps(const std::string& glsl, const std::string& arguments, int status, const std::string& text) {
    const test::Output output =
        test::Verifier{glsl}.shell("ulimit -d 1000000 && ulimit -t 30 && '" PROGRAM "' verify shader.spv " + arguments);
    INFO(output.out, output.err);
    CHECK(output.status == status);
    CHECK(test::contains(test::squeezed(output.out + output.err), text));
}

TEST_SUITE_BEGIN("limits");

TEST_CASE("An endless loop meets the default limit") {
    expectUnderCaps("KERNEL(64, uint, uint) void main() { outputs[ID] = 1; while (inputs[0] == 0) {} }",
                    "--size 32 --reference 32 --buffer 0=zero:4", 1, "raise --max-steps");
}

TEST_CASE("A search ends although every input keeps the shader busy") {
    expectUnderCaps("KERNEL(64, uint, uint) void main() { outputs[ID] = 1; while ((inputs[ID] | 1) != 0) {} }", "", 2,
                    "--buffer 0=FILE");
}

TEST_CASE("A narrow size may take more steps than the limit, if the reference does not") {
    expectUnderCaps(R"(KERNEL(128, uint, uint) void main() {
                        uint sum = 0;
                        for (uint i = LANE; i < 3200; i += gl_SubgroupSize) sum += inputs[i];
                        outputs[ID] = subgroupAdd(sum);
                    })",
                    "--any --max-steps 200000", 0, "no fault found at 1..128");
}

TEST_CASE("A huge dispatch or buffer is refused") {
    const std::string slow =
        "KERNEL(64, uint, uint) void main() { for (uint i = 0; i < 1000; ++i) if (i == ID) outputs[0] = 1; }";
    expectUnderCaps(slow, "--groups 4294967295,4294967295,4294967295", 2, "Use fewer workgroups");
    expectUnderCaps(slow, "--groups 1000000", 2, "too many steps");
    expectUnderCaps(
        "layout(binding = 0) buffer Out { dvec4 huge[1 << 25], more[1 << 24]; }; void main() { huge[0].x = 1; }", "", 2,
        "more than 1 GiB");
}

TEST_CASE("A module's names stay text") {
    test::Words spirv =
        test::compile("KERNEL(64, uint, uint) shared uint abcd[2]; void main() { abcd[ID] = outputs[0] = 1; }");
    *std::ranges::find(spirv, 0x64636261U) = 0xFF225B1B;
    const test::Verifier verifier{spirv};
    CHECK(verifier.json().at("ok") == false);
    CHECK_FALSE(test::contains(verifier.run("verify shader.spv").out, "\33"));
}

TEST_CASE("A tab in a line of source is a space") {
    const std::string source =
        "#version 450\nlayout(binding = 0) buffer B { uint b[1]; };\nvoid main() {\tb[b[0] + 1] = 1; }";
    const test::Verifier verifier{test::runCompiler("'" GLSLANG "' --quiet -V -g tab.comp", "tab.comp", source)};
    verifier.expectText("--buffer 0=zero:4", 1, {"void main() { b[b[0] + 1]"});
}

TEST_SUITE_END();

} // namespace
