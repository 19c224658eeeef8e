#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tools::verifier {

/// [SET.]BINDING, with [ELEMENT] after it for one of an array, or the address of memory that has no binding.
struct BufferName {
    std::optional<std::uint64_t> placedAt{};
    std::uint32_t set = 0;
    std::uint32_t binding = 0;
    std::optional<std::uint32_t> element{};

    auto operator<=>(const BufferName&) const = default;

    [[nodiscard]] std::string text() const;
    /// The buffer device address that the simulator gives this buffer.
    [[nodiscard]] std::uint64_t address() const;
    /// Whether this names `other`. A name without an element stands for the whole array.
    [[nodiscard]] bool covers(const BufferName& other) const;
};

/// Throws BadInput, which names `origin`.
BufferName parseBufferName(const std::string& origin, std::string_view text);

} // namespace tools::verifier
