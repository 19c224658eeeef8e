#include "cli/verify/buffers.hpp"

#include "support/files.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

#include <floats.hpp>

#include <algorithm>
#include <cstring>
#include <random>

namespace tools {
namespace {

using Fill = BufferInput::Fill;
using Kind = sim::Layout::Kind;

constexpr std::size_t maxTotalBytes = std::size_t{1} << 30;

std::uint64_t randomBits(const sim::Layout& scalar, Fill fill, std::mt19937_64& random) {
    const std::uint64_t bits = random();
    // From -1 to 1, so that sums cancel and nothing overflows.
    if (scalar.kind == Kind::eFloat)
        return sim::fromReal(static_cast<double>(bits >> 11) * 0x1p-52 - 1, 8 * static_cast<unsigned>(scalar.bytes));
    return fill == Fill::eSmallRandom ? bits % 16 : bits;
}

void fillRandomly(BufferInput& buffer, std::uint64_t seed) {
    std::seed_seq sequence{seed, seed >> 32, buffer.name.address() >> 32};
    std::mt19937_64 random{sequence};
    const auto [array, start] = lastArray(*buffer.block.layout);
    const sim::Layout byte{Kind::eUnsigned, 1, 0, 0, {}};
    for (std::size_t offset = buffer.hasCounters ? start : 0; offset < buffer.bytes.size();) {
        const sim::Field field = buffer.block.scalarAt(offset);
        const sim::Layout& scalar = field.scalar != nullptr && field.offset == offset ? *field.scalar : byte;
        const std::uint64_t bits = randomBits(scalar, buffer.fill, random);
        std::memcpy(&buffer.bytes[offset], &bits, std::min(scalar.bytes, buffer.bytes.size() - offset));
        offset += scalar.bytes;
    }
}

/// Room for 16 elements an invocation, and for a few thousand at the least.
std::size_t sensibleSize(const sim::Layout& block, const sim::Interface& interface, const Settings& settings) {
    const auto [array, start] = lastArray(block);
    if (array == nullptr || array->length != 0) return block.bytes;
    double elements = 16;
    for (std::size_t i = 0; i < 3; ++i) elements *= 1.0 * interface.workgroupSize.at(i) * settings.groups.at(i);
    const auto stride = static_cast<double>(std::max<std::uint64_t>(array->stride, 1));
    return start +
           array->stride * static_cast<std::size_t>(std::clamp(0x1p24 / stride, 1.0, std::max(elements, 4096.0)));
}

struct Assignment {
    std::string option; ///< As typed.
    BufferName name;
    std::string value;

