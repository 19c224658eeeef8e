// Every kind of image and sampler, against a real device.

#include "lookups.hpp"

#include <algorithm>
#include <cmath>
#include <random>

namespace test {
namespace {

using vksg::sim::findFormat;

struct Kind {
    const char* name;
    VkImageViewType type;
    vksg::sim::Extent extent;
    std::size_t dimensions; ///< The components of a position, or of a cube's direction.
    bool isArray;

    [[nodiscard]] bool isCube() const { return std::string_view{name}.starts_with("Cube"); }
    [[nodiscard]] static std::string part(const std::string& vector, std::size_t length) {
        return vector + "." + std::string{"xyzw", length};
    }
    [[nodiscard]] std::string at() const { return part("at", dimensions + (isArray ? 1 : 0)); }
    [[nodiscard]] std::string texel() const { return part("texel", isCube() ? 3 : dimensions + (isArray ? 1 : 0)); }
    [[nodiscard]] Picture picture() const { return {.type = type, .extent = extent, .levels = 3}; }
};

constexpr Kind plain{"2D", VK_IMAGE_VIEW_TYPE_2D, {12, 20, 1}, 2, false};
constexpr Kind layered{"2DArray", VK_IMAGE_VIEW_TYPE_2D_ARRAY, {12, 20, 3}, 2, true};
constexpr Kind volume{"3D", VK_IMAGE_VIEW_TYPE_3D, {12, 20, 4}, 3, false};
constexpr Kind cube{"Cube", VK_IMAGE_VIEW_TYPE_CUBE, {4, 4, 6}, 3, false};
constexpr Kind cubes{"CubeArray", VK_IMAGE_VIEW_TYPE_CUBE_ARRAY, {8, 8, 12}, 3, true};
constexpr std::array kinds{Kind{"1D", VK_IMAGE_VIEW_TYPE_1D, {12, 1, 1}, 1, false},
                           Kind{"1DArray", VK_IMAGE_VIEW_TYPE_1D_ARRAY, {12, 1, 3}, 1, true},
                           plain,
                           layered,
                           volume,
                           cube,
                           cubes};

/// With subTexelPrecisionBits of 8, a weight may be off by 1/256 along each of three axes. Texels differ by at most 1.
constexpr float filterTolerance = 3.0F / 256;

/// Points lie at odd sixteenths of a texel, and levels at odd eighths, so that no device's rounding picks another
/// texel.
std::vector<Operands> operandsFor(const Kind& kind) {
    std::mt19937 random;
    const auto below = [&](std::uint32_t end) { return static_cast<std::int32_t>(random() % end); };
    const auto fraction = [&](std::uint32_t steps) {
        return static_cast<float>(2 * below(steps) + 1) / static_cast<float>(2 * steps);
    };
    std::vector<Operands> all(512);
    for (Operands& own : all) {
        for (std::size_t axis = 0; axis < kind.dimensions; ++axis) {
            const std::uint32_t length = kind.extent.at(kind.isCube() ? 0 : axis);
            own.at.at(axis) = kind.isCube() ? 6 * fraction(8 * length) - 3 : 4 * fraction(32 * length) - 1.5F;
            own.texel.at(axis) = below(std::max(kind.extent.at(axis) / 4, 1U));
        }
        if (kind.isCube()) own.at.at(random() % 3) = below(2) == 0 ? 3 : -3;
        if (kind.isArray) own.at.at(kind.dimensions) = 4 * fraction(16) - 1;
        if (kind.isArray && !kind.isCube()) own.texel.at(kind.dimensions) = below(kind.extent[2]);
        own.texel[3] = below(3);
        own.value = {static_cast<std::uint32_t>(random())};
        own.lod = 4 * fraction(16) - 1;
        own.reference = fraction(1000);
        own.offset = {below(16) - 8, below(16) - 8};
    }
    return all;
}

Lookups sampling(const Kind& kind, VkFilter filter, std::vector<std::string> expressions) {
    Lookups lookups{kind.picture(), std::string{"uniform sampler"} + kind.name, std::move(expressions),
                    operandsFor(kind)};
    lookups.sampler.magFilter = lookups.sampler.minFilter = filter;
    lookups.sampler.mipmapMode = static_cast<VkSamplerMipmapMode>(filter);
    if (filter == VK_FILTER_LINEAR) lookups.tolerance = filterTolerance;
    return lookups;
}

Lookups atLevels(const Kind& kind, VkFilter filter) {
    return sampling(kind, filter, {"textureLod(image, " + kind.at() + ", lod)"});
}

} // namespace

TEST_SUITE("sampling") {

    TEST_CASE("Each kind of image is sampled with each filter") {
        const Both both;
        for (const Kind& kind : kinds) {
            for (const VkFilter filter : {VK_FILTER_NEAREST, VK_FILTER_LINEAR}) compare(both, atLevels(kind, filter));
        }
    }

    TEST_CASE("Each kind of image is fetched from and measured") {
        const Both both;
        for (const Kind& kind : kinds) {
            const std::size_t lengths = (kind.isCube() ? 2 : kind.dimensions) + (kind.isArray ? 1 : 0);
            Lookups lookups = sampling(kind, VK_FILTER_NEAREST,
                                       {"ivec4(textureSize(image, 1), " + Kind::part("ivec3(0)", 4 - lengths) + ")",
                                        "ivec4(textureQueryLevels(image))"});
            if (!kind.isCube()) {
                const std::string offset = Kind::part("ivec3(1, 2, 1)", kind.dimensions);
                lookups.expressions.push_back("texelFetch(image, " + kind.texel() + ", texel.w)");
                lookups.expressions.push_back("texelFetchOffset(image, " + kind.texel() + ", 0, " + offset + ")");
                lookups.expressions.push_back("textureLodOffset(image, " + kind.at() + ", lod, -" + offset + ")");
            }
            compare(both, lookups);
        }
    }

    TEST_CASE("Each address mode and border") {
        const Both both;
        for (const VkFilter filter : {VK_FILTER_NEAREST, VK_FILTER_LINEAR}) {
            Lookups lookups = atLevels(volume, filter);
            for (int mode = 0; mode < 5; ++mode) {
                CAPTURE(mode);
                lookups.sampler.addressModeU = static_cast<VkSamplerAddressMode>(mode);
                lookups.sampler.addressModeV = static_cast<VkSamplerAddressMode>((mode + 1) % 5);
                lookups.sampler.addressModeW = static_cast<VkSamplerAddressMode>((mode + 2) % 5);
                lookups.sampler.borderColor = static_cast<VkBorderColor>(mode % 3 * 2);
                compare(both, lookups);
            }
        }
        Lookups integers = atLevels(plain, VK_FILTER_NEAREST);
        integers.picture.format = findFormat("rgba16i");
        integers.type = "uniform isampler2D";
        integers.sampler.addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER;
        integers.sampler.borderColor = VK_BORDER_COLOR_INT_OPAQUE_WHITE;
        compare(both, integers);
    }

    TEST_CASE("The sampler biases and limits the level, and has a filter for each side of it") {
        const Both both;
        Lookups lookups = atLevels(plain, VK_FILTER_LINEAR);
        lookups.sampler.magFilter = VK_FILTER_NEAREST;
        compare(both, lookups);
        lookups.sampler.mipLodBias = 0.5F;
        lookups.sampler.minLod = 0.25F;
        lookups.sampler.maxLod = 1.75F;
        compare(both, lookups);
    }

    TEST_CASE("Gradients choose the level") {
        const Both both;
        // "Scale Factor Operation" lets a device overestimate a gradient along one axis by the square root of 2, which
        // is half a level. From a quarter below a level, every such device picks that level.
        const std::string texels = "exp2(round(lod) - 0.25)";
        compare(both, sampling(plain, VK_FILTER_NEAREST,
                               {"textureGrad(image, at.xy, vec2(" + texels + " / 12, 0), vec2(0, 0.01))",
                                "textureGrad(image, at.xy, vec2(0.01, 0), vec2(0, " + texels + " / 20))"}));
        compare(both, sampling(volume, VK_FILTER_NEAREST,
                               {"textureGrad(image, at.xyz, vec3(0.01, 0, 0), vec3(0, 0, " + texels + " / 4))"}));
        // NVIDIA projects the two ends of a gradient onto the cube and takes their difference. That comes close to
        // the specification's derivative only if the gradient is short beside the face, so this cube is large.
        Lookups onCube = sampling(cube, VK_FILTER_NEAREST,
                                  {"textureGrad(image, vec3(lod / 4, (floor(32 * reference) - 15.5) / 16, 2), vec3(" +
                                   texels + " / 16, 0, 0), vec3(0))"});
        onCube.picture.extent = {64, 64, 6};
        compare(both, onCube);
    }

    TEST_CASE("Coordinates are projected, or count texels") {
        const Both both;
        compare(both, sampling(plain, VK_FILTER_LINEAR,
                               {"textureProjLod(image, vec3(at.xy, 1) * 4, lod)", "texture(image, at.xy)"}));
        Lookups lookups = sampling(plain, VK_FILTER_LINEAR, {"textureLod(image, at.xy * vec2(12, 20), 0)"});
        lookups.picture.levels = 1;
        lookups.sampler.mipmapMode = VK_SAMPLER_MIPMAP_MODE_NEAREST;
        lookups.sampler.addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
        lookups.sampler.addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER;
        lookups.sampler.maxLod = 0;
        lookups.sampler.unnormalizedCoordinates = VK_TRUE;
        compare(both, lookups);
    }

    TEST_CASE("A view picks levels, layers and components") {
        const Both both;
        Lookups lookups = sampling(layered, VK_FILTER_LINEAR,
                                   {"textureLod(image, at.xyz, lod)", "textureGather(image, at.xyz, 3)",
                                    "ivec4(textureSize(image, 0), textureQueryLevels(image))"});
        lookups.picture.firstLevel = lookups.picture.firstLayer = 1;
        lookups.picture.swizzle = {VK_COMPONENT_SWIZZLE_B, VK_COMPONENT_SWIZZLE_ONE, VK_COMPONENT_SWIZZLE_ZERO,
                                   VK_COMPONENT_SWIZZLE_G};
        compare(both, lookups);
    }

    TEST_CASE("Filters take the least or the greatest") {
        const Both both;
        for (const VkSamplerReductionMode mode : {VK_SAMPLER_REDUCTION_MODE_MIN, VK_SAMPLER_REDUCTION_MODE_MAX}) {
            const VkSamplerReductionModeCreateInfo reduction{VK_STRUCTURE_TYPE_SAMPLER_REDUCTION_MODE_CREATE_INFO,
                                                             nullptr, mode};
            // Only texels with a weight count, and 8 bits may round a small weight to 0. So these points lie at odd
            // eighths of a texel of their own level, where each weight is at least 1/64.
            Lookups lookups = sampling(plain, VK_FILTER_LINEAR,
                                       {"textureLod(image, (floor(at.xy * (ivec2(48, 80) >> texel.w)) + 0.5) / "
                                        "(ivec2(48, 80) >> texel.w), texel.w)"});
            lookups.tolerance = 1e-6F;
            lookups.picture.format = findFormat("r16");
            lookups.sampler.mipmapMode = VK_SAMPLER_MIPMAP_MODE_NEAREST;
            lookups.sampler.pNext = &reduction;
            compare(both, lookups);
        }
    }

    TEST_CASE("Gathers, with offsets and across the edges of cubes") {
        const Both both;
        compare(
            both,
            sampling(plain, VK_FILTER_NEAREST,
                     {"textureGather(image, at.xy, 1)", "textureGatherOffset(image, at.xy, offset, 2)",
                      "textureGatherOffsets(image, at.xy, ivec2[](ivec2(0), ivec2(-3, 1), ivec2(2), ivec2(1, -8)))"}));
        for (const Kind& kind : {layered, cube, cubes})
            compare(both, sampling(kind, VK_FILTER_LINEAR, {"textureGather(image, " + kind.at() + ", 2)"}));
    }

    TEST_CASE("Depth is compared in each way") {
        const Both both;
        const auto check = [&](const Kind& kind, const char* format, int operation,
                               std::vector<std::string> expressions) {
            Lookups lookups = sampling(kind, VK_FILTER_LINEAR, std::move(expressions));
            lookups.type += "Shadow";
            lookups.picture.format = findFormat(format);
            lookups.picture.aspect = VK_IMAGE_ASPECT_DEPTH_BIT;
            lookups.sampler.compareEnable = VK_TRUE;
            lookups.sampler.compareOp = static_cast<VkCompareOp>(operation);
            compare(both, lookups);
        };
        for (int operation = VK_COMPARE_OP_NEVER; operation <= VK_COMPARE_OP_ALWAYS; ++operation) {
            check(plain, "D32_SFLOAT", operation,
                  {"vec4(textureLod(image, vec3(at.xy, reference), lod))", "textureGather(image, at.xy, reference)"});
        }
        check(layered, "D16_UNORM", VK_COMPARE_OP_LESS, {"textureGather(image, at.xyz, 2 * reference - 0.50025)"});
        check(cube, "D16_UNORM", VK_COMPARE_OP_GREATER, {"vec4(texture(image, vec4(at.xyz, reference)))"});
    }

    TEST_CASE("Each kind of storage image is loaded, changed by atomics and measured") {
        const Both both;
        for (const Kind& kind : kinds) {
            const std::size_t lengths = (kind.isCube() ? 2 : kind.dimensions) + (kind.isArray ? 1 : 0);
            Lookups lookups{kind.picture(),
                            std::string{"layout(r32ui) uniform uimage"} + kind.name,
                            {"ivec4(imageSize(image), " + Kind::part("ivec3(0)", 4 - lengths) + ")",
                             "DO(imageAtomicAdd(image, " + kind.texel() + ", value.x))"},
                            operandsFor(kind)};
            lookups.picture.format = findFormat("r32ui");
            lookups.picture.usage = VK_IMAGE_USAGE_STORAGE_BIT;
            lookups.picture.firstLevel = 2;
            compare(both, lookups);
            lookups.expressions = {"imageLoad(image, " + kind.texel() + ")"};
            compare(both, lookups);
        }
    }

    TEST_CASE("Outside an image a read gives zeros, and a write or an atomic does nothing") {
        const Both both;
        Lookups lookups =
            sampling(layered, VK_FILTER_NEAREST, {"texelFetch(image, ivec3(offset * 3, texel.w * 2), 0).xyzz"});
        compare(both, lookups);
        lookups.type = "layout(r32i) uniform iimage2DArray";
        lookups.picture = {findFormat("r32i"), layered.type, layered.extent, 1, VK_IMAGE_USAGE_STORAGE_BIT};
        for (const char* expression :
             {"imageLoad(image, ivec3(offset * 3, texel.w * 2)).xyzz",
              "DO(imageAtomicMax(image, ivec3(offset * 3, texel.w * 2), int(value.x)))",
              "DO(imageStore(image, ivec3(gl_GlobalInvocationID.x - 9, 1, 1), ivec4(value)))"}) {
            lookups.expressions = {expression};
            compare(both, lookups);
        }
    }
}

} // namespace test
