#pragma once

#include "image.hpp"

#include <optional>
#include <string>
#include <string_view>

/// Parses and writes the comma-separated text that describes images and samplers on vk-subgroup's command line and in
/// its manifest files. The parsers throw std::invalid_argument with a message that names the bad item.
namespace vksg::sim {

/// An image as the user described it in text, such as "rgba8,640x480". Members that the text leaves out are empty.
struct ImageDescription {
    const Format* format = nullptr;
    std::vector<std::uint32_t> extent{}; ///< The width, height, and depth or layers, as far as they are given.
    std::optional<std::uint32_t> levels{};
    std::array<Swizzle, 4> swizzle{};
    std::string file{};
};

/// Parses text such as "rgba8,640x480,levels=3,swizzle=bgr1,file=a.bin". The file is last, so its name may hold commas.
ImageDescription parseImage(std::string_view text);
/// Describes a view as text such as "rgba8,640x480", which parseImage() reads. The view must have a mip level.
std::string textOf(const ImageView& view);
/// Returns the bytes to save in an image's data file: the texels of each mip level in turn.
std::vector<std::byte> texelsOf(const ImageView& view);

/// Names an offset in the view's memory for a message, as in "green of texel (3, 1) in level 2".
std::string nameOfTexel(const ImageView& view, ImageShape shape, std::uint64_t offset, bool withComponent);

/// The sampler that `vk-subgroup verify` uses when the user gives none. It also supplies parseSampler()'s defaults.
inline constexpr Sampler usualSampler{
    .magnify = Sampler::Filter::eLinear,
    .minify = Sampler::Filter::eLinear,
    .address = {Sampler::Address::eClampToEdge, Sampler::Address::eClampToEdge, Sampler::Address::eClampToEdge},
    .compare = Sampler::Compare::eLessOrEqual};

/// Parses text such as "nearest,repeat,mip=linear,reduction=min".
Sampler parseSampler(std::string_view text);
std::string textOf(const Sampler& sampler);

} // namespace vksg::sim
