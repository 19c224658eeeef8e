#pragma once

#include "verifier/comparison/comparer.hpp"
#include "verifier/goals.hpp"

/// The plain data that the search for faults collects, and from which the verdict is computed.
namespace tools::verifier {

/// A problem found in the shader, with the command-line options that reproduce the input that showed it.
struct Counterexample {
    Finding finding;
    std::vector<Choice> input{};
    std::vector<Choice> causes{}; ///< The generated values that the faulty index, divisor, lane or loop depends on.
};

/// A fault or a warning that the simulator reported, or a mismatch with the expected results, at one subgroup size.
struct Incident : Counterexample {
    SubgroupSize size = 1;
    bool isFault = false;
    sim::FaultKind kind = sim::FaultKind::eDiffers;
    bool betweenWorkgroups = false;
    bool betweenWrites = false;
    bool isOverLimit = false;    ///< The run merely exceeded the step or memory limit for generated inputs.
    bool dependsOnData = false;  ///< The fault depends on generated array data, not only on scalars such as a stride.
    bool isInBuffer = false;     ///< The faulty instruction accesses a buffer or an image.
    bool mayBeOfStrides = false; ///< Generated strides or offsets may explain this write race or buffer overrun.
    bool hasFixedIndex = false;  ///< The faulty index is computed from built-in ids alone.
    bool isOfVariable = false;   ///< The undefined value comes from an invocation's own variable, and not from memory.
    bool isOfLanes = false; ///< A subgroup operation made the undefined value, as a shuffle from an absent lane does.
};

/// A mismatch between one input's results at two subgroup sizes or, if `a` equals `b`, in two execution orders.
struct SizeMismatch : Comparison {
    SubgroupSize a;
    SubgroupSize b;
};

/// Whether a simulator run left output that is worth comparing with other runs, or else why not.
enum class Yield : std::uint8_t { eUseful, eUnchanged, eNotFinite, eOutsideImage };

/// The outcome of running one test input at each subgroup size, with full subgroups of consecutive invocations.
struct Trial {
    Choices choices;
    std::vector<Choice> input{};
    bool isFinite = true; ///< The input has no infinity or NaN.
    SizeSet ran{};
    SizeSet clean{};              ///< The subgroup sizes whose runs ended with no fault.
    SizeSet useful{};             ///< The subgroup sizes whose runs had no fault and left output worth comparing.
    Yield yield = Yield::eUseful; ///< Whether the smallest fault-free size gave output worth comparing, or why not.
    std::size_t wordsChanged = 0; ///< The 32-bit words of memory changed by the run nearest to subgroup size 32.
    std::vector<Incident> incidents{};
    std::vector<SizeMismatch> mismatches{};
    /// For each buffer that holds sorted data and affects a loop's exit: its name, and its data pattern's name.
    std::map<std::string, std::string> sorted{};
};

/// The runs at one subgroup size under another layout: partly filled subgroups, or another order of lanes.
struct Variation {
    sim::Behaviour behaviour;
    std::vector<std::string_view> drivers{}; ///< The drivers that are known to use this layout.
    bool counts = false; ///< If true, a failure in these runs fails the shader. If false, it is only a warning.
    bool failed = false;
    std::vector<Counterexample> findings{};
};

struct Coverage {
    SizeSet sizes{};
    std::vector<LeftOut> leftOut{};
    std::vector<Choice> madeUp{};
    std::size_t inputs = 0;   ///< The number of test inputs that gave output worth comparing.
    std::size_t setAside = 0; ///< The number of test inputs that gave no output worth comparing.
    std::set<Groups> groups{};
    std::size_t blocks = 0;
    std::map<SubgroupSize, std::set<std::size_t>> blocksReached{};
    std::vector<UnmetGoal> unmet{};
    bool outOfBudget = false;
    bool groupsFollowSize = false; ///< The workgroup count was scaled to give each subgroup size the same work.
    bool lacksWorkgroups = false;  ///< The shader uses several workgroups, but only dispatches of one gave output.
};

struct Evidence {
    SizeSet asked;       ///< The runnable subgroup sizes, limited to those that the user stated, if any.
    SizeSet oneSubgroup; ///< The subgroup sizes that hold the whole workgroup in one subgroup, and so behave alike.
    SizeSet full;        ///< The subgroup sizes that divide local_size_x, as full subgroups require.
    std::map<std::uint32_t, OpenConstant> constants{};
    bool hasResults = false; ///< The shader writes a buffer or image that the user did not exclude from comparison.
    /// Results may differ merely because the correct workgroup count or buffer layout depends on the subgroup size.
    bool mayFollowSize = false;
    std::set<std::string> counters{}; ///< Buffers that atomics change and that have no array: maybe subgroup counters.
    std::vector<Trial> trials{};
    std::optional<Choices> base{}; ///< The first test input that gave output worth comparing.
    std::vector<Variation> variations{};
    Coverage coverage{};
};

/// Fuzzes the shader until the coverage goals are met or the work budget is spent. The first input is `first`, if that
/// is given and matches the shader's buffers and scalars.
Evidence search(Runner& runner, std::optional<Choices> first = {});
/// Reruns inputs with partly filled subgroups and other lane orders, and compares each with its normal run.
std::vector<Variation> tryVariations(Runner& runner, std::span<const Input> inputs, SizeSet sizes);

} // namespace tools::verifier
