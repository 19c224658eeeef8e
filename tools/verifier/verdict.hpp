#pragma once

#include "verifier/evidence.hpp"

/// The fifth part of the verifier, which draws the answer from the evidence and runs nothing.
namespace tools::verifier {

/// How the right result was known.
enum class Basis : std::uint8_t {
    eNone,
    eExpected,
    eReference,
    eUnanimity, ///< All the sizes without a fault agree.
    eClaim,     ///< The claimed sizes agree with each other, though other sizes give other results.
};

/// Why some sizes are undecided.
struct Doubt {
    enum class Kind : std::uint8_t {
        eNoSizeFits,
        eAllScratch,
        eUnsuitable, ///< Every input led to a fault that a made-up value may have caused.
        eTooSlow,
        eNothingChanged,
        eNothingFinite,
        eOutsideImage,
        eExpectedOfMadeUp,
        eWorkgroupsCollide,
        eMayBeFault, ///< Only the values that the program passes can show whether `sighting` is a fault.
        eUnreached,
        eOrderOfAtomics,
        eNotFiniteInput,
        eNeverComparable,
        eNeedsSorted,
        eFollowsSize,
        eSizesDisagree,
        eComparedWithNothing,
    };
    Kind kind;
    std::optional<Sighting> sighting{};
    std::vector<Choice> choices{}; ///< What the user could give or exempt to settle the doubt.
};

enum class Answer : std::uint8_t { ePassed, eFailed, eUndecided };

struct Verdict {
    Answer answer = Answer::eUndecided;
    // These three sets divide the sizes that were asked for, with full subgroups in index order.
    SizeSet right{};
    SizeSet wrong{};
    SizeSet undecided{};
    std::map<SubgroupSize, std::vector<Sighting>> findings{}; ///< In the order in which each size first had them.
    std::optional<Doubt> doubt{};                             ///< Set if any size is undecided, or none could run.
    /// Faults that made-up values caused at every size. The shader is right only if its program avoids such values.
    std::vector<Sighting> assumptions{};

    Basis basis = Basis::eNone;
    std::optional<SubgroupSize> reference{}; ///< The size whose results were taken for the right ones.
    bool comparedWithNothing = false;
    std::vector<SizeSet> agreeing{}; ///< All the sizes without a fault, claimed or not, grouped by their results.

    std::vector<Variation> variations{};
    bool needsFull = false;
    bool assumesLaneOrder = false;
    SizeSet advisable{};      ///< The right sizes that the verbs should ask for.
    bool advisesFull = false; ///< The verbs should ask for full subgroups too.

    std::vector<std::uint32_t> sizeConstants{}; ///< The job's size constants, and one that the search has found.
    std::vector<LeftOut> leftOut{};
    std::vector<UnmetGoal> unmet{};
    Effort effort{};
    std::vector<std::string> needlessWaivers{};
};

Verdict judge(const Job& job, const Evidence& evidence);

} // namespace tools::verifier
