#include "verifier/inputs/buffer_name.hpp"

#include "support/files.hpp"
#include "support/numbers.hpp"

#include <fmt/core.h>

namespace tools::verifier {

std::string BufferName::text() const {
    if (placedAt) return fmt::format("{:#x}", *placedAt);
    return fmt::format("{}{}{}", set == 0 ? "" : fmt::format("{}.", set), binding,
                       element ? fmt::format("[{}]", *element) : "");
}

std::uint64_t BufferName::address() const {
    return placedAt.value_or(((std::uint64_t{element.value_or(0)} << 20 ^ std::uint64_t{set} << 14 ^ binding) + 1)
                             << 32);
}

bool BufferName::covers(const BufferName& other) const {
    return placedAt == other.placedAt && set == other.set && binding == other.binding &&
           (!element || *element == other.element.value_or(0));
}

BufferName parseBufferName(const std::string& origin, std::string_view text) {
    const auto checked = [&](auto number) {
        if (!number) throw BadInput{origin, "Name a buffer as 1, as 0.1 with its set, or as 1[2] in an array."};
        return *number;
    };
    BufferName name;
    if (text.starts_with("0x")) return {checked(parseInteger<std::uint64_t>(text.substr(2), 16))};
    if (const std::size_t bracket = text.find('['); bracket != std::string_view::npos && text.ends_with(']')) {
        name.element = checked(parseInteger<std::uint32_t>(text.substr(bracket + 1, text.size() - bracket - 2)));
        text = text.substr(0, bracket);
    }
    const std::size_t dot = text.find('.');
    if (dot != std::string_view::npos) name.set = checked(parseInteger<std::uint32_t>(text.substr(0, dot)));
    name.binding = checked(parseInteger<std::uint32_t>(text.substr(dot + 1)));
    return name;
}

} // namespace tools::verifier
