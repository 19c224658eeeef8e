#pragma once

#include "verifier/inputs/resources.hpp"

/// Generates the shader inputs that the user did not give.
namespace tools::verifier {

/// One generated part of an input, in the form of the command-line option that would set it.
struct Choice {
    enum class Kind : std::uint8_t { eFill, eGroups, eLength, ePushConstant, eMember, eConstant };
    Kind kind;
    std::string target{}; ///< What the option names before its "=", if anything.
    std::string value{};
    std::string name{}; ///< The shader's own name for the buffer, member or constant.
};

/// The settings from which one test input is generated: data patterns, scalar values, constants and workgroup count.
struct Choices {
    std::vector<std::string> fills{};    ///< The name of each resource's data pattern, as patternOf() parses it.
    std::vector<std::uint64_t> values{}; ///< The bits of each generated scalar, indexed as Resources::parameters.
    sim::Specialization constants{};     ///< The specialization constants that the search has changed.
    Groups groups{1, 1, 1};
    bool groupsFollowSize = false; ///< The workgroup count is scaled so that every subgroup size does the same work.

    auto operator<=>(const Choices&) const = default;
    [[nodiscard]] std::uint64_t valueOf(const OpenConstant& constant) const {
        return constants.contains(constant.id) ? constants.at(constant.id) : constant.usual;
    }
    [[nodiscard]] Choice optionFor(const OpenConstant& constant) const;
};

/// A selection of the generated parts of an input, by their indices in Resources.
struct Targets {
    std::set<std::size_t> buffers{};
    std::set<std::size_t> parameters{};

    [[nodiscard]] bool empty() const { return buffers.empty() && parameters.empty(); }
};

/// The initial memory for all runs of one input. The vectors are indexed by resource.
struct Input {
    Choices choices;
    std::vector<SharedBytes> memory{};
    std::vector<sim::Extent> extents{};
    bool isFinite = true; ///< No made-up float is an infinity or a NaN.
};

/// How far a run reached past the end of made-up buffers (in bytes) and images, by resource.
struct Overruns {
    std::map<std::size_t, std::uint64_t> buffers{};
    std::map<std::size_t, sim::ImageReach> images{};
};

/// Builds the initial memory of a run from a Choices value. The constructor's arguments must outlive it.
class InputMaker {
public:
    InputMaker(const Job& job, const Subject& subject, const Resources& resources)
        : job_(&job), subject_(&subject), resources_(&resources) {}

    /// Overwrites the choices that the user fixed or that have no effect, so that equal inputs have equal Choices.
    [[nodiscard]] Choices normalized(Choices choices) const;
    /// Builds an input. The simulator must accept the specialization constants in `choices`.
    [[nodiscard]] Input make(const Choices& choices);
    /// Enlarges the made-up resources that a run reached past, as far as the limits allow. Returns whether any grew.
    bool grow(Input& input, const Overruns& overruns);
    /// Returns the initial bits of a generated float scalar: a value between 0 and 1, to suit a factor or threshold.
    [[nodiscard]] std::uint64_t usualFloat(const Parameter& parameter) const;

    /// Returns a resource's taint bit, or 0 if nothing in it is generated. Resources from index 15 on share one bit.
    [[nodiscard]] sim::Sources taintOf(std::size_t index) const;
    /// Returns the generated buffers and parameters that have these taint bits, which by default are all of them.
    [[nodiscard]] Targets madeUp(sim::Sources taint = UINT16_MAX) const;
    /// Returns the generated parts of the input that `origins`, a result of the kernel's data-flow analysis, names.
    [[nodiscard]] Targets madeUp(const sim::Kernel& kernel, const sim::Origins& origins) const;
    /// Returns the command-line options that reproduce an input.
    [[nodiscard]] std::vector<Choice> describe(const Choices& choices) const;
    [[nodiscard]] std::vector<Choice> describe(const Targets& targets) const;

    std::set<std::size_t> counters; ///< The parameters that the shader has written, which then always start at zero.
    std::uint64_t work = 0;         ///< The cost of all inputs so far, in the units of tuning::budget.

private:
    [[nodiscard]] std::string normalized(const Resource& resource, const std::string& fill) const;
    [[nodiscard]] std::size_t largestSize(const Choices& choices) const;
    void generate(Input& input, std::size_t index, std::size_t size);

    const Job* job_;
    const Subject* subject_;
    const Resources* resources_;
    /// Caches the last data generated for each resource and byte size, since most inputs change only one resource.
    std::map<std::pair<std::size_t, std::size_t>, std::pair<std::string, SharedBytes>> recent_;
};

} // namespace tools::verifier
