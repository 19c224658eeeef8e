#include "verifier/inputs/given.hpp"

#include "support/files.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace tools::verifier {
namespace {

/// The resource and offset at which a --push or --set option writes. Further values go to the following members.
struct Target {
    std::size_t resource;
    std::uint64_t start;
};

using Kind = sim::Layout::Kind;

std::string typeName(const sim::Layout& scalar) {
    if (scalar.kind == Kind::eAddress) return "address";
    const char* integer = scalar.kind == Kind::eSigned ? "int" : "uint";
    const char* name = scalar.kind == Kind::eFloat ? "float" : integer;
    return scalar.bytes == 4 ? name : fmt::format("{}{}_t", name, 8 * scalar.bytes);
}

std::size_t editDistance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0U);
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t i = 1; i < row.size(); ++i)
            diagonal =
                std::exchange(row[i], std::min({row[i] + 1, row[i - 1] + 1, diagonal + (letter == b[i - 1] ? 0 : 1)}));
    }
    return row.back();
}

/// Returns a sentence that suggests the member name closest to `typed`, among resources `first` up to `end`.
std::string offerNearest(const Resources& resources, std::size_t first, std::size_t end, std::string_view typed) {
    constexpr std::size_t longestName = 80;
    std::pair<std::size_t, std::string> best{SIZE_MAX, "It has none."};
    typed = typed.substr(0, longestName);
    for (std::size_t index = first; index < end; ++index) {
        std::vector<Member> members = singleScalars(*resources.all[index].block.layout);
        if (const Member array = lastArray(*resources.all[index].block.layout); array.layout != nullptr)
            members.push_back(array);
        for (const Member& member : members) {
            const std::string name = printable(memberName(resources, index, member), longestName);
            const std::size_t distance =
                std::min(editDistance(typed, name), editDistance(typed, printable(member.name, longestName)));
            if (distance < best.first) best = {distance, fmt::format("The nearest name is {}.", name)};
        }
    }
    return best.second;
}

/// Returns the ways to write BUFFER in `--set BUFFER.MEMBER=VALUE` for this resource: its binding or its block name.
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
        if (field.scalar != nullptr && field.offset == *offset) return Target{index, *offset};
    }
    for (const std::string_view path : paths) {
        const Member member = findMember(*resource.block.layout, path);
        if (member.layout != nullptr) return Target{index, member.offset};
    }
    return std::nullopt;
}

/// Returns the first scalar at or after `offset`, skipping up to 4096 bytes of padding.
sim::Field nextScalar(const sim::Block& block, std::uint64_t offset) {
    for (const std::uint64_t end = offset + 4096; offset < end; ++offset) {
        if (const sim::Field field = block.scalarAt(offset); field.scalar != nullptr && field.offset == offset)
            return block.fieldAt(offset);
    }
    return {};
}

/// Parses @BUFFER or @BUFFER+OFFSET, and makes that buffer reachable by its address.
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
        const sim::Field field = nextScalar(block, offset);
        if (field.scalar == nullptr)
            throw BadInput{assignment.origin, fmt::format("It has room for {}.", counted(count, "value"))};
        const std::string& text = assignment.values[count];
        const ScalarType type = typeOf(*field.scalar);
        const sim::Field next = block.scalarAt(field.offset + 4);
        const bool isPair = type.bytes == 4 && next.scalar != nullptr && next.scalar->kind == field.scalar->kind &&
                            next.scalar->bytes == 4;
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

/// Applies a --set option, and returns false if no buffer has the member. The name may match every element of an array
/// of buffers, but not two different bindings.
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
            throw BadInput{assignment.origin,
                           "The shader has no such push constant. " + offerNearest(resources, 0, 1, assignment.member)};
        assign(resources, assignment, *target);
    }
    // --set options are retried, because one may name a member of a buffer that a later `--set POINTER=@BUFFER` adds.
    std::vector<Assignment> open = job.members;
    while (!open.empty()) {
        if (std::erase_if(open, [&](const Assignment& one) { return assignToBuffers(resources, one); }) == 0)
            throw BadInput{open[0].origin, "The shader has no such member of a buffer. " +
                                               offerNearest(resources, 1, resources.all.size(), open[0].member)};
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
