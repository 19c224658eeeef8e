#include "input/shader_file.hpp"

#include "devices/device.hpp"
#include "input/files.hpp"
#include "input/numbers.hpp"
#include "output/terminal.hpp"

#include <vk_subgroup/spirv.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <optional>
#include <vector>

namespace cli {
namespace {

using vksg::SpecConstant;

template <class T>
T valueOf(const vksg::Result<T>& result, const std::string& path) {
    if (!result) throw BadInput{path, printable(result.error().message())};
    return *result;
}

using Bits = std::optional<std::uint64_t>;

/// Signed or not: SPIR-V gives a constant's bits no sign that an operation must respect.
Bits integerBits(std::string_view text, std::uint32_t bytes) {
    const std::uint64_t mask = UINT64_MAX >> (64 - 8 * bytes);
    if (const auto number = parseInteger<std::uint64_t>(text)) return *number <= mask ? number : std::nullopt;
    const auto negative = parseInteger<std::int64_t>(text);
    if (!negative || ~static_cast<std::uint64_t>(*negative) > mask / 2) return std::nullopt;
    return static_cast<std::uint64_t>(*negative) & mask;
}

/// The nearest 16-bit float to a number that is in its range.
std::uint64_t halfBits(double number) {
    const int exponent = std::max(std::ilogb(number), -14);
    const double steps = std::nearbyint(std::ldexp(std::abs(number), 10 - exponent));
    return (std::signbit(number) ? 0x8000U : 0U) + static_cast<std::uint64_t>(1024 * (exponent + 14) + steps);
}

Bits floatBits(const std::string& text, std::uint32_t bytes) {
    char* end = nullptr;
    const double number = std::strtod(text.c_str(), &end);
    if (text.empty() || *end != '\0' || !std::isfinite(number)) return std::nullopt;
    if (bytes == sizeof(double)) return std::bit_cast<std::uint64_t>(number);
    if (bytes == sizeof(float) && std::abs(number) <= std::numeric_limits<float>::max())
        return std::bit_cast<std::uint32_t>(static_cast<float>(number));
    if (bytes == 2 && std::abs(number) <= 65504) return halfBits(number);
    return std::nullopt;
}

/// Empty if `text` is no value of the constant's type.
Bits bitsOf(const SpecConstant& constant, const std::string& text) {
    if (constant.kind == SpecConstant::Kind::eFloat) return floatBits(text, constant.bytes);
    if (constant.kind == SpecConstant::Kind::eInteger) return integerBits(text, constant.bytes);
    if (text == "true" || text == "1") return VK_TRUE;
    if (text == "false" || text == "0") return VK_FALSE;
    return std::nullopt;
}

std::string describeType(const SpecConstant& constant) {
    if (constant.kind == SpecConstant::Kind::eBool) return "true or false";
    return (constant.kind == SpecConstant::Kind::eFloat ? "a float of " : "an integer of ") +
           std::to_string(8 * constant.bytes) + " bits";
}

bool isFaultOfInput(vksg::ErrorCode code) {
    return code == vksg::ErrorCode::eInvalidWorkgroup || code == vksg::ErrorCode::eInvalidShader;
}

} // namespace

ShaderFile readShaderFile(const std::string& path) {
    const std::string bytes = readFile(path);
    std::vector<std::uint32_t> words((bytes.size() + 3) / sizeof(std::uint32_t));
    std::ranges::copy(bytes, reinterpret_cast<char*>(words.data()));
    vksg::Module module = valueOf(vksg::Module::read(words), path);
    if (bytes.size() % sizeof words[0] != 0) throw BadInput{path, "The file ends in the middle of a SPIR-V word"};
    return {path, std::move(words), std::move(module)};
}

std::map<std::uint32_t, std::uint64_t> constantBits(const ShaderFile& file, const Claim& claim) {
    std::map<std::uint32_t, std::uint64_t> values;
    for (const auto& [id, text] : claim.constants) {
        const std::string option = std::string{"--spec "}.append(std::to_string(id)).append("=").append(text);
        const std::optional<SpecConstant> constant = file.module.findConstant(id);
        if (!constant && claim.ignoreAbsent) continue;
        if (!constant) throw BadInput{option, file.path + " has no specialization constant with that id"};
        const Bits bits = bitsOf(*constant, text);
        if (!bits) throw BadInput{option, "In " + file.path + ", that constant is " + describeType(*constant)};
        values[id] = *bits;
    }
    return values;
}

Pipeline makePipeline(const ShaderFile& file, const Claim& claim) {
    vksg::Request request;
    if (claim.sizes == vksg::SizeSet::all()) request.anySize();
    else if (claim.sizes) request.sizeBetween(claim.sizes->smallest(), claim.sizes->largest());
    if (claim.clamp) request.clampSize(*claim.clamp);
    for (const vksg::SubgroupSize size : claim.prefer) request.preferSize(size);
    if (claim.full) request.fullSubgroups();
    for (const std::uint32_t id : claim.sizeConstants) request.sizeConstant(id);
    request.entryPoint(claim.entry, claim.stages);
    vksg::detail::OwnedConstants values;
    for (const auto& [id, bits] : constantBits(file, claim)) values.set(id, &bits, file.module.findConstant(id)->bytes);
    const vksg::Shader shader =
        valueOf(file.module.shader(vksg::Request{request}.specialize(values.view())), file.path);
    const vksg::Result<vksg::Plan> plan = vksg::choose(vksg::assumeEnabled(idealDevice()), shader, request);
    if (!plan && isFaultOfInput(plan.error().code)) throw BadInput{file.path, plan.error().message()};
    return {shader, request};
}

} // namespace cli
