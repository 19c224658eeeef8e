#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

/// Text for a terminal.
namespace tools {

inline constexpr std::size_t screenWidth = 100;

/// `text` with a space for a tab and a '?' for any other control character, and cut to about `most` bytes.
std::string printable(std::string_view text, std::size_t most = std::string::npos);

/// "a, b and c", if `last` is " and "; "none" for no words.
std::string join(std::span<const std::string_view> words, std::string_view last = ", ");

/// As many of `names` as fit in `room`, and then how many more there are.
std::string someOf(std::span<const std::string_view> names, std::size_t room);

/// The rest of a line that is filled up to `indent`, and as many more lines of that indent as `text` needs.
std::string wrap(std::string_view text, std::size_t indent);

/// Without the spaces and tabs at its ends.
std::string_view trim(std::string_view text);

/// "1 device", "2 devices".
std::string counted(std::size_t count, std::string_view noun);

std::string upperCase(std::string text);

/// `text`, then spaces up to `width`, and at least one.
std::string pad(std::string text, std::size_t width);

/// A line for each row, in columns that fit their cells. Only a row's last cell may be painted.
std::string tabulate(const std::vector<std::vector<std::string>>& rows);

/// "8", or "8..32".
std::string interval(std::uint32_t least, std::uint32_t most);

enum class Colour : std::uint8_t { eRed = 31, eGreen = 32, eYellow = 33 };

/// In colour if standard output is a terminal and NO_COLOR is not set.
std::string paint(Colour colour, const std::string& text);

/// One line, after the program's name, as printProblem() puts it on standard error.
std::string problemLine(std::string_view problem);
void printProblem(std::string_view problem);

} // namespace tools
