#pragma once

#include "access.hpp"
#include "shadow.hpp"

#include <optional>
#include <utility>
#include <variant>

/// The operations that a Program is made of. Each works on the active lanes of a subgroup, and on scalars: calls are
/// inlined, and composites are taken apart. `in` and `out` are the Op's operands and results.
namespace vksg::sim {

/// A register, which holds a scalar for each lane.
using Slot = std::uint32_t;
/// An index into Program::ops.
using Position = std::uint32_t;
inline constexpr Position nowhere = ~Position{0};

struct Op;
class Subgroup;
struct ScalarOperation;
using Handler = void (*)(Subgroup&, const Op&);

/// What an operation does besides setting its results.
enum class Effect : std::uint8_t {
    eNone,      ///< It can go if its results are not used.
    eOnChecks,  ///< It must run, but the shader cannot tell whether it did.
    eOnOthers,  ///< It changes memory, or what other lanes get.
    eEndsBlock, ///< It says where the active lanes go on.
};

template <Effect kind>
struct With {
    static constexpr Effect effect = kind;
};

// Values. handlerFor() of each kind is defined in the file that its heading names.

enum class Rounding : std::uint8_t { eNearest, eTowardZero, eUp, eDown };

/// A function of up to three operands, lane by lane. Its result may take the place of an operand.
struct Arithmetic : With<Effect::eNone> {
    const ScalarOperation* operation = nullptr;
    std::array<std::uint8_t, 3> widths{32, 32, 32}; ///< Of the operands, in bits.
    std::uint8_t resultWidth = 32;
    Rounding rounding = Rounding::eNearest;
    bool flushes = false; ///< Denormal results become zero.
};
Handler handlerFor(const Arithmetic& arithmetic); // execute/arithmetic.cpp

// execute/variables.cpp

struct Copy : With<Effect::eNone> {};
/// Makes each result undefined.
struct Undefine : With<Effect::eNone> {
    Cause cause = Cause::eUnwritten;
    const std::string* name = nullptr;
};
/// Follows a Branch that selects. Makes each result undefined for the lanes whose condition, kept in in[0], was.
struct Spoil : With<Effect::eNone> {};
/// Reads an invocation's own variable at an index that is not constant.
struct LoadOwn : With<Effect::eNone> {
    Access* access = nullptr;
};
struct StoreOwn : With<Effect::eOnOthers> {
    Access* access = nullptr;
};
Handler handlerFor(const Copy& /*kind*/);
Handler handlerFor(const Undefine& /*kind*/);
Handler handlerFor(const Spoil& /*kind*/);
Handler handlerFor(const LoadOwn& /*kind*/);
Handler handlerFor(const StoreOwn& /*kind*/);

// execute/memory.cpp and execute/atomics.cpp

struct Load : With<Effect::eOnChecks> {
    Access* access = nullptr;
};
struct Store : With<Effect::eOnOthers> {
    Access* access = nullptr;
};
/// Gives the old value. After the address, its operands are a value and, if it compares, what it must find there.
struct Atomic : With<Effect::eOnOthers> {
    Access* access = nullptr;
    Arithmetic update; ///< Of the old value and the operand. Without an operation, the operand is written as it is.
    bool adds = false; ///< The update is an addition of integers, as most are.
    bool compares = false;
    bool isIdempotent = false; ///< Doing it twice is the same as doing it once, as with a maximum.
    bool retries = false; ///< What it compares with is no constant, as in a loop that starts again from what it found.
};
/// How many elements fit between the access and the end of its buffer.
struct ArrayLength : With<Effect::eNone> {
    Access* access = nullptr;
    std::uint64_t stride = 1;
};
Handler handlerFor(const Load& /*kind*/);
Handler handlerFor(const Store& /*kind*/);
Handler handlerFor(const Atomic& /*kind*/);
Handler handlerFor(const ArrayLength& /*kind*/);

// execute/image_reads.cpp and execute/image_writes.cpp. Access::image says which operands they have.

/// Gives four components.
struct ReadImage : With<Effect::eOnChecks> {
    Access* access = nullptr;
};
struct WriteImage : With<Effect::eOnOthers> {
    Access* access = nullptr;
};
/// Gives the Extent of a level, and then the number of levels.
struct MeasureImage : With<Effect::eNone> {
    Access* access = nullptr;
};
/// Gives a texel's index in the image's memory, for an Atomic. Outside the image, that lies past the end.
struct LocateTexel : With<Effect::eNone> {
    Access* access = nullptr;
};
Handler handlerFor(const ReadImage& /*kind*/);
Handler handlerFor(const WriteImage& /*kind*/);
Handler handlerFor(const MeasureImage& /*kind*/);
Handler handlerFor(const LocateTexel& /*kind*/);

// execute/crossing.cpp

/// Four words with a bit for each lane where in[0] holds.
struct Ballot : With<Effect::eNone> {};
/// Four words with a bit for each lane whose in[0] is equal to this lane's.
struct Match : With<Effect::eNone> {
    Arithmetic equality;
};
/// in[0] of the first active lane.
struct FirstLane : With<Effect::eNone> {};
/// in[0] of lane in[1].
struct Shuffle : With<Effect::eNone> {};
/// Combines in[0] among the lanes whose in[2] is equal. in[1] is the identity.
struct Combine : With<Effect::eNone> {
    enum class Extent : std::uint8_t { eAll, eInclusive, eExclusive }; ///< The values are spv::GroupOperation's.
    Arithmetic arithmetic;
    Extent extent = Extent::eAll;
};
/// A count of steps that never goes back.
struct ReadClock : With<Effect::eOnChecks> {};
Handler handlerFor(const Ballot& /*kind*/);
Handler handlerFor(const Match& /*kind*/);
Handler handlerFor(const FirstLane& /*kind*/);
Handler handlerFor(const Shuffle& /*kind*/);
Handler handlerFor(const Combine& /*kind*/);
Handler handlerFor(const ReadClock& /*kind*/);

/// Gives in[0], but undefined in a lane where it differs from the first active lane's.
struct RequireUniform : With<Effect::eNone> {
    const char* what = ""; ///< For the message: "the lane of a broadcast".
    bool inQuad = false;   ///< It needs to be the same only within each quad.
};
/// Notes an index into push constants, in[0], that is not the same in all lanes.
struct CheckPushIndex : With<Effect::eOnChecks> {};
struct CheckCluster : With<Effect::eOnChecks> {
    std::uint64_t lanes = 1;
};
/// Stands before each subgroup operation, and stays only before those on a way out of a loop.
struct CheckReconvergence : With<Effect::eOnOthers> {
    bool isPromised = false; ///< The shader asks for maximal reconvergence, so this never stays.
    Position loopEnd = 0;
};
Handler handlerFor(const RequireUniform& /*kind*/);
Handler handlerFor(const CheckPushIndex& /*kind*/);
Handler handlerFor(const CheckCluster& /*kind*/);
Handler handlerFor(const CheckReconvergence& /*kind*/);

// execute/control.cpp

struct Fence : With<Effect::eOnOthers> {
    Scope scope = Scope::eInvocation;
    StorageSet orders{};
    bool releases = true;
    bool acquires = true;

