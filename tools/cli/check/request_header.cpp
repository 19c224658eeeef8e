#include "cli/check/check_report.hpp"
#include "report/sizes_text.hpp"
#include "support/files.hpp"
#include "support/numbers.hpp"
#include "support/scalar.hpp"
#include "support/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <map>
#include <set>

namespace tools {
namespace {

constexpr std::string_view banner = "// Written by `vk-subgroup check` from a manifest.";

/// Names that generated code must not define: C++20's keywords, the namespaces it uses, and lower-case macros.
constexpr std::string_view reserved =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char16_t char32_t char8_t class "
    "co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue decltype "
    "default delete do double dynamic_cast else enum explicit export extern false float for friend goto if inline int "
    "long mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public register "
    "reinterpret_cast requires return short signed sizeof static static_assert static_cast struct switch template "
    "this thread_local throw true try typedef typeid typename union unsigned using virtual void volatile wchar_t "
    "while xor xor_eq std vksg errno linux unix stdin stdout stderr ";

bool isNameLetter(char letter) { return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_'; }

std::string identifier(const std::string& name) {
    std::string word = name;
    for (char& letter : word)
        if (std::string_view{"-. /"}.find(letter) != std::string_view::npos) letter = '_';
    if (word.empty() || !std::ranges::all_of(word, isNameLetter) || (word[0] >= '0' && word[0] <= '9'))
        throw BadInput{'"' + name + '"',
                       "This cannot become a C++ name. Use ASCII letters, digits, - and _, and no digit first."};
    return reserved.find(' ' + word + ' ') == std::string_view::npos ? word : word + '_';
}

std::string qualifiedName(std::string name) {
    std::string qualified;
    for (std::size_t colons = 0; (colons = name.find("::")) != std::string::npos; name.erase(0, colons + 2))
        qualified += identifier(name.substr(0, colons)) + "::";
    return qualified + identifier(name);
}

std::string stringLiteral(std::string_view text) {
    std::string code;
    for (const char letter : text)
        code +=
            isNameLetter(letter) ? std::string{letter} : fmt::format("\\{:03o}", static_cast<unsigned char>(letter));
    return '"' + code + '"';
}

std::string valueCode(const vksg::Constant& constant) {
    using enum vksg::Constant::Type;
    const unsigned width = 8U * constant.bytes;
    if (constant.type == eBool) return constant.bits != 0 ? "true" : "false";
    if (constant.type == eUnsigned) return fmt::format("std::uint{}_t{{{}U}}", width, constant.bits);
    if (constant.type == eSigned) {
        const std::int64_t value = signedValue(constant.bits, constant.bytes); // INT64_MIN has no literal.
        return value == INT64_MIN ? "std::int64_t{INT64_MIN}" : fmt::format("std::int{}_t{{{}}}", width, value);
    }
    const double value = floatValue(constant.bits, constant.bytes);
    return width == 32 ? floatText(static_cast<float>(value)) + 'F' : floatText(value);
}

std::string constantCode(const vksg::Constant& constant) {
    if (constant.isSize())
        return fmt::format(".sizeConstant({}{})", constant.id,
                           constant.ifAbsent == vksg::IfAbsent::eIgnore ? ", vksg::IfAbsent::eIgnore" : "");
    if (constant.type != vksg::Constant::Type::eFloat || constant.bytes >= sizeof(float))
        return fmt::format(".specialize({}, {})", constant.id, valueCode(constant));
    return fmt::format(
        ".specialize(vksg::Constant{{.id = {}, .type = vksg::Constant::Type::eFloat, .bytes = {}, .bits = {}}})",
        constant.id, constant.bytes, constant.bits);
}

std::string requestCode(const vksg::Request& request) {
    const vksg::Terms terms = request.terms();
    std::string code = "vksg::Request{}";
    if (terms.namesSizes) code += sizeVerb(terms.accepted());
    if (terms.clampTo) code += fmt::format(".clampSize({})", *terms.clampTo);
    for (const unsigned size : terms.preferred)
        if (size != 0) code += fmt::format(".preferSize({})", size);
    if (terms.full) code += ".fullSubgroups()";
    if (terms.guardedClusters) code += ".guardedClusters()";
    for (const vksg::Constant& constant : request.constants()) {
        // Skip the specialization constants that the shader does not declare, and whose type is therefore unknown.
        if (constant.type != vksg::Constant::Type::eBytes) code += constantCode(constant);
    }
    const std::string entry = stringLiteral(request.entryName());
    if (request.entryStages() != VK_SHADER_STAGE_ALL)
        return code + fmt::format(".entryPoint({}, VkShaderStageFlags{{{}}})", entry, request.entryStages());
    return request.entryName().empty() ? code : code + ".entryPoint(" + entry + ')';
}

/// Appends an underscore to a name in capitals, since such a name may be a macro, as NULL is.
std::string safeName(const std::string& name) { return name == upperCase(name) ? name + '_' : name; }

std::string definitionCode(const std::string& name, const Pipeline& pipeline) {
    const std::string_view type = pipeline.emulable ? "vksg::EmulatingRequest" : "vksg::Request";
    std::string code = fmt::format("inline constexpr {} {} = {}{};\n", type, safeName(name),
                                   requestCode(pipeline.request), pipeline.emulable ? ".orEmulate()" : "");
    if (safeName(name) != name)
        code += fmt::format("#ifndef {0}\ninline constexpr {1} {0} = {0}_;\n#endif\n", name, type);
    return code;
}

} // namespace

std::string requestHeader(std::span<const Subject> subjects, const std::string& nameSpace) {
    const std::string scope = qualifiedName(nameSpace);
    std::string code;
    std::map<std::string, std::string> owners;
    for (const Subject& subject : subjects) {
        const std::string name = identifier(subject.name);
        for (const std::string& taken : std::set{name, safeName(name)})
            if (const auto [owner, isNew] = owners.emplace(taken, subject.name); !isNew)
                throw BadInput{owner->second + " and " + subject.name,
                               "Both would be " + taken + " in C++. Rename one."};
        if (const auto& candidate = subject.candidate) code += definitionCode(name, candidate->pipeline);
    }
    return fmt::format("{0} Change the manifest, not this file.\n\n"
                       "#pragma once\n\n#include <vk_subgroup/core.hpp>\n\n#include <cstdint>\n\n"
                       "namespace {1} {{\n\n{2}\n}} // namespace {1}\n",
                       banner, scope, code);
}

void refuseForeignHeader(const std::string& path) {
    if (!std::filesystem::is_regular_file(path)) return;
    if (const std::string text = readFile(path); !text.empty() && !text.starts_with(banner))
        throw BadInput{"--header " + path, "That file exists, and is no generated header. Name another, or delete it."};
}

} // namespace tools
