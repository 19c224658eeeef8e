// `run --save` hands images and samplers to `verify`.

#include "cli/program.hpp"
#include "lookups.hpp"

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

TEST_CASE("Its saved case gives the same results" * doctest::test_suite("saving")) {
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
