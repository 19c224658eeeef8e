// Shaders read and write every format, against a real device.

#include "lookups.hpp"

#include <images/texels.hpp>

#include <random>

namespace test {
namespace {

namespace sim = vksg::sim;
using Numeric = sim::Format::Numeric;

std::string prefixOf(const sim::Format& format) {
    if (!format.isInteger()) return "";
    return format.numeric == Numeric::eUint ? "u" : "i";
}

/// An invocation for each texel of a row of 64. Integers fit the format, and floats also go beyond it.
std::vector<Operands> rowOf(const sim::Format& format) {
    std::mt19937 random{format.id};
    std::vector<Operands> operands(64);
    for (std::size_t x = 0; x < operands.size(); ++x) {
        operands[x].texel = {static_cast<std::int32_t>(x)};
        std::array<std::byte, 16> bytes{};
        for (std::byte& byte : bytes) byte = static_cast<std::byte>(random());
        operands[x].value = sim::images::decodeOne(format, bytes.data());
        if (format.isInteger()) continue;
        for (std::uint32_t& value : operands[x].value)
            value = sim::images::asBits(static_cast<float>(random() % 3000) / 1111 - 1.2F);
    }
    return operands;
}

/// Vulkan gives the formulas for decoding texels, but no bound on the error. GPUs widen components of 5 and 6 bits to 8
/// by repeating bits, and approximate sRGB. Their results must still encode to the texel that they came from.
bool isDecodedRoughly(const sim::Format& format) {
    return format.components[0].bits == 5 || format.numeric == Numeric::eSrgb;
}

std::string valueOf(const sim::Format& format) {
    return format.isInteger() ? prefixOf(format) + "vec4(value)" : "uintBitsToFloat(value)";
}

/// Calls `check` for each format with texels of 32-bit components that both devices have these features for.
int forEachFormat(const Both& both, VkFormatFeatureFlags features, bool inBuffer, auto check) {
    int count = 0;
    for (const sim::Format& format : sim::allFormats()) {
        const bool canBeRead = format.hasTexels() || format.hasDepth;
        if (!canBeRead || format.is64Bit || !both.offer(format, features, inBuffer)) continue;
        check(format, Picture{.format = &format, .extent = {64, 3, 1}});
        ++count;
    }
    return count;
}

} // namespace

TEST_SUITE("formats") {

    TEST_CASE("Every format is fetched") {
        const Both both;
        const auto fetch = [&](const sim::Format& format, Picture picture) {
            if (format.hasStencil) picture.aspect = VK_IMAGE_ASPECT_STENCIL_BIT;
            if (format.hasDepth) picture.aspect = VK_IMAGE_ASPECT_DEPTH_BIT;
            const sim::Format& texels = picture.texelFormat();
            const bool isColour = picture.aspect == VK_IMAGE_ASPECT_COLOR_BIT;
            compare(both, {.picture = picture,
                           .type = "uniform " + prefixOf(texels) + "sampler2D",
                           .expressions = {std::string{"texelFetch(image, texel.xy, 0)"} + (isColour ? "" : ".xxxx")},
                           .operands = rowOf(texels),
                           .mayRound = isDecodedRoughly(texels)});
        };
        CHECK(forEachFormat(both, VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT, false, fetch) >= 65);
    }

    TEST_CASE("Every format is loaded and stored") {
        const Both both;
        const auto store = [&](const sim::Format& format, Picture picture) {
            picture.usage = VK_IMAGE_USAGE_STORAGE_BIT;
            const bool isDeclared = !format.glslName.empty();
            Lookups lookups{.picture = picture,
                            .type = (isDeclared ? "layout(" + format.glslName + ")" : "writeonly") + " uniform " +
                                    prefixOf(format) + "image2D",
                            .expressions = {"DO(imageStore(image, ivec2(texel.x, 1), " + valueOf(format) + "))"},
                            .operands = rowOf(format),
                            .steps = format.isInteger() ? 0U : 1U};
            if (isDeclared) lookups.expressions.emplace_back("imageLoad(image, texel.xy)");
            compare(both, lookups);
        };
        CHECK(forEachFormat(both, VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT, false, store) >= 39);
    }

    TEST_CASE("Every format of texel buffer is fetched and stored") {
        const Both both;
        const auto fetch = [&](const sim::Format& format, const Picture& picture) {
            compare(both, {.picture = picture,
                           .type = "uniform " + prefixOf(format) + "samplerBuffer",
                           .expressions = {"texelFetch(image, texel.x)", "ivec4(textureSize(image))"},
                           .operands = rowOf(format),
                           .mayRound = isDecodedRoughly(format)});
        };
        const auto store = [&](const sim::Format& format, const Picture& picture) {
            compare(both, {.picture = picture,
                           .type = "writeonly uniform " + prefixOf(format) + "imageBuffer",
                           .expressions = {"DO(imageStore(image, texel.x, " + valueOf(format) + "))",
                                           "ivec4(imageSize(image))"},
                           .operands = rowOf(format),
                           .steps = format.isInteger() ? 0U : 1U});
        };
        CHECK(forEachFormat(both, VK_FORMAT_FEATURE_UNIFORM_TEXEL_BUFFER_BIT, true, fetch) >= 50);
        CHECK(forEachFormat(both, VK_FORMAT_FEATURE_STORAGE_TEXEL_BUFFER_BIT, true, store) >= 39);
    }
}

} // namespace test
