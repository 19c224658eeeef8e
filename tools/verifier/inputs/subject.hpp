#pragma once

#include "verifier/job.hpp"

#include <map>
#include <set>

namespace tools::verifier {

struct LeftOut {
    SizeSet sizes;
    std::string reason; ///< Why the subgroup sizes cannot run, as a full sentence.
};

/// An integer or Boolean specialization constant that the user left unset, so that the verifier may vary it.
struct OpenConstant {
    std::string name{};
    std::uint64_t usual = 0; ///< The default, or the first value to try if the default leaves local_size_x at 1.
    bool isFlag = false;
    bool setsWorkgroup = false;         ///< The constant sets local_size_x, which its default leaves at 1.
    std::set<std::uint64_t> compared{}; ///< Values to try, taken from the shader's comparisons with the constant.

    /// Whether the constant's default (an integer 0 or 1) looks like a stand-in that the application will override.
    [[nodiscard]] bool isPlaceholder() const { return !isFlag && (setsWorkgroup || usual <= 1); }
};

/// The shader under test, specialized for each subgroup size and set of constants. The job must outlive it.
class Subject {
public:
    /// Throws sim::Refusal if the simulator cannot run the shader at any subgroup size.
    Subject(const Job& job, sim::Shader shader);

    /// Returns the kernel specialized with the `chosen` constants, or null if the simulator refuses them.
    [[nodiscard]] const sim::Kernel* find(SubgroupSize size, const sim::Specialization& chosen) const;
    /// Returns the kernel with the specialization constants at their initial values.
    [[nodiscard]] const sim::Kernel& kernel(SubgroupSize size) const { return *find(size, {}); }
    /// Returns the shader's bindings and workgroup size, as specialized for the runnable subgroup size nearest to 32.
    [[nodiscard]] const sim::Interface& interface() const { return kernel(sizes_.nearest(32)).interface(); }
    /// The invocations of a workgroup, or 0 if the simulator refuses the constants.
    [[nodiscard]] std::uint64_t invocations(SubgroupSize size, const sim::Specialization& chosen = {}) const;

    /// The subgroup sizes that the shader can run at, whether or not the user asked for them.
    [[nodiscard]] SizeSet sizes() const { return sizes_; }
    /// The subgroup sizes that fit an identical workgroup into a single subgroup, and so run alike.
    [[nodiscard]] SizeSet sizesHoldingWorkgroup() const;
    /// The sizes at which Vulkan can give the shader full subgroups.
    [[nodiscard]] SizeSet fullSizes() const;
    /// The cost of all specializations so far, in the units of tuning::budget.
    [[nodiscard]] std::uint64_t work() const;
    [[nodiscard]] bool has(std::uint32_t opcode) const { return opcodes_.contains(opcode); }

    std::vector<LeftOut> leftOut;
    std::map<std::uint32_t, OpenConstant> constants; ///< The specialization constants that the user left unset, by id.
    bool usesHalves = false;
    bool hasInfinity = false; ///< One of the shader's constants is an infinity.

private:
    void readWords();
    [[nodiscard]] sim::Specialization specializationAt(SubgroupSize size, sim::Specialization chosen) const;

    const Job* job_;
    sim::Shader shader_;
    SizeSet sizes_;
    std::set<std::uint32_t> opcodes_;
    mutable std::map<sim::Specialization, std::variant<sim::Kernel, sim::Refusal>> kernels_;
};

} // namespace tools::verifier
