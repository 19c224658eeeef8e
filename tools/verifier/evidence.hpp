#pragma once

#include "verifier/comparison/comparer.hpp"
#include "verifier/goals.hpp"

/// What a search has seen, as plain data. The verdict is drawn from this alone.
namespace tools::verifier {

/// A finding, with the options that give its input again.
struct Sighting {
    Finding finding;
    std::vector<Choice> input{};
    std::vector<Choice> causes{}; ///< The made-up things that the index, divisor, lane or loop at fault depends on.
};

/// A fault or a note of one run.
struct Incident : Sighting {
    SubgroupSize size = 1;
    bool isFault = false;
    bool isOverLimit = false; ///< The run only outgrew the steps or the memory that a made-up input may take.
    bool betweenWorkgroups = false;
    bool betweenWrites = false;
    bool isOfVariable = false;  ///< The undefined value comes from an invocation's own variable, and not from memory.
    bool hasFixedIndex = false; ///< The index at fault follows from the ids alone, and not from any count.
    bool isOfLanes = false; ///< A subgroup operation made the undefined value, as a shuffle from an absent lane does.
};

/// Two results of one input that are not the same. Equal sizes stand for the two schedules of one size.
struct Contrast {
    SubgroupSize a;
    SubgroupSize b;
    Comparison comparison;
};

/// The runs of one input, with full subgroups in index order.
struct Trial {
    enum class Result : std::uint8_t { eUseful, eUnchanged, eNotFinite, eOutsideImage };

    Choices choices;
    std::vector<Choice> input{};
    SizeSet ran{};
    SizeSet clean{};                 ///< The sizes that ended with no fault.
    SizeSet useful{};                ///< The clean sizes that left results worth comparing.
    Result result = Result::eUseful; ///< Why the first clean size is not useful, if it is not.
    bool isFinite = true;            ///< The input has no infinity or NaN.
    std::vector<Incident> incidents{};
    std::vector<Contrast> contrasts{};
    /// The labels of the buffers whose values decide when a loop ends, and never fall in this input.
    std::set<std::string> sorted{};
    std::set<std::string> searched{}; ///< Those of them whose values rise steadily, as a search through them needs.
};

/// The runs at one size with its subgroups formed in another way.
struct Variation {
    sim::Behaviour behaviour;
    std::vector<std::string_view> drivers{}; ///< The drivers that are known to do so.
    bool counts = false;                     ///< Whether failing is a fault, and not a note.
    bool failed = false;
    std::vector<Sighting> sightings{};
};

/// What the search went through.
struct Effort {
    std::size_t inputs = 0;   ///< The inputs that gave useful results.
    std::size_t setAside = 0; ///< The inputs that ran at every size and gave none.
    std::set<Groups> groups{};
    SizeSet sizes{};
    std::vector<Choice> madeUp{};
    std::map<std::uint32_t, std::size_t> blocksReached{}; ///< By size.
    std::size_t blocks = 0;
    bool outOfBudget = false;
    bool groupsFollowSize = false; ///< Each size got as many workgroups as gave it the same work.
    bool lacksWorkgroups = false;  ///< The shader works across workgroups, and no useful input had several.
};

struct Evidence {
    SizeSet asked;   ///< The claimed sizes that can run, or all that can.
    SizeSet holding; ///< The sizes that hold the whole workgroup in one subgroup, and so count as one.
    SizeSet full;    ///< The sizes that can have full subgroups.
    std::vector<LeftOut> leftOut{};
    std::map<std::uint32_t, OpenConstant> constants{};
    bool hasResults = false; ///< The shader writes some buffer that is compared.
    /// Results may differ only because the right dispatch, or the layout of a buffer, follows the size.
    bool mayFollowSize = false;
    std::set<std::string> counters{}; ///< The labels of buffers that hold only counters, whose values the shader uses.
    std::vector<Trial> trials{};
    std::vector<Variation> variations{};
    std::vector<UnmetGoal> unmet{};
    Effort effort{};
};

} // namespace tools::verifier
