#pragma once

#include "verifier/evidence.hpp"

/// Decides the verdict from the evidence that the search collected, without running the shader.
namespace tools::verifier {

/// How the verifier determined which result is the correct one.
enum class Basis : std::uint8_t {
    eNone,
    eExpected,
    eReference,
    eUnanimity, ///< All subgroup sizes that had no fault give the same results.
    eClaim,     ///< The subgroup sizes that the user says are correct agree, though other sizes differ.
};

/// The reason why the verifier could not decide whether the shader is right at some subgroup sizes.
struct Doubt {
    enum class Kind : std::uint8_t {
        eNoSizeFits,
        eAllScratch,
        eUnsuitable, ///< Every test input led to a fault that unrealistic generated values may have caused.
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
    std::vector<Choice> choices{}; ///< The inputs to give, or the buffers to exclude, to get a definite verdict.
};

enum class Answer : std::uint8_t { ePassed, eFailed, eUndecided };

struct Verdict {
    Answer answer = Answer::eUndecided;
    // The next three sets partition the requested subgroup sizes, as run with full subgroups and lanes in index order.
    SizeSet right{};
    SizeSet wrong{};
    SizeSet undecided{};
    std::map<SubgroupSize, std::vector<Counterexample>> findings{}; ///< The problems found, by subgroup size.
    std::optional<Doubt> doubt{}; ///< Why a subgroup size is undecided, or why none could run, if so.
    /// Faults blamed on generated input values. The shader is correct only if the application never passes such values.
    std::vector<Counterexample> assumptions{};

    Basis basis = Basis::eNone;
    std::optional<SubgroupSize> reference{}; ///< The subgroup size whose results were taken to be the correct ones.
    bool comparedWithNothing = false;
    std::vector<SizeSet> agreeing{}; ///< All fault-free subgroup sizes, grouped by equal results.

    std::vector<Variation> variations{};
    bool needsFull = false;
    bool assumesLaneOrder = false;
    SizeSet advisable{};      ///< The correct subgroup sizes that the program is advised to request.
    bool advisesFull = false; ///< The program is advised to request full subgroups too.

    std::vector<std::uint32_t> sizeConstants{}; ///< The specialization constants that must equal the subgroup size.
    Coverage coverage{};
    std::vector<std::string> needlessWaivers{};
};

Verdict judge(const Job& job, const Evidence& evidence);

/// Fuzzes a shader and judges each subgroup size, deterministically. Throws BadInput, TooMuchWork and sim::Refusal.
Verdict verify(const Job& job);

} // namespace tools::verifier
