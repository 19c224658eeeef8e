#pragma once

#include "cli/verify/settings.hpp"

namespace tools {

using Bytes = std::vector<std::byte>;

/// [SET.]BINDING, with [ELEMENT] after it for one of an array of buffers.
struct BufferName {
    std::uint32_t set = 0;
    std::uint32_t binding = 0;
    std::optional<std::uint32_t> element;

    auto operator<=>(const BufferName&) const = default;
    [[nodiscard]] std::string text() const;
    /// Where buffer device addresses find it.
    [[nodiscard]] std::uint64_t address() const;
};

/// Throws BadInput, which names `option`.
BufferName parseBufferName(const std::string& option, std::string_view text);

/// One buffer, before the shader runs.
struct BufferInput {
    enum class Fill { eZero, eRandom, eSmallRandom, eFile };

    BufferName name;
    sim::Block block; ///< The type that the shader gives it.
    bool written = false;
    bool addressable = false;
    bool madeUp = false;      ///< The user did not say what it holds.
    bool hasCounters = false; ///< What lies before its array starts at zero, however the rest is filled.
    Fill fill = Fill::eZero;
    std::string file;
    Bytes bytes;
    std::optional<Bytes> expected;
    bool scratch = false;
    bool unordered = false;
    std::uint64_t recordBytes = 0; ///< For `unordered`; 0 for the elements of its array.

    /// Makes `size` bytes, unless they come from a file.
    void generate(std::size_t size, std::uint64_t seed);
    /// As --buffer takes it.
    [[nodiscard]] std::string text() const;
};

inline constexpr std::size_t maxBufferBytes = std::size_t{1} << 28;

/// The array that ends a block and takes up most of it, and its offset. Null if there is none.
std::pair<const sim::Layout*, std::uint64_t> lastArray(const sim::Layout& block);

/// Each buffer that the shader binds, and each that `addressed` gives a type. Throws BadInput.
std::vector<BufferInput> makeBuffers(const sim::Interface& interface, const std::map<BufferName, sim::Block>& addressed,
                                     const VerifyOptions& options, const Settings& settings);

} // namespace tools
