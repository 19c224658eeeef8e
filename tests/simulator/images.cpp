// What the checks say of texels, and what lavapipe cannot be asked about images.

#include "compile.hpp"

#include <doctest/doctest.h>
#include <simulator.hpp>

#include <cstring>

namespace {

TEST_SUITE_BEGIN("images");

namespace sim = vksg::sim;

/// Runs 64 invocations at 32 lanes. Binding 0 has two images of 8 x 8 texels in 4 levels, and binding 1 is a buffer.
struct ImageRun {
    ImageRun(const std::string& declarations, const std::string& body, const char* formatName = "r32ui",
             std::uint32_t groups = 1, bool isRobust = false, bool maintenance8 = false) {
        const sim::Format* format = sim::findFormat(formatName);
        const std::vector<sim::ImageLevel> levels = sim::layOutLevels(*format, {8, 8, 1}, 4, false);
        sim::Dispatch dispatch;
        dispatch.groups = {groups, 1, 1};
        dispatch.robust.images = isRobust;
        dispatch.maintenance8 = maintenance8;
        dispatch.bindings = {{0, 1, 0, std::as_writable_bytes(std::span{outputs})}};
        for (std::uint32_t element = 0; element < texels.size(); ++element) {
            const std::span memory = std::as_writable_bytes(std::span{texels.at(element)});
            for (std::size_t level = 0; level < levels.size(); ++level)
                texels.at(element).at(levels[level].offset / 4) = 10 * element + static_cast<std::uint32_t>(level);
            dispatch.bindings.push_back({0,
                                         0,
                                         element,
                                         {},
                                         0,
                                         std::make_shared<sim::ImageView>(sim::ImageView{format, memory, levels}),
                                         std::make_shared<sim::Sampler>()});
        }
        const test::Words spirv = test::compile(R"(
            #extension GL_EXT_nonuniform_qualifier : enable
            )" + declarations + R"(
            layout(local_size_x = 64) in;
            layout(binding = 1) buffer Out { uint outputs[]; };
            void main() { ivec2 at = ivec2(INDEX % 8, INDEX / 8); )" +
                                                body + "}");
        for (const sim::Fault& fault : sim::Kernel{spirv}.run(dispatch, {32}).faults)
            findings += std::string{fault.note ? "note" : name(fault.kind)} + ": " + fault.message + "\n";
    }

    /// Whether the first finding is of that kind, or is a "note", and some finding names `part`.
    [[nodiscard]] bool has(const std::string& kind, const std::string& part = "") const {
        return findings.starts_with(kind) && findings.find(part) != std::string::npos;
    }

