#pragma once

#include "access.hpp"
#include "shadow.hpp"

#include <utility>
#include <variant>

/// The simulator's instruction set, into which SPIR-V is decoded. Each operation works on scalars, in the active lanes
/// of a subgroup. In the comments below, `in` means an operation's operands and `out` its results.
namespace vksg::sim {

/// The index of a simulator register, which holds one scalar for each lane.
using Slot = std::uint32_t;
/// The position of an operation in the decoded shader, as an index into Program::ops.
using Position = std::uint32_t;
inline constexpr Position nowhere = ~Position{0};

struct Op;
class Subgroup;
struct ScalarOperation;
using Handler = void (*)(Subgroup&, const Op&);

/// What an operation does besides setting its results.
enum class Effect : std::uint8_t {
    eNone,      ///< The operation has no side effect, and can be dropped if its results are unused.
    eOnChecks,  ///< The operation's only side effect is on the checks for faults, such as race detection.
    eOnOthers,  ///< The operation changes memory, or affects what other lanes compute.
    eEndsBlock, ///< The operation decides where the active lanes go next.
};

template <Effect kind>
struct With {
    static constexpr Effect effect = kind;
};

/// The base class of every operation on a variable, a buffer or an image.
struct WithAccess {
    Access* access = nullptr;
};

// Each struct below is one kind of operation of the decoded shader.

enum class Rounding : std::uint8_t { eNearest, eTowardZero, eUp, eDown };

/// A function of up to three operands, applied to each lane. The result may use the same register as an operand.
struct Arithmetic : With<Effect::eNone> {
    const ScalarOperation* operation = nullptr;
    std::array<std::uint8_t, 3> widths{32, 32, 32}; ///< The widths of the operands, in bits.
    std::uint8_t resultWidth = 32;
    Rounding rounding = Rounding::eNearest;
    bool flushes = false; ///< Whether denormal results are flushed to zero.
};
Handler handlerFor(const Arithmetic& arithmetic); // execute/arithmetic.cpp

// The following operations are executed in execute/variables.cpp.

struct Copy : With<Effect::eNone> {};
/// An operation that marks its result registers as holding undefined values.
struct Undefine : With<Effect::eNone> {
    Cause cause = Cause::eUnwritten;
    const std::string* name = nullptr;
};
/// Marks its results as undefined in the lanes where its operand is undefined. The decoder puts it after an `if`, `&&`
/// or `||` that only assigns variables: the operand is the condition, and the results are those variables.
struct Poison : With<Effect::eNone> {};
/// Reads a function or private variable at an array index that is not constant.
struct LoadLocal : With<Effect::eNone>, WithAccess {};
struct StoreLocal : With<Effect::eOnOthers>, WithAccess {};
Handler handlerFor(const Copy& /*kind*/);
Handler handlerFor(const Undefine& /*kind*/);
Handler handlerFor(const Poison& /*kind*/);
Handler handlerFor(const LoadLocal& /*kind*/);
Handler handlerFor(const StoreLocal& /*kind*/);

// The following operations are executed in execute/memory.cpp and execute/atomics.cpp.

struct Load : With<Effect::eOnChecks>, WithAccess {};
struct Store : With<Effect::eOnOthers>, WithAccess {};
/// An atomic that writes memory and gives the old value. Its operands are the address, the value and any comparator.
struct Atomic : With<Effect::eOnOthers>, WithAccess {
    Arithmetic update; ///< Computes the new value from the old one and the operand. Empty for a plain exchange.
    bool adds = false; ///< Whether the atomic is an integer addition, which has a fast path.
    bool compares = false;
    bool isIdempotent = false; ///< Whether repeating the atomic changes nothing, as with atomicMax().
    bool retries = false;      ///< Whether a compare-and-swap's comparator is not constant, as in a retry loop.
};
/// Gives the length of a runtime array: the number of elements between its start and the end of its buffer.
struct ArrayLength : With<Effect::eNone>, WithAccess {
    std::uint64_t stride = 1;
};
Handler handlerFor(const Load& /*kind*/);
Handler handlerFor(const Store& /*kind*/);
Handler handlerFor(const Atomic& /*kind*/);
Handler handlerFor(const ArrayLength& /*kind*/);

// The following operations are executed in execute/image_reads.cpp and execute/image_writes.cpp.

/// Reads, samples or gathers texels, and gives four components.
struct ReadImage : With<Effect::eOnChecks>, WithAccess {};
struct WriteImage : With<Effect::eOnOthers>, WithAccess {};
/// Queries an image's size. The results are the three dimensions of a mip level, and the number of mip levels.
struct MeasureImage : With<Effect::eNone>, WithAccess {};
/// Gives a texel's index in the image's memory, for an Atomic. A texel outside the image gets an index past the end.
struct LocateTexel : With<Effect::eNone>, WithAccess {};
Handler handlerFor(const ReadImage& /*kind*/);
Handler handlerFor(const WriteImage& /*kind*/);
Handler handlerFor(const MeasureImage& /*kind*/);
Handler handlerFor(const LocateTexel& /*kind*/);

// The following operations are executed in execute/cross_lane.cpp.

/// A subgroup ballot. It gives four words, with a bit set for each active lane in which operand 0 is true.
struct Ballot : With<Effect::eNone> {};
/// Gives each lane a four-word mask of the active lanes whose operand 0 is equal to its own.
struct Match : With<Effect::eNone> {
    Arithmetic equality;
};
/// Broadcasts the operand's value from the first active lane, as subgroupBroadcastFirst() does.
struct FirstLane : With<Effect::eNone> {};
/// A subgroup shuffle: gives the value that operand 0 has in the lane whose number is operand 1.
struct Shuffle : With<Effect::eNone> {};
/// A subgroup reduction or scan. Its operands are the value, the identity, and a key that is equal within a cluster.
struct Combine : With<Effect::eNone> {
    enum class Extent : std::uint8_t { eAll, eInclusive, eExclusive }; ///< Reduce or scan, as in spv::GroupOperation.
    Arithmetic arithmetic;
    Extent extent = Extent::eAll;
};
/// Reads the shader clock, which is simulated as the number of scalar operations executed so far.
struct ReadClock : With<Effect::eOnChecks> {};
Handler handlerFor(const Ballot& /*kind*/);
Handler handlerFor(const Match& /*kind*/);
Handler handlerFor(const FirstLane& /*kind*/);
Handler handlerFor(const Shuffle& /*kind*/);
Handler handlerFor(const Combine& /*kind*/);
Handler handlerFor(const ReadClock& /*kind*/);

/// Copies its operand, and marks the copy as undefined in each lane whose value differs from the first active lane's.
struct RequireUniform : With<Effect::eNone> {
    const char* what = ""; ///< Names the operand in a message, such as "the lane of a broadcast".
    bool inQuad = false;   ///< The value needs to be the same only within each quad.
};
/// Warns if the operand, an index into an array of push constants, is not the same in all active lanes.
struct CheckPushIndex : With<Effect::eOnChecks> {};
struct CheckCluster : With<Effect::eOnChecks> {
    std::uint64_t lanes = 1;
};
/// Warns of a subgroup operation on a path out of a loop that other lanes are still in. The decoder emits this check
/// with each subgroup operation, and later removes the checks that are not on such a path.
struct CheckReconvergence : With<Effect::eOnOthers> {
    bool isPromised = false; ///< The shader asks for maximal reconvergence, so the check is dropped.
    Position loopEnd = 0;
};
Handler handlerFor(const RequireUniform& /*kind*/);
Handler handlerFor(const CheckPushIndex& /*kind*/);
Handler handlerFor(const CheckCluster& /*kind*/);
Handler handlerFor(const CheckReconvergence& /*kind*/);

// The following operations are executed in execute/control.cpp.

struct Fence : With<Effect::eOnOthers> {
    Scope scope = Scope::eInvocation;
    StorageSet orders{};
    bool releases = true;
    bool acquires = true;

