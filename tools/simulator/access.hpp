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
    /// An index up to this value lies inside the array, and keeps the total offset of the access within 32 bits.
    std::uint32_t greatestSafe = 0;
};

/// The extra fields of an Access to an image. Access::variable identifies the image, and the first operand is an index
/// into its array of descriptors. Every operand has 32 bits.
struct ImageAccess {
    // These constants are indices into `operands`. A vector operand takes one index for each component.
    static constexpr std::size_t eImage = 0;
    static constexpr std::size_t eSampler = 1; ///< An index into the sampler's array of descriptors.
    /// The coordinates are floats when sampling. Otherwise they are integers, and the third is the layer.
    static constexpr std::size_t eCoordinates = 2;
    static constexpr std::size_t eLayer = eCoordinates + 3; ///< The array layer, when sampling.
    static constexpr std::size_t eOffset = eLayer + 1;      ///< The texel offset, when sampling.
    static constexpr std::size_t eLod = eOffset + 3; ///< The mip level: a float when sampling, or else an integer.
    static constexpr std::size_t eMinLod = eLod + 1;
    static constexpr std::size_t eReference = eMinLod + 1;
    static constexpr std::size_t eGradients = eReference + 1;
    static constexpr std::size_t eTexel = eGradients + 6; ///< The components that are written.
    static constexpr std::size_t eOperandCount = eTexel + 4;

    enum class Reading : std::uint8_t { eFetch, eSample, eGather, eLevel };

    /// For each operand constant (eImage to eTexel), 1 + the operand's index in Op::in, or 0 if it is absent.
    std::array<std::uint8_t, eOperandCount> operands{};
    Reading reading = Reading::eFetch;
    std::uint32_t component = 0; ///< The component that a gather reads.
    std::uint32_t sampler = 0;   ///< The sampler's index in Program::variables.
};

/// An instruction that reads or writes adjacent scalars. Its operands are the base (none for Base::eVariable) and then
/// the array indices. Offsets count registers in function and private variables, and otherwise bytes.
struct Access {
    enum class Base : std::uint8_t {
        eVariable,
        eDescriptor, ///< The base operand is an index into an array of buffers.
        ePointer,    ///< The base operand is a variable pointer, encoded as namespace `pointer` describes.
        eAddress,    ///< The base operand is a buffer device address.
    };
    /// Two reads never race with each other, nor do two atomic writes of wide enough scope. Any other pair can.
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
    std::string name; ///< The name in the shader's source, with "[...]" for each subscript.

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
    bool waits = false;  ///< Whether this is an atomic or volatile read that may decide when a loop ends.
    Precheck precheck = Precheck::eNo;
    /// If a subgroup operation takes the value that is read, the operations between these two indices in Program::ops
    /// run only after every lane has done the read. A write among them is thus unlikely to race with it on a GPU.
    std::uint32_t exchangedFrom = 0;
    std::uint32_t exchangedUntil = 0;

    [[nodiscard]] std::size_t firstSubscript() const { return base == Base::eVariable ? 0 : 1; }
    /// The number of operands that make the address. The values to be written follow them.
    [[nodiscard]] std::size_t addressOperands() const { return firstSubscript() + subscripts.size(); }
    /// Whether this is an atomic or volatile write, which another invocation may take as a sign that data is ready.
    [[nodiscard]] bool isFlagWrite() const { return role != Role::eRead && (isAtomic || isVolatile); }
    /// Whether this is an atomic whose result is used, or a volatile read that a loop spins on.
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
