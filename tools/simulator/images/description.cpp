#include "description.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <stdexcept>

namespace vksg::sim {
namespace {

// The text for the values of each image and sampler setting, in the order of the setting's enum.
constexpr std::string_view swizzleLetters = "_01rgba";
constexpr auto filterNames = std::to_array<std::string_view>({"nearest", "linear"});
constexpr auto addressNames = std::to_array<std::string_view>(
    {"repeat", "mirrored-repeat", "clamp-to-edge", "clamp-to-border", "mirror-clamp-to-edge"});
constexpr auto compareNames = std::to_array<std::string_view>(
    {"never", "less", "equal", "less-or-equal", "greater", "not-equal", "greater-or-equal", "always"});
constexpr auto borderNames = std::to_array<std::string_view>({"transparent-black", "opaque-black", "opaque-white"});
constexpr auto reductionNames = std::to_array<std::string_view>({"average", "min", "max"});
constexpr auto flagNames = std::to_array<std::string_view>({"false", "true"});

[[noreturn]] void reject(std::string_view item, std::string_view expected) {
    throw std::invalid_argument{fmt::format("\"{}\" is not {}.", item, expected)};
}

/// Removes the first item and its separator from `text`, and returns the item without surrounding spaces.
std::string_view take(std::string_view& text, char separator) {
    std::string_view item = text.substr(0, text.find(separator));
    text.remove_prefix(std::min(text.size(), item.size() + 1));
    item.remove_prefix(std::min(item.find_first_not_of(' '), item.size()));
    return item.substr(0, item.find_last_not_of(' ') + 1);
}

template <class Number>
std::optional<Number> numberIn(std::string_view text) {
    Number number{};
    const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), number);
    return problem == std::errc{} && end == text.data() + text.size() ? std::optional{number} : std::nullopt;
}

std::uint32_t countIn(std::string_view text, std::string_view item, std::string_view expected) {
    const std::uint32_t count = numberIn<std::uint32_t>(text).value_or(0);
    if (count == 0) reject(item, expected);
    return count;
}

std::vector<std::uint32_t> extentIn(std::string_view item) {
    constexpr std::string_view expected = "an extent such as 640x480";
    if (item.ends_with('x') || std::ranges::count(item, 'x') > 2) reject(item, expected);
    std::vector<std::uint32_t> extent;
    for (std::string_view rest = item; !rest.empty();) extent.push_back(countIn(take(rest, 'x'), item, expected));
    return extent;
}

std::array<Swizzle, 4> swizzleIn(std::string_view letters) {
    if (letters.size() != 4 || letters.find_first_not_of(swizzleLetters.substr(1)) != std::string_view::npos)
        reject(letters, "a swizzle such as bgr1");
    std::array<Swizzle, 4> swizzle{};
    std::ranges::transform(letters, swizzle.begin(),
                           [](char c) { return static_cast<Swizzle>(swizzleLetters.find(c)); });
    return swizzle;
}

const Format& formatIn(std::string_view item) {
    const Format* format = findFormat(item);
    if (format == nullptr)
        reject(item, "a format such as rgba8 or R16G16_SFLOAT, an extent, levels=, swizzle= or file=");
    if (!format->hasTexels())
        reject(item, "an uncompressed format of one plane, which is all that the simulator reads");
    return *format;
}

/// Calls `visit(name, member, valueNames)` for each sampler setting. A float setting has no `valueNames`.
void forEachSetting(auto& sampler, auto visit) {
    visit("mag", sampler.magnify, filterNames);
    visit("min", sampler.minify, filterNames);
    visit("mip", sampler.betweenLevels, filterNames);
    visit("u", sampler.address[0], addressNames);
    visit("v", sampler.address[1], addressNames);
    visit("w", sampler.address[2], addressNames);
    visit("border", sampler.border, borderNames);
    visit("compare", sampler.compare, compareNames);
    visit("reduction", sampler.reduction, reductionNames);
    visit("unnormalized", sampler.unnormalized, flagNames);
    visit("bias", sampler.lodBias);
    visit("min-lod", sampler.minLod);
    visit("max-lod", sampler.maxLod);
}

template <class Setting>
void read(std::string_view text, Setting& setting, std::span<const std::string_view> names) {
    const auto found = std::ranges::find(names, text);
    if (found == names.end()) reject(text, fmt::format("one of {}", fmt::join(names, ", ")));
    setting = static_cast<Setting>(found - names.begin());
}

void read(std::string_view text, float& setting) {
    setting = numberIn<float>(text).value_or(NAN);
    if (std::isnan(setting)) reject(text, "a number");
}

std::string written(auto setting, std::span<const std::string_view> names) {
    const auto index = static_cast<std::size_t>(setting);
    return std::string{names[index < names.size() ? index : 0]};
}