    [[nodiscard]] bool covers(Storage storage) const { return orders[indexOf(storage)]; }
    [[nodiscard]] bool reachesOtherWorkgroups() const {
        return scope == Scope::eDevice && (covers(Storage::eBuffer) || covers(Storage::eImage));
    }
};
struct SubgroupBarrier : With<Effect::eOnOthers> {};

/// The base class of every operation that ends a basic block, such as a jump or a branch.
struct Exit : With<Effect::eEndsBlock> {
    std::array<Position, 2> targets{nowhere, nowhere}; ///< Jump targets in Program::ops. Labels while decoding.
    std::uint32_t steps = 0;                           ///< How many scalar operations a lane runs in the block.
    std::uint32_t block = 0; ///< The index in Program::blocks of the basic block that this operation ends.
};
struct Jump : Exit {};
struct Retire : Exit {};
/// A conditional branch: lanes whose operand is true go to the first target, and the others go to the second.
struct Branch : Exit {
    enum class Kind : std::uint8_t {
        ePlain,
        eSelects,      ///< An `if` that only assigns variables. An undefined condition just makes them undefined.
        eShortCircuit, ///< The branch of an `&&` or `||`. Lanes with an undefined condition take the first target.
    };
    Position rejoin = 0; ///< The index in Program::ops at which all lanes that reach the branch reconverge.
    Kind kind = Kind::ePlain;
};
struct WorkgroupBarrier : Exit {
    Fence fence;
};
Handler handlerFor(const Fence& /*kind*/);
Handler handlerFor(const SubgroupBarrier& /*kind*/);
Handler handlerFor(const Jump& /*kind*/);
Handler handlerFor(const Retire& /*kind*/);
Handler handlerFor(const Branch& /*kind*/);
Handler handlerFor(const WorkgroupBarrier& /*kind*/);

using Payload = std::variant<Arithmetic, Copy, Undefine, Poison, LoadLocal, StoreLocal, Load, Store, Atomic,
                             ArrayLength, ReadImage, WriteImage, MeasureImage, LocateTexel, Ballot, Match, FirstLane,
                             Shuffle, Combine, ReadClock, RequireUniform, CheckPushIndex, CheckCluster,
                             CheckReconvergence, Fence, SubgroupBarrier, Jump, Retire, Branch, WorkgroupBarrier>;

struct Op {
    Handler run = nullptr;
    /// An operation may overwrite its result registers in inactive lanes too. The old values are restored if such a
    /// lane will resume before this index in Program::ops. The index is `nowhere` if the operation ends a basic block.
    Position resultsNeededBefore = 0;
    std::uint8_t width = 32;   ///< The width of the results, in bits.
    bool setsVariable = false; ///< Whether the results are variables rather than temporaries.
    std::span<Slot> in;
    std::span<Slot> out;
    Payload payload;
    Position resultsNeededFrom = 0; ///< The first index in Program::ops at which the result registers are live.
    Position index = 0;
    std::uint32_t instruction = 0; ///< The index of the SPIR-V instruction that this operation came from.

    template <class Kind>
    [[nodiscard]] bool is() const {
        return std::holds_alternative<Kind>(payload);
    }
    /// Returns the payload as a `Kind`. The caller must know that it is one, since nothing checks that.
    template <class Kind>
    [[nodiscard]] const Kind& as() const {
        if (!is<Kind>()) __builtin_unreachable();
        return *std::get_if<Kind>(&payload);
    }
    [[nodiscard]] Effect effect() const;
    [[nodiscard]] Access* access() const;
    [[nodiscard]] const Exit* exit() const;
    [[nodiscard]] Exit* exit();
};

} // namespace vksg::sim
