#pragma once

#include "verifier/job.hpp"

/// All that the verifier found.
namespace tools::verifier {

/// What was made up for one input. Adding it to the job gives that input again.
struct MadeUp {
    struct Value {
        bool isPushConstant;
        std::string member;
        std::uint64_t value;
    };
    std::optional<Fill> fill{};
    std::optional<Groups> groups{};
    std::optional<std::uint64_t> length{};
    std::vector<Value> values{}; ///< Those that are not `length`.
};

struct Sighting {
    Finding finding;
    MadeUp input{};
    std::optional<SubgroupSize> comparedWith{}; ///< Of a difference from another size.
};

/// The runs under one behaviour.
struct Trial {
    sim::Behaviour behaviour;
    std::vector<Sighting> sightings{}; ///< In the order of their first occurrence.
    std::size_t blocksReached = 0;
};

/// The runs at a right size with its subgroups formed in another way.
struct Variation : Trial {
    std::vector<std::string_view> drivers{}; ///< Those known to do so. None if only the specification allows it.
    bool counts = false;                     ///< Whether failing is a fault, and not a note.
    bool failed = false;
};

/// How the right result was known.
enum class Basis : std::uint8_t {
    eNone,
    eExpected,
    eReference,
    eUnanimity, ///< All the sizes without a fault agree.
    eMajority,  ///< Only one result came of several sizes, and 32 or 64 is among them.
    eClaim,     ///< The claimed sizes agree with each other, and nothing else settles it.
};

/// A specialization constant that the job leaves at its default.
struct UnsetConstant {
    std::uint32_t id = 0;
    std::string name{};
};

/// Why some sizes are undecided.
struct Doubt {
    enum class Kind : std::uint8_t {
        eNoSizeFits,         ///< Every size was left out.
        eWorkgroupUnset,     ///< The workgroup is 1 only by the default of `constant`.
        eInputUnread,        ///< `buffers` were not read, because of the default of `constant`.
        eInputIgnored,       ///< That default keeps code from running, and the results never followed the inputs.
        eUnsuitable,         ///< What was made up led to `sighting`.
        eNothingWritten,     ///< No input led the shader to write.
        eNothingChanged,     ///< None led it to write other than what was there.
        eMostlyOutside,      ///< Each led the shader far outside a made-up image.
        eNothingFinite,      ///< None gave finite results.
        eSubgroupsUnreached, ///< None of the subgroup operations ran.
        eNeverEnds,          ///< That is allowed, but leaves no results.
        eAllScratch,         ///< No buffer is left to compare.
        eExpectedOfMadeUp,   ///< No file can foresee what comes of made-up inputs.
        eWorkgroupsCollide,  ///< `sighting` is a race between a made-up number of workgroups.
        eOrderOfAtomics,     ///< `buffers` could not be compared, as `sighting` shows.
        eSizesDisagree,      ///< `sighting` is a difference. `buffers` may be meant to follow the size.
        eLayoutFollowsSize,  ///< The same, where each subgroup has its own place in `buffers`.
    };
    Kind kind;
    // What it is about, as options name it.
    std::vector<std::string> buffers{};
    std::vector<std::string> members{};
    std::vector<std::string> pushConstants{};
    std::optional<Sighting> sighting{};
    UnsetConstant constant{};
};

struct LeftOut {
    SizeSet sizes;
    std::string reason; ///< A sentence.
};

struct Unreached {
    Place place;
    std::string operation; ///< A subgroup operation there, if it has one.
};

/// What the search went through.
struct Effort {
    std::size_t inputs = 0;   ///< Those that showed something.
    std::size_t setAside = 0; ///< Those that were unsuitable, or showed nothing.
    std::vector<Groups> groups{};
    SizeSet sizes{};
    std::vector<std::string> madeUp{}; ///< The buffers and push constants that the job did not give.
    std::size_t comparedBuffers = 0;
    bool hasMadeUpInputs = false;
    bool outOfBudget = false;
    bool groupsFollowSize = false; ///< The sizes agreed only once each had all the workgroups that it needs.
};

enum class Answer : std::uint8_t { ePassed, eFailed, eUndecided };

struct Verdict {
    Answer answer = Answer::eUndecided;
    // Of the claimed sizes, with full subgroups in index order.
    SizeSet right;
    SizeSet wrong;
    SizeSet undecided;
    std::vector<LeftOut> leftOut;
    std::vector<Trial> sizes;
    std::optional<Doubt> doubt; ///< Set if any size is undecided, or none could run.

    Basis basis = Basis::eNone;
    std::optional<SubgroupSize> reference; ///< The size whose results were taken for the right ones.
    bool comparedWithNothing = false;
    std::vector<SizeSet> agreeing; ///< All the sizes without a fault, claimed or not, by their results.

    std::vector<Variation> variations;
    bool needsFull = false;
    bool assumesLaneOrder = false;
    /// The right sizes that verbs can safely ask for, with full subgroups if those are needed or claimed.
    SizeSet advisable;

    std::vector<Unreached> unreached;  ///< Each line once.
    std::optional<UnsetConstant> gate; ///< With another value of it, some of those would run.
    std::size_t blocks = 0;
    Effort effort;
    std::vector<std::string> needlessWaivers;
};

} // namespace tools::verifier
