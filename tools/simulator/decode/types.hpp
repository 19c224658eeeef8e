#pragma once

#include "module.hpp"

namespace vksg::sim {

using LayoutPointer = std::shared_ptr<const Layout>;

struct Type {
    LayoutPointer memory; ///< The layout in bytes, following any Offset and stride decorations.
    LayoutPointer packed; ///< The layout in bytes without Offset and stride decorations, for shared memory.
    LayoutPointer slots;  ///< The layout in registers, where each scalar takes one slot.
    unsigned depth = 0;
    std::string unsupported; ///< What the simulator lacks to run this type, if anything. The layouts are then null.
};

/// One scalar of a composite type, and its offset in the composite.
struct Part {
    std::uint64_t offset = 0;
    const Layout* scalar = nullptr;
};

/// Lists the scalars of a type, in order. Refuses the module if the type is too large to hold in registers.
std::vector<Part> partsOf(const Layout& layout);
unsigned widthOf(const Layout& scalar);
/// The distance between the elements of an array that has no ArrayStride.
std::uint64_t packedStride(const Layout& element);

class Types {
public:
    explicit Types(const Module& module) : module_(&module) {}

    /// Adds a type declaration, in module order. For OpTypeArray, `length` is the length after specialization.
    void declare(const Instruction& in, std::uint64_t length);
    /// Returns the type with this id. Refuses the module if the simulator does not support that type.
    const Type& operator[](Id id) const;

private:
    Layout& declarePointer(Id id);
    [[nodiscard]] Type composite(const Instruction& in, std::uint64_t length) const;
    [[nodiscard]] Type structure(const Instruction& in) const;
    [[nodiscard]] LayoutPointer memberLayout(const Instruction& in, std::uint32_t member) const;

    const Module* module_;
    std::unordered_map<Id, Type> types_;
    std::unordered_map<Id, std::shared_ptr<Layout>> addresses_; ///< Pointer layouts. A pointee may be declared later.
};

} // namespace vksg::sim
