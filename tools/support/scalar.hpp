#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

/// Parses and formats the scalar values that users write for specialization constants and buffer members.
namespace tools {

struct ScalarType {
    enum class Kind : std::uint8_t { eBool, eUnsigned, eSigned, eFloat };
    Kind kind = Kind::eUnsigned;
    std::uint32_t bytes = 4;
};

/// Parses a value into its bits. The bits themselves may be written as 0x1F, and an unsigned integer as true or false,
/// since that is how a buffer holds a bool. Empty if `text` is no value of the type, or does not fit.
std::optional<std::uint64_t> parseScalar(std::string_view text, ScalarType type);

/// Formats a value so that parseScalar() gives the same bits back.
std::string scalarText(std::uint64_t bits, ScalarType type);

/// Names a type for a message, as in "an unsigned integer of 32 bits".
std::string describe(ScalarType type);

std::int64_t signedValue(std::uint64_t bits, std::uint32_t bytes);
double floatValue(std::uint64_t bits, std::uint32_t bytes);
/// Rounds `value` to the nearest floating-point number of `bytes` bytes, and returns that number's bits.
std::uint64_t floatBits(double value, std::uint32_t bytes);

} // namespace tools
