#pragma once

#include "../../core/error.hpp"
#include "enumerants.hpp"

#include <span>
#include <vector>

/// How a module's words divide into a header and instructions.
namespace vksg::detail {

using Words = std::span<const std::uint32_t>;
using Id = std::uint32_t;

inline constexpr std::size_t headerWords = 5;

constexpr bool isOneOf(std::uint32_t value, auto... options) { return ((value == std::uint32_t{options}) || ...); }

/// A view of one instruction's words. Indexing beyond its end gives 0, which is never a valid id.
struct Instruction {
    Words all{};

    constexpr std::uint32_t operator[](std::size_t index) const { return index < all.size() ? all[index] : 0; }
    [[nodiscard]] constexpr std::uint32_t opcode() const { return (*this)[0] & 0xFFFFU; }
    [[nodiscard]] constexpr std::size_t size() const { return all.size(); }
    [[nodiscard]] constexpr bool is(auto... opcodes) const { return isOneOf(opcode(), opcodes...); }
    [[nodiscard]] constexpr bool isWithin(std::uint32_t first, std::uint32_t last) const {
        return opcode() >= first && opcode() <= last;
    }

    [[nodiscard]] constexpr Words words(std::size_t first, std::size_t count = SIZE_MAX) const {
        if (first >= size()) return {};
        return all.subspan(first, count < size() - first ? count : size() - first);
    }

    /// The string literal that starts at word `first`. Without a terminator it runs to the end of the instruction.
    [[nodiscard]] std::string string(std::size_t first) const {
        std::string text;
        for (std::size_t at = 4 * first; at < 4 * size(); ++at) {
            const auto letter = static_cast<char>((all[at / 4] >> 8 * (at % 4)) & 0xFFU);
            if (letter == 0) break;
            text += letter;
        }
        return text;
    }
};
using Instructions = std::vector<Instruction>;

constexpr Error truncated(const char* cause, std::uint64_t found) {
    return errorOf({eTruncatedModule}, {.found = found}, cause, "Pass the whole module");
}

constexpr Error malformed(const char* cause, std::uint64_t found) {
    return errorOf({eMalformedModule}, {.found = found}, cause,
                   "Compile the shader again, and read the file in binary mode");
}

/// Whether a file's first word is printable ASCII, white space, or a byte order mark of UTF-8 or UTF-16.
constexpr bool looksLikeText(std::uint32_t word) {
    if ((word & 0xFFFFFFU) == 0xBFBBEF || (word & 0xFFFFU) == 0xFEFF) return true;
    for (unsigned shift = 0; shift < 32; shift += 8) {
        const std::uint32_t byte = (word >> shift) & 0xFFU;
        if ((byte < ' ' || byte > '~') && (byte < '\t' || byte > '\r')) return false;
    }
    return true;
}

/// Checks that `words` are a SPIR-V header followed by complete instructions.
constexpr Violation checkFraming(Words words) {
    if (words.empty()) {
        return errorOf({eEmptyModule}, "The SPIR-V module is empty",
                       "Check that the shader was compiled and its file read");
    }
    if (words[0] == 0x03022307) {
        return errorOf({eByteSwapped}, "The SPIR-V module is byte-swapped, and Vulkan takes only the host's byte order",
                       "Reverse the bytes of each word");
    }
    if (words[0] != MagicNumber) {
        return errorOf({eNotSpirv},
                       looksLikeText(words[0]) ? "This is text, such as GLSL or HLSL source, and not SPIR-V"
                                               : "This is not SPIR-V: the magic number is missing",
                       "Compile the shader, as with glslangValidator -V, and pass the binary");
    }
    if (words.size() < headerWords)
        return truncated("The SPIR-V module ends inside its header, after {found} words", words.size());
    if ((words[1] & 0xFFFF00FFU) != 0x00010000)
        return malformed("The module's version word, {found}, is not SPIR-V 1.x", words[1]);
    for (std::size_t at = headerWords; at < words.size(); at += words[at] >> 16U) {
        if (words[at] >> 16U == 0) return malformed("The instruction at word {found} has a length of 0", at);
        if (words[at] >> 16U > words.size() - at)
            return truncated("The SPIR-V module ends inside the instruction at word {found}", at);
    }
    return {};
}

/// Calls `visit` with each instruction. `words` must consist of complete instructions, without the header.
void forEachInstruction(Words words, auto visit) {
    for (; !words.empty(); words = words.subspan(words[0] >> 16U)) visit(Instruction{words.first(words[0] >> 16U)});
}

} // namespace vksg::detail
