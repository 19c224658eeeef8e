#include "verifier/inputs/layouts.hpp"

#include "support/numbers.hpp"

#include <fmt/core.h>

#include <ranges>

namespace tools::verifier {
namespace {

using Kind = sim::Layout::Kind;

bool isInteger(const sim::Layout& layout, std::uint64_t bytes) {
    return (layout.kind == Kind::eUnsigned || layout.kind == Kind::eSigned) && layout.bytes == bytes;
}

auto shared(const sim::Layout& layout) { return std::make_shared<const sim::Layout>(layout); }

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

std::vector<Member> singleScalars(const sim::Layout& type, bool keepPairs) {
    std::vector<Member> scalars;
    std::vector<Member> open{{"", 0, &type}};
    for (std::size_t visited = 0; !open.empty() && visited < tuning::mostMembers; ++visited) {
        const auto [name, offset, layout] = std::move(open.back());
        open.pop_back();
        const auto push = [&, &whole = name, start = offset](const std::string& step, const Member& part) {
            const bool isNamed = !part.name.empty() && (visited == 0 || !whole.empty());
            open.push_back({isNamed ? whole + step + part.name : "", start + part.offset, part.layout});
        };
        if (isScalar(*layout) || (keepPairs && mayHoldAddress(*layout))) scalars.push_back({name, offset, layout});
        else if (layout->kind == Kind::eStruct)
            for (const sim::Layout::Member& part : layout->members | std::views::reverse)
                push(visited == 0 ? "" : ".", {part.name, part.offset, part.layout.get()});
        else if (layout->length <= tuning::longestShortArray)
            for (std::uint64_t index = layout->length; index-- > 0;)
                push("", {fmt::format("[{}]", index), index * layout->stride, layout->members[0].layout.get()});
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

sim::Layout arrayOf(const sim::Layout& element, std::uint64_t length) {
    return {Kind::eArray, length * element.bytes, length, element.bytes, {{"", 0, shared(element)}}};
}

sim::Block blockOfMany(const std::string& name, const sim::Layout& element) {
    return {"", shared({Kind::eStruct, 0, 0, 0, {{name, 0, shared(arrayOf(element, 0))}}})};
}

sim::Block pointeeBlock(const std::string& name, const sim::Layout& address) {
    const sim::Layout pointee =
        address.pointee != nullptr ? *address.pointee : sim::Layout{Kind::eUnsigned, 4, 0, 0, {}};
    return lastArray(pointee).isRuntimeArray() ? sim::Block{name, shared(pointee)} : blockOfMany(name, pointee);
}

} // namespace tools::verifier