    [[nodiscard]] bool covers(Storage storage) const { return orders[static_cast<std::size_t>(storage)]; }
    [[nodiscard]] bool reachesOtherWorkgroups() const {
        return scope == Scope::eDevice && (covers(Storage::eBuffer) || covers(Storage::eImage));
    }
};
struct SubgroupBarrier : With<Effect::eOnOthers> {};

/// What every operation that ends a block has.
struct Exit : With<Effect::eEndsBlock> {
    std::array<Position, 2> targets{nowhere, nowhere}; ///< Labels, until the program is finished.
    std::uint32_t steps = 0;                           ///< That a lane takes in the block.
    std::uint32_t block = 0;                           ///< In Program::blocks.
};
struct Jump : Exit {};
struct Retire : Exit {};
/// To the first target where in[0] holds, and otherwise to the second.
struct Branch : Exit {
    enum class Kind : std::uint8_t {
        ePlain,
        eSelects,      ///< Its arms only set variables. An undefined condition is kept in in[1], for a Spoil.
        eShortCircuit, ///< The same, and such a condition takes the first target.
    };
    Position rejoin = 0; ///< Where all lanes that come here are sure to meet again.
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

using Payload = std::variant<Arithmetic, Copy, Undefine, Spoil, LoadOwn, StoreOwn, Load, Store, Atomic, ArrayLength,
                             ReadImage, WriteImage, MeasureImage, LocateTexel, Ballot, Match, FirstLane, Shuffle,
                             Combine, ReadClock, RequireUniform, CheckPushIndex, CheckCluster, CheckReconvergence,
                             Fence, SubgroupBarrier, Jump, Retire, Branch, WorkgroupBarrier>;

struct Op {
    Handler run = nullptr;
    /// A handler may overwrite its results in inactive lanes too. A lane that waits before this position may still need
    /// their old values, and the subgroup then puts them back. It is `nowhere` for an operation that ends a block.
    Position resultsNeededBefore = 0;
    std::uint8_t width = 32;   ///< Of its results, in bits.
    bool setsVariable = false; ///< Its results are not temporaries.
    std::span<Slot> in;
    std::span<Slot> out;
    Payload payload;
    Position resultsNeededFrom = 0; ///< A lane that waits before this does not need them.
    Position index = 0;
    std::uint32_t instruction = 0; ///< The module's instruction that it came from.

    template <class Kind>
    [[nodiscard]] bool is() const {
        return std::holds_alternative<Kind>(payload);
    }
    /// For the handler of that kind, which needs no test.
    template <class Kind>
    [[nodiscard]] const Kind& as() const {
        if (!is<Kind>()) __builtin_unreachable();
        return *std::get_if<Kind>(&payload);
    }
    [[nodiscard]] Effect effect() const;
    /// Null for an operation that has none.
    [[nodiscard]] Access* access() const;
    [[nodiscard]] const Exit* exit() const;
    [[nodiscard]] Exit* exit();
};

} // namespace vksg::sim
