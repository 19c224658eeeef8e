#pragma once

#include "../core/error.hpp"
#include "enumerants.hpp"

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

/// How a module's words divide into a header and instructions.
namespace vksg::detail {

using Words = std::span<const std::uint32_t>;

inline constexpr std::size_t headerWords = 5;

/// An instruction that is known to lie within its module. A word beyond its end reads as 0, which is no id.
class Instruction {
public:
    constexpr explicit Instruction(const std::uint32_t* first) : words_(first) {}

    [[nodiscard]] constexpr std::uint32_t opcode() const { return words_[0] & 0xFFFFU; }
    [[nodiscard]] constexpr std::uint32_t size() const { return words_[0] >> 16U; }
    constexpr std::uint32_t operator[](std::uint32_t index) const { return index < size() ? words_[index] : 0; }

    /// The string that starts at word `index`. If it has no end, it fills the instruction.
    [[nodiscard]] std::string string(std::uint32_t index) const {
        std::string text;
        for (; index < size(); ++index) {
            for (unsigned shift = 0; shift < 32; shift += 8) {
                const auto letter = static_cast<char>((words_[index] >> shift) & 0xFFU);
                if (letter == 0) return text;
                text += letter;
            }
        }
        return text;
    }

private:
    const std::uint32_t* words_;
};

constexpr Obstacle truncated(const char* problem, std::uint64_t found) {
    return {.code = ErrorCode::eTruncatedModule,
            .problem = problem,
            .remedy = "Pass the whole module; its length counts 32-bit words",
            .found = found};
}

constexpr Obstacle malformed(const char* problem, std::uint64_t found) {
    return {.code = ErrorCode::eMalformedModule,
            .problem = problem,
            .remedy = "Compile the shader again, and read the file in binary mode",
            .found = found};
}

/// Printable ASCII and white space, or a byte order mark of UTF-8 or UTF-16.
constexpr bool looksLikeText(std::uint32_t word) {
    if ((word & 0xFFFFFFU) == 0xBFBBEF || (word & 0xFFFFU) == 0xFEFF) return true;
    for (unsigned shift = 0; shift < 32; shift += 8) {
        const std::uint32_t byte = (word >> shift) & 0xFFU;
        if ((byte < ' ' || byte > '~') && (byte < '\t' || byte > '\r')) return false;
    }
    return true;
}

constexpr Verdict checkHeader(Words words) {
    if (words.empty()) {
        return Obstacle{.code = ErrorCode::eEmptyModule,
                        .problem = "The SPIR-V module is empty",
                        .remedy = "Check that the shader was compiled and that its file was read"};
    }
    if (words[0] == 0x03022307) {
        return Obstacle{.code = ErrorCode::eByteSwapped,
                        .problem = "The SPIR-V module is byte-swapped, and Vulkan takes only the host's byte order",
                        .remedy = "Reverse the bytes of each word"};
    }
    if (words[0] != spv::MagicNumber) {
        return Obstacle{.code = ErrorCode::eNotSpirv,
                        .problem = looksLikeText(words[0]) ? "This is text, such as GLSL or HLSL source, and not SPIR-V"
                                                           : "This is not SPIR-V: the magic number is missing",
                        .remedy = "Compile the shader, as with glslangValidator -V, and pass the binary"};
    }
    if (words.size() < headerWords)
        return truncated("The SPIR-V module ends inside its header, after {found} words", words.size());
    if ((words[1] & 0xFFFF00FFU) != 0x00010000)
        return malformed("The module's version word, {found}, is not SPIR-V 1.x", words[1]);
    if (words.size() >= UINT32_MAX) return malformed("The module's {found} words are too many", words.size());
    return {};
}

/// Calls `visit(instruction, offset)` from word `offset` on, until it returns false. Leaves `offset` where it stopped.
template <class Visit>
Verdict walk(Words words, std::size_t& offset, Visit visit) {
    std::size_t at = offset;
    while (at < words.size()) {
        const Instruction instruction{&words[at]};
        const std::size_t size = instruction.size();
        if (size - 1 >= words.size() - at) [[unlikely]] {
            if (size == 0) return malformed("The instruction at word {found} has a length of 0", at);
            return truncated("The SPIR-V module ends inside the instruction at word {found}", at);
        }
        if (!visit(instruction, static_cast<std::uint32_t>(at))) break;
        at += size;
    }
    offset = at;
    return {};
}

} // namespace vksg::detail