    std::array<std::array<std::uint32_t, 512>, 2> texels{};
    std::array<std::uint32_t, 128> outputs{};
    std::string findings;
};

constexpr const char* storageImage = "layout(binding = 0, r32ui) coherent uniform uimage2D picture;";

TEST_CASE("Texels race as the elements of a buffer do") {
    const auto exchange = [](const std::string& between) {
        return ImageRun{storageImage, "imageStore(picture, at, uvec4(INDEX + 1));" + between +
                                          "outputs[ID] = imageLoad(picture, 7 - at).x;"};
    };
    CHECK(exchange("").has("race"));
    CHECK(exchange("memoryBarrierBuffer(); barrier();").has("note"));
    const ImageRun ordered = exchange("memoryBarrierImage(); barrier();");
    CHECK(ordered.findings == "");
    CHECK(ordered.outputs[0] == 64);

    CHECK(ImageRun{storageImage, "imageStore(picture, at / 2, uvec4(INDEX + 1));"}.has("race", "texel (0, 0)"));
    CHECK(ImageRun{storageImage, "imageStore(picture, at, uvec4(ID + 1));", "r32ui", 2}.has("race"));
    CHECK(ImageRun{storageImage, "imageAtomicAdd(picture, at / 2, 1);", "r32ui", 2}.findings == "");
    CHECK(ImageRun{storageImage, "imageAtomicAdd(picture, at / 2, 1); outputs[ID] = imageLoad(picture, at).x;"}.has(
        "race", "picture"));
}

TEST_CASE("A quad that has exchanged what it read may overwrite it") {
    const auto reduced = [](const std::string& sum) {
        return ImageRun{storageImage, "uint own = imageLoad(picture, at).x + INDEX; uint sum = " + sum + R"(;
                                       if (INDEX % 4 == 0) imageStore(picture, at + ivec2(1, 0), uvec4(sum + 1));
                                       outputs[ID] = own;)"};
    };
    CHECK(reduced("own + subgroupQuadSwapHorizontal(own)").has("note"));
    CHECK(reduced("own + subgroupQuadSwapHorizontal(INDEX)").has("race", "texel (1, 0)"));
    CHECK(reduced("own; if (INDEX % 4 != 0) own += subgroupAdd(own)").has("race", "texel (1, 0)"));
}

TEST_CASE("Only the last workgroup may reset an atomic counter without a fence") {
    const auto resetAt = [](const std::string& ticket) {
        return ImageRun{storageImage,
                        "if (INDEX == 0 && imageAtomicAdd(picture, at, 1) == " + ticket +
                            ") imageStore(picture, at, uvec4(0));",
                        "r32ui", 3};
    };
    CHECK(resetAt("2").has("note"));
    CHECK(resetAt("1").findings.find("race:") != std::string::npos);
}

TEST_CASE("A filter reads only the texels that have weight") {
    const auto sampled = [](const std::string& where) {
        return ImageRun{
            "layout(binding = 0) uniform usampler2D source; layout(binding = 0, r32ui) uniform uimage2D target;",
            "imageStore(target, at, " + where + " + 1);"};
    };
    CHECK(sampled("textureLod(source, (at + 0.5) / 8, 0)").findings == "");
    CHECK(sampled("textureGather(source, (at + 0.5) / 8)").has("race"));
}

TEST_CASE("An undefined value is a fault where it reaches a texel") {
    const std::string absent = "uint absent = subgroupShuffleUp(INDEX, 1);";
    CHECK(ImageRun{storageImage, absent + "imageStore(picture, at, uvec4(absent));"}.has("undefined", "texel (0, 0)"));
    CHECK(ImageRun{storageImage, absent + "imageStore(picture, at, uvec4(1, absent, 0, 0));"}.findings == "");
    CHECK(ImageRun{storageImage, absent + "imageStore(picture, ivec2(absent + 8), uvec4(1));"}.has("undefined"));
    const std::string load = absent + "uint read = imageLoad(picture, ivec2(absent % 8)).x;";
    CHECK(ImageRun{storageImage, load + "outputs[ID] = read;"}.has("undefined"));
    CHECK(ImageRun{storageImage, load + "outputs[ID] = LANE > 0 ? read : 0;"}.findings == "");
}

TEST_CASE("A read outside an image is a note, unless image access is robust") {
    const std::string store = "imageStore(picture, at - 8, uvec4(INDEX));";
    const std::string reads =
        "outputs[ID] = imageLoad(picture, at + 8).x + imageAtomicAdd(picture, ivec2(-1, INDEX), 1) + 1;";
    CHECK(ImageRun{storageImage, store}.findings == "");
    CHECK(ImageRun{storageImage, reads}.has("note", "robustImageAccess"));
    CHECK(ImageRun{storageImage, "outputs[ID] = imageAtomicAdd(picture, at - 1, 1);"}.has("note"));
    const ImageRun run{storageImage, store + reads, "r32ui", 1, true};
    CHECK(run.findings == "");
    CHECK(std::ranges::count(run.outputs, 1U) == 64);
}

TEST_CASE("With maintenance8, any instruction may take an offset that is not constant") {
    // Old compilers lack the GLSL extension, so these name OpImageFetch and OpImageSampleExplicitLod with Lod | Offset.
    const std::string declarations = R"(#extension GL_EXT_samplerless_texture_functions : require
        layout(binding = 0) uniform utexture2D texels;
        layout(binding = 0) uniform usampler2D picture;
        spirv_instruction(capabilities = [25], id = 95) uvec4 fetch(utexture2D, ivec2, spirv_literal int, int, ivec2);
        spirv_instruction(capabilities = [25], id = 88) uvec4 look(usampler2D, vec2, spirv_literal int, float, ivec2);)";
    for (const std::string read : {"fetch(texels, ivec2(2, 0), 18, 1, ", "look(picture, vec2(0.6, 0), 18, 1.0, "}) {
        const std::string body = "outputs[ID] = " + read + "ivec2(-int(INDEX % 3), 0)).x;";
        const ImageRun run{declarations, body, "r32ui", 1, true, true};
        CHECK(run.outputs[1] == 0);
        CHECK(run.outputs[2] == 1);
        CHECK_THROWS_WITH_AS(ImageRun(declarations, body), doctest::Contains("Offset-10213"), sim::Refusal);
    }
}

