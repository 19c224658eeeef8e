#pragma once

#include "verifier/inputs/resources.hpp"

/// The first part of the verifier, which makes up what the job leaves open.
namespace tools::verifier {

/// The independent choices that make one input.
struct Choices {
    std::vector<std::string> fills{};    ///< By resource: a pattern and a length, as patternOf() reads them.
    std::vector<std::uint64_t> values{}; ///< By parameter: the bits of its value.
    sim::Specialization constants{};     ///< The open constants that do not have their usual values.
    Groups groups{1, 1, 1};
    bool groupsFollowSize = false; ///< Each size gets as many times `groups` as give it the subgroups of the narrowest.

    auto operator<=>(const Choices&) const = default;
};

/// One choice as a user would give it.
struct Choice {
    enum class Kind : std::uint8_t { eFill, eGroups, eLength, ePushConstant, eMember, eConstant };
    Kind kind;
    std::string target{}; ///< What the option names before its "=", if anything.
    std::string value{};
    std::string name{}; ///< What the shader calls the target.
};

/// Some of the things that are made up, by their indices.
struct Targets {
    std::set<std::size_t> buffers{};
    std::set<std::size_t> parameters{};

    [[nodiscard]] bool empty() const { return buffers.empty() && parameters.empty(); }
};

/// The memory that every run of one set of choices starts from. Its lists are by resource.
struct Input {
    Choices choices;
    std::vector<SharedBytes> memory{};
    std::vector<sim::Sources> sources{}; ///< The taint bit of each resource in which something is made up, or else 0.
    std::vector<sim::Extent> extents{};
    bool isFinite = true; ///< No made-up float is an infinity or a NaN.
};

/// Turns choices into memory. It refers to its arguments.
class InputMaker {
public:
    InputMaker(const Job& job, const Subject& subject, const Resources& resources)
        : job_(&job), subject_(&subject), resources_(&resources) {}

    /// Overrules the choices that the job fixes or that make no difference, so that equal inputs have equal choices.
    [[nodiscard]] Choices settled(Choices choices) const;
    /// The constants must be ones that the simulator takes.
    [[nodiscard]] Input make(const Choices& choices);
    /// Enlarges the made-up resources that a run reached past, as far as the limits allow. Returns whether any grew.
    bool grow(Input& input, const std::map<std::size_t, std::uint64_t>& neededBytes,
              const std::map<std::size_t, sim::ImageReach>& reaches);
    /// Takes a parameter that the shader writes for a counter, which starts at zero in all later inputs.
    void markCounter(std::size_t parameter) { counters_.insert(parameter); }

    /// The made-up things that have these taint bits.
    [[nodiscard]] Targets targetsOf(sim::Sources sources) const;
    /// The made-up things that these origins of a kernel's values stand for.
    [[nodiscard]] Targets targetsOf(const sim::Kernel& kernel, const sim::Origins& origins) const;
    /// The options that give an input again.
    [[nodiscard]] std::vector<Choice> describe(const Choices& choices) const;
    [[nodiscard]] std::vector<Choice> describe(const Targets& targets) const;
    /// The value of a float parameter until the search changes it: a fraction, which suits a factor or a threshold.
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
    /// The data last made for each resource and size, with its fill, since most inputs change only one resource.
    std::map<std::pair<std::size_t, std::size_t>, std::pair<std::string, SharedBytes>> recent_;
    std::uint64_t work_ = 0;
};

} // namespace tools::verifier
