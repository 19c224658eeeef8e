#include "support/scalar.hpp"

#include "simulator/floats.hpp"
#include "support/numbers.hpp"

#include <fmt/core.h>

#include <charconv>
#include <cmath>

namespace tools {
namespace {

using Kind = ScalarType::Kind;

std::optional<std::uint64_t> parseFloat(std::string_view text, std::uint32_t bytes) {
    double number = 0;
    if (text.starts_with('+')) text.remove_prefix(1);
    const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (problem != std::errc{} || end != text.data() + text.size()) return std::nullopt;
    const std::uint64_t bits = floatBits(number, bytes);
    if (std::isinf(floatValue(bits, bytes)) != std::isinf(number)) return std::nullopt;
    return bits;
}

std::optional<std::uint64_t> parseWhole(std::string_view text, ScalarType type) {
    const std::uint64_t mask = UINT64_MAX >> (64 - 8 * type.bytes);
    const bool isSigned = type.kind == Kind::eSigned;
    if (text.starts_with("0x")) {
        const auto bits = parseInteger<std::uint64_t>(text.substr(2), 16);
        return bits && *bits <= mask ? bits : std::nullopt;
    }
    if (const auto number = parseInteger<std::uint64_t>(text))
        return *number <= (isSigned ? mask / 2 : mask) ? number : std::nullopt;
    const auto negative = parseInteger<std::int64_t>(text);
    if (!negative || !isSigned || ~static_cast<std::uint64_t>(*negative) > mask / 2) return std::nullopt;
    return static_cast<std::uint64_t>(*negative) & mask;
}

} // namespace

std::optional<std::uint64_t> parseScalar(std::string_view text, ScalarType type) {
    if (type.kind == Kind::eFloat)
        return text.starts_with("0x") ? parseWhole(text, type) : parseFloat(text, type.bytes);
    if (type.kind != Kind::eSigned && (text == "true" || text == "false")) return text == "true" ? 1 : 0;
    if (type.kind == Kind::eBool && parseWhole(text, type).value_or(2) > 1) return std::nullopt;
    return parseWhole(text, type);
}

std::string scalarText(std::uint64_t bits, ScalarType type) {
    if (type.kind == Kind::eBool) return bits != 0 ? "true" : "false";
    if (type.kind == Kind::eUnsigned) return std::to_string(bits);
    if (type.kind == Kind::eSigned) return std::to_string(signedValue(bits, type.bytes));
    const double value = floatValue(bits, type.bytes);
    return type.bytes == 8 ? fmt::format("{}", value) : fmt::format("{}", static_cast<float>(value));
}

std::string describe(ScalarType type) {
    if (type.kind == Kind::eBool) return "true or false";
    const char* integer = type.kind == Kind::eSigned ? "a signed integer" : "an unsigned integer";
    return fmt::format("{} of {} bits", type.kind == Kind::eFloat ? "a float" : integer, 8 * type.bytes);
}

std::int64_t signedValue(std::uint64_t bits, std::uint32_t bytes) {
    return static_cast<std::int64_t>(bits << (64 - 8 * bytes)) >> (64 - 8 * bytes);
}

double floatValue(std::uint64_t bits, std::uint32_t bytes) { return vksg::sim::toReal(bits, 8 * bytes); }

std::uint64_t floatBits(double value, std::uint32_t bytes) { return vksg::sim::fromReal(value, 8 * bytes); }

} // namespace tools
