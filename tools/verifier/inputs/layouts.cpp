#include "verifier/inputs/layouts.hpp"

#include "support/numbers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

namespace tools::verifier {
namespace {

using Kind = sim::Layout::Kind;

bool isInteger(const sim::Layout& layout, std::uint64_t bytes) {
    return (layout.kind == Kind::eUnsigned || layout.kind == Kind::eSigned) && layout.bytes == bytes;
}

/// Pushes the members of a struct or of a short array onto a stack, so that the first is on top.
void pushParts(std::vector<Member>& open, const Member& whole, bool isBlock) {
    const sim::Layout& layout = *whole.layout;
    const bool isNamed = isBlock || !whole.name.empty();
    if (layout.kind == Kind::eStruct) {
        for (const sim::Layout::Member& part : layout.members | std::views::reverse) {
            const std::string name = isBlock ? part.name : whole.name + '.' + part.name;
            open.push_back({isNamed && !part.name.empty() ? name : "", whole.offset + part.offset, part.layout.get()});
        }
    } else if (layout.length <= tuning::longestShortArray) {
        for (std::uint64_t index = layout.length; index-- > 0;) {
            open.push_back({isNamed ? fmt::format("{}[{}]", whole.name, index) : "",
                            whole.offset + index * layout.stride, layout.members[0].layout.get()});
        }
    }
}

std::shared_ptr<const sim::Layout> shared(sim::Layout layout) {
    return std::make_shared<const sim::Layout>(std::move(layout));
}

} // namespace

ScalarType typeOf(const sim::Layout& scalar) {
    const auto bytes = static_cast<std::uint32_t>(scalar.bytes);
    if (scalar.kind == Kind::eFloat) return {ScalarType::Kind::eFloat, bytes};
    return {scalar.kind == Kind::eSigned ? ScalarType::Kind::eSigned : ScalarType::Kind::eUnsigned, bytes};
}

bool isScalar(const sim::Layout& layout) { return layout.kind != Kind::eArray && layout.kind != Kind::eStruct; }

bool mayHoldAddress(const sim::Layout& layout) {
    if (layout.kind == Kind::eArray)
        return layout.length == 2 && layout.stride == 4 && isInteger(*layout.members[0].layout, 4);
    return layout.kind == Kind::eAddress || isInteger(layout, 8);
}

Member lastArray(const sim::Layout& block) {
    if (block.kind != Kind::eStruct || block.members.empty()) return {"", block.bytes};
    const sim::Layout::Member& last = *std::ranges::max_element(block.members, {}, &sim::Layout::Member::offset);
    if (last.layout->kind != Kind::eArray) return {"", block.bytes};
    return {last.name, last.offset, last.layout.get()};
}

std::vector<Member> singleScalars(const sim::Layout& block, bool keepPairs) {
    std::vector<Member> scalars;
    std::vector<Member> open;
    if (!isScalar(block)) pushParts(open, {"", 0, &block}, true);
    for (std::size_t visited = 0; !open.empty() && visited < tuning::mostMembers; ++visited) {
        Member member = std::move(open.back());
        open.pop_back();
        if (isScalar(*member.layout) || (keepPairs && mayHoldAddress(*member.layout)))
            scalars.push_back(std::move(member));
        else pushParts(open, member, false);
    }
    return scalars;
}

Member findMember(const sim::Layout& block, std::string_view path) {
    Member found{std::string{path}, 0, &block};
    while (!path.empty()) {
        const sim::Layout& whole = *found.layout;
        if (path.starts_with('[')) {
            const std::size_t end = path.find(']');
            const auto index = parseInteger<std::uint32_t>(path.substr(1, end - 1));
            if (end == std::string_view::npos || !index || whole.kind != Kind::eArray ||
                (whole.length != 0 && *index >= whole.length))
                return {};
            found.offset += *index * whole.stride;
            found.layout = whole.members[0].layout.get();
            path.remove_prefix(end + 1);
            continue;
        }
        if (path.starts_with('.') && found.layout != &block) path.remove_prefix(1);
        const std::string_view name = path.substr(0, path.find_first_of(".["));
        const auto part = std::ranges::find(whole.members, name, &sim::Layout::Member::name);
        if (name.empty() || whole.kind != Kind::eStruct || part == whole.members.end()) return {};
        found.offset += part->offset;
        found.layout = part->layout.get();
        path.remove_prefix(name.size());
    }
    return found.layout == &block ? Member{} : found;
}

sim::Block pointeeBlock(const std::string& name, const sim::Layout& address) {
    const auto pointee =
        shared(address.pointee != nullptr ? *address.pointee : sim::Layout{Kind::eUnsigned, 4, 0, 0, {}});
    const Member array = lastArray(*pointee);
    if (array.layout != nullptr && array.layout->length == 0) return {name, pointee};
    const auto many = shared({Kind::eArray, 0, 0, pointee->bytes, {{"", 0, pointee}}});
    return {"", shared({Kind::eStruct, 0, 0, 0, {{name, 0, many}}})};
}

} // namespace tools::verifier
