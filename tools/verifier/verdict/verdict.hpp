#pragma once

#include "verifier/evidence.hpp"

/// Decides the verdict from the evidence that the search collected, without running the shader.
namespace tools::verifier {

/// How the verifier determined which result is the correct one.
enum class Basis : std::uint8_t {
    eNone,
    eExpected,
    eReference,
    eUnanimity, ///< All the sizes without a fault agree.
    eClaim,     ///< The sizes that the user stated agree with each other, though other sizes differ.
};

/// The reason why the verifier could not decide whether the shader is right at some subgroup sizes.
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
        eMayBeFault, ///< Whether `example` is a real fault depends on the values that the application passes.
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
    std::optional<Counterexample> example{};
    std::vector<Choice> choices{}; ///< The inputs that the user could give, or buffers to exempt, to get an answer.
};

enum class Answer : std::uint8_t { ePassed, eFailed, eUndecided };

struct Verdict {
    Answer answer = Answer::eUndecided;
    // The next three sets partition the requested subgroup sizes, as run with full subgroups and lanes in index order.
    SizeSet right{};
    SizeSet wrong{};
    SizeSet undecided{};
    std::map<SubgroupSize, std::vector<Counterexample>> findings{}; ///< Each size's findings, in order of occurrence.
    std::optional<Doubt> doubt{}; ///< Set if any size is undecided, or none could run.
    /// Faults that made-up values caused at every size. The shader is right only if its program avoids such values.
    std::vector<Counterexample> assumptions{};

    Basis basis = Basis::eNone;
    std::optional<SubgroupSize> reference{}; ///< The size whose results were taken for the right ones.
    bool comparedWithNothing = false;
    std::vector<SizeSet> agreeing{}; ///< All fault-free subgroup sizes, grouped by equal results.

    std::vector<Variation> variations{};
    bool needsFull = false;
    bool assumesLaneOrder = false;
    SizeSet advisable{};      ///< The correct subgroup sizes that the program is advised to request.
    bool advisesFull = false; ///< The program is advised to request full subgroups too.

    std::vector<std::uint32_t> sizeConstants{}; ///< The ids of the constants that hold the subgroup size.
    Coverage coverage{};
    std::vector<std::string> needlessWaivers{};
};

Verdict judge(const Job& job, const Evidence& evidence);

/// Searches and judges. Equal jobs give equal verdicts. Throws BadInput, TooMuchWork and sim::Refusal.
Verdict verify(const Job& job);

} // namespace tools::verifier
