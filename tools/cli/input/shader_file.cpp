#include "input/shader_file.hpp"

#include "devices/facts.hpp"
#include "input/files.hpp"
#include "input/numbers.hpp"
#include "output/failure.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <new>
#include <optional>
#include <vector>

namespace cli {
namespace {

using vksg::SpecConstant;

template <class T>
T valueOf(const vksg::Result<T>& result, const std::string& path) {
    if (!result) throw BadInput{path, failureOf(result.error()).message};
    return *result;
}

using Bits = std::optional<std::uint64_t>;

Bits integerBits(std::string_view text, const SpecConstant& constant) {
    const std::uint64_t mask = UINT64_MAX >> (64 - 8 * constant.bytes);
    if (const auto number = parseInteger<std::uint64_t>(text))
        return *number <= (constant.isSigned ? mask / 2 : mask) ? number : std::nullopt;
    const auto negative = parseInteger<std::int64_t>(text);
    if (!negative || !constant.isSigned || ~static_cast<std::uint64_t>(*negative) > mask / 2) return std::nullopt;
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
    if (constant.kind == SpecConstant::Kind::eInteger) return integerBits(text, constant);
    if (text == "true" || text == "1") return VK_TRUE;
    if (text == "false" || text == "0") return VK_FALSE;
    return std::nullopt;
}

vksg::Constant::Type typeOf(const SpecConstant& constant) {
    using enum vksg::Constant::Type;
    if (constant.kind == SpecConstant::Kind::eInteger) return constant.isSigned ? eSigned : eUnsigned;
    return constant.kind == SpecConstant::Kind::eBool ? eBool : eFloat;
}

std::string describeType(const SpecConstant& constant) {
    if (constant.kind == SpecConstant::Kind::eBool) return "true or false";
    const char* integer = constant.isSigned ? "a signed integer" : "an unsigned integer";
    return (constant.kind == SpecConstant::Kind::eFloat ? "a float" : integer) +
           (" of " + std::to_string(8 * constant.bytes)) + " bits";
}

/// One that the module lacks gets no value: the library rejects or ignores it.
vksg::Constant constantOf(const ShaderFile& file, std::uint32_t id, const std::string& text, vksg::IfAbsent ifAbsent) {
    const std::optional<SpecConstant> declared = file.module.findConstant(id);
    if (!declared) return {.id = id, .ifAbsent = ifAbsent};
    if (const Bits bits = bitsOf(*declared, text))
        return {id, typeOf(*declared), ifAbsent, static_cast<std::uint16_t>(declared->bytes), *bits};
    throw BadInput{"--spec " + std::to_string(id) + '=' + text,
                   "In " + file.path + ", that constant is " + describeType(*declared) + ". Give a value that fits."};
}

vksg::Request requestOf(const ShaderFile& file, const Claim& claim) {
    vksg::Request request;
    if (claim.sizes) request.sizeIn(*claim.sizes);
    if (claim.clamp) request.clampSize(*claim.clamp);
    for (const vksg::SubgroupSize size : claim.prefer) request.preferSize(size);
    if (claim.full) request.fullSubgroups();
    if (claim.guardedClusters) request.guardedClusters();
    const vksg::IfAbsent ifAbsent = claim.ignoreAbsent ? vksg::IfAbsent::eIgnore : vksg::IfAbsent::eReject;
    for (const std::uint32_t id : claim.sizeConstants) request.sizeConstant(id, ifAbsent);
    for (const auto& [id, text] : claim.constants) request.specialize(constantOf(file, id, text, ifAbsent));
    return request.entryPoint(claim.entry, claim.stages);
}

bool isFaultOfInput(vksg::ErrorCode code) {
    return code == vksg::ErrorCode::eInvalidWorkgroup || code == vksg::ErrorCode::eInvalidShader;
}

} // namespace

ShaderFile readShaderFile(const std::string& path) try {
    const std::string bytes = readFile(path);
    std::vector<std::uint32_t> words((bytes.size() + 3) / sizeof(std::uint32_t));
    std::ranges::copy(bytes, reinterpret_cast<char*>(words.data()));
    const vksg::Result<vksg::Module> read = vksg::Module::read(words);
    if (!read && (bytes.empty() || read.error().code == vksg::ErrorCode::eNotSpirv)) {
        throw BadInput{
            path,
            std::string{bytes.empty() ? "The file is empty. " : "This is not SPIR-V. "} +
                "A shader is a binary file, as `glslc shader.comp -o shader.spv` writes it, and not source text or "
                "a C array. A device's JSON goes after --devices, and a manifest after --manifest."};
    }
    vksg::Module module = valueOf(read, path);
    if (bytes.size() % sizeof words[0] != 0)
        throw BadInput{path, "The file ends in the middle of a SPIR-V word. Compile it again."};
    return {path, std::move(words), std::move(module)};
} catch (const std::bad_alloc&) {
    throw outOfMemory(path);
}

std::map<std::uint32_t, std::uint64_t> constantBits(const ShaderFile& file, const Claim& claim) {
    vksg::Request request = requestOf(file, claim);
    // Constants belong to the module, so any entry point shows whether they fit.
    if (const auto entries = file.module.entryPoints(); !entries.empty())
        valueOf(file.module.shader(request.entryPoint(entries[0].name, entries[0].stage)), file.path);
    std::map<std::uint32_t, std::uint64_t> values;
    for (const vksg::Constant& constant : request.constants()) {
        if (!constant.isSize()) values[constant.id] = constant.bits;
    }
    return values;
}

Pipeline makePipeline(const ShaderFile& file, const Claim& claim) {
    const vksg::Request request = requestOf(file, claim);
    const vksg::Shader shader = valueOf(file.module.shader(request), file.path);
    const vksg::Result<vksg::Plan> plan = vksg::choose(vksg::assumeEnabled(idealDevice()), shader, request);
    if (!plan && isFaultOfInput(plan.error().code)) throw BadInput{file.path, failureOf(plan.error()).message};
    return {shader, request};
}

} // namespace cli
