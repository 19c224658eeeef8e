#include "support/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cctype>
#include <cstdlib>
#include <iostream>
#include <numeric>
#include <utility>

#ifndef _WIN32
#include <unistd.h>
#endif

namespace tools {
namespace {

/// Removes the first UTF-8 character from `text`, and returns its code point. It returns 0 for a stray byte, an
/// overlong form, or a number that is no character.
std::uint32_t takeCharacter(std::string_view& text) {
    const auto lead = static_cast<unsigned char>(text[0]);
    const auto length = static_cast<std::size_t>(std::countl_one(lead));
    const std::string_view rest = text.substr(1, std::max<std::size_t>(length, 1) - 1);
    const bool isWhole = length >= 2 && length <= 4 && rest.size() == length - 1 &&
                         std::ranges::all_of(rest, [](unsigned char byte) { return std::countl_one(byte) == 1; });
    text.remove_prefix(isWhole ? length : 1);
    if (!isWhole) return length == 0 ? lead : 0;
    std::uint32_t code = lead & (0x7FU >> length);
    for (const char byte : rest) code = code << 6U | (static_cast<unsigned char>(byte) & 0x3FU);
    const bool isOverlong = code < std::array{0x80U, 0x800U, 0x10000U}.at(length - 2);
    return isOverlong || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF) ? 0 : code;
}

/// Whether a character reorders text, breaks the line or is invisible: Unicode's format characters and separators.
bool isInvisible(std::uint32_t code) {
    const auto isIn = [=](std::uint32_t first, std::uint32_t last) { return code >= first && code <= last; };
    return code == 0xAD || code == 0x34F || code == 0x61C || isIn(0x115F, 0x1160) || isIn(0x17B4, 0x17B5) ||
           isIn(0x180B, 0x180F) || isIn(0x200B, 0x200F) || isIn(0x2028, 0x202E) || isIn(0x2060, 0x206F) ||
           code == 0x3164 || code == 0xFEFF || code == 0xFFA0 || isIn(0xFFF0, 0xFFFB) || isIn(0x1BCA0, 0x1BCA3) ||
           isIn(0x1D173, 0x1D17A) || isIn(0xE0000, 0xE0FFF);
}

bool showsColour() {
#ifdef _WIN32
    return false; // The Windows console interprets colour escape sequences only if a program enables them.
#else
    return isatty(STDOUT_FILENO) != 0 && std::getenv("NO_COLOR") == nullptr;
#endif
}

} // namespace

std::string printable(std::string_view text, std::size_t most) {
    std::string safe;
    while (!text.empty() && safe.size() < most) {
        const std::string_view before = text;
        const std::uint32_t code = takeCharacter(text);
        if (code == '\t') safe += ' ';
        else if (code < ' ' || (code > '~' && code < 0xA0)) safe += '?';
        else if (isInvisible(code)) safe += fmt::format("<U+{:04X}>", code);
        else safe += before.substr(0, before.size() - text.size());
    }
    return text.empty() ? safe : safe + "...";
}

std::string join(std::span<const std::string_view> words, std::string_view last) {
    std::string text{words.empty() ? "none" : words[0]};
    for (std::size_t index = 1; index < words.size(); ++index)
        text.append(index + 1 == words.size() ? last : ", ").append(words[index]);
    return text;
}

std::string someOf(std::span<const std::string_view> names, std::size_t room) {
    room -= std::string_view{"... and 99999 more"}.size();
    std::string line;
    std::size_t shown = 0;
    for (; shown < names.size(); ++shown) {
        if (shown != 0 && line.size() + names[shown].size() + 2 > room) break;
        line += shown == 0 ? "" : "; ";
        line += printable(names[shown], room - line.size());
    }
    return shown == names.size() ? line : line + " and " + std::to_string(names.size() - shown) + " more";
}

std::string wrap(std::string_view text, std::size_t indent) {
    const std::size_t room = screenWidth - indent;
    std::string lines;
    while (text.size() > room) {
        const std::size_t space = text.rfind(' ', std::max(room, text.find(' ')));
        if (space == std::string_view::npos) break;
        lines.append(text.substr(0, space)).append("\n").append(indent, ' ');
        text.remove_prefix(space + 1);
    }
    return lines.append(text).append("\n");
}

std::string_view trim(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
    return text.substr(0, text.find_last_not_of(" \t") + 1);
}

std::string counted(std::size_t count, std::string_view noun) {
    return std::to_string(count).append(" ").append(noun).append(count == 1 ? "" : "s");
}

std::size_t editDistance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0U);
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t i = 1; i < row.size(); ++i)
            diagonal =
                std::exchange(row[i], std::min({row[i] + 1, row[i - 1] + 1, diagonal + (letter == b[i - 1] ? 0 : 1)}));
    }
    return row.back();
}

std::string upperCase(std::string text) {
    for (char& letter : text) letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
    return text;
}

std::string pad(std::string text, std::size_t width) {
    text.resize(std::max(text.size() + 1, width), ' ');
    return text;
}

std::string tabulate(const std::vector<std::vector<std::string>>& rows) {
    constexpr std::size_t widest = 48; // The widest column. A longer cell shifts only the rest of its own row.
    std::vector<std::size_t> widths;
    for (const std::vector<std::string>& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t column = 0; column < row.size(); ++column)
            widths[column] = std::clamp(row[column].size() + 2, widths[column], widest);
    }
    std::string text;
    for (const std::vector<std::string>& row : rows) {
        for (std::size_t column = 0; column < row.size(); ++column) text += pad(row[column], widths[column]);
        text.erase(text.find_last_not_of(' ') + 1).append("\n");
    }
    return text;
}

std::string interval(std::uint32_t least, std::uint32_t most) {
    return std::to_string(least) + (least == most ? "" : ".." + std::to_string(most));
}

std::string paint(Colour colour, const std::string& text) {
    if (!showsColour()) return text;
    return "\x1B[" + std::to_string(static_cast<int>(colour)) + "m" + text + "\x1B[0m";
}

std::string problemLine(std::string_view problem) { return "vk-subgroup: " + printable(problem) + '\n'; }

void printProblem(std::string_view problem) { std::cerr << problemLine(problem); }

} // namespace tools
