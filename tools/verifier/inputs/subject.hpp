#pragma once

#include "verifier/job.hpp"

#include <map>
#include <set>

namespace tools::verifier {

struct LeftOut {
    SizeSet sizes;
    std::string reason; ///< A sentence.
};

/// An integer or Boolean specialization constant that the job does not give.
struct OpenConstant {
    std::string name{};
    std::uint64_t usual = 0; ///< The default, or the first value to try if the default leaves local_size_x at 1.
    bool isFlag = false;
    bool setsWorkgroup = false;         ///< The default leaves local_size_x at 1.
    std::set<std::uint64_t> compared{}; ///< The literals that the shader compares the constant with.

    /// Whether a program is unlikely to keep the default.
    [[nodiscard]] bool isPlaceholder() const { return !isFlag && (setsWorkgroup || usual <= 1); }
};

/// The shader of a job, specialized for each size and each choice of constants. It refers to the job.
class Subject {
public:
    /// Throws sim::Refusal if the simulator takes the shader at no size.
    Subject(const Job& job, sim::Shader shader);

    /// The kernel with the `chosen` values for open constants, or null if the simulator refuses those.
    [[nodiscard]] const sim::Kernel* find(SubgroupSize size, const sim::Specialization& chosen) const;
    /// The kernel with the usual constants.
    [[nodiscard]] const sim::Kernel& kernel(SubgroupSize size) const { return *find(size, {}); }
    /// The interface at the size nearest to 32.
    [[nodiscard]] const sim::Interface& interface() const { return kernel(sizes_.nearest(32)).interface(); }
    /// The invocations of a workgroup, or 0 if the simulator refuses the constants.
    [[nodiscard]] std::uint64_t invocations(SubgroupSize size, const sim::Specialization& chosen = {}) const;

    /// The sizes that can run, claimed or not.
    [[nodiscard]] SizeSet sizes() const { return sizes_; }
    /// The sizes at which one and the same workgroup is a single subgroup, so that they run alike.
    [[nodiscard]] SizeSet sizesHoldingWorkgroup() const;
    /// The sizes at which Vulkan can give the shader full subgroups.
    [[nodiscard]] SizeSet fullSizes() const;
    /// The work of all the specializations so far.
    [[nodiscard]] std::uint64_t work() const;
    [[nodiscard]] bool has(std::uint32_t opcode) const { return opcodes_.contains(opcode); }

    std::vector<LeftOut> leftOut;
    std::map<std::uint32_t, OpenConstant> constants; ///< By id.
    bool usesHalves = false;
    bool hasInfinity = false; ///< Among its constants.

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
