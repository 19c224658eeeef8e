#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tools::verifier {

/// Identifies a buffer or image on the command line: [SET.]BINDING with an optional [ELEMENT], or a device address.
struct BufferName {
    std::optional<std::uint64_t> placedAt{};
    std::uint32_t set = 0;
    std::uint32_t binding = 0;
    std::optional<std::uint32_t> element{};

    auto operator<=>(const BufferName&) const = default;

    [[nodiscard]] std::string text() const;
    /// The buffer device address that the simulator gives this buffer.
    [[nodiscard]] std::uint64_t address() const;
    /// Whether this name refers to `other`. A name without an element refers to every descriptor of its binding.
    [[nodiscard]] bool covers(const BufferName& other) const;
};

/// Parses a buffer's name, such as 1, 0.1, 1[2] or 0x7000. On failure, throws BadInput citing the option `origin`.
BufferName parseBufferName(const std::string& origin, std::string_view text);

} // namespace tools::verifier
