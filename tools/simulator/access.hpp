#pragma once

#include "image_access.hpp"
#include "simulator.hpp"

namespace vksg::sim {

/// The kinds of memory that a fence orders apart from each other.
enum class Storage : std::uint8_t { eShared, eBuffer, eImage };
inline constexpr std::size_t storageKinds = 3;
using StorageSet = std::array<bool, storageKinds>; ///< A flag for each kind of Storage.

/// How far something reaches.
enum class Scope : std::uint8_t { eInvocation, eSubgroup, eWorkgroup, eDevice };

/// An index that is only known when the shader runs. Its value is an operand of 32 bits.
struct Subscript {
    std::uint32_t stride = 0;
    std::uint32_t length = 0; ///< 0 when the size of the memory decides.
    std::string array;        ///< The name of what it indexes.
    /// While no index of an access is greater than this, its offset fits 32 bits and lies within its arrays.
    std::uint32_t greatestSafe = 0;
};

/// One place in the code that reads or writes scalars which lie side by side. Its operands are the base, unless that is
/// a variable, and then the subscripts. Offsets count slots in an invocation's own variables, and otherwise bytes.
struct Access {
    enum class Base : std::uint8_t {
        eVariable,
        eDescriptor, ///< An index into the variable, which is an array of buffers.
        ePointer,    ///< A pointer that the shader kept as a value: see `pointer` below.
        eAddress,    ///< A buffer device address.
    };
    /// Accesses of the same role never race with each other, unless they are plain writes.
    enum class Role : std::uint8_t { eRead, eAtomicWrite, eWrite };
    /// A read that only looks ahead of an atomic on the same place.
    enum class Peek : std::uint8_t { eNo, eBeforeUpdate, eBeforeCompareExchange };

    Base base = Base::eVariable;
    std::uint32_t variable = 0; ///< In Program::variables, or 0 if only the run can tell.
    std::uint64_t offset = 0;
    std::vector<Subscript> subscripts;
    std::uint32_t count = 1; ///< Of scalars.
    std::uint32_t bytes = 4; ///< Of each.
    bool isFloat = false;
    std::string name; ///< As the shader has it, with "[...]" for each subscript.

    Role role = Role::eRead;
    bool isAtomic = false;
    bool isVolatile = false;
    bool overwrites = true;               ///< What it writes does not depend on what was there.
    Scope coherence = Scope::eInvocation; ///< Who may see a write, or whose writes a read may see, after a fence.
    bool isReadModifyWrite = false;
    StorageSet releases{}; ///< The memory that an atomic releases by its own semantics.
    StorageSet acquires{}; ///< The memory that an atomic acquires by its own semantics.
    ImageAccess image{};

    // The whole program decides these.
    std::uint32_t site = 0; ///< Its index in Program::accesses.
    std::uint32_t op = 0;
    std::uint32_t block = 0; ///< In Program::blocks.
    bool isUsed = false;     ///< Some operation takes what it reads.
    bool waits = false;      ///< It is an atomic or volatile read that decides when its loop ends.
    Peek peek = Peek::eNo;
    /// Of a read that a subgroup operation takes at once: the operations that only its lanes come to after that one.
    std::uint32_t exchangedFrom = 0;
    std::uint32_t exchangedUntil = 0;

    [[nodiscard]] std::size_t firstSubscript() const { return base == Base::eVariable ? 0 : 1; }
    /// The values that it writes come after this many operands.
    [[nodiscard]] std::size_t addressOperands() const { return firstSubscript() + subscripts.size(); }
    /// Whether this is an atomic or volatile write, which another invocation may take as a sign that data is ready.
    [[nodiscard]] bool isFlagWrite() const { return role != Role::eRead && (isAtomic || isVolatile); }
    /// Whether this access uses the result of an atomic, or waits for a volatile variable.
    [[nodiscard]] bool isFlagRead() const { return isUsed && (isAtomic || waits); }
};

/// A pointer as a value, other than a buffer device address: a variable, one of its descriptors, and an offset.
/// Variable 0 is empty, so a null pointer is out of bounds.
namespace pointer {
inline constexpr unsigned offsetBits = 32;
inline constexpr unsigned descriptorBits = 20;
inline constexpr std::uint64_t maxVariables = std::uint64_t{1} << (64 - offsetBits - descriptorBits);
constexpr std::uint64_t to(std::uint64_t variable) { return variable << (offsetBits + descriptorBits); }
constexpr std::size_t variable(std::uint64_t bits) { return bits >> (offsetBits + descriptorBits); }
constexpr std::uint32_t descriptor(std::uint64_t bits) { return bits >> offsetBits & ((1U << descriptorBits) - 1); }
constexpr std::uint32_t offset(std::uint64_t bits) { return static_cast<std::uint32_t>(bits); }
} // namespace pointer

} // namespace vksg::sim
