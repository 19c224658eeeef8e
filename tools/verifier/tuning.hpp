#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

/// Every number of the verifier that was chosen and not derived, with the reason for it.
namespace tools::verifier::tuning {

// Work is counted and not timed, so that equal options give equal results. A unit takes about a nanosecond.

/// The work of one search. Looking for a size constant may take as much again, which keeps the whole under ten seconds.
inline constexpr double budget = 4e9;
/// Each constant that may be a size constant gets this share of the budget, which is enough for a few inputs.
inline constexpr double sizeConstantShare = 1.0 / 32;
/// Other ways to form subgroups get one input in any case, and more inputs until they have taken this share.
inline constexpr double behaviourShare = 1.0 / 8;
inline constexpr std::size_t mostSizeConstants = 6; ///< Shaders declare their size constant among the first.
/// An input that takes more than this share leaves too little for others, so it must meet a goal to be worth running.
inline constexpr double costlyShare = 1.0 / 48;
/// A row of lanes costs as much as this many lanes more than it has, so narrow subgroups are slow for each step.
inline constexpr std::uint64_t workPerRow = 16;
inline constexpr std::uint64_t tracedFactor = 3;            ///< A traced run takes this many times a plain run's work.
inline constexpr std::uint64_t workPerSlowStep = 30;        ///< An undefined value is followed lane by lane.
inline constexpr std::uint64_t workPerFault = 200;          ///< Each occurrence of a fault is looked up and counted.
inline constexpr std::uint64_t workPerRun = 100'000;        ///< A run must set up its registers and its checks.
inline constexpr std::uint64_t workPerMadeUpByte = 16;      ///< Making up a byte takes longer than copying it.
inline constexpr std::uint64_t workPerComparedScalar = 300; ///< Reading the marks of a scalar is slow.
inline constexpr std::uint64_t workPerReorderedByte = 120;  ///< Comparing in any order reads and sorts several runs.
inline constexpr std::uint64_t workPerDecodedWord = 1000;   ///< Each set of constants needs a kernel of its own.
/// A search ends after this many inputs, since a small shader's goals that are unmet by then are seldom met later.
inline constexpr std::size_t mostInputs = 400;

// Made-up values can make a loop as long as they like, so runs are cut short.

inline constexpr std::uint64_t firstLook = 1U << 18; ///< A run that has other faults by this step is not waited for.
inline constexpr std::uint64_t shortRun = 1U << 22; ///< The steps of a workgroup that all but the largest shaders need.
inline constexpr std::uint64_t longRun = 1U << 25;  ///< The steps that an input gets if no shorter one can be found.
/// A dispatch may take this many times the steps that one workgroup may.
inline constexpr std::uint64_t dispatchFactor = 16;
/// A size is endless once it has taken this many times the steps that another size needed, allowing for its width.
inline constexpr std::uint64_t endlessFactor = 32;

// The shape of made-up inputs.

/// The numbers of workgroups to try. A look-back of 128 lanes needs the first to go round twice, and allocators need
/// the third to show their ranges. A shader that only reads its id needs a first, a middle and a last workgroup.
inline constexpr std::array<std::uint32_t, 5> workgroupCounts{135, 40, 12, 3, 1};
/// The values for a constant that leaves local_size_x at 1: workgroups of several subgroups, of one, and of many.
inline constexpr std::array<std::uint64_t, 3> workgroupSizes{128, 32, 256};
/// The values for an integer constant whose default of 0 or 1 is likely a placeholder: flags, counts and lengths.
inline constexpr std::array<std::uint64_t, 5> constantValues{1, 4, 32, 1024, 0};
/// The values for integers besides those that follow from the dispatch: odd, and around the size of a subgroup.
inline constexpr std::array<std::uint64_t, 4> smallValues{37, 16, 3, 1};
inline constexpr std::size_t mostMadeUpBytes = 1U << 22; ///< Larger buffers would take the budget to fill.
inline constexpr int mostGrowths = 8;                    ///< Each growth can lead a shader further into its buffers.
inline constexpr std::uint64_t longestShortArray = 4;    ///< Longer arrays hold data. Vectors and matrices do not.
inline constexpr std::size_t mostMembers = 4096;         ///< This bounds the walk through a type that is nested deeply.
inline constexpr std::size_t mostPointees = 64;          ///< Made-up addresses after these are null, which ends a list.
inline constexpr std::uint32_t mostDescriptors = 1024;   ///< No more elements of an array of descriptors are made up.
inline constexpr std::uint32_t usualDescriptors = 16;    ///< An array of descriptors with no length gets this many.

// The order of the search. Inputs of a lower rank run first.

inline constexpr std::size_t rankPerPattern = 12; ///< This many cheap, aimed inputs run between two standard patterns.
inline constexpr std::size_t rankOfGuesses = 60;  ///< A change that nothing points to waits for this many others.
inline constexpr std::size_t mostOrigins = 8;     ///< A value with more origins says too little about any of them.
inline constexpr std::size_t inputsForBehaviours = 4; ///< Faults of lane order and short subgroups seldom need more.
inline constexpr std::uint32_t otherSchedules = 3;    ///< A result seldom survives this many orders by chance.

} // namespace tools::verifier::tuning
