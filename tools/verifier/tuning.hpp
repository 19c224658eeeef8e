#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

/// Every number of the verifier that was chosen and not derived, with the reason for it.
namespace tools::verifier::tuning {

// Work is counted and not timed, so that equal options give equal results. A unit takes about a nanosecond.

/// The work of one search. Looking for a size constant may take as much again, which keeps the whole under ten seconds.
inline constexpr double budget = 4e9;
/// The share of the budget for testing whether one specialization constant holds the subgroup size.
inline constexpr double sizeConstantShare = 1.0 / 32;
/// Other subgroup layouts are tested on one input, and on more until they have used this share of the budget.
inline constexpr double behaviourShare = 1.0 / 8;
inline constexpr std::size_t mostSizeConstants = 6; ///< How many constants are tested for holding the subgroup size.
/// An input that costs more than this share of the budget is worth running only if it meets a coverage goal.
inline constexpr double costlyShare = 1.0 / 48;
/// The fixed cost of simulating one instruction for a subgroup, in lanes. It makes small subgroups slower.
inline constexpr std::uint64_t workPerRow = 16;
inline constexpr std::uint64_t tracedFactor = 3;       ///< A traced run takes this many times a plain run's work.
inline constexpr std::uint64_t workPerSlowStep = 30;   ///< The cost of a step that tracks undefined values per lane.
inline constexpr std::uint64_t workPerFault = 200;     ///< Each occurrence of a fault is looked up and counted.
inline constexpr std::uint64_t workPerRun = 100'000;   ///< A run must set up its registers and its checks.
inline constexpr std::uint64_t workPerMadeUpByte = 16; ///< Making up a byte takes longer than copying it.
inline constexpr std::uint64_t workPerComparedScalar = 300; ///< The cost of comparing one scalar of a traced run.
inline constexpr std::uint64_t workPerReorderedByte = 120;  ///< Comparing in any order reads and sorts several runs.
inline constexpr std::uint64_t workPerDecodedWord = 1000;   ///< Each set of constants needs a kernel of its own.
/// A search ends after this many inputs, since a small shader's goals that are unmet by then are seldom met later.
inline constexpr std::size_t mostInputs = 400;

// Made-up values can make a loop as long as they like, so runs are cut short.

inline constexpr std::uint64_t firstLook = 1U << 18; ///< The step limit for an input that already has other faults.
inline constexpr std::uint64_t shortRun = 1U << 22;  ///< A step limit per workgroup that suits almost all shaders.
inline constexpr std::uint64_t longRun = 1U << 25;   ///< The step limit for retrying an input that timed out.
/// The step limit of a whole dispatch is this multiple of the limit for one workgroup.
inline constexpr std::uint64_t dispatchFactor = 16;
/// A run counts as an endless loop after this multiple of the steps that another size needed, adjusted for size.
inline constexpr std::uint64_t endlessFactor = 32;

/// The workgroup counts to try. 135 lets a scan's 128-lane look-back loop twice, 12 shows the ranges that atomics
/// allocate, and 3 gives a first, a middle and a last workgroup.
inline constexpr std::array<std::uint32_t, 5> workgroupCounts{135, 40, 12, 3, 1};
/// The workgroup sizes to try when a specialization constant sets local_size_x and defaults to 1.
inline constexpr std::array<std::uint64_t, 3> workgroupSizes{128, 32, 256};
/// The values for an integer constant whose default of 0 or 1 is likely a placeholder: flags, counts and lengths.
inline constexpr std::array<std::uint64_t, 5> constantValues{1, 4, 32, 1024, 0};
/// Extra values to try for integer parameters: odd ones, and ones near a subgroup size.
inline constexpr std::array<std::uint64_t, 4> smallValues{37, 16, 3, 1};
inline constexpr std::size_t mostMadeUpBytes = 1U << 22; ///< Generating larger buffers would use up the work budget.
inline constexpr int mostGrowths = 8;                  ///< How often an input's buffers may be enlarged after overruns.
inline constexpr std::uint64_t longestShortArray = 4;  ///< Longer arrays count as bulk data, not as parameters.
inline constexpr std::size_t mostMembers = 4096;       ///< This bounds the walk through a type that is nested deeply.
inline constexpr std::size_t mostPointees = 64;        ///< Pointers beyond this many are null, which ends linked lists.
inline constexpr std::uint32_t mostDescriptors = 1024; ///< No more elements of an array of descriptors are made up.
inline constexpr std::uint32_t usualDescriptors = 16;  ///< An array of descriptors with no length gets this many.

// The order of the search. Inputs of a lower rank run first.

inline constexpr std::size_t rankPerPattern = 12;     ///< The gap in queue rank between two built-in data patterns.
inline constexpr std::size_t rankOfGuesses = 60;      ///< Speculative inputs are queued this many ranks later.
inline constexpr std::size_t mostOrigins = 8;         ///< The search ignores an operand that depends on more inputs.
inline constexpr std::size_t inputsForBehaviours = 4; ///< How many inputs are rerun under other subgroup layouts.
inline constexpr std::uint32_t otherSchedules = 3;    ///< The extra schedules run to see if atomic order matters.

} // namespace tools::verifier::tuning
