#pragma once

#include "instance.hpp"

#include <charconv>
#include <cstdint>
#include <iostream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

/// What makes an example a program: arguments, output and an exit code.
namespace support {

using Arguments = std::vector<std::string_view>;

inline std::uint32_t number(const Arguments& arguments, std::size_t index, std::uint32_t fallback) {
    if (index >= arguments.size()) return fallback;
    const std::string_view text = arguments[index];
    std::uint32_t value = 0;
    const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (problem == std::errc{} && end == text.data() + text.size()) return value;
    throw std::runtime_error("'" + std::string{text} + "' is no whole number from 0 to 4294967295.");
}

/// Runs `example`, which says whether its result was right.
inline int run(int argc, char** argv, bool (*example)(const Arguments&)) noexcept {
    bool right = false;
    try {
        right = example({argv + 1, argv + argc});
        std::cout << (right ? "The result is right.\n" : "The result is WRONG.\n");
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
    }
    for (const Complaint& complaint : complaints()) std::cerr << complaint.text << '\n';
    return right && complaints().empty() ? 0 : 1;
}

} // namespace support
