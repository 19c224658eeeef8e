#include "verifier/inputs/given.hpp"

#include "support/numbers.hpp"

namespace tools::verifier {
namespace {

using Kind = sim::Layout::Kind;

std::string typeName(const sim::Layout& scalar) {
    if (scalar.kind == Kind::eAddress) return "address";
    const char* integer = scalar.kind == Kind::eSigned ? "int" : "uint";
    const char* name = scalar.kind == Kind::eFloat ? "float" : integer;
    return scalar.bytes == 4 ? name : fmt::format("{}{}_t", name, 8 * scalar.bytes);
}

std::string offerNearest(std::span<const Resource> resources, std::string_view typed) {
    constexpr std::size_t longestName = 80;
    std::pair<std::size_t, std::string> best{SIZE_MAX, "It has none."};
    for (const Resource& resource : resources) {
        std::vector<Member> members = singleScalars(*resource.block.layout);
        if (resource.array().layout != nullptr) members.push_back(resource.array());
        for (const Member& member : members) {
            const std::string name = printable(resource.nameOf(member), longestName);
            for (const std::string& spelling : {name, printable(member.name, longestName)})
                if (const std::size_t distance = editDistance(typed.substr(0, longestName), spelling);
                    distance < best.first)
                    best = {distance, fmt::format("The nearest name is {}.", name)};
        }
    }
    return best.second;
}

/// Returns the byte offset of the member that the user calls `name`, which may start with a binding or a block name.
std::optional<std::uint64_t> findIn(const Resource& resource, std::string_view name) {
    std::vector<std::string_view> paths{name};
    std::string_view number = resource.label.empty() ? name : "";
    const std::string withSet = (resource.name && resource.name->set == 0 ? "0." : "") + resource.label;
    for (const std::string& prefix : {resource.label, resource.block.name, withSet}) {
        if (name.starts_with(prefix + '.')) paths.push_back(name.substr(prefix.size() + 1));
        if (name.starts_with(prefix + '+')) number = name.substr(prefix.size() + 1);
    }
    if (const auto offset = parseInteger<std::uint32_t>(number))
        if (const sim::Field x = resource.block.scalarAt(*offset); x.scalar != nullptr && x.offset == *offset)
            return x.offset;
    for (const std::string_view path : paths)
        if (const Member member = findMember(*resource.block.layout, path); member.layout != nullptr)
            return member.offset;
    return std::nullopt;
}

/// Returns the first scalar at or after `offset`, skipping up to 4096 bytes of padding.
sim::Field nextScalar(const sim::Block& block, std::uint64_t offset) {
    for (const std::uint64_t end = offset + 4096; offset < end; ++offset)
        if (const sim::Field field = block.scalarAt(offset); field.scalar != nullptr && field.offset == offset)
            return block.fieldAt(offset);
    return {};
}

/// Parses an address written as @BUFFER or @BUFFER+OFFSET, and makes that buffer reachable by its device address.
std::uint64_t addressOf(Resources& resources, const std::string& origin, std::string_view text,
                        const sim::Field& field) {
    const std::size_t plus = std::min(text.find('+'), text.size());
    const BufferName name = parseBufferName(origin, text.substr(1, plus - 1));
    const auto offset = plus == text.size() ? 0 : parseInteger<std::uint32_t>(text.substr(plus + 1));
    if (!offset) throw BadInput{origin, "Write an address as @1, or as @1+256 with an offset."};
    const std::string pointer =
        field.name.substr(0, field.scalar->bytes == 8 ? field.name.size() : field.name.rfind('['));
    Resource& resource = findOrAdd(resources, name, pointeeBlock(pointer, *field.scalar));
    resource.address = name.address();
    resource.read = resource.written = true;
    return name.address() + *offset;
}

/// Stores the values of a NAME=A,B,... option in consecutive scalars of the resource `index`, starting at `offset`.
void assign(Resources& resources, const Assignment& assignment, std::size_t index, std::uint64_t offset) {
    const sim::Block block = resources.all[index].block;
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
        resources.all[index].patches.push_back({field.offset, isAddress ? 8 : type.bytes, *bits});
        offset = field.offset + (isAddress ? 8 : type.bytes);
    }
}

/// Sets the member that a NAME=VALUE option names, in the resources from index `first` up to `end`. Returns false if
/// none has it. The name may match every element of an array of buffers, but not two different bindings.
bool assignAmong(Resources& resources, const Assignment& assignment, std::size_t first, std::size_t end) {
    std::optional<Resource> matched;
    for (std::size_t index = first; index < end; ++index) {
        const Resource& resource = resources.all[index];
        const std::optional<std::uint64_t> offset = findIn(resource, assignment.target);
        if (!offset) continue;
        if (matched && (matched->block.layout != resource.block.layout || matched->address != resource.address))
            throw BadInput{assignment.origin, fmt::format("Buffers {0} and {1} both have that member. Write {0}.{2}.",
                                                          matched->label, resource.label, assignment.target)};
        matched = resource;
        assign(resources, assignment, index, *offset);
    }
    return matched.has_value();
}

} // namespace

void assignMembers(Resources& resources, const Job& job) {
    for (const Assignment& one : job.pushConstants)
        if (!assignAmong(resources, one, 0, 1))
            throw BadInput{one.origin, "The shader has no such push constant. " +
                                           offerNearest(std::span{resources.all}.first(1), one.target)};
    // --set options are retried, because one may name a member of a buffer that a later `--set POINTER=@BUFFER` adds.
    const auto isAssigned = [&](const Assignment& one) { return assignAmong(resources, one, 1, resources.all.size()); };
    for (std::vector<Assignment> open = job.members; !open.empty();)
        if (std::erase_if(open, isAssigned) == 0)
            throw BadInput{open[0].origin, "The shader has no such member of a buffer. " +
                                               offerNearest(std::span{resources.all}.subspan(1), open[0].target)};
}

} // namespace tools::verifier