    [[nodiscard]] bool covers(const BufferInput& buffer) const {
        return name.set == buffer.name.set && name.binding == buffer.name.binding &&
               (!name.element || *name.element == buffer.name.element.value_or(0));
    }
};

std::vector<Assignment> parseAssignments(const std::string& option, const std::vector<std::string>& texts) {
    std::vector<Assignment> assignments;
    for (const std::string& text : texts) {
        const std::string typed = std::string{option}.append(" ").append(text);
        const std::size_t equals = std::min(text.find('='), text.size());
        const Assignment next{typed, parseBufferName(typed, text.substr(0, equals)),
                              text.substr(std::min(equals + 1, text.size()))};
        if (std::ranges::count(assignments, next.name, &Assignment::name) != 0)
            throw BadInput{typed, "That buffer is given twice."};
        assignments.push_back(next);
    }
    // One for a single element overrules one for the whole array.
    std::ranges::sort(assignments, {}, &Assignment::name);
    return assignments;
}

void assign(std::vector<BufferInput>& buffers, const std::vector<Assignment>& assignments, auto apply) {
    for (const Assignment& assignment : assignments) {
        std::string names;
        bool found = false;
        for (BufferInput& buffer : buffers) {
            if (names.size() < 200) names += (names.empty() ? "" : ", ") + buffer.name.text();
            if (!assignment.covers(buffer)) continue;
            apply(buffer, assignment);
            found = true;
        }
        if (!found)
            throw BadInput{assignment.option,
                           "The shader uses no such buffer. It uses " + (names.empty() ? "none" : names) + "."};
    }
}

Bytes readBytes(const Assignment& assignment, const VerifyOptions& options) {
    if (assignment.value.empty()) throw BadInput{assignment.option, "Say after = what the buffer holds."};
    const std::string text = readFile((options.folder / assignment.value).string());
    const std::span bytes = std::as_bytes(std::span{text});
    return {bytes.begin(), bytes.end()};
}

/// Returns the buffer's size.
std::size_t applySource(BufferInput& buffer, const Assignment& source, const VerifyOptions& options) {
    buffer.madeUp = buffer.hasCounters = false;
    const bool isRandom = source.value.starts_with("random:");
    if (!isRandom && !source.value.starts_with("zero:")) {
        buffer.fill = Fill::eFile;
        buffer.file = source.value;
        buffer.bytes = readBytes(source, options);
        return buffer.bytes.size();
    }
    buffer.fill = isRandom ? Fill::eRandom : Fill::eZero;
    const auto size = parseInteger<std::size_t>(source.value.substr(source.value.find(':') + 1));
    if (!size || *size == 0 || *size > maxBufferBytes)
        throw BadInput{source.option, "The size must be from 1 to " + std::to_string(maxBufferBytes) + " bytes."};
    return *size;
}

/// One for each descriptor. Declarations that share a binding share the memory, and the first that reads gives its
/// type.
std::map<BufferName, BufferInput> declaredBuffers(const sim::Interface& interface,
                                                  const std::vector<Assignment>& sources) {
    std::map<BufferName, BufferInput> buffers;
    for (const sim::Buffer& declared : interface.buffers) {
        std::uint32_t count = declared.descriptors == 0 ? 4 : declared.descriptors;
        for (const Assignment& source : sources)
            if (declared.descriptors == 0 && source.name.set == declared.set && source.name.binding == declared.binding)
                count = std::max(count, source.name.element.value_or(0) + 1);
        for (std::uint32_t i = 0; i < count; ++i) {
            const BufferName name{declared.set, declared.binding,
                                  declared.descriptors == 1 ? std::nullopt : std::optional{i}};
            BufferInput& buffer = buffers[name];
            buffer.name = name;
            if (!buffer.block.layout || (declared.read && buffer.fill == Fill::eZero)) buffer.block = declared;
            if (declared.read) buffer.fill = Fill::eRandom;
            buffer.written |= declared.written;
            buffer.hasCounters |= declared.atomic;
        }
    }
    return buffers;
}

} // namespace

std::string BufferName::text() const {
    return (set == 0 ? "" : std::to_string(set) + ".") + std::to_string(binding) +
           (element ? "[" + std::to_string(*element) + "]" : "");
}

std::uint64_t BufferName::address() const {
    return ((std::uint64_t{element.value_or(0)} << 20 ^ std::uint64_t{set} << 14 ^ binding) + 1) << 32;
}

BufferName parseBufferName(const std::string& option, std::string_view text) {
    const auto number = [&](std::string_view digits, std::uint32_t most) {
        const std::optional<std::uint32_t> parsed = parseInteger<std::uint32_t>(digits);
        if (!parsed || *parsed > most)
            throw BadInput{option, "Name a buffer as 1, as 0.1 with its set, or as 1[2] in an array."};
        return *parsed;
    };
    BufferName name;
    if (const std::size_t bracket = text.find('['); bracket != std::string_view::npos && text.ends_with(']')) {
        name.element = number(text.substr(bracket + 1, text.size() - bracket - 2), 4095);
        text = text.substr(0, bracket);
    }
    const std::size_t dot = text.find('.');
    if (dot != std::string_view::npos) name.set = number(text.substr(0, dot), UINT32_MAX);
    name.binding = number(text.substr(dot + 1), UINT32_MAX);
    return name;
}

void BufferInput::generate(std::size_t size, std::uint64_t seed) {
    if (fill == Fill::eFile) return;
    bytes.assign(size, {});
    if (fill != Fill::eZero) fillRandomly(*this, seed);
}

std::string BufferInput::text() const {
    if (fill == Fill::eFile) return name.text() + "=" + file;
    return name.text() + (fill == Fill::eZero ? "=zero:" : "=random:") + std::to_string(bytes.size()) +
           (fill == Fill::eSmallRandom ? " (with integers below 16)" : "");
}

std::pair<const sim::Layout*, std::uint64_t> lastArray(const sim::Layout& block) {
    if (block.kind != Kind::eStruct || block.members.empty()) return {nullptr, block.bytes};
    const sim::Layout::Member& last = *std::ranges::max_element(block.members, {}, &sim::Layout::Member::offset);
    if (last.layout->kind != Kind::eArray) return {nullptr, block.bytes};
    return {last.layout.get(), last.offset};
}

std::vector<BufferInput> makeBuffers(const sim::Interface& interface, const std::map<BufferName, sim::Block>& addressed,
                                     const VerifyOptions& options, const Settings& settings) {
    const std::vector<Assignment> sources = parseAssignments("--buffer", options.buffers);
    std::map<BufferName, BufferInput> byName = declaredBuffers(interface, sources);
    for (const auto& [name, block] : addressed) {
        BufferInput& buffer = byName[name];
        buffer.name = name;
        buffer.addressable = buffer.written = true;
        if (buffer.block.layout) continue;
        buffer.block = block;
        buffer.fill = Fill::eRandom;
    }
    std::vector<BufferInput> buffers;
    std::map<BufferName, std::size_t> sizes;
    for (auto& [name, buffer] : byName) {
        sizes[name] = sensibleSize(*buffer.block.layout, interface, settings);
        buffer.madeUp = true;
        buffers.push_back(std::move(buffer));
    }
    assign(buffers, sources, [&](BufferInput& buffer, const Assignment& source) {
        sizes[buffer.name] = applySource(buffer, source, options);
    });
    assign(buffers, parseAssignments("--expect", options.expect), [&](BufferInput& buffer, const Assignment& truth) {
        const std::size_t size = buffer.expected.emplace(readBytes(truth, options)).size();
        if (buffer.madeUp) {
            sizes[buffer.name] = size;
            buffer.fill = Fill::eZero; // No file can foresee what comes of random values.
        }
        if (size == 0 || size > sizes[buffer.name])
            throw BadInput{truth.option, "The file has " + counted(size, "byte") + ", and the buffer has " +
                                             std::to_string(sizes[buffer.name]) + "."};
    });
    assign(buffers, parseAssignments("--unordered", options.unordered),
           [](BufferInput& buffer, const Assignment& size) {
               buffer.unordered = true;
               if (!size.value.empty()) buffer.recordBytes = parseNumber(size.option, size.value);
           });
    assign(buffers, parseAssignments("--scratch", options.scratch), [](BufferInput& buffer, const Assignment& name) {
        if (!name.value.empty()) throw BadInput{name.option, "It takes only the name of a buffer."};
        buffer.scratch = true;
    });
    std::size_t total = 0;
    for (const auto& [name, size] : sizes) total += size;
    if (total > maxTotalBytes) throw BadInput{"--buffer", "The buffers would take more than 1 GiB together."};
    for (BufferInput& buffer : buffers) buffer.generate(sizes[buffer.name], settings.seed);
    return buffers;
}

} // namespace tools
