#pragma once

#include "image.hpp"

#include <optional>
#include <string>
#include <string_view>

/// Images and samplers as options and manifests spell them: items with commas between. `verify` reads this text, and
/// `run --save` writes it. The parsers throw std::invalid_argument with a sentence that names the item.
namespace vksg::sim {

/// What the text leaves out is empty.
struct ImageDescription {
    const Format* format = nullptr;
    std::vector<std::uint32_t> extent{}; ///< Up to three lengths.
    std::optional<std::uint32_t> levels{};
    std::array<Swizzle, 4> swizzle{};
    std::string file{};
};

/// "rgba8,640x480,levels=3,swizzle=bgr1,file=a.bin". The file comes last, so that its name may hold commas.
ImageDescription parseImage(std::string_view text);
/// Without a file. The view must have a level.
std::string textOf(const ImageView& view);
/// What its file holds: each level in turn.
std::vector<std::byte> texelsOf(const ImageView& view);

/// For messages: "green of texel (3, 1) in level 2", for an offset in the view's memory.
std::string nameOfTexel(const ImageView& view, ImageShape shape, std::uint64_t offset, bool withComponent);

/// What a made-up sampler is, and what the items of a text change.
inline constexpr Sampler usualSampler{
    .magnify = Sampler::Filter::eLinear,
    .minify = Sampler::Filter::eLinear,
    .address = {Sampler::Address::eClampToEdge, Sampler::Address::eClampToEdge, Sampler::Address::eClampToEdge},
    .compare = Sampler::Compare::eLessOrEqual};

/// "nearest,repeat,mip=linear,reduction=min"
Sampler parseSampler(std::string_view text);
std::string textOf(const Sampler& sampler);

} // namespace vksg::sim
