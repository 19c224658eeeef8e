#include "verifier/members.hpp"

#include "support/files.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"
#include "verifier/given_buffers.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tools::verifier {
namespace {

/// The bytes that an assignment may fill.
struct Target {
    std::size_t resource;
    std::uint64_t start;
    std::uint64_t end;
};

using Kind = sim::Layout::Kind;

std::string typeName(const sim::Layout& scalar) {
    if (scalar.kind == Kind::eAddress) return "address";
    const char* integer = scalar.kind == Kind::eSigned ? "int" : "uint";
    const char* name = scalar.kind == Kind::eFloat ? "float" : integer;
    return scalar.bytes == 4 ? name : fmt::format("{}{}_t", name, 8 * scalar.bytes);
}

std::string listMembers(const Resources& resources, std::size_t first, std::size_t end) {
    std::vector<std::string> texts;
    for (std::size_t index = first; index < end; ++index) {
        const sim::Layout& block = *resources.all[index].block.layout;
        for (const Member& member : looseScalars(block))
            texts.push_back(fmt::format("{} ({} at {})", memberName(resources, index, member), typeName(*member.layout),
                                        member.offset));
        if (const Member array = lastArray(block); array.layout != nullptr && array.layout->length == 0)
            texts.push_back(memberName(resources, index, array) + " (an array)");
    }
    return printable(join(std::vector<std::string_view>(texts.begin(), texts.end())), 2000);
}

/// The ways to name a resource before one of its members.
std::vector<std::string> prefixesOf(const Resource& resource) {
    std::vector<std::string> prefixes{resource.label, resource.block.name};
    if (resource.name && resource.name->set == 0) prefixes.push_back("0." + resource.label);
    return prefixes;
}

std::optional<Target> findIn(const Resources& resources, std::size_t index, std::string_view name) {
    const Resource& resource = resources.all[index];
    std::vector<std::string_view> paths{name};
    std::optional<std::uint32_t> offset;
    if (index == Resources::pushConstants) offset = parseInteger<std::uint32_t>(name);
    for (const std::string& prefix : prefixesOf(resource)) {
        if (name.starts_with(prefix + '.')) paths.push_back(name.substr(prefix.size() + 1));
        if (name.starts_with(prefix + '+')) offset = parseInteger<std::uint32_t>(name.substr(prefix.size() + 1));
    }
    if (offset) {
        const sim::Field field = resource.block.scalarAt(*offset);
        if (field.scalar != nullptr && field.offset == *offset) return Target{index, *offset, maxBufferBytes};
    }
    for (const std::string_view path : paths) {
        const Member member = findMember(*resource.block.layout, path);
        if (member.layout == nullptr) continue;
        return Target{index, member.offset,
                      member.layout->bytes == 0 ? maxBufferBytes : member.offset + member.layout->bytes};
    }
    return std::nullopt;
}

/// The first scalar from `offset` on. Padding is never long.
sim::Field nextScalar(const sim::Block& block, std::uint64_t offset, std::uint64_t end) {
    for (end = std::min(end, offset + 4096); offset < end; ++offset) {
        if (const sim::Field field = block.scalarAt(offset); field.scalar != nullptr && field.offset == offset)
            return block.fieldAt(offset);
    }
    return {};
}

/// @BUFFER, or @BUFFER+OFFSET.
std::uint64_t addressOf(Resources& resources, const std::string& origin, std::string_view text,
                        const sim::Field& field) {
    const std::size_t plus = std::min(text.find('+'), text.size());
    const BufferName name = parseBufferName(origin, text.substr(1, plus - 1));
    const auto offset = plus == text.size() ? 0 : parseInteger<std::uint32_t>(text.substr(plus + 1));
    if (!offset) throw BadInput{origin, "Write an address as @1, or as @1+256 with an offset."};
    const std::string pointer =
        field.name.substr(0, field.scalar->bytes == 8 ? field.name.size() : field.name.rfind('['));
    Resource& resource = resources.all[findOrAdd(resources, name, pointeeBlock(pointer, *field.scalar))];
    resource.address = name.address();
    resource.read = resource.written = true;
    return name.address() + *offset;
}

void assign(Resources& resources, const Assignment& assignment, const Target& target) {
    const sim::Block block = resources.all[target.resource].block;
    std::uint64_t offset = target.start;
    for (std::size_t count = 0; count < assignment.values.size(); ++count) {
        const sim::Field field = nextScalar(block, offset, target.end);
        if (field.scalar == nullptr)
            throw BadInput{assignment.origin, fmt::format("It has room for {}.", counted(count, "value"))};
        const std::string& text = assignment.values[count];
        const ScalarType type = typeOf(*field.scalar);
        const sim::Field next = block.scalarAt(field.offset + 4);
        const bool isPair = type.bytes == 4 && field.offset + 8 <= target.end && next.scalar != nullptr &&
                            next.scalar->kind == field.scalar->kind && next.scalar->bytes == 4;
        const bool isAddress =
            text.starts_with('@') && type.kind != ScalarType::Kind::eFloat && (type.bytes == 8 || isPair);
        const std::optional<std::uint64_t> bits =
            isAddress ? addressOf(resources, assignment.origin, text, field) : parseScalar(text, type);
        if (!bits)
            throw BadInput{assignment.origin, fmt::format("That is no value for {} ({} at {}).", field.name,
                                                          typeName(*field.scalar), field.offset)};
        const Patch patch{field.offset, isAddress ? 8 : type.bytes, *bits};
        resources.all[target.resource].patches.push_back(patch);
        offset = patch.offset + patch.bytes;
    }
}

/// Says whether there is such a member. All the elements of an array of buffers may be meant, but not two bindings.
bool assignToBuffers(Resources& resources, const Assignment& assignment) {
    std::vector<Target> targets;
    for (std::size_t index = Resources::pushConstants + 1; index < resources.all.size(); ++index) {
        if (const auto target = findIn(resources, index, assignment.member)) targets.push_back(*target);
    }
    for (const Target& target : targets) {
        const Resource& first = resources.all[targets[0].resource];
        const Resource& other = resources.all[target.resource];
        if (first.block.layout != other.block.layout || first.address != other.address)
            throw BadInput{assignment.origin, fmt::format("Buffers {0} and {1} both have that member. Write {0}.{2}.",
                                                          first.label, other.label, assignment.member)};
    }
    for (const Target& target : targets) assign(resources, assignment, target);
    return !targets.empty();
}

} // namespace

