#pragma once

#include <array>
#include <charconv>
#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>

namespace tools {

/// Parses an integer. The result is empty unless all of `text` is a number that fits in `Number`.
template <std::integral Number>
std::optional<Number> parseInteger(std::string_view text, int base = 10) {
    Number number{};
    const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), number, base);
    if (problem != std::errc{} || end != text.data() + text.size()) return std::nullopt;
    return number;
}

/// The shortest text that parses back to `number`. A whole number gets ".0", so that it reads as a float.
std::string floatText(std::floating_point auto number) {
    std::array<char, 32> letters{};
    const std::string text{letters.data(), std::to_chars(letters.data(), letters.data() + letters.size(), number).ptr};
    return text + (text.find_first_not_of("-0123456789") == std::string::npos ? ".0" : "");
}

/// Parses a Vulkan version, "1.x" or "1.x.y", and returns the minor version x.
inline std::optional<std::uint32_t> parseVulkanMinor(std::string_view version) {
    if (!version.starts_with("1.")) return std::nullopt;
    version.remove_prefix(2);
    const std::size_t dot = version.find('.');
    if (dot != std::string_view::npos && !parseInteger<std::uint32_t>(version.substr(dot + 1))) return std::nullopt;
    return parseInteger<std::uint8_t>(version.substr(0, dot));
}

} // namespace tools