std::string written(float setting) { return fmt::format("{}", setting); }

std::vector<std::string> itemsOf(const Sampler& sampler) {
    std::vector<std::string> items;
    forEachSetting(sampler, [&](std::string_view key, auto setting, const auto&... names) {
        items.push_back(fmt::format("{}={}", key, written(setting, names...)));
    });
    return items;
}

} // namespace

ImageDescription parseImage(std::string_view text) {
    ImageDescription image;
    while (!text.empty()) {
        text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
        if (text.starts_with("file=") && text != "file=") {
            image.file = text.substr(5);
            break;
        }
        const std::string_view item = take(text, ',');
        if (item.starts_with("levels=")) image.levels = countIn(item.substr(7), item, "a number of levels");
        else if (item.starts_with("swizzle=")) image.swizzle = swizzleIn(item.substr(8));
        else if (item.find_first_of("0123456789") == 0) image.extent = extentIn(item);
        else image.format = &formatIn(item);
    }
    return image;
}

std::string textOf(const ImageView& view) {
    std::string text =
        fmt::format("{},{},levels={}", view.format->name, fmt::join(view.levels.at(0).extent, "x"), view.levels.size());
    if (view.swizzle == std::array<Swizzle, 4>{}) return text;
    text += ",swizzle=";
    for (std::size_t index = 0; index < 4; ++index) {
        const auto source = static_cast<std::size_t>(view.swizzle.at(index));
        text += swizzleLetters.at(source == 0 ? static_cast<std::size_t>(Swizzle::eRed) + index : source);
    }
    return text;
}

std::vector<std::byte> texelsOf(const ImageView& view) {
    std::vector<std::byte> bytes;
    for (const ImageLevel& level : view.levels) {
        const std::span own = view.memory.subspan(level.offset, level.texels() * view.format->bytes);
        bytes.insert(bytes.end(), own.begin(), own.end());
    }
    return bytes;
}

std::string nameOfTexel(const ImageView& view, ImageShape shape, std::uint64_t offset, bool withComponent) {
    const Format& format = *view.format;
    const auto level = std::ranges::upper_bound(view.levels, offset, {}, &ImageLevel::offset) - 1;
    const std::uint64_t index = (offset - level->offset) / format.bytes;
    const auto [width, height, depth] = level->extent;
    std::vector<std::uint64_t> position{index % width};
    if (shape.dimensions > 1) position.push_back(index / width % height);
    if (shape.isVolume() || shape.isArray || shape.isCube) position.push_back(index / width / height);
    std::string text = fmt::format("texel ({})", fmt::join(position, ", "));
    if (level != view.levels.begin()) text += fmt::format(" in level {}", level - view.levels.begin());

    if (!withComponent || format.scalarBytes() == format.bytes) return text;
    constexpr auto colours = std::to_array<std::string_view>({"red", "green", "blue", "alpha"});
    const std::uint64_t bit = 8 * (offset % format.bytes);
    const auto* component =
        std::ranges::find_if(format.components, [&](auto each) { return bit - each.firstBit < each.bits; });
    return fmt::format("{} of {}", colours.at(static_cast<std::size_t>(component - format.components.begin())), text);
}

Sampler parseSampler(std::string_view text) {
    Sampler sampler = usualSampler;
    while (!text.empty()) {
        const std::string_view item = take(text, ',');
        if (std::ranges::count(filterNames, item) != 0) {
            for (Sampler::Filter* filter : {&sampler.magnify, &sampler.minify}) read(item, *filter, filterNames);
            continue;
        }
        if (std::ranges::count(addressNames, item) != 0) {
            for (Sampler::Address& address : sampler.address) read(item, address, addressNames);
            continue;
        }
        std::string_view value = item;
        const std::string_view given = take(value, '=');
        std::vector<std::string_view> keys;
        forEachSetting(sampler, [&](std::string_view key, auto& setting, const auto&... names) {
            if (key == given) read(take(value, ','), setting, names...);
            keys.push_back(key);
        });
        if (std::ranges::count(keys, given) != 0) continue;
        reject(item, fmt::format("{}, {} or one of {}=", fmt::join(filterNames, ", "), fmt::join(addressNames, ", "),
                                 fmt::join(keys, "=, ")));
    }
    return sampler;
}

std::string textOf(const Sampler& sampler) {
    std::vector<std::string> items = itemsOf(sampler);
    const std::vector<std::string> usual = itemsOf(usualSampler);
    std::erase_if(items, [&](const std::string& item) { return std::ranges::count(usual, item) != 0; });
    return items.empty() ? "linear" : fmt::format("{}", fmt::join(items, ","));
}

} // namespace vksg::sim