void assignMembers(Resources& resources, const Job& job) {
    for (const Assignment& assignment : job.pushConstants) {
        const std::optional<Target> target = findIn(resources, Resources::pushConstants, assignment.member);
        if (!target)
            throw BadInput{assignment.origin, fmt::format("The shader has no such push constant. It has {}.",
                                                          listMembers(resources, 0, 1))};
        assign(resources, assignment, *target);
    }
    // A member may be in a buffer that only a later address brings in.
    std::vector<Assignment> open = job.members;
    while (!open.empty()) {
        if (std::erase_if(open, [&](const Assignment& one) { return assignToBuffers(resources, one); }) == 0)
            throw BadInput{open[0].origin, fmt::format("No buffer has such a member. They have {}.",
                                                       listMembers(resources, 1, resources.all.size()))};
    }
}

void checkMembersFit(const Resources& resources, const Job& job) {
    for (const Resource& resource : resources.all) {
        const std::size_t size = resource.given ? resource.given->size() : maxBufferBytes;
        for (const Patch& patch : resource.patches) {
            if (patch.offset + patch.bytes > size)
                throw BadInput{job.shader,
                               fmt::format("{} is set, but buffer {} has only {}.", resource.describe(patch.offset),
                                           resource.label, counted(size, "byte"))};
        }
    }
}

std::string memberName(const Resources& resources, std::size_t index, const Member& member) {
    if (index == Resources::pushConstants) return member.name.empty() ? std::to_string(member.offset) : member.name;
    const std::string& label = resources.all[index].label;
    return member.name.empty() ? fmt::format("{}+{}", label, member.offset) : label + '.' + member.name;
}

} // namespace tools::verifier
