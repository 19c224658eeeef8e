#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

/// Text for a terminal.
namespace cli {

inline constexpr std::size_t screenWidth = 100;

/// `text` with a '?' for each control character, and cut to about `most` bytes.
std::string printable(std::string_view text, std::size_t most = std::string::npos);

/// "a, b and c", if `last` is " and "; "none" for no words.
std::string join(std::span<const std::string_view> words, std::string_view last = ", ");

/// The rest of a line that is filled up to `indent`, and as many more lines of that indent as `text` needs.
std::string wrap(std::string_view text, std::size_t indent);

std::string upperCase(std::string text);

/// `text`, then spaces up to `width`, and at least one.
std::string pad(std::string text, std::size_t width);

/// "8", or "8..32".
std::string interval(std::uint32_t least, std::uint32_t most);

enum class Colour : std::uint8_t { eRed = 31, eGreen = 32, eYellow = 33 };

/// In colour if standard output is a terminal and NO_COLOR is not set.
std::string paint(Colour colour, const std::string& text);

} // namespace cli
