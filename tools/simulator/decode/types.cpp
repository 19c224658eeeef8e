#include "types.hpp"

#include <algorithm>
#include <ranges>

namespace vksg::sim {
namespace {

using Kind = Layout::Kind;

constexpr std::uint64_t maxParts = 1U << 16;
constexpr unsigned maxDepth = 64;
/// Sizes of types are capped at this, which is far past any real buffer, so that they never wrap around.
constexpr std::uint64_t hugeSize = std::uint64_t{1} << 40;

LayoutPointer scalar(Kind kind, std::uint64_t bytes) { return std::make_shared<Layout>(Layout{kind, bytes, 0, 0, {}}); }

Type scalarType(Kind kind, std::uint32_t bits) {
    if (bits != 8 && bits != 16 && bits != 32 && bits != 64)
        return {{}, {}, {}, 0, std::to_string(bits) + "-bit numbers"};
    return {scalar(kind, bits / 8), scalar(kind, bits / 8), scalar(kind, 1), 0, ""};
}

LayoutPointer array(const LayoutPointer& element, std::uint64_t length, std::uint64_t stride) {
    const bool huge = stride != 0 && length > hugeSize / stride;
    const std::uint64_t bytes = length == 0 ? 0 : (length - 1) * stride + element->bytes;
    return std::make_shared<Layout>(Layout{Kind::eArray, huge ? hugeSize : bytes, length, stride, {{"", 0, element}}});
}

std::uint64_t aligned(std::uint64_t offset, const Layout& layout) {
    const Layout* inner = &layout;
    while (inner->kind == Kind::eArray) inner = inner->members[0].layout.get();
    const std::uint64_t alignment = inner->kind == Kind::eStruct ? 4 : inner->bytes;
    return (offset + alignment - 1) / alignment * alignment;
}

void addMember(Layout& structure, const Layout::Member& member) {
    structure.members.push_back(member);
    structure.bytes = std::min(std::max(structure.bytes, member.offset + member.layout->bytes), hugeSize);
}

/// Returns the struct member with the greatest offset that does not exceed `offset`, or null.
const Layout::Member* memberAt(const Layout& structure, std::uint64_t offset) {
    const Layout::Member* best = nullptr;
    for (const Layout::Member& member : structure.members)
        if (member.offset <= offset && (best == nullptr || member.offset >= best->offset)) best = &member;
    return best;
}

Field findField(const Block& block, std::uint64_t offset, bool named) {
    Field field{named ? block.name : "", 0, nullptr};
    const Layout* inner = block.layout.get();
    while (inner->kind == Kind::eArray || inner->kind == Kind::eStruct) {
        const std::uint64_t rest = offset - field.offset;
        if (inner->kind == Kind::eStruct) {
            const Layout::Member* member = memberAt(*inner, rest);
            if (member == nullptr) return field;
            if (named) field.name += (field.name.empty() ? "" : ".") + member->name;
            field.offset += member->offset;
            inner = member->layout.get();
            continue;
        }
        const Layout& element = *inner->members[0].layout;
        const bool rowMajor = element.stride > inner->stride;
        const std::uint64_t index =
            (rowMajor ? rest % element.stride : rest) / std::max<std::uint64_t>(inner->stride, 1);
        if (inner->length != 0 && index >= inner->length) return field;
        if (named) field.name.append("[").append(std::to_string(index)).append("]");
        field.offset += index * inner->stride;
        inner = &element;
    }
    if (offset - field.offset < inner->bytes) field.scalar = inner;
    return field;
}

} // namespace

Field Block::fieldAt(std::uint64_t offset) const { return findField(*this, offset, true); }

Field Block::scalarAt(std::uint64_t offset) const { return findField(*this, offset, false); }

std::vector<Part> partsOf(const Layout& layout) {
    std::vector<Part> parts;
    std::vector<Part> open{{0, &layout}};
    for (std::uint64_t visited = 0; !open.empty(); ++visited) {
        const auto [offset, inner] = open.back();
        open.pop_back();
        if (visited + open.size() > 2 * maxParts || inner->length > maxParts)
            refuseTooLarge("A value that is copied whole has too many scalars", maxParts);
        if (inner->kind == Kind::eArray) {
            for (std::uint64_t i = inner->length; i-- > 0;)
                open.push_back({offset + i * inner->stride, inner->members[0].layout.get()});
        } else if (inner->kind == Kind::eStruct) {
            for (const Layout::Member& member : inner->members | std::views::reverse)
                open.push_back({offset + member.offset, member.layout.get()});
        } else {
            parts.push_back({offset, inner});
        }
    }
    return parts;
}

unsigned widthOf(const Layout& scalar) {
    return scalar.kind == Kind::eBool ? 1 : 8 * static_cast<unsigned>(scalar.bytes);
}

std::uint64_t packedStride(const Layout& element) { return aligned(element.bytes, element); }

void Types::declare(const Instruction& in, std::uint64_t length) {
    switch (in.opcode) {
    case spv::OpTypeBool: types_[in.result] = scalarType(Kind::eBool, 32); break;
    case spv::OpTypeInt: types_[in.result] = scalarType(in[1] != 0 ? Kind::eSigned : Kind::eUnsigned, in[0]); break;
    case spv::OpTypeFloat: types_[in.result] = scalarType(Kind::eFloat, in[0]); break;
    case spv::OpTypeForwardPointer: declarePointer(in[0]); break;
    case spv::OpTypePointer: declarePointer(in.result).pointee = types_[in[1]].memory.get(); break;
    case spv::OpTypeVector:
    case spv::OpTypeMatrix: types_[in.result] = composite(in, in[1]); break;
    case spv::OpTypeArray:
    case spv::OpTypeRuntimeArray: types_[in.result] = composite(in, length); break;
    case spv::OpTypeVoid:
    case spv::OpTypeStruct: types_[in.result] = structure(in); break;
    case spv::OpTypeImage:
    case spv::OpTypeSampler:
    case spv::OpTypeSampledImage:
        types_[in.result] = scalarType(Kind::eUnsigned, 32);
        break; // The type of an image or a sampler is a dummy, since no value is loaded from one.
    default: types_[in.result].unsupported = in.opcodeName();
    }
    if (types_[in.result].depth > maxDepth) refuseTooLarge("A type is nested too deeply", maxDepth);
}

Layout& Types::declarePointer(Id id) {
    std::shared_ptr<Layout>& layout = addresses_[id];
    if (!layout) layout = std::make_shared<Layout>(Layout{Kind::eAddress, 8, 0, 0, {}});
    types_[id] = {layout, layout, scalar(Kind::eAddress, 1), 0, ""};
    return *layout;
}

const Type& Types::operator[](Id id) const {
    const Type& type = types_.at(id);
    if (!type.memory) refuseUnsupported(type.unsupported);
    return type;
}

Type Types::composite(const Instruction& in, std::uint64_t length) const {
    const Type& element = types_.at(in[0]);
    if (!element.memory) return element;
    const std::optional<std::uint64_t> stride = module_->decoration(in.result, spv::DecorationArrayStride);
    return {array(element.memory, length, stride.value_or(packedStride(*element.memory))),
            array(element.packed, length, packedStride(*element.packed)),
            array(element.slots, length, element.slots->bytes), element.depth + 1, ""};
}

Type Types::structure(const Instruction& in) const {
    Layout memory{Kind::eStruct, 0, 0, 0, {}};
    Layout packed = memory;
    Layout slots = memory;
    unsigned depth = 0;
    for (std::uint32_t i = 0; i < in.operands.size(); ++i) {
        const Type& member = types_.at(in[i]);
        if (!member.memory) return member;
        std::string name = module_->name(in.result, i);
        if (name.empty()) name = "member" + std::to_string(i);
        const LayoutPointer layout = memberLayout(in, i);
        const std::optional<std::uint64_t> given = module_->decoration(in.result, spv::DecorationOffset, i);
        addMember(memory, {name, given.value_or(aligned(memory.bytes, *layout)), layout});
        addMember(packed, {name, aligned(packed.bytes, *member.packed), member.packed});
        addMember(slots, {name, slots.bytes, member.slots});
        depth = std::max(depth, member.depth + 1);
    }
    return {std::make_shared<Layout>(std::move(memory)), std::make_shared<Layout>(std::move(packed)),
            std::make_shared<Layout>(std::move(slots)), depth, ""};
}

/// Returns a struct member's layout. The member's MatrixStride also applies to matrices nested in arrays.
LayoutPointer Types::memberLayout(const Instruction& in, std::uint32_t member) const {
    LayoutPointer layout = types_.at(in[member]).memory;
    const auto matrixStride = module_->decoration(in.result, spv::DecorationMatrixStride, member);
    if (!matrixStride) return layout;
    std::vector<const Layout*> levels;
    LayoutPointer inner = layout;
    for (; inner->kind == Kind::eArray; inner = inner->members[0].layout) levels.push_back(inner.get());
    if (levels.size() < 2) return layout;
    std::array<std::uint64_t, 2> strides{inner->bytes, *matrixStride};
    if (module_->decoration(in.result, spv::DecorationRowMajor, member)) std::swap(strides[0], strides[1]);
    std::ranges::reverse(levels);
    for (std::size_t i = 0; i < levels.size(); ++i)
        inner = array(inner, levels[i]->length, i < 2 ? strides.at(i) : levels[i]->stride);
    return inner;
}

} // namespace vksg::sim
