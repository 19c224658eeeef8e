#pragma once

#include "faults.hpp"
#include "ordering.hpp"

namespace vksg::sim {

/// Memory that a pointer can reach.
struct Region {
    std::span<std::byte> memory;
    bool watched = false; ///< Whether anything in the dispatch can write it.
    bool shared = false;
    bool zeroed = false;
    std::uint64_t address = 0; ///< For buffer device addresses.
};

/// One dispatch under one behaviour. Its members are the handlers' to use.
class Run {
public:
    Run(const Program& decoded, const Dispatch& work, const Behaviour& device);
    Run(const Run&) = delete;
    Run& operator=(const Run&) = delete;

    Outcome execute();

    /// "invocation 40 (lane 8 of subgroup 1)", by position among the lanes of the workgroup.
    [[nodiscard]] std::string invocationAt(std::uint32_t position) const;
    /// The same, with its workgroup.
    [[nodiscard]] std::string who(const Subgroup& group, std::size_t lane) const;

    const Program* program;
    const Dispatch* dispatch;
    Behaviour behaviour;
    std::vector<std::uint32_t> invocations; ///< The gl_LocalInvocationIndex at each position.
    std::uint32_t subgroupCount;
    std::array<std::uint32_t, 3> workgroup{};
    std::vector<std::vector<Region>> regions; ///< By variable and descriptor.
    std::vector<Region> addressable;          ///< By address.
    std::shared_ptr<Shadow> shadow = std::make_shared<Shadow>();
    Ordering ordering;
    Faults faults;
    Outcome outcome;
    /// Until atomics have competed: the position that took a value from each atomic in this workgroup.
    std::unordered_map<const std::byte*, std::uint32_t> atomicTakers;

private:
    void bindMemory();
    void runWorkgroup();
    void checkPace() const;
    void passBarrier();
    void reportEndless();
    [[nodiscard]] std::string workgroupName() const;

    std::vector<std::byte> sharedMemory_;
    std::vector<std::byte> pushConstants_;
    std::vector<Cell> registers_;
    std::vector<Subgroup> subgroups_;
    std::uint64_t totalSteps_ = 0;
    std::uint64_t workgroupsDone_ = 0;
};

} // namespace vksg::sim
