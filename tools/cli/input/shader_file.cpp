#include "cli/input/shader_file.hpp"

#include "devices/device.hpp"
#include "report/failure.hpp"
#include "support/files.hpp"
#include "support/scalar.hpp"

#include <algorithm>
#include <cmath>
#include <new>

namespace tools {
namespace {

using vksg::SpecConstant;

template <class T>
T valueOf(const vksg::Result<T>& result, const std::string& path) {
    if (!result) throw BadInput{path, failureOf(result.error()).message};
    return *result;
}

ScalarType scalarTypeOf(const SpecConstant& constant) {
    using enum ScalarType::Kind;
    if (constant.kind == SpecConstant::Kind::eInteger) return {constant.isSigned ? eSigned : eUnsigned, constant.bytes};
    return {constant.kind == SpecConstant::Kind::eBool ? eBool : eFloat, constant.bytes};
}

vksg::Constant::Type typeOf(const SpecConstant& constant) {
    using enum vksg::Constant::Type;
    if (constant.kind == SpecConstant::Kind::eInteger) return constant.isSigned ? eSigned : eUnsigned;
    return constant.kind == SpecConstant::Kind::eBool ? eBool : eFloat;
}

/// Parses a --spec value. A constant that the module lacks gets no value, since the library rejects or ignores it.
vksg::Constant constantOf(const ShaderFile& file, std::uint32_t id, const std::string& text, vksg::IfAbsent ifAbsent) {
    const std::optional<SpecConstant> declared = file.module.findConstant(id);
    if (!declared) return {.id = id, .ifAbsent = ifAbsent};
    const ScalarType type = scalarTypeOf(*declared);
    const std::optional<std::uint64_t> bits = parseScalar(text, type);
    // Infinities and NaNs are refused, because a generated C++ header has no literal for them.
    if (bits && (type.kind != ScalarType::Kind::eFloat || std::isfinite(floatValue(*bits, type.bytes))))
        return {id, typeOf(*declared), ifAbsent, static_cast<std::uint16_t>(declared->bytes), *bits};
    throw BadInput{"--spec " + std::to_string(id) + '=' + text,
                   "In " + file.path + ", that constant is " + describe(type) + ". Give a value that fits."};
}

vksg::Request requestOf(const ShaderFile& file, const Claim& claim) {
    vksg::Request request = claim.request;
    if (claim.sizes) request.sizeIn(*claim.sizes);
    if (claim.full) request.fullSubgroups();
    const vksg::IfAbsent ifAbsent = claim.ignoreAbsent ? vksg::IfAbsent::eIgnore : vksg::IfAbsent::eReject;
    for (const std::uint32_t id : claim.sizeConstants) request.sizeConstant(id, ifAbsent);
    for (const auto& [id, text] : claim.constants) request.specialize(constantOf(file, id, text, ifAbsent));
    return request.entryPoint(claim.entry, claim.stages);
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
                "A shader is a binary file, as `glslc --target-env=vulkan1.2 -g shader.comp -o shader.spv` writes it, "
                "and not source text or a C array. A device's JSON goes after --devices, and a manifest after "
                "--manifest."};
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
    // Specialization constants belong to the module, so any entry point serves to validate their values.
    if (const auto entries = file.module.entryPoints(); !entries.empty())
        valueOf(file.module.shader(request.entryPoint(entries[0].name, entries[0].stage)), file.path);
    std::map<std::uint32_t, std::uint64_t> values;
    for (const vksg::Constant& constant : request.constants())
        if (!constant.isSize()) values[constant.id] = constant.bits;
    return values;
}

Pipeline makePipeline(const ShaderFile& file, const Claim& claim) {
    const vksg::Request request = requestOf(file, claim);
    const vksg::Shader shader = valueOf(file.module.shader(request), file.path);
    const vksg::Result<vksg::Plan> plan = vksg::choose(vksg::assumeEnabled(idealDevice()), shader, request);
    using enum vksg::ErrorCode;
    if (!plan && (plan.error().code == eInvalidWorkgroup || plan.error().code == eInvalidShader))
        throw BadInput{file.path, failureOf(plan.error()).message};
    return {shader, request, claim.emulate ? std::optional{file.module} : std::nullopt};
}

} // namespace tools
