#pragma once

#include "simulator.hpp"

namespace vksg::sim {

/// The kinds of memory that a fence can order separately.
enum class Storage : std::uint8_t { eShared, eBuffer, eImage };
inline constexpr std::size_t storageKinds = 3;
using StorageSet = std::array<bool, storageKinds>; ///< A flag for each kind of Storage.

/// The set of invocations that a fence, an atomic or a coherent access reaches.
enum class Scope : std::uint8_t { eInvocation, eSubgroup, eWorkgroup, eDevice };

/// The index of an enumerator such as a Storage or a Scope, for arrays that have an element for each.
constexpr std::size_t indexOf(auto enumerator) { return static_cast<std::size_t>(enumerator); }

/// An array index in an Access that is only known when the shader runs. Its value is a 32-bit operand.
struct Subscript {
    std::uint32_t stride = 0;
    std::uint32_t length = 0; ///< The array's length, or 0 if the size of the memory decides it.
    std::string array;        ///< The name of the array that is indexed.
    /// Any index up to this value is inside the array and keeps the access's offset within 32 bits, so needs no check.
    std::uint32_t greatestSafe = 0;
};

/// The part of a memory access that only images need. The enclosing Access::variable says which image is accessed.
/// Every operand has 32 bits, and the first one is the index into the image's descriptor array.
struct ImageAccess {
    // The constants below name the elements of the array `operands`. A vector takes one element for each component.
    static constexpr std::size_t eImage = 0;
    static constexpr std::size_t eSampler = 1; ///< The operand that indexes an array of samplers.
    /// The coordinates are floats when sampling. Otherwise they are integers, and the third is the layer.
    static constexpr std::size_t eCoordinates = 2;
    static constexpr std::size_t eLayer = eCoordinates + 3; ///< The operand for a sampled array layer.
    static constexpr std::size_t eOffset = eLayer + 1;      ///< The operands for the texel offset of a sample.
    static constexpr std::size_t eLod = eOffset + 3; ///< The mip level: a float when sampling, or else an integer.
    static constexpr std::size_t eMinLod = eLod + 1;
    static constexpr std::size_t eReference = eMinLod + 1;
    static constexpr std::size_t eGradients = eReference + 1;
    static constexpr std::size_t eTexel = eGradients + 6; ///< The four operands of a written texel.
    static constexpr std::size_t eOperandCount = eTexel + 4;

    enum class Reading : std::uint8_t { eFetch, eSample, eGather, eLevel };

    /// For each constant above (eImage...), 1 + that operand's index in Op::in, or 0 if the operation lacks it.
    std::array<std::uint8_t, eOperandCount> operands{};
    Reading reading = Reading::eFetch;
    std::uint32_t component = 0; ///< The component that a gather reads.
    std::uint32_t sampler = 0;   ///< The sampler's index in Program::variables.
};

/// A shader instruction that reads or writes adjacent scalars. Its operands are a pointer or descriptor index, if it
/// has one, and then array indices. Offsets are in bytes, but in registers for function and private variables.
struct Access {
    enum class Base : std::uint8_t {
        eVariable,
        eDescriptor, ///< The access's first operand is an index into a descriptor array of buffers.
        ePointer,    ///< The access's first operand is a SPIR-V variable pointer, packed into 64 bits.
        eAddress,    ///< The access's first operand is a buffer device address.
    };
    /// How an access uses memory. Any two can race, except two reads, or two atomic writes of wide enough scope.
    enum class Role : std::uint8_t { eRead, eAtomicWrite, eWrite };
    /// Whether a plain read is only a test before an atomic on the same variable, as in `if (x > m) atomicMax(m, x)`.
    enum class Precheck : std::uint8_t { eNo, eBeforeUpdate, eBeforeCompareExchange };

    Base base = Base::eVariable;
    std::uint32_t variable = 0; ///< The index in Program::variables, or 0 if a run-time pointer decides it.
    std::uint64_t offset = 0;
    std::vector<Subscript> subscripts;
    std::uint32_t count = 1; ///< The number of adjacent scalars that are accessed.
    std::uint32_t bytes = 4; ///< The size of each scalar.
    bool isFloat = false;
    std::string name; ///< The accessed variable as the source names it, with "[...]" for each run-time index.

    Role role = Role::eRead;
    bool isAtomic = false;
    bool isVolatile = false;
    bool overwrites = true;               ///< Whether the value written is independent of the old one.
    Scope coherence = Scope::eInvocation; ///< The scope in which the access is coherent, or atomic.
    bool isReadModifyWrite = false;
    StorageSet releases{}; ///< The kinds of memory that an atomic's memory semantics release.
    StorageSet acquires{}; ///< The kinds of memory that an atomic's memory semantics acquire.
    ImageAccess image{};

    // The members below are set once the whole program is decoded.
    std::uint32_t site = 0; ///< The index of this access in Program::accesses.
    std::uint32_t op = 0;
    bool isUsed = false; ///< Whether any operation uses the value that is read.
    bool waits = false;  ///< Whether this atomic or volatile read may decide when a loop ends (a spin-wait).
    Precheck precheck = Precheck::eNo;
    /// If the value read feeds a subgroup operation, these two indices in Program::ops bound the code that runs only
    /// after every lane has done the read. A write in that code is unlikely to race with the read on a GPU.
    std::uint32_t exchangedFrom = 0;
    std::uint32_t exchangedUntil = 0;

    [[nodiscard]] std::size_t firstSubscript() const { return base == Base::eVariable ? 0 : 1; }
    /// The number of operands that make the address. The values to be written follow them.
    [[nodiscard]] std::size_t addressOperands() const { return firstSubscript() + subscripts.size(); }
    /// Whether this is an atomic or volatile write, which another invocation may take as a sign that data is ready.
    [[nodiscard]] bool isFlagWrite() const { return role != Role::eRead && (isAtomic || isVolatile); }
    /// Whether another invocation can signal to this read: it is an atomic whose result is used, or a spin-wait.
    [[nodiscard]] bool isFlagRead() const { return isUsed && (isAtomic || waits); }
};

/// The encoding of a variable pointer in 64 bits: a variable, one of its descriptors, and an offset. Variable 0 is
/// empty, so a null pointer is out of bounds.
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
