#pragma once

#include "verifier/inputs/resources.hpp"

/// Generates the shader inputs that the user did not give.
namespace tools::verifier {

/// One generated part of a test input, in the form of the command-line option that would set it: --KIND TARGET=VALUE.
struct Choice {
    enum class Kind : std::uint8_t { eFill, eGroups, eLength, ePushConstant, eMember, eConstant };
    Kind kind;
    std::string target{}; ///< The buffer, member or constant id that is set, or empty if none is named.
    std::string value{};
    std::string name{}; ///< The shader's own name for the buffer, member or constant.
};

/// The settings from which one test input is generated: data patterns, scalar values, constants and workgroup count.
struct Choices {
    std::vector<std::string> fills{};    ///< For each buffer or image, the name of the data pattern that fills it.
    std::vector<std::uint64_t> values{}; ///< The bits of each generated scalar, indexed as Resources::parameters.
    sim::Specialization constants{};     ///< The specialization constants that the fuzzer has changed.
    Groups groups{1, 1, 1};
    bool groupsFollowSize = false; ///< The workgroup count is scaled so that every subgroup size does the same work.

    auto operator<=>(const Choices&) const = default;
    [[nodiscard]] std::uint64_t valueOf(const OpenConstant& constant) const {
        return constants.contains(constant.id) ? constants.at(constant.id) : constant.usual;
    }
    [[nodiscard]] Choice optionFor(const OpenConstant& constant) const;
};

/// A set of generated buffers and scalars (such as push constants), by index in Resources::all and ::parameters.
struct Targets {
    std::set<std::size_t> buffers{};
    std::set<std::size_t> parameters{};

    [[nodiscard]] bool empty() const { return buffers.empty() && parameters.empty(); }
};

/// The initial memory of one test input. The vectors have an entry for each buffer or image, as Resources::all does.
struct Input {
    Choices choices;
    std::vector<SharedBytes> memory{};
    std::vector<sim::Extent> extents{};
    bool isFinite = true; ///< No generated float is an infinity or a NaN.
};

/// For each generated buffer or image that a run overran, by index: the size in bytes or the extent that it needed.
struct Overruns {
    std::map<std::size_t, std::uint64_t> buffers{};
    std::map<std::size_t, sim::ImageReach> images{};
};

/// Generates the initial memory of test inputs for a shader. The constructor's arguments must outlive this object.
class InputMaker {
public:
    InputMaker(const Job& job, const Subject& subject, const Resources& resources)
        : job_(&job), subject_(&subject), resources_(&resources) {}

    /// Resets the settings that the user's options override or that have no effect, so that equal inputs compare equal.
    [[nodiscard]] Choices normalized(Choices choices) const;
    /// Builds an input. The simulator must accept the specialization constants in `choices`.
    [[nodiscard]] Input make(const Choices& choices);
    /// Enlarges the generated buffers and images that a run overran, within memory limits. Returns whether any grew.
    bool grow(Input& input, const Overruns& overruns);
    /// Returns the initial bits of a generated float scalar: a value between 0 and 1, to suit a factor or threshold.
    [[nodiscard]] std::uint64_t usualFloat(const Parameter& parameter) const;

    /// Returns the bit that marks a buffer's or image's data in taint tracking, or 0 if no generated data is read.
    [[nodiscard]] sim::Sources taintOf(std::size_t index) const;
    /// Returns the generated buffers and scalars that have any of these taint bits. By default, returns all of them.
    [[nodiscard]] Targets madeUp(sim::Sources taint = UINT16_MAX) const;
    /// Returns the generated buffers and scalars among `origins`, a set of shader inputs found by data-flow analysis.
    [[nodiscard]] Targets madeUp(const sim::Kernel& kernel, const sim::Origins& origins) const;
    /// Returns the command-line options that reproduce an input.
    [[nodiscard]] std::vector<Choice> describe(const Choices& choices) const;
    [[nodiscard]] std::vector<Choice> describe(const Targets& targets) const;

    std::set<std::size_t> counters; ///< The generated scalars that the shader was seen to write. They start at zero.
    std::uint64_t work = 0;         ///< The cost of generating inputs so far, in units of about a nanosecond.

private:
    [[nodiscard]] std::string normalized(const Resource& resource, const std::string& fill) const;
    [[nodiscard]] std::size_t largestSize(const Choices& choices) const;
    void generate(Input& input, std::size_t index, std::size_t size);

    const Job* job_;
    const Subject* subject_;
    const Resources* resources_;
    /// The last data generated for each buffer index and byte size, cached since most mutations change only one buffer.
    std::map<std::pair<std::size_t, std::size_t>, std::pair<std::string, SharedBytes>> recent_;
};

} // namespace tools::verifier
