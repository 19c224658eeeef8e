#include "cli/verify/push_constants.hpp"

#include "support/files.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

#include <floats.hpp>

#include <algorithm>
#include <cmath>
#include <cstring>

namespace tools {
namespace {

using Kind = sim::Layout::Kind;

constexpr std::size_t maxBytes = 4096;

std::string typeName(const sim::Layout& scalar) {
    if (scalar.kind == Kind::eAddress) return "address";
    std::string name = scalar.kind == Kind::eSigned ? "int" : "uint";
    if (scalar.kind == Kind::eFloat) name = "float";
    return scalar.bytes == 4 ? name : name + std::to_string(8 * scalar.bytes) + "_t";
}

std::optional<std::uint64_t> bitsOf(const sim::Layout& scalar, const std::string& text) {
    const unsigned width = 8 * static_cast<unsigned>(scalar.bytes);
    if (scalar.kind == Kind::eFloat) {
        double number = 0;
        const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), number);
        const std::uint64_t bits = sim::fromReal(number, width);
        const bool fits = std::isinf(sim::toReal(bits, width)) == std::isinf(number);
        return problem == std::errc{} && end == text.data() + text.size() && fits ? std::optional{bits} : std::nullopt;
    }
    // A bool is a uint here.
    if (text == "true" || text == "false") return text == "true" ? 1 : 0;
    const std::uint64_t most = UINT64_MAX >> (64 - width + (scalar.kind == Kind::eSigned ? 1 : 0));
    if (const auto number = parseInteger<std::uint64_t>(text)) return *number <= most ? number : std::nullopt;
    const auto negative = static_cast<std::uint64_t>(parseInteger<std::int64_t>(text).value_or(0));
    return scalar.kind == Kind::eSigned && ~negative <= most ? std::optional{negative} : std::nullopt;
}

/// Each scalar, named without the block.
std::vector<sim::Field> fieldsOf(const sim::Block& block) {
    std::vector<sim::Field> fields;
    const sim::Block unnamed{"", block.layout};
    for (std::uint64_t offset = 0; block.layout && offset < block.layout->bytes; ++offset)
        if (sim::Field field = unnamed.fieldAt(offset); field.scalar != nullptr && field.offset == offset)
            fields.push_back(std::move(field));
    return fields;
}

std::string listed(const std::vector<sim::Field>& fields) {
    std::string text;
    for (const sim::Field& field : fields)
        text += (text.empty() ? "" : ", ") + field.name + " (" + typeName(*field.scalar) + " at " +
                std::to_string(field.offset) + ")";
    return fields.empty() ? "none" : printable(text, 2000);
}

/// The scalars that a name covers, or all from an offset on.
std::span<const sim::Field> findFields(std::span<const sim::Field> fields, std::string name, const std::string& block) {
    if (const auto offset = parseInteger<std::uint64_t>(name))
        return {std::ranges::find(fields, *offset, &sim::Field::offset), fields.end()};
    if (name.starts_with(block + ".")) name.erase(0, block.size() + 1);
    const auto covered = [&](const sim::Field& field) {
        return field.name == name || field.name.starts_with(name + "[") || field.name.starts_with(name + ".");
    };
    const auto first = std::ranges::find_if(fields, covered);
    return {first, std::find_if_not(first, fields.end(), covered)};
}

/// A pointer to something of fixed size may well be the first of many.
sim::Block pointeeOf(const sim::Field& field) {
    const sim::Layout word{Kind::eUnsigned, 4, 0, 0, {}};
    const auto pointee =
        std::make_shared<const sim::Layout>(field.scalar->pointee != nullptr ? *field.scalar->pointee : word);
    const sim::Layout* array = lastArray(*pointee).first;
    if (array != nullptr && array->length == 0) return {field.name, pointee};
    const auto many =
        std::make_shared<const sim::Layout>(sim::Layout{Kind::eArray, 0, 0, pointee->bytes, {{"", 0, pointee}}});
    return {"", std::make_shared<const sim::Layout>(sim::Layout{Kind::eStruct, 0, 0, 0, {{field.name, 0, many}}})};
}

void setField(PushConstants& push, const sim::Field& field, const std::string& text, const std::string& option) {
    std::optional<std::uint64_t> bits;
    if (text.starts_with('@') && field.scalar->bytes == 8 && field.scalar->kind != Kind::eFloat) {
        const BufferName name = parseBufferName(option, text.substr(1));
        push.addressed.try_emplace(name, pointeeOf(field));
        bits = name.address();
    } else {
        bits = bitsOf(*field.scalar, text);
    }
    if (!bits) throw BadInput{option, "That is no value for " + listed({field}) + "."};
    std::memcpy(&push.bytes[field.offset], &*bits, field.scalar->bytes);
}

} // namespace

PushConstants makePushConstants(const std::string& path, const sim::Interface& interface,
                                const std::vector<std::string>& assignments) {
    const sim::Block& block = interface.pushConstants;
    if (block.layout && block.layout->bytes > maxBytes)
        throw BadInput{path, "Its push constants take more than 4096 bytes."};
    PushConstants push{Bytes(block.layout ? block.layout->bytes : 0), {}};
    const std::vector<sim::Field> fields = fieldsOf(block);
    std::vector<sim::Field> missing = fields;
    std::erase_if(missing, [&](const sim::Field& field) {
        return std::ranges::none_of(
            interface.pushed, [&](auto range) { return range.first <= field.offset && field.offset < range.second; });
    });
    for (const std::string& assignment : assignments) {
        const std::string option = "--push " + assignment;
        const std::size_t equals = assignment.find('=');
        if (equals >= assignment.size() - 1) throw BadInput{option, "Write it as NAME=VALUE or OFFSET=VALUE."};
        const std::span<const sim::Field> targets = findFields(fields, assignment.substr(0, equals), block.name);
        if (targets.empty())
            throw BadInput{option, "The shader has no such push constant. It has " + listed(fields) + "."};
        const std::vector<std::string> values = splitAtCommas(assignment.substr(equals + 1));
        if (values.size() > targets.size())
            throw BadInput{option, "It has room for " + counted(targets.size(), "value") + "."};
        for (std::size_t i = 0; i < values.size(); ++i) {
            setField(push, targets[i], values[i], option);
            std::erase_if(missing, [&](const sim::Field& field) { return field.offset == targets[i].offset; });
        }
    }
    if (missing.empty()) return push;
    const bool hasAddress =
        std::ranges::any_of(missing, [](const auto& field) { return field.scalar->kind == Kind::eAddress; });
    throw BadInput{path, "Give its push constants with --push NAME=VALUE: " + listed(missing) +
                             (hasAddress ? ". The value @1 is the address of --buffer 1." : ".")};
}

} // namespace tools
