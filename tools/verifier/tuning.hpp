#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

/// The verifier's heuristic limits and cost estimates.
namespace tools::verifier::tuning {

// Cost is counted, not timed, so that equal options give equal results. A unit of work takes about a nanosecond.

/// The work limit of one search for faults, which comes to about three seconds. The extension below and the search for
/// a specialization constant that holds the subgroup size add to it, and keep the total under ten seconds.
inline constexpr double budget = 4e9;
/// One input must run at every size to show anything, so it may exceed the budget, but by no more work than this.
inline constexpr double overdraft = 36e9;
/// Results with fewer reordered elements or ranges than this are compared by traced runs, which are slow but know which
/// words an atomic placed. Without that knowledge, elements that a wrong index shuffled look reordered too.
inline constexpr std::size_t manyElements = 1U << 14;
/// The share of the budget for testing whether one specialization constant holds the subgroup size.
inline constexpr double sizeConstantShare = 1.0 / 32;
inline constexpr std::size_t mostSizeConstants = 6; ///< How many constants are tested for holding the subgroup size.
/// The further work that the search may do while no input has worked, or while subgroup code has not been reached.
inline constexpr double extension = budget / 2;
inline constexpr double workForVariations = budget / 8; ///< The work for partly filled subgroups and other lane orders.
/// An input that costs more than this is not run at all subgroup sizes merely for a new outcome of a comparison.
inline constexpr double costly = budget / 48;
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
/// A search that is still stuck after this many inputs makes every other one a random change, up to mostRandomInputs.
inline constexpr std::size_t inputsBeforeRandom = 24;
inline constexpr std::size_t mostRandomInputs = 1000;
inline constexpr std::uint64_t stepsWorthAThread = 1U << 20;    ///< Shorter runs stay on the calling thread.
inline constexpr std::size_t writableBytesAtOnce = 100'000'000; ///< Parallel runs need up to twenty times this memory.

// Generated values can make a loop arbitrarily long, so the simulator's steps per workgroup are limited.

/// The step limit for generated inputs until a run finishes, or times out with no other fault.
inline constexpr std::uint64_t firstLook = 1U << 18;
inline constexpr std::uint64_t shortRun = 1U << 22; ///< A step limit per workgroup that suits almost all shaders.
inline constexpr std::uint64_t longRun = 1U << 25;  ///< The step limit for retrying an input that timed out.
/// A made-up input that has a fault is abandoned after this many slow steps, unless --allow may accept the fault.
inline constexpr std::uint64_t slowStepsOfFaultyRun = 1U << 20;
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
/// The values that random changes give a parameter, which may be a flag, a mode, a shift or a count of workgroups.
inline constexpr std::array<std::uint64_t, 9> flagValues{0, 0, 1, 2, 4, 8, 32, 255, UINT32_MAX};
/// The data patterns to try after a fault, which are ever safer to use as indices.
inline constexpr std::array<std::string_view, 5> simpleFills{"permutation", "ascending", "small", "ones", "zeros"};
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
inline constexpr std::size_t inputsForVariations = 4; ///< How many inputs are rerun under other subgroup layouts.
/// A fault at some sizes is not blamed on made-up values once this many sets of them have it, and none avoids it.
inline constexpr std::size_t valuesThatProveAFault = 3;
inline constexpr std::uint32_t otherSchedules = 3; ///< The most reruns in other orders to see if atomic order matters.

} // namespace tools::verifier::tuning
