// `run --save` hands images and samplers to `verify`.

#include "cli/program.hpp"
#include "lookups.hpp"
#include "simulator/compile.hpp"

namespace test {

TEST_CASE("A program that samples an image" * doctest::test_suite("program")) {
    Lookups lookups{
        {.type = VK_IMAGE_VIEW_TYPE_2D_ARRAY, .extent = {8, 4, 3}, .levels = 3, .firstLevel = 1, .firstLayer = 1},
        "uniform sampler2DArray",
        {"textureLod(image, vec3(-0.3, 0.4, 1), 0.6)"},
        std::vector<Operands>(64)};
    lookups.picture.swizzle = {VK_COMPONENT_SWIZZLE_B, VK_COMPONENT_SWIZZLE_ONE};
    lookups.sampler.minFilter = VK_FILTER_LINEAR;
    Gpu gpu{{}};
    const Numbers results = run(gpu, lookups).first;
    REQUIRE_FALSE(results.empty());
    std::ofstream{"results.bin", std::ios::binary}.write(reinterpret_cast<const char*>(results.data()),
                                                         4 * std::ssize(results));
}

TEST_CASE("A program whose arrays hold destroyed images, views and samplers" * doctest::test_suite("stale")) {
    Gpu gpu{{.plain = std::getenv("NO_FEATURES") != nullptr}};
    constexpr VkShaderStageFlags compute = VK_SHADER_STAGE_COMPUTE_BIT;
    constexpr VkDescriptorType ofImage = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    constexpr VkDescriptorType ofTexels = VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;
    const Layout layout = gpu.layout(
        {{0, ofImage, 2, compute}, {1, ofTexels, 2, compute}, {2, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, compute}});
    VkDescriptorSet set = gpu.set(layout);
    const std::array results{gpu.buffer(Numbers(4)).whole()};
    VkPipeline pipeline = gpu.pipeline({.words = compile(R"(
        layout(binding = 0) uniform sampler2D images[2];
        layout(binding = 1) uniform samplerBuffer texels[2];
        layout(binding = 2) buffer Out { vec4 sum; };
        void main() { sum = texelFetch(images[0], ivec2(999), 0) + texelFetch(texels[0], 0); })")},
                                       layout);
    for (const std::uint32_t element : {0U, 1U}) {
        const std::size_t before = gpu.objectCount();
        const VkDescriptorImageInfo image{
            gpu.make(vkCreateSampler, vkDestroySampler, {VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO}),
            Image{gpu, {.extent = {512, 512, 1}}}.view(), VK_IMAGE_LAYOUT_GENERAL};
        VkBufferView texels = gpu.make(vkCreateBufferView, vkDestroyBufferView,
                                       {VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO, nullptr, 0,
                                        gpu.buffer(Numbers(1 << 18)).handle, VK_FORMAT_R32_SFLOAT, 0, VK_WHOLE_SIZE});
        constexpr VkStructureType type = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET;
        const std::array<VkWriteDescriptorSet, 3> writes{
            {{type, nullptr, set, 0, element, 1, ofImage, &image},
             {type, nullptr, set, 1, element, 1, ofTexels, nullptr, nullptr, &texels},
             writeOf(set, 2, results)}};
        vkUpdateDescriptorSets(gpu.device, 3, writes.data(), 0, nullptr);
        if (element == 1) gpu.keepObjects(before);
    }
    gpu.run([&](VkCommandBuffer commands) {
        bind(commands, pipeline, layout, set);
        vkCmdDispatch(commands, 1, 1, 1);
    });
    CHECK(vkDeviceWaitIdle(gpu.device) == VK_SUCCESS);
}

TEST_CASE("Only what is alive is saved, and robustImageAccess is passed on" * doctest::test_suite("saving")) {
    const Shell shell;
    const std::string self = "'" + std::filesystem::read_symlink("/proc/self/exe").string() + "' --test-suite=stale";
    const Output saved = shell.run("run --strict --size 8 --save saved -- env -u VKSG_VALIDATE " + self);
    REQUIRE_MESSAGE(saved.status == 0, saved.out, saved.err);
    const std::string manifest = read(shell.path("saved/shaders.toml"));
    for (const std::string binding : {"0.0", "0.1"}) {
        CHECK(contains(manifest, "image.\"" + binding + "[0]\""));
        CHECK(!contains(manifest, "image.\"" + binding + "[1]\""));
    }
    CHECK(contains(manifest, "verify.robust-images = true"));
    CHECK(shell.run("verify --manifest saved/shaders.toml").status == 0);
    CHECK(shell.run("run --strict --size 8 -- env -u VKSG_VALIDATE NO_FEATURES=1 " + self).status == 1);
}

TEST_CASE("A saved case that samples an image gives the same results" * doctest::test_suite("saving")) {
    const Shell shell;
    const std::string self = std::filesystem::read_symlink("/proc/self/exe");
    const Output saved =
        shell.run("run --size 64 --save saved -- env -u VKSG_VALIDATE '" + self + "' --test-suite=program");
    REQUIRE_MESSAGE(saved.status == 0, saved.out, saved.err);
    const std::string manifest = read(shell.path("saved/shaders.toml"));
    CHECK(contains(manifest, "R16G16B16A16Unorm,4x2x2,levels=2,swizzle=b1ba,file="));
    shell.write("saved/shaders.toml", manifest + "\nverify.expect.2 = \"../results.bin\"\n");
    const Output verified = shell.run("verify --manifest saved/shaders.toml");
    CHECK_MESSAGE(verified.status == 0, manifest, verified.out, verified.err);
}

} // namespace test
