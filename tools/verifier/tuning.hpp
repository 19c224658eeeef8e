#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace tools::verifier::tuning {

// Cost is counted, not timed, so that equal options give equal results. A unit of work takes about a nanosecond.

/// The work limit for fuzzing one shader, which takes about three seconds to reach. Work is a deterministic estimate of
/// running time. Even with the extra allowances that some shaders get, the total stays under ten seconds.
inline constexpr double budget = 4e9;
/// The work allowed beyond the fuzzing budget, since a verdict needs one input to run at every subgroup size.
inline constexpr double overdraft = 36e9;
/// When two results differ in the order of at least this many elements, a quick check may accept them. With fewer, slow
/// taint-tracking runs must confirm that atomics caused the reordering, since a wrong index can cause it too.
inline constexpr std::size_t manyElements = 1U << 14;
/// The fraction of the fuzzing budget for testing whether one specialization constant must equal the subgroup size.
inline constexpr double sizeConstantShare = 1.0 / 32;
/// At most this many specialization constants are tested for whether they must equal the subgroup size.
inline constexpr std::size_t mostSizeConstants = 6;
/// Extra fuzzing budget, granted while no input has given usable results or some subgroup code has never run.
inline constexpr double extension = budget / 2;
inline constexpr double workForVariations = budget / 8; ///< The budget to test partly filled or reordered subgroups.
/// For an input that costs more work than this, a new outcome of a shader's comparison does not count as new coverage.
inline constexpr double costly = budget / 48;
/// The overhead of simulating one instruction for a subgroup, as a multiple of the cost for one lane.
inline constexpr std::uint64_t workPerRow = 16;
inline constexpr std::uint64_t tracedFactor = 3;            ///< How many times slower a run is with taint tracking.
inline constexpr std::uint64_t workPerSlowStep = 30;        ///< The cost of a race check or of a lane simulated singly.
inline constexpr std::uint64_t workPerFault = 200;          ///< The cost of recording one occurrence of a fault.
inline constexpr std::uint64_t workPerRun = 100'000;        ///< The fixed cost of setting up one simulator run.
inline constexpr std::uint64_t workPerMadeUpByte = 16;      ///< The cost of generating one byte of input data.
inline constexpr std::uint64_t workPerComparedScalar = 300; ///< The cost of examining one mismatched scalar in results.
inline constexpr std::uint64_t workPerReorderedByte = 120;  ///< The cost per byte of comparing while ignoring order.
inline constexpr std::uint64_t workPerDecodedWord = 1000;   ///< The cost per SPIR-V word of specializing the shader.
/// After this many inputs, the fuzzer skips its optional mutations, since by then they seldom add coverage.
inline constexpr std::size_t mostInputs = 400;
/// If the fuzzer still lacks usable output or misses subgroup code after this many inputs, it adds random mutations.
inline constexpr std::size_t inputsBeforeRandom = 24;
inline constexpr std::size_t mostRandomInputs = 1000;
inline constexpr std::uint64_t stepsWorthAThread = 1U << 20; ///< Runs with fewer steps stay on the calling thread.
/// Limits the total size of the output buffers of parallel runs. The runs need up to twenty times as much memory.
inline constexpr std::size_t writableBytesAtOnce = 100'000'000;

// Generated values can make a loop arbitrarily long, so the simulator's steps per workgroup are limited.

/// A low limit on simulated steps per workgroup, for a generated input's first runs and while all its runs have faults.
inline constexpr std::uint64_t firstLook = 1U << 18;
inline constexpr std::uint64_t shortRun = 1U << 22; ///< A step limit per workgroup that suits almost all shaders.
inline constexpr std::uint64_t longRun = 1U << 25;  ///< The step limit for retrying an input that timed out.
/// Without --allow, a faulty run of generated input stops after this many race checks and singly simulated lanes.
inline constexpr std::uint64_t slowStepsOfFaultyRun = 1U << 20;
/// The step limit of a whole dispatch is this multiple of the limit for one workgroup.
inline constexpr std::uint64_t dispatchFactor = 16;
/// A loop counts as endless after this many times the steps that the same input took to finish at another subgroup
/// size. If that run had larger subgroups, its steps are first multiplied by the ratio of the two sizes.
inline constexpr std::uint64_t endlessFactor = 32;

/// The workgroup counts to try. With 135, a prefix sum that reads 128 earlier workgroups at a time must loop twice.
/// A count of 12 gives enough atomic allocations to compare, and 3 gives a first, a middle and a last workgroup.
inline constexpr std::array<std::uint32_t, 5> workgroupCounts{135, 40, 12, 3, 1};
/// The workgroup sizes to try when a specialization constant sets local_size_x and defaults to 1.
inline constexpr std::array<std::uint64_t, 3> workgroupSizes{128, 32, 256};
/// The values to try for an integer specialization constant whose default of 0 or 1 is likely a placeholder.
inline constexpr std::array<std::uint64_t, 5> constantValues{1, 4, 32, 1024, 0};
/// Small values to try for generated integers such as push constants: odd ones, and ones near a subgroup size.
inline constexpr std::array<std::uint64_t, 4> smallValues{37, 16, 3, 1};
/// The values that random mutations give a scalar such as a push constant, which may be a flag, a shift or a count.
inline constexpr std::array<std::uint64_t, 9> flagValues{0, 0, 1, 2, 4, 8, 32, 255, UINT32_MAX};
/// The patterns to fill buffers with after a fault, in order. Later ones are less likely to give out-of-range indices.
inline constexpr std::array<std::string_view, 5> simpleFills{"permutation", "ascending", "small", "ones", "zeros"};
inline constexpr std::size_t mostMadeUpBytes = 1U << 22; ///< Generating larger buffers would use up the work budget.
inline constexpr int mostGrowths = 8; ///< How often an input is retried with larger buffers after overruns.
inline constexpr std::uint64_t longestShortArray = 4; ///< Longer arrays are fuzzed as bulk data, not scalar by scalar.
inline constexpr std::size_t mostMembers = 4096;      ///< The most members to visit in a buffer's declared type.
inline constexpr std::size_t mostPointees = 64; ///< The most buffers generated for pointers. Later ones stay null.
inline constexpr std::uint32_t mostDescriptors = 1024; ///< The most elements generated for a descriptor array.
inline constexpr std::uint32_t usualDescriptors = 16;  ///< The elements generated for an unsized descriptor array.

// The fuzzer keeps its inputs in a priority queue, and runs those with the lowest rank first.

inline constexpr std::size_t rankPerPattern = 12; ///< The step in rank from one data pattern's input to the next.
inline constexpr std::size_t rankOfGuesses = 60;  ///< The rank added to inputs that are unlikely to find anything.
/// The fuzzer does not try to steer a loop or comparison whose operand depends on more input values than this.
inline constexpr std::size_t mostOrigins = 8;
inline constexpr std::size_t inputsForVariations = 4; ///< How many inputs test partly filled or reordered subgroups.
/// A fault at some subgroup sizes is blamed on the shader once this many sets of generated scalars all cause it.
inline constexpr std::size_t valuesThatProveAFault = 3;
/// How many other execution orders are tried, to see whether the order of atomics explains a difference in results.
inline constexpr std::uint32_t otherSchedules = 3;

} // namespace tools::verifier::tuning
