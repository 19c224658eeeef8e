#include "cli/check/request_header.hpp"

#include "report/sizes_text.hpp"
#include "support/files.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cctype>
#include <filesystem>
#include <iomanip>
#include <map>
#include <set>
#include <sstream>

namespace tools {
namespace {

constexpr std::string_view banner = "// Written by `vk-subgroup check` from a manifest.";

/// C++20's keywords, the namespaces that the header uses, and the macros in lower case that compilers define.
constexpr std::string_view reserved =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char16_t char32_t char8_t class "
    "co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue decltype "
    "default delete do double dynamic_cast else enum explicit export extern false float for friend goto if inline int "
    "long mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public register "
    "reinterpret_cast requires return short signed sizeof static static_assert static_cast struct switch template "
    "this thread_local throw true try typedef typeid typename union unsigned using virtual void volatile wchar_t "
    "while xor xor_eq std vksg errno linux unix stdin stdout stderr ";

std::string identifier(const std::string& name) {
    std::string word = name;
    for (char& letter : word) {
        if (std::string_view{"-. /"}.find(letter) != std::string_view::npos) letter = '_';
    }
    const auto isAllowed = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
    if (word.empty() || !std::ranges::all_of(word, isAllowed) || (word[0] >= '0' && word[0] <= '9'))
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

void writeString(std::ostream& code, std::string_view text) {
    code << '"';
    for (const char letter : text) {
        const auto byte = static_cast<unsigned char>(letter);
        if (std::isalnum(byte) != 0 || letter == '_') code << letter;
        else code << '\\' << std::oct << std::setw(3) << std::setfill('0') << unsigned{byte} << std::dec;
    }
    code << '"';
}

void writeValue(std::ostream& code, const vksg::Constant& constant) {
    using enum vksg::Constant::Type;
    const unsigned width = 8U * constant.bytes;
    const std::int64_t extended = static_cast<std::int64_t>(constant.bits << (64 - width)) >> (64 - width);
    if (constant.type == eBool) code << (constant.bits != 0 ? "true" : "false");
    else if (constant.type == eUnsigned) code << "std::uint" << width << "_t{" << constant.bits << "U}";
    else if (constant.type == eSigned && extended == INT64_MIN) code << "std::int64_t{INT64_MIN}"; // It has no literal.
    else if (constant.type == eSigned) code << "std::int" << width << "_t{" << extended << '}';
    else if (width == 32) code << floatText(std::bit_cast<float>(static_cast<std::uint32_t>(constant.bits))) << 'F';
    else code << floatText(std::bit_cast<double>(constant.bits));
}

void writeConstant(std::ostream& code, const vksg::Constant& constant) {
    if (constant.isSize()) {
        code << ".sizeConstant(" << constant.id
             << (constant.ifAbsent == vksg::IfAbsent::eIgnore ? ", vksg::IfAbsent::eIgnore)" : ")");
    } else if (constant.type == vksg::Constant::Type::eFloat && constant.bytes < sizeof(float)) {
        code << ".specialize(vksg::Constant{.id = " << constant.id
             << ", .type = vksg::Constant::Type::eFloat, .bytes = " << constant.bytes << ", .bits = " << constant.bits
             << "})";
    } else {
        code << ".specialize(" << constant.id << ", ";
        writeValue(code, constant);
        code << ')';
    }
}

void writeRequest(std::ostream& code, const vksg::Request& request) {
    const vksg::Terms terms = request.terms();
    code << "vksg::Request{}";
    if (terms.namesSizes) code << sizeVerb(terms.accepted());
    if (terms.clampTo) code << ".clampSize(" << *terms.clampTo << ')';
    for (const unsigned size : terms.preferred) {
        if (size != 0) code << ".preferSize(" << size << ')';
    }
    if (terms.full) code << ".fullSubgroups()";
    if (terms.guardedClusters) code << ".guardedClusters()";
    for (const vksg::Constant& constant : request.constants()) {
        if (constant.type != vksg::Constant::Type::eBytes)
            writeConstant(code, constant); // Or else the shader lacks it.
    }
    if (request.entryName().empty() && request.entryStages() == VK_SHADER_STAGE_ALL) return;
    writeString(code << ".entryPoint(", request.entryName());
    if (request.entryStages() != VK_SHADER_STAGE_ALL) code << ", VkShaderStageFlags{" << request.entryStages() << '}';
    code << ')';
}

/// Only the compiler knows which names in capitals are macros, as NULL is.
std::string safeName(const std::string& name) { return name == upperCase(name) ? name + '_' : name; }

void writeDefinition(std::ostream& code, const std::string& name, const Pipeline& pipeline) {
    const std::string_view type = pipeline.emulable ? "vksg::EmulatingRequest" : "vksg::Request";
    writeRequest(code << "inline constexpr " << type << ' ' << safeName(name) << " = ", pipeline.request);
    code << (pipeline.emulable ? ".orEmulate();\n" : ";\n");
    if (safeName(name) != name)
        code << fmt::format("#ifndef {0}\ninline constexpr {1} {0} = {0}_;\n#endif\n", name, type);
}

} // namespace

std::string requestHeader(std::span<const Subject> subjects, const std::string& nameSpace) {
    std::ostringstream code;
    code << banner
         << " Change the manifest, not this file.\n\n"
            "#pragma once\n\n#include <vk_subgroup/core.hpp>\n\n#include <cstdint>\n\n"
            "namespace "
         << qualifiedName(nameSpace) << " {\n\n";
    std::map<std::string, std::string> owners;
    for (const Subject& subject : subjects) {
        const std::string name = identifier(subject.name);
        for (const std::string& taken : std::set{name, safeName(name)}) {
            if (const auto [owner, isNew] = owners.emplace(taken, subject.name); !isNew)
                throw BadInput{owner->second + " and " + subject.name,
                               "Both would be " + taken + " in C++. Rename one."};
        }
        if (const std::optional<Candidate>& candidate = subject.candidate)
            writeDefinition(code, name, candidate->pipeline);
    }
    code << "\n} // namespace " << qualifiedName(nameSpace) << '\n';
    return std::move(code).str();
}

void refuseForeignHeader(const std::string& path) {
    if (!std::filesystem::is_regular_file(path)) return;
    if (const std::string text = readFile(path); !text.empty() && !text.starts_with(banner))
        throw BadInput{"--header " + path, "That file exists, and is no generated header. Name another, or delete it."};
}

} // namespace tools
