// Builds the format table from Vulkan-Hpp. Component layouts are parsed from the formats' names, as the specification
// defines them, because the component traits of older headers are wrong for several packed formats.

#include "format.hpp"

#include <vulkan/vulkan_format_traits.hpp>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <optional>

namespace vksg::sim {
namespace {

using Numeric = Format::Numeric;

/// GLSL's names for image formats, in the order of SPIR-V's Image Format enum.
constexpr auto declaredNames = std::to_array<std::string_view>({"",          "rgba32f",      "rgba16f",
                                                                "r32f",      "rgba8",        "rgba8_snorm",
                                                                "rg32f",     "rg16f",        "r11f_g11f_b10f",
                                                                "r16f",      "rgba16",       "rgb10_a2",
                                                                "rg16",      "rg8",          "r16",
                                                                "r8",        "rgba16_snorm", "rg16_snorm",
                                                                "rg8_snorm", "r16_snorm",    "r8_snorm",
                                                                "rgba32i",   "rgba16i",      "rgba8i",
                                                                "r32i",      "rg32i",        "rg16i",
                                                                "rg8i",      "r16i",         "r8i",
                                                                "rgba32ui",  "rgba16ui",     "rgba8ui",
                                                                "r32ui",     "rgb10_a2ui",   "rg32ui",
                                                                "rg16ui",    "rg8ui",        "r16ui",
                                                                "r8ui",      "r64ui",        "r64i"});

struct NumericName {
    std::string_view vulkan;
    Numeric numeric;
    std::string_view glsl;
};
constexpr auto numericNames = std::to_array<NumericName>({{"Unorm", Numeric::eUnorm, ""},
                                                          {"Snorm", Numeric::eSnorm, "_snorm"},
                                                          {"Srgb", Numeric::eSrgb, "_srgb"},
                                                          {"Uint", Numeric::eUint, "ui"},
                                                          {"Sint", Numeric::eSint, "i"},
                                                          {"Sfloat", Numeric::eSfloat, "f"},
                                                          {"Ufloat", Numeric::eUfloat, "f"}});

bool isDigit(char c) { return std::isdigit(static_cast<unsigned char>(c)) != 0; }
char upper(char c) { return static_cast<char>(std::toupper(static_cast<unsigned char>(c))); }

/// Normalizes a format's name for comparison: upper case, with no underscores and no VK_FORMAT prefix.
std::string comparable(std::string_view name) {
    std::string letters;
    for (const char c : name)
        if (c != '_') letters += upper(c);
    return letters.starts_with("VKFORMAT") ? letters.substr(8) : letters;
}

std::string glslNameOf(vk::Format id, std::string_view letters, std::uint32_t bits, std::string_view suffix) {
    if (id == vk::Format::eB10G11R11UfloatPack32) return "r11f_g11f_b10f";
    std::string name;
    if (id == vk::Format::eA2B10G10R10UnormPack32 || id == vk::Format::eA2B10G10R10UintPack32) name = "rgb10_a2";
    else if (vk::packed(id) == 0 && std::string_view{"RGBA"}.starts_with(letters))
        name = std::string{"rgba", letters.size()} + std::to_string(bits);
    name += suffix;
    return std::ranges::count(declaredNames, name) == 0 ? "" : name;
}

/// Reads the components from a format's name: from the highest bits down if it is packed, or else from the first byte.
/// Returns false for formats meant only for vertices: the scaled ones, and most with 64-bit components.
bool readComponents(Format& format, vk::Format id, std::string_view name) {
    std::string letters;
    std::uint32_t bitsSoFar = 0;
    while (name.size() > 1 && isDigit(name[1])) {
        std::uint32_t bits = 0;
        const char* end = std::from_chars(&name[1], name.data() + name.size(), bits).ptr;
        const std::size_t index = std::string_view{"RGBADS"}.find(name[0]);
        if (index != std::string_view::npos) {
            const std::uint32_t firstBit = vk::packed(id) == 0 ? bitsSoFar : vk::packed(id) - bitsSoFar - bits;
            format.components.at(index < 4 ? index : 0) = {firstBit, bits};
        }
        letters += name[0];
        bitsSoFar += bits;
        name.remove_prefix(static_cast<std::size_t>(end - name.data()));
    }
    for (const NumericName& known : numericNames) {
        if (!name.starts_with(known.vulkan)) continue;
        format.numeric = letters.starts_with('E') ? Numeric::eSharedExponent : known.numeric;
        format.glslName = glslNameOf(id, letters, format.components[0].bits, known.glsl);
        format.is64Bit = format.components[0].bits == 64;
        if (format.is64Bit) format.components = {{{0, 32}, {32, 32}}};
        return !format.is64Bit || !format.glslName.empty();
    }
    return false;
}

const Format* findIn(std::span<const Format> formats, std::uint32_t id) {
    const auto found = std::ranges::lower_bound(formats, id, {}, &Format::id);
    return found != formats.end() && found->id == id ? &*found : nullptr;
}

/// The planes of a depth-stencil or multi-planar format. Depth has the layout that copies to buffers give it.
std::vector<Format::Plane> planesOf(vk::Format id, std::span<const Format> known) {
    const auto plane = [&](vk::Format format, std::uint32_t divisor = 1) {
        return Format::Plane{findIn(known, static_cast<std::uint32_t>(format)), divisor};
    };
    if (id == vk::Format::eD16UnormS8Uint) return {plane(vk::Format::eD16Unorm), plane(vk::Format::eS8Uint)};
    if (id == vk::Format::eD24UnormS8Uint) return {plane(vk::Format::eX8D24UnormPack32), plane(vk::Format::eS8Uint)};
    if (id == vk::Format::eD32SfloatS8Uint) return {plane(vk::Format::eD32Sfloat), plane(vk::Format::eS8Uint)};
    std::vector<Format::Plane> planes;
    for (std::uint8_t i = 0; vk::planeCount(id) > 1 && i < vk::planeCount(id); ++i)
        planes.push_back(plane(vk::planeCompatibleFormat(id, i), vk::planeWidthDivisor(id, i)));
    return planes;
}

std::optional<Format> describe(vk::Format id, std::span<const Format> known) {
    const std::string name = vk::to_string(id);
    Format format{.id = static_cast<std::uint32_t>(id),
                  .name = name,
                  .bytes = vk::blockSize(id),
                  .block = {vk::blockExtent(id)[0], vk::blockExtent(id)[1]},
                  .hasDepth = name.starts_with('D') || name.starts_with("X8D"),
                  .hasStencil = name.ends_with("S8Uint"),
                  .planes = planesOf(id, known)};
    if (format.block[0] > 1) format.numeric = Numeric::eCompressed;
    else if (!format.planes.empty()) format.numeric = Numeric::ePlanar;
    else if (!readComponents(format, id, name)) return std::nullopt;
    return format;
}

/// Describes the uncompressed and BC formats of Vulkan 1.0, and the few more that later versions require.
std::vector<Format> describeAll() {
    std::vector<vk::Format> ids;
    for (int id = VK_FORMAT_R4G4_UNORM_PACK8; id <= VK_FORMAT_BC7_SRGB_BLOCK; ++id)
        ids.push_back(static_cast<vk::Format>(id));
    ids.insert(ids.end(), {vk::Format::eG8B8R83Plane420Unorm, vk::Format::eG8B8R82Plane420Unorm,
                           vk::Format::eA4R4G4B4UnormPack16, vk::Format::eA4B4G4R4UnormPack16});
    std::vector<Format> formats;
    formats.reserve(ids.size()); // Format::Plane points into this vector, so it must not reallocate.
    for (const vk::Format id : ids)
        if (std::optional<Format> format = describe(id, formats)) formats.push_back(std::move(*format));
    return formats;
}

} // namespace

std::span<const Format> allFormats() {
    static const std::vector<Format> formats = describeAll();
    return formats;
}

const Format* findFormat(std::uint32_t vkFormat) { return findIn(allFormats(), vkFormat); }

const Format* findFormat(std::string_view name) {
    const std::string wanted = comparable(name);
    if (wanted.empty()) return nullptr;
    for (const Format& format : allFormats())
        if (comparable(format.name) == wanted || comparable(format.glslName) == wanted) return &format;
    return nullptr;
}

const Format* findDeclaredFormat(std::uint32_t spirvFormat) {
    return spirvFormat < declaredNames.size() ? findFormat(declaredNames.at(spirvFormat)) : nullptr;
}

} // namespace vksg::sim
