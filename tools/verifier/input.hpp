#pragma once

#include "verifier/resources.hpp"

/// Making up what the job leaves open.
namespace tools::verifier {

struct Recipe {
    Fill fill;
    Groups groups{1, 1, 1};
    std::vector<std::uint64_t> values{}; ///< Of the parameters.
    bool patient = false;                ///< A run may take all the steps that the job allows.
    bool standsForSeveral = false;       ///< It has one workgroup only to save time: other recipes have several.
};

/// The memory that every run of one recipe starts from.
struct Input {
    Recipe recipe;
    std::vector<SharedBytes> memory{};   ///< In step with the resources.
    std::vector<sim::Sources> sources{}; ///< The same. They are 0 for a resource in which nothing is made up.
    std::vector<sim::Extent> extents{};  ///< The same, for those that are pictures.
};

/// It refers to its arguments.
class InputMaker {
public:
    InputMaker(const Job& job, const Subject& subject, const Resources& resources)
        : job_(&job), subject_(&subject), resources_(&resources) {}

    [[nodiscard]] Input make(const Recipe& recipe) const;

    /// Enlarges the made-up resources that need more bytes than they have, up to a limit. Says whether any grew.
    bool grow(Input& input, const std::map<std::size_t, std::uint64_t>& neededBytes) const;
    /// The same for images that accesses reached past. That is no fault, so one that cannot grow stays as it is.
    bool grow(Input& input, const std::map<std::size_t, sim::ImageReach>& reaches) const;

    [[nodiscard]] bool canGrow(const Recipe& recipe, const std::map<std::size_t, std::uint64_t>& neededBytes) const;

    [[nodiscard]] MadeUp describe(const Recipe& recipe) const;

    /// The invocations of a dispatch.
    [[nodiscard]] std::uint64_t invocations(const Groups& groups) const;

private:
    [[nodiscard]] std::size_t firstSize(const Resource& resource, const Recipe& recipe) const;
    [[nodiscard]] sim::Extent firstExtent(const Resource& resource, const Recipe& recipe) const;
    [[nodiscard]] std::size_t largestSize(const Recipe& recipe) const;
    [[nodiscard]] SharedBytes generate(std::size_t index, const Recipe& recipe, std::size_t size) const;
    void fillData(Bytes& bytes, std::size_t index, const Fill& fill) const;
    void fillMembers(Bytes& bytes, std::size_t index, const Recipe& recipe) const;

    const Job* job_;
    const Subject* subject_;
    const Resources* resources_;
};

std::uint64_t hashOf(const Bytes& bytes);

/// Equal for inputs that no run could tell apart.
std::uint64_t fingerprint(const Input& input, const Resources& resources);

} // namespace tools::verifier
