#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

/// Functions that format text for a terminal.
namespace tools {

inline constexpr std::size_t screenWidth = 100;

/// Makes a user's text safe for a terminal, and cuts it to about `most` bytes. A tab becomes a space, another control
/// character or bad UTF-8 becomes '?', and a character that is invisible or reorders text is spelt out as <U+202E>.
std::string printable(std::string_view text, std::size_t most = std::string::npos);

/// Joins words with commas, and with `last` before the final one: "a, b and c". No words give "none".
std::string join(std::span<const std::string_view> words, std::string_view last = ", ");

/// Lists as many of `names` as fit in `room` columns, and then says how many more there are.
std::string someOf(std::span<const std::string_view> names, std::size_t room);

/// Breaks `text` into lines that fit the screen. It starts at column `indent`, and later lines are indented as far.
std::string wrap(std::string_view text, std::size_t indent);

std::string_view trim(std::string_view text);

/// A number and its noun, as in "1 device" or "2 devices".
std::string counted(std::size_t count, std::string_view noun);

/// The number of letters to insert, delete or replace to turn one text into the other.
std::size_t editDistance(std::string_view a, std::string_view b);

std::string upperCase(std::string text);

/// Appends spaces to `text` up to `width`, and always at least one.
std::string pad(std::string text, std::size_t width);

/// Lays out a table, with a line for each row. Only a row's last cell may have a colour.
std::string tabulate(const std::vector<std::vector<std::string>>& rows);

/// A range as text: "8..32", or "8" if both ends are equal.
std::string interval(std::uint32_t least, std::uint32_t most);

enum class Colour : std::uint8_t { eRed = 31, eGreen = 32, eYellow = 33 };

/// Colours `text`, if standard output is a terminal and NO_COLOR is not set.
std::string paint(Colour colour, const std::string& text);

/// Formats an error as one line that starts with the program's name. printProblem() writes it to standard error.
std::string problemLine(std::string_view problem);
void printProblem(std::string_view problem);

} // namespace tools
