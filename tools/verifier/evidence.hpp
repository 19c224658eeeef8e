#pragma once

#include "verifier/comparison/comparer.hpp"
#include "verifier/goals.hpp"

/// The plain data that the search for faults collects, and from which the verdict is computed.
namespace tools::verifier {

/// A finding, with the command-line options that reproduce its input.
struct Counterexample {
    Finding finding;
    std::vector<Choice> input{};
    std::vector<Choice> causes{}; ///< The generated values that the faulty index, divisor, lane or loop depends on.
};

/// A fault or a note that the simulator reported, or a mismatch with the expected results, at one subgroup size.
struct Incident : Counterexample {
    SubgroupSize size = 1;
    bool isFault = false;
    sim::FaultKind kind = sim::FaultKind::eDiffers;
    bool betweenWorkgroups = false;
    bool betweenWrites = false;
    bool isOverLimit = false;    ///< The run merely exceeded the step or memory limit for generated inputs.
    bool dependsOnData = false;  ///< One of the causes is a buffer's data, and not a single value such as a stride.
    bool isInBuffer = false;     ///< The faulty instruction accesses a buffer or an image.
    bool mayBeOfStrides = false; ///< Made-up strides or offsets may have made two writes meet, or overrun a buffer.
    bool hasFixedIndex = false;  ///< The faulty index is computed from built-in ids alone.
    bool isOfVariable = false;   ///< The undefined value comes from an invocation's own variable, and not from memory.
    bool isOfLanes = false; ///< A subgroup operation made the undefined value, as a shuffle from an absent lane does.
};

/// A mismatch between one input's results at two subgroup sizes or, if `a` equals `b`, in two execution orders.
struct SizeMismatch : Comparison {
    SubgroupSize a;
    SubgroupSize b;
};

/// Whether a run left results that are worth comparing, or why not.
enum class Yield : std::uint8_t { eUseful, eUnchanged, eNotFinite, eOutsideImage };

/// What one input showed at each subgroup size, with full subgroups that hold consecutive invocations.
struct Trial {
    Choices choices;
    std::vector<Choice> input{};
    bool isFinite = true; ///< The input has no infinity or NaN.
    SizeSet ran{};
    SizeSet clean{};              ///< The subgroup sizes whose runs ended with no fault.
    SizeSet useful{};             ///< The fault-free sizes that left results worth comparing.
    Yield yield = Yield::eUseful; ///< What the smallest fault-free size left.
    std::size_t wordsChanged = 0; ///< How much the run nearest to size 32 wrote.
    std::vector<Incident> incidents{};
    std::vector<SizeMismatch> mismatches{};
    /// The buffers that control a loop's exit and are in non-decreasing order in this input: their labels and fills.
    std::map<std::string, std::string> sorted{};
};

/// The runs at one subgroup size under another layout: partly filled subgroups, or another order of lanes.
struct Variation {
    sim::Behaviour behaviour;
    std::vector<std::string_view> drivers{}; ///< The drivers that are known to use this layout.
    bool counts = false;                     ///< Whether a failure with this layout is a fault, or only a note.
    bool failed = false;
    std::vector<Counterexample> findings{};
};

/// What the search for faults covered, and what it did not.
struct Coverage {
    SizeSet sizes{};
    std::vector<LeftOut> leftOut{};
    std::vector<Choice> madeUp{};
    std::size_t inputs = 0;   ///< The inputs that gave useful results.
    std::size_t setAside = 0; ///< The inputs that were discarded for giving no comparable results.
    std::set<Groups> groups{};
    std::size_t blocks = 0;
    std::map<SubgroupSize, std::set<std::size_t>> blocksReached{};
    std::vector<UnmetGoal> unmet{};
    bool outOfBudget = false;
    bool groupsFollowSize = false; ///< The workgroup count was scaled so that each size did the same work.
    bool lacksWorkgroups = false;  ///< The shader needs testing with several workgroups, but only one ever worked.
};

struct Evidence {
    SizeSet asked;       ///< The runnable subgroup sizes, limited to those that the user stated, if any.
    SizeSet oneSubgroup; ///< The subgroup sizes at which the whole workgroup is one subgroup, so that they run alike.
    SizeSet full;        ///< The sizes that can have full subgroups.
    std::map<std::uint32_t, OpenConstant> constants{};
    bool hasResults = false; ///< The shader writes some buffer that is compared.
    /// Results may differ merely because the correct workgroup count or buffer layout depends on the subgroup size.
    bool mayFollowSize = false;
    std::set<std::string> counters{}; ///< The labels of buffers that hold only counters, whose values the shader uses.
    std::vector<Trial> trials{};
    std::optional<Choices> base{}; ///< The first input that gave comparable results.
    std::vector<Variation> variations{};
    Coverage coverage{};
};

/// Searches for faults by trying inputs until the coverage goals are met or the work budget is spent. It starts from
/// `first`, if that is given and suits the shader.
Evidence search(Runner& runner, std::optional<Choices> first = {});
/// Reruns inputs with partly filled subgroups and other lane orders, and compares each with its normal run.
std::vector<Variation> tryVariations(Runner& runner, std::span<const Input> inputs, SizeSet sizes);

} // namespace tools::verifier
