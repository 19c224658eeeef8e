// Formats and their numbers, with no device.

#include <doctest/doctest.h>
#include <images/description.hpp>
#include <images/texels.hpp>

#include <cmath>
#include <cstring>
#include <random>
#include <stdexcept>

namespace test {
namespace {

namespace sim = vksg::sim;
using sim::images::asBits;
using sim::images::asFloat;

__extension__ using Half = _Float16;

std::uint32_t encoded(const char* format, std::array<float, 4> colour) {
    std::uint32_t word = 0;
    sim::images::encodeOne(*sim::findFormat(format), std::bit_cast<sim::images::Texel>(colour),
                           reinterpret_cast<std::byte*>(&word));
    return word;
}

} // namespace

TEST_SUITE("texels") {

    TEST_CASE("A format is found by any of its names") {
        const sim::Format* format = sim::findFormat("VK_FORMAT_B10G11R11_UFLOAT_PACK32");
        REQUIRE(format != nullptr);
        for (const char* name : {"b10g11r11_ufloat_pack32", "B10G11R11UfloatPack32", "r11f_g11f_b10f"})
            CHECK(sim::findFormat(name) == format);
        CHECK(sim::findFormat(122) == format);
        CHECK(sim::findFormat("") == nullptr);
        CHECK(sim::findFormat("R8_USCALED") == nullptr);
        for (std::uint32_t declared = 1; declared <= 41; ++declared)
            CHECK(sim::findDeclaredFormat(declared) != nullptr);
    }

    TEST_CASE("Images and samplers are read back from their texts") {
        using enum sim::Swizzle;
        const sim::ImageView view{sim::findFormat("rg16f"), {}, {{0, {8, 4, 3}}, {}}, {eBlue, eIdentity, eZero, eOne}};
        const sim::ImageDescription image = sim::parseImage(textOf(view) + ", file=a, b.bin");
        CHECK(image.format == view.format);
        CHECK(image.extent == std::vector<std::uint32_t>{8, 4, 3});
        CHECK(image.levels == 2);
        CHECK(image.swizzle == std::array{eBlue, eGreen, eZero, eOne});
        CHECK(image.file == "a, b.bin");
        for (const char* text : {"8x", "0x4", "1x2x3x4", "levels=0", "swizzle=rgb", "BC7_SRGB_BLOCK", "a.bin", "file="})
            CHECK_THROWS_AS(sim::parseImage(text), std::invalid_argument);

        const sim::Sampler sampler = sim::parseSampler("nearest, repeat,v=clamp-to-border,reduction=max,bias=-0.1");
        CHECK(sampler.address[1] == sim::Sampler::Address::eClampToBorder);
        CHECK(sampler.lodBias == -0.1F);
        for (const sim::Sampler& each : {sampler, sim::usualSampler, sim::Sampler{.unnormalized = true}})
            CHECK(sim::parseSampler(textOf(each)) == each);
        for (const char* text : {"cubic", "mag=cubic", "bias=nan", "min"})
            CHECK_THROWS_AS(sim::parseSampler(text), std::invalid_argument);
    }

    TEST_CASE("Packed formats lie as the specification draws them") {
        CHECK(encoded("R4G4_UNORM_PACK8", {1, 0, 0, 0}) == 0xF0);
        CHECK(encoded("R4G4B4A4_UNORM_PACK16", {1, 0, 0.2F, 0}) == 0xF030);
        CHECK(encoded("B5G5R5A1_UNORM_PACK16", {1, 0, 0, 1}) == 0x003F);
        CHECK(encoded("A2R10G10B10_SNORM_PACK32", {-1, 0, 1, 1}) == 0x601001FF);
        CHECK(encoded("E5B9G9R9_UFLOAT_PACK32", {1, 0.5F, -3, 0}) == (16U << 27U | 128U << 9U | 256U));
        CHECK(encoded("r11f_g11f_b10f", {1e9F, -1, INFINITY, 0}) == (0x3E0U << 22U | 0x7BFU));
        CHECK(encoded("rgba8", {NAN, 2, -1, 0.5F}) == 0x8000FF00);
    }

    TEST_CASE("Half floats convert as the compiler's do") {
        const sim::Format& format = *sim::findFormat("r16f");
        int wrong = 0;
        for (std::uint32_t bits = 0; bits <= UINT16_MAX; ++bits) {
            const auto value = static_cast<float>(std::bit_cast<Half>(static_cast<std::uint16_t>(bits)));
            const std::uint32_t decoded = sim::images::decodeOne(format, reinterpret_cast<const std::byte*>(&bits))[0];
            const bool isRight = std::isnan(value) ? std::isnan(asFloat(decoded)) : decoded == asBits(value);
            wrong += isRight ? 0 : 1;
            if (!std::isfinite(value)) continue;
            for (const float near :
                 {asFloat(decoded + 0xFFF), asFloat(decoded + 0x1000), asFloat(decoded + 0x1001), value + 0x1p-25F}) {
                wrong += encoded("r16f", {near}) == std::bit_cast<std::uint16_t>(static_cast<Half>(near)) ? 0 : 1;
            }
        }
        CHECK(wrong == 0);
    }

    TEST_CASE("Every format holds what it has decoded") {
        std::mt19937 random;
        for (const sim::Format& format : sim::allFormats()) {
            int wrong = 0;
            for (int round = 0; format.hasTexels() && round < 500; ++round) {
                std::array<std::byte, 16> bytes{};
                for (std::byte& byte : bytes) byte = static_cast<std::byte>(random());
                const sim::images::Texel first = sim::images::decodeOne(format, bytes.data());
                sim::images::encodeOne(format, first, bytes.data());
                const sim::images::Texel second = sim::images::decodeOne(format, bytes.data());
                for (std::size_t i = 0; i < 4; ++i) {
                    const bool bothNan =
                        !format.isInteger() && std::isnan(asFloat(first.at(i))) && std::isnan(asFloat(second.at(i)));
                    wrong += bothNan || first.at(i) == second.at(i) ? 0 : 1;
                }
            }
            CHECK_MESSAGE(wrong == 0, format.name);
        }
    }
}

} // namespace test
