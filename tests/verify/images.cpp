// Images and samplers as inputs and as results.

#include "verifier.hpp"

namespace {

TEST_SUITE_BEGIN("images");

/// A workgroup of 8 x 8 with an input and an output. `format` is the output's.
std::string withImages(const std::string& body, const std::string& format = "r32f") {
    return "layout(local_size_x = 8, local_size_y = 8) in;\n"
           "layout(binding = 0) uniform sampler2D source;\n"
           "layout(binding = 1, " +
           format +
           ") uniform image2D target;\n"
           "void main() { ivec2 at = ivec2(gl_GlobalInvocationID);\n" +
           body + "}";
}

std::string bytesOfFloats(const std::vector<float>& floats) {
    return {reinterpret_cast<const char*>(floats.data()), 4 * floats.size()};
}

TEST_CASE("A difference names its texel and its component") {
    const test::Verifier verifier{
        withImages("imageStore(target, at, vec4(0, at == ivec2(3, 5) && gl_SubgroupSize < 8, 0, 0));", "rgba8")};
    verifier.expectText("--groups 1 --reference 32", 1,
                        {"green of texel (3, 5) of target is 255 at size", "0 at size 32"});
}

TEST_CASE("A made-up image grows until the dispatch fits") {
    const test::Verifier verifier{
        withImages("imageStore(target, at * 30, vec4(at == ivec2(7) && gl_SubgroupSize < 8));")};
    verifier.expectText("--groups 1 --reference 32", 1, {"texel (210, 210) of target"});
}

TEST_CASE("An input that leads far outside every made-up image tells nothing") {
    const std::string body = "imageStore(target, at, texelFetch(source, at + 9000, 0) * gl_SubgroupSize);";
    test::Verifier{withImages(body)}.expectText("", 2, {"far outside a made-up image", "--image"});
}

TEST_CASE("A shader that asks for an extent also gets one that ends within a workgroup") {
    const std::string check = "bool isInside = all(lessThan(at, imageSize(target)));";
    const std::string sum =
        "float z = texelFetch(source, at, 0).x; imageStore(target, at, vec4(z + subgroupShuffleXor(z, 1)));";
    CHECK(test::Verifier{withImages(check + "if (!isInside) return;" + sum)}.json("--size 32").at("ok") == false);
    CHECK(test::Verifier{withImages(check + sum)}.json("--size 32 --reference 32").at("ok") == true);
}

TEST_CASE("Texels are compared as their format rounds them") {
    // The mean of many 8-bit values often lies just between two of them, and the order of the sum decides.
    const auto mean = [](const std::string& terms) {
        return "shared float partials[64];" + withImages(R"(
            float sum = subgroupAdd(texelFetch(source, at, 0).x);
            if (subgroupElect()) partials[gl_SubgroupID] = sum;
            barrier();
            sum = 0;
            for (uint i = 0; i < )" + terms + R"(; ++i) sum += partials[i];
            if (INDEX == 0) imageStore(target, ivec2(gl_WorkGroupID), vec4(sum / 64));)",
                                                         "@");
    };
    for (const std::string format : {"r8", "rgb10_a2", "r11f_g11f_b10f", "rg16f"}) {
        const auto rightSizes = [&](const std::string& terms) {
            std::string glsl = mean(terms);
            glsl.replace(glsl.find('@'), 1, format);
            return test::Verifier{glsl}
                .json("--groups 16,16 --fill random --image 0=r8 --size 8..64 --reference 32")
                .at("rightSizes");
        };
        INFO(format);
        CHECK(rightSizes("gl_NumSubgroups") == test::sizesFrom(8, 64));
        CHECK(rightSizes("min(gl_NumSubgroups, 7)") == test::sizesFrom(16, 64));
    }
}

TEST_CASE("An image comes from a file, through the sampler that is given") {
    const test::Verifier verifier{withImages("imageStore(target, at, textureLod(source, vec2(at.x * 0.5, 0.5), 0));")};
    verifier.write("source.bin", bytesOfFloats({1, 3}));
    const auto gives = [&](const std::string& sampler, const std::vector<float>& expected) {
        verifier.write("expected.bin", bytesOfFloats(expected));
        return verifier
                   .json("--groups 1 --image 0=r32f,2x1,file=source.bin --image 1=3x1 --expect 1=expected.bin " +
                         sampler)
                   .at("ok") == true;
    };
    CHECK(gives("", {1, 2, 3}));
    CHECK_FALSE(gives("", {1, 3, 1}));
    CHECK(gives("--sampler 0=nearest,repeat", {1, 3, 1}));
    CHECK(gives("--sampler 0=reduction=min", {1, 1, 3}));

    verifier.write("expected.bin", bytesOfFloats({1, 3, 1}));
    verifier.write("shaders.toml", R"(
        [shaders.copy]
        file = "shader.spv"
        any = true
        [shaders.copy.verify]
        groups = 1
        image = { 0 = "r32f,2x1,file=source.bin", 1 = "3x1" }
        sampler = { 0 = "nearest,repeat" }
        expect = { 1 = "expected.bin" })");
    const test::Output output = verifier.run("verify --manifest shaders.toml");
    CHECK_MESSAGE(output.status == 0, output.out, output.err);
}

TEST_CASE("A wrong extent, format or file is refused with the name of its binding") {
    const test::Verifier verifier{withImages("imageStore(target, at, texelFetch(source, at, 0));")};
    verifier.write("short.bin", "abc");
    verifier.refuses("--image 0=8x8x2", "image 0 (source)", "neither depth nor layers");
    verifier.refuses("--image 0=8", "image 0 (source)", "WIDTHxHEIGHT");
    verifier.refuses("--image 0=8x99999", "image 0 (source)", "at most 16384");
    verifier.refuses("--image 0=16384x16384", "image 0 (source)", "more than 256 MiB");
    verifier.refuses("--image 0=8x8,levels=5", "image 0 (source)", "only 4 levels");
    verifier.refuses("--image 0=r32ui", "image 0 (source)", "unsigned integers");
    verifier.refuses("--image 1=rgba8", "image 1 (target)", "r32f");
    verifier.refuses("--image 0=rgb9", "--image 0=rgb9", "is not a format");
    verifier.refuses("--image 0=BC7_UNORM_BLOCK", "--image 0=BC7", "uncompressed");
    verifier.refuses("--image 0=r8,8x8,file=short.bin", "image 0 (source)", "take 64");
    verifier.refuses("--image 0=file=short.bin", "image 0 (source)", "not its extent");
    verifier.refuses("--image 2=8x8", "--image 2=8x8", "no such buffer or image");
    verifier.refuses("--sampler 1=linear", "--sampler 1=linear", "no such sampler");
    verifier.refuses("--sampler 0=cubic", "--sampler 0=cubic", "nearest, linear");
}

TEST_CASE("A texel buffer grows, and its end counts as a buffer's does") {
    const test::Verifier verifier{R"(layout(local_size_x = 64) in;
        layout(binding = 0, r32ui) uniform uimageBuffer counts;
        void main() { imageStore(counts, int(ID) * 100, uvec4(ID)); imageAtomicAdd(counts, 20000, 1); })"};
    CHECK(verifier.json("--groups 1").at("ok") == true);
    verifier.expectText("--groups 1 --image 0=6300", 1,
                        {"texel (6300) of counts, outside that texel buffer", "texel (20000)"});
    CHECK(verifier.json("--groups 1 --image 0=6300 --robust2").at("ok") == true);
}

TEST_SUITE_END();

} // namespace
