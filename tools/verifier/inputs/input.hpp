#pragma once

#include "verifier/inputs/resources.hpp"

/// Generates the shader inputs that the user did not give.
namespace tools::verifier {

/// The settings from which one test input is generated: data patterns, scalar values, constants and workgroup count.
struct Choices {
    std::vector<std::string> fills{};    ///< The name of each resource's data pattern, as patternOf() parses it.
    std::vector<std::uint64_t> values{}; ///< The bits of each generated scalar, indexed as Resources::parameters.
    sim::Specialization constants{};     ///< The specialization constants that the search has changed.
    Groups groups{1, 1, 1};
    /// Whether to scale the workgroup count with the subgroup size, so that every size does the same work.
    bool groupsFollowSize = false;

    auto operator<=>(const Choices&) const = default;
};

/// One generated part of an input, in the form of the command-line option that would set it.
struct Choice {
    enum class Kind : std::uint8_t { eFill, eGroups, eLength, ePushConstant, eMember, eConstant };
    Kind kind;
    std::string target{}; ///< What the option names before its "=", if anything.
    std::string value{};
    std::string name{}; ///< The shader's own name for the buffer, member or constant.
};

/// A selection of the generated parts of an input, such as buffers and scalar parameters, by index.
struct Targets {
    std::set<std::size_t> buffers{};
    std::set<std::size_t> parameters{};

    [[nodiscard]] bool empty() const { return buffers.empty() && parameters.empty(); }
};

/// The initial memory for all runs of one input. The vectors are indexed by resource.
struct Input {
    Choices choices;
    std::vector<SharedBytes> memory{};
    std::vector<sim::Sources> sources{}; ///< Each resource's taint bit, or 0 if nothing in it is generated.
    std::vector<sim::Extent> extents{};
    bool isFinite = true; ///< No made-up float is an infinity or a NaN.
};

/// Builds the initial memory of a run from a Choices value. The constructor's arguments must outlive it.
class InputMaker {
public:
    InputMaker(const Job& job, const Subject& subject, const Resources& resources)
        : job_(&job), subject_(&subject), resources_(&resources) {}

    /// Normalizes choices that the user fixed or that have no effect, so that equal inputs have equal Choices.
    [[nodiscard]] Choices settled(Choices choices) const;
    /// Builds an input. The simulator must accept the specialization constants in `choices`.
    [[nodiscard]] Input make(const Choices& choices);
    /// Enlarges the made-up resources that a run reached past, as far as the limits allow. Returns whether any grew.
    bool grow(Input& input, const std::map<std::size_t, std::uint64_t>& neededBytes,
              const std::map<std::size_t, sim::ImageReach>& reaches);
    /// Marks a scalar that the shader writes as a counter, so that it starts at zero in all later inputs.
    void markCounter(std::size_t parameter) { counters_.insert(parameter); }

    /// Returns the generated buffers and parameters that have these taint bits.
    [[nodiscard]] Targets targetsOf(sim::Sources sources) const;
    /// Returns the generated parts of the input that `origins`, a result of the kernel's data-flow analysis, names.
    [[nodiscard]] Targets targetsOf(const sim::Kernel& kernel, const sim::Origins& origins) const;
    /// Returns the command-line options that reproduce an input.
    [[nodiscard]] std::vector<Choice> describe(const Choices& choices) const;
    [[nodiscard]] std::vector<Choice> describe(const Targets& targets) const;
    /// Returns the initial bits of a generated float scalar: a value between 0 and 1, to suit a factor or threshold.
    [[nodiscard]] std::uint64_t usualFloat(std::size_t parameter) const;
    [[nodiscard]] std::uint64_t work() const { return work_; }

private:
    [[nodiscard]] std::string settledFill(const Resource& resource, const std::string& fill) const;
    [[nodiscard]] std::uint64_t workgroupOf(const Choices& choices) const;
    [[nodiscard]] std::size_t largestSize(const Choices& choices) const;
    [[nodiscard]] std::size_t firstSize(std::size_t index, const Choices& choices) const;
    [[nodiscard]] Choice choiceOf(std::size_t parameter, std::uint64_t bits) const;
    void addTargets(std::size_t index, const sim::Origin& origin, Targets& targets) const;
    void describeValues(const Choices& choices, std::vector<Choice>& all) const;
    void generate(Input& input, std::size_t index, std::size_t size);
    void fillData(Bytes& bytes, std::size_t index, const Pattern& pattern, Slot slot) const;

    const Job* job_;
    const Subject* subject_;
    const Resources* resources_;
    std::set<std::size_t> counters_;
    /// Caches the last data generated for each resource and byte size, since most inputs change only one resource.
    std::map<std::pair<std::size_t, std::size_t>, std::pair<std::string, SharedBytes>> recent_;
    std::uint64_t work_ = 0;
};

} // namespace tools::verifier
