#include "shader_file.hpp"

#include "device.hpp"
#include "files.hpp"
#include "numbers.hpp"
#include "text.hpp"

#include <vk_subgroup/spirv.hpp>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <optional>
#include <type_traits>
#include <vector>

namespace cli {
namespace {

using vksg::SpecConstant;

template <class T>
T valueOf(const vksg::Result<T>& result, const std::string& path) {
    if (!result) throw BadInput{path, printable(result.error().message())};
    return *result;
}

vksg::Module readModule(const std::string& path) {
    const std::string bytes = readFile(path);
    std::vector<std::uint32_t> words((bytes.size() + 3) / sizeof(std::uint32_t));
    std::ranges::copy(bytes, reinterpret_cast<char*>(words.data()));
    const vksg::Module module = valueOf(vksg::Module::read(words), path);
    if (bytes.size() % sizeof words[0] != 0) throw BadInput{path, "The file ends in the middle of a SPIR-V word"};
    return module;
}

/// Signed or not: SPIR-V gives a constant's bits no sign that an operation must respect.
template <class Unsigned>
std::optional<Unsigned> parseBits(std::string_view text) {
    if (const auto number = parseInteger<std::make_signed_t<Unsigned>>(text)) return static_cast<Unsigned>(*number);
    return parseInteger<Unsigned>(text);
}

std::optional<VkBool32> parseBool(std::string_view text) {
    if (text == "true" || text == "1") return VK_TRUE;
    if (text == "false" || text == "0") return VK_FALSE;
    return std::nullopt;
}

bool isFloat(const std::string& text, std::uint32_t bytes) {
    double largest = 65504; // Of 16 bits.
    if (bytes == sizeof(float)) largest = std::numeric_limits<float>::max();
    if (bytes == sizeof(double)) largest = std::numeric_limits<double>::max();
    char* end = nullptr;
    return std::abs(std::strtod(text.c_str(), &end)) <= largest && !text.empty() && *end == '\0';
}

/// False if `text` is no value of the constant's type.
bool specialize(vksg::detail::OwnedConstants& values, const SpecConstant& constant, const std::string& text) {
    const auto set = [&](const auto& value) {
        if (value) values.set(constant.specId, &*value, sizeof *value);
        return value.has_value();
    };
    // No size is computed from a float, so its value is only checked.
    if (constant.kind == SpecConstant::Kind::eFloat) return isFloat(text, constant.bytes);
    if (constant.kind == SpecConstant::Kind::eBool) return set(parseBool(text));
    return vksg::detail::withUnsignedType(
        constant.bytes, [&]<class Unsigned>(Unsigned /*zero*/) { return set(parseBits<Unsigned>(text)); });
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

vksg::Shader readShaderFile(const std::string& path, vksg::Request request, const Constants& constants) {
    const vksg::Module module = readModule(path);
    vksg::detail::OwnedConstants values;
    for (const auto& [id, text] : constants) {
        const std::string option = std::string{"--spec "}.append(std::to_string(id)).append("=").append(text);
        const std::optional<SpecConstant> constant = module.findConstant(id);
        if (!constant) throw BadInput{option, path + " has no specialization constant with that id"};
        if (!specialize(values, *constant, text))
            throw BadInput{option, "In " + path + ", that constant is " + describeType(*constant)};
    }
    const vksg::Shader shader = valueOf(module.shader(request.specialize(values.view())), path);
    const vksg::Result<vksg::Plan> plan = vksg::choose(vksg::assumeEnabled(idealDevice()), shader, request);
    if (!plan && isFaultOfInput(plan.error().code)) throw BadInput{path, plan.error().message()};
    return shader;
}

} // namespace cli
