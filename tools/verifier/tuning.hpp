#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

/// The verifier's heuristic limits and cost estimates.
namespace tools::verifier::tuning {

// Cost is counted, not timed, so that equal options give equal results. A unit of work takes about a nanosecond.

/// The work limit of one search for faults, which comes to about four seconds. Looking for a specialization constant
/// that holds the subgroup size may take as much again, which keeps the total under ten seconds.
inline constexpr double budget = 4e9;
/// One input must run at every size to show anything, so it may exceed the budget, but by no more work than this.
inline constexpr double overdraft = 36e9;
/// Fewer ranges than this are compared by traced runs, which are slow but know which words come from an atomic.
inline constexpr std::size_t manyRanges = 1U << 14;
/// The share of the budget for testing whether one specialization constant holds the subgroup size.
inline constexpr double sizeConstantShare = 1.0 / 32;
/// Partly filled subgroups and other lane orders are tested on further inputs until they use this share of the budget.
inline constexpr double behaviourShare = 1.0 / 8;
inline constexpr std::size_t mostSizeConstants = 6; ///< How many constants are tested for holding the subgroup size.
/// An input that costs more than this share of the budget is expensive, so a new comparison outcome alone does not
/// justify running it at all subgroup sizes.
inline constexpr double costlyShare = 1.0 / 48;
/// The overhead of simulating one instruction for a subgroup, as a multiple of the cost for one lane.
inline constexpr std::uint64_t workPerRow = 16;
inline constexpr std::uint64_t tracedFactor = 3;            ///< How many times slower a run is with taint tracking.
inline constexpr std::uint64_t workPerSlowStep = 30;        ///< The cost per lane of the simulator's slow paths.
inline constexpr std::uint64_t workPerFault = 200;          ///< The cost of recording one occurrence of a fault.
inline constexpr std::uint64_t workPerRun = 100'000;        ///< The fixed cost of setting up one simulator run.
inline constexpr std::uint64_t workPerMadeUpByte = 16;      ///< The cost of generating one byte of input data.
inline constexpr std::uint64_t workPerComparedScalar = 300; ///< The cost of comparing one scalar of a traced run.
inline constexpr std::uint64_t workPerReorderedByte = 120;  ///< The cost per byte of comparing while ignoring order.
inline constexpr std::uint64_t workPerDecodedWord = 1000;   ///< The cost per SPIR-V word of specializing the shader.
/// After this many inputs the search skips speculative ones, since by then they seldom add coverage.
inline constexpr std::size_t mostInputs = 400;

// Generated values can make a loop arbitrarily long, so the simulator's steps per workgroup are limited.

/// The step limit for generated inputs until a run finishes, or times out with no other fault.
inline constexpr std::uint64_t firstLook = 1U << 18;
inline constexpr std::uint64_t shortRun = 1U << 22; ///< A step limit per workgroup that suits almost all shaders.
inline constexpr std::uint64_t longRun = 1U << 25;  ///< The step limit for retrying an input that timed out.
/// The step limit of a whole dispatch is this multiple of the limit for one workgroup.
inline constexpr std::uint64_t dispatchFactor = 16;
/// A loop counts as endless after this multiple of the steps that a finished run of the same input took. If that run
/// had larger subgroups, its steps are first multiplied by the ratio of the two sizes. The product is clamped between
/// shortRun and sim::defaultStepLimit.
inline constexpr std::uint64_t endlessFactor = 32;

/// The workgroup counts to try. With 135, a prefix sum that reads 128 earlier workgroups at a time must loop twice.
/// A count of 12 gives enough atomic allocations to compare, and 3 gives a first, a middle and a last workgroup.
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
inline constexpr std::size_t mostMembers = 4096;       ///< The most members that are visited in one block's type.
inline constexpr std::size_t mostPointees = 64;        ///< Pointers beyond this many are null, which ends linked lists.
inline constexpr std::uint32_t mostDescriptors = 1024; ///< The most elements generated for a descriptor array.
inline constexpr std::uint32_t usualDescriptors = 16;  ///< The elements generated for an unsized descriptor array.

// The search keeps its inputs in a priority queue, and runs those with the lowest rank first.

inline constexpr std::size_t rankPerPattern = 12;     ///< The gap in queue rank between two built-in data patterns.
inline constexpr std::size_t rankOfGuesses = 60;      ///< Speculative inputs are queued this many ranks later.
inline constexpr std::size_t mostOrigins = 8;         ///< No inputs aim at an operand that depends on more values.
inline constexpr std::size_t inputsForBehaviours = 4; ///< How many inputs are rerun under other subgroup layouts.
inline constexpr std::uint32_t otherSchedules = 3; ///< The most reruns in other orders to see if atomic order matters.

} // namespace tools::verifier::tuning
