#pragma once

#include "verifier/job.hpp"

namespace tools::verifier {

struct LeftOut {
    SizeSet sizes;
    std::string reason; ///< Why the shader cannot run at the subgroup sizes in `sizes`, as a full sentence.
};

/// An integer or Boolean specialization constant that the user left unset, so that the verifier may vary it.
struct OpenConstant {
    std::uint32_t id = 0;
    std::string name{};
    std::uint64_t usual = 0; ///< The value to try first: the default, or 128 if that would leave local_size_x at 1.
    bool isFlag = false;
    bool setsWorkgroup = false;         ///< The constant sets local_size_x, which its default leaves at 1.
    std::set<std::uint64_t> compared{}; ///< Values to try, taken from the shader's comparisons with the constant.

    /// Whether the constant's default (an integer 0 or 1) looks like a stand-in that the application will override.
    [[nodiscard]] bool isPlaceholder() const { return !isFlag && (setsWorkgroup || usual <= 1); }
};

/// The shader under test, with a cache of its specializations. The Job must outlive the Subject.
class Subject {
public:
    /// Throws sim::Refusal if the simulator cannot run the shader at any subgroup size.
    Subject(const Job& job, sim::Shader shader);

    /// Returns the shader, prepared for simulation with the `chosen` constants, or null if the simulator refuses them.
    [[nodiscard]] const sim::Kernel* find(SubgroupSize size, const sim::Specialization& chosen) const;
    /// Returns the shader, prepared for simulation with no specialization constant changed by the fuzzer.
    [[nodiscard]] const sim::Kernel& kernel(SubgroupSize size) const { return *find(size, {}); }
    /// Returns the shader's bindings and workgroup size, as specialized for the usable subgroup size nearest to 32.
    [[nodiscard]] const sim::Interface& interface() const { return kernel(usualSize()).interface(); }
    [[nodiscard]] const sim::Survey& survey() const { return kernel(usualSize()).survey(); }
    /// The number of invocations in a workgroup, or 0 if the simulator refuses the `chosen` specialization constants.
    [[nodiscard]] std::uint32_t invocations(SubgroupSize size, const sim::Specialization& chosen = {}) const;
    /// The number of invocations in a dispatch of `groups` workgroups, at the usable subgroup size nearest to 32.
    [[nodiscard]] std::uint64_t invocations(const sim::Specialization& chosen = {}, Groups groups = {1, 1, 1}) const {
        return std::uint64_t{invocations(usualSize(), chosen)} * groups[0] * groups[1] * groups[2];
    }

    /// The subgroup sizes that the shader can run at, whether or not the user asked for them.
    [[nodiscard]] SizeSet sizes() const { return sizes_; }
    [[nodiscard]] SubgroupSize usualSize() const { return sizes_.nearest(32); }
    /// The subgroup sizes that hold the whole workgroup, provided the workgroup is as large as at the largest size.
    [[nodiscard]] SizeSet sizesWithOneSubgroup() const;
    /// The subgroup sizes that divide local_size_x, as Vulkan requires for full subgroups.
    [[nodiscard]] SizeSet fullSizes() const;
    /// The estimated cost of specializing the shader so far, in units of about a nanosecond.
    [[nodiscard]] std::uint64_t work() const {
        return kernels_.size() * job_->module.words().size() * tuning::workPerDecodedWord;
    }

    std::vector<LeftOut> leftOut;
    std::map<std::uint32_t, OpenConstant> constants; ///< The specialization constants that the user left unset, by id.
    std::set<std::uint32_t> opcodes;
    bool usesHalves = false;
    bool expectsInfinity = false; ///< The shader has an infinite constant, or calls isinf().

private:
    void readWords();
    [[nodiscard]] sim::Specialization specializationAt(SubgroupSize size, sim::Specialization chosen) const;

    const Job* job_;
    sim::Shader shader_;
    SizeSet sizes_;
    mutable std::map<sim::Specialization, std::variant<sim::Kernel, sim::Refusal>> kernels_;
};

} // namespace tools::verifier