TEST_CASE("Lanes pick from an array of images") {
    const auto picking = [](const std::string& index) {
        return ImageRun{"layout(binding = 0) uniform usampler2D pictures[];",
                        "outputs[ID] = texelFetch(pictures[" + index + "], ivec2(0), 1).x;"};
    };
    const ImageRun right = picking("nonuniformEXT(INDEX % 2)");
    CHECK(right.findings == "");
    CHECK(right.outputs[40] == 1);
    CHECK(right.outputs[41] == 11);
    CHECK(picking("INDEX % 2").has("undefined", "nonuniformEXT"));
    CHECK(picking("nonuniformEXT(INDEX % 3)").has("out-of-bounds"));
}

TEST_CASE("Texels of 64 bits are stored, changed by atomics and loaded") {
    const ImageRun run{R"(#extension GL_EXT_shader_image_int64 : require
        layout(binding = 0, r64ui) coherent uniform u64image2D picture;)",
                       R"(if (INDEX == 0) imageStore(picture, ivec2(1), u64vec4(5ul << 32));
        memoryBarrierImage(); barrier();
        imageAtomicAdd(picture, ivec2(1), 1ul << 31);
        memoryBarrierImage(); barrier();
        outputs[ID] = uint(imageLoad(picture, ivec2(1)).x >> 32);)",
                       "r64ui"};
    CHECK(run.findings == "");
    CHECK(run.outputs[9] == 37);
}

TEST_CASE("In derivative groups, neighbouring lanes choose the level") {
    const ImageRun run{R"(#extension GL_NV_compute_shader_derivatives : require
        layout(local_size_x = 64, derivative_group_linearNV) in;
        layout(binding = 0) uniform usampler2D picture;)",
                       R"(vec2 point = vec2(LANE % 2, LANE / 2 % 2) / 2;
        outputs[ID] = texture(picture, point).x;
        outputs[64 + ID] = uint(textureQueryLod(picture, point / 2).y);)"};
    CHECK(run.findings == "");
    CHECK(run.outputs[0] == 2);
    CHECK(run.outputs[64] == 1);
}

TEST_CASE("A compressed image is refused by name, but only when it is read") {
    const std::string declaration = "layout(binding = 0) uniform sampler2D picture;";
    CHECK(ImageRun{declaration, "outputs[ID] = textureQueryLevels(picture);", "BC7_UNORM_BLOCK"}.outputs[0] == 4);
    CHECK_THROWS_WITH_AS(ImageRun(declaration, "outputs[ID] = uint(texelFetch(picture, at, 0).x);", "BC7_UNORM_BLOCK"),
                         doctest::Contains("Bc7UnormBlock"), sim::Refusal);
}

TEST_SUITE_END();

} // namespace
