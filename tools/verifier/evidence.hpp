#pragma once

#include "verifier/comparison/comparer.hpp"
#include "verifier/goals.hpp"

/// The plain data that the search for faults collects, and from which the verdict is computed.
namespace tools::verifier {

/// A finding, with the command-line options that reproduce its input.
struct Sighting {
    Finding finding;
    std::vector<Choice> input{};
    std::vector<Choice> causes{}; ///< The generated values that the faulty index, divisor, lane or loop depends on.
};

/// A fault or a warning that the simulator reported, or a mismatch with the expected results, at one subgroup size.
struct Incident : Sighting {
    SubgroupSize size = 1;
    bool isFault = false;
    bool isOverLimit = false; ///< The run merely exceeded the step or memory limit for generated inputs.
    bool betweenWorkgroups = false;
    bool betweenWrites = false;
    bool mayBeOfLayout = false; ///< The fault is one that an unsuitable stride or extent can cause.
    bool isOfVariable = false;  ///< The undefined value comes from an invocation's own variable, and not from memory.
    bool hasFixedIndex = false; ///< The faulty index is computed from built-in ids alone.
    bool isOfLanes = false; ///< A subgroup operation made the undefined value, as a shuffle from an absent lane does.
};

/// A mismatch between one input's results at two subgroup sizes or, if `a` equals `b`, in two execution orders.
struct Contrast {
    SubgroupSize a;
    SubgroupSize b;
    Comparison comparison;
};

/// What one input showed at each subgroup size, with full subgroups that hold consecutive invocations.
struct Trial {
    enum class Result : std::uint8_t { eUseful, eUnchanged, eNotFinite, eOutsideImage };

    Choices choices;
    std::vector<Choice> input{};
    SizeSet ran{};
    SizeSet clean{};                 ///< The subgroup sizes whose runs ended with no fault.
    SizeSet useful{};                ///< The fault-free sizes that left results worth comparing.
    Result result = Result::eUseful; ///< Whether the smallest fault-free size left comparable results, or why not.
    bool isFinite = true;            ///< The input has no infinity or NaN.
    std::vector<Incident> incidents{};
    std::vector<Contrast> contrasts{};
    /// The labels of the buffers that control a loop's exit and are in non-decreasing order in this input.
    std::set<std::string> sorted{};
    std::set<std::string> searched{}; ///< The buffers in `sorted` that have the fill pattern "sorted".
};

/// The runs at one subgroup size under another layout: partly filled subgroups, or another order of lanes.
struct Variation {
    sim::Behaviour behaviour;
    std::vector<std::string_view> drivers{}; ///< The drivers that are known to use this layout.
    bool counts = false;                     ///< Whether a failure with this layout is a fault, or only a warning.
    bool failed = false;
    std::vector<Sighting> sightings{};
};

/// Statistics on what the search for faults covered.
struct Effort {
    std::size_t inputs = 0;   ///< The inputs that gave useful results.
    std::size_t setAside = 0; ///< The inputs that were discarded for giving no comparable results.
    std::set<Groups> groups{};
    SizeSet sizes{};
    std::vector<Choice> madeUp{};
    std::map<std::uint32_t, std::size_t> blocksReached{}; ///< The number of blocks run, by subgroup size.
    std::size_t blocks = 0;
    bool outOfBudget = false;
    bool groupsFollowSize = false; ///< The workgroup count was scaled so that each size did the same work.
    bool lacksWorkgroups = false;  ///< The shader needs testing with several workgroups, but only one ever worked.
};

struct Evidence {
    SizeSet asked;   ///< The runnable subgroup sizes, limited to those that the user stated, if any.
    SizeSet holding; ///< The subgroup sizes at which the whole workgroup is one subgroup, so that they run alike.
    SizeSet full;    ///< The sizes that can have full subgroups.
    std::vector<LeftOut> leftOut{};
    std::map<std::uint32_t, OpenConstant> constants{};
    bool hasResults = false; ///< The shader writes some buffer that is compared.
    /// Results may differ merely because the correct workgroup count or buffer layout depends on the subgroup size.
    bool mayFollowSize = false;
    std::set<std::string> counters{}; ///< The labels of buffers that hold only counters, whose values the shader uses.
    std::vector<Trial> trials{};
    std::vector<Variation> variations{};
    std::vector<UnmetGoal> unmet{};
    Effort effort{};
};

} // namespace tools::verifier
