#pragma once

#include "verifier/verdict.hpp"

#include <map>
#include <set>

namespace tools::verifier {

/// The shader of a job, specialized for each size that it can be given. It refers to the job.
class Subject {
public:
    /// Throws sim::Refusal if the simulator takes it at no size.
    explicit Subject(const Job& job);

    /// Those that can run, claimed or not.
    [[nodiscard]] SizeSet sizes() const { return sizes_; }
    [[nodiscard]] const std::vector<LeftOut>& leftOut() const { return leftOut_; }

    [[nodiscard]] const sim::Kernel& kernel(std::uint32_t size) const { return kernels_.at(size); }
    [[nodiscard]] const sim::Interface& interface(std::uint32_t size) const { return kernel(size).interface(); }
    /// At the size nearest to 32.
    [[nodiscard]] const sim::Interface& interface() const { return interface(typicalSize_); }
    [[nodiscard]] std::uint64_t invocations(std::uint32_t size) const;
    [[nodiscard]] std::uint64_t invocations() const { return invocations(typicalSize_); }

    /// The sizes that hold one and the same workgroup whole, and so run alike.
    [[nodiscard]] SizeSet sizesHoldingWorkgroup() const;
    /// Those at which Vulkan can give it full subgroups.
    [[nodiscard]] SizeSet fullSizes() const;

    /// The specialization constants that the job leaves at their defaults.
    [[nodiscard]] std::vector<vksg::SpecConstant> unsetConstants() const;
    [[nodiscard]] std::string nameOfConstant(std::uint32_t id) const;
    /// Empty if the simulator refuses that value.
    [[nodiscard]] std::optional<sim::Kernel> withConstant(std::uint32_t size, std::uint32_t id,
                                                          std::uint64_t bits) const;

    [[nodiscard]] std::uint32_t spirvVersion() const { return job_->module.words()[1]; }
    [[nodiscard]] bool usesHalves() const { return usesHalves_; }
    /// It tests for an infinity or has one among its constants.
    [[nodiscard]] bool expectsInfinities() const;
    [[nodiscard]] bool asksForLengths() const;

    /// It has an atomic operation that would leave a zero as it is.
    [[nodiscard]] bool lowersAtomically() const;

private:
    [[nodiscard]] sim::Specialization constantsAt(std::uint32_t size) const;
    void specialize();
    void readWords();

    const Job* job_;
    sim::Shader shader_;
    std::map<std::uint32_t, sim::Kernel> kernels_;
    SizeSet sizes_;
    std::uint32_t typicalSize_ = 32;
    std::vector<LeftOut> leftOut_;
    std::set<std::uint32_t> opcodes_;
    bool usesHalves_ = false;
    bool hasInfinity_ = false;
    std::map<std::uint32_t, std::string> constantNames_;
};

} // namespace tools::verifier
