#pragma once

#include "../checks/faults.hpp"
#include "../checks/races.hpp"
#include "../checks/steering.hpp"
#include "memory_map.hpp"

namespace vksg::sim {

/// One attempt at a dispatch, under one behaviour. Its members are the handlers' and the checks' to use.
class Run {
public:
    /// `earlyReads` is what an earlier attempt found. With `stampsAll`, it never lacks stamps.
    Run(const Program& decoded, const Dispatch& work, const Behaviour& device, std::vector<Races::EarlyRead> earlyReads,
        bool stampsAll);
    Run(const Run&) = delete;
    Run& operator=(const Run&) = delete;

    /// Stops early if it lacks stamps.
    void execute();
    /// But for Outcome::written.
    Outcome takeOutcome();

    /// "invocation 40 (subgroup 1, lane 8)"
    [[nodiscard]] std::string invocationAt(const Subgroup& group, std::uint32_t lane) const;
    /// The same, with its workgroup.
    [[nodiscard]] std::string who(const Subgroup& group, std::uint32_t lane) const;
    [[nodiscard]] std::string workgroupName() const;

    /// Whether the dispatch has so many invocations that it will likely touch most of that many scalars.
    [[nodiscard]] bool isLikelyToFill(std::uint64_t scalars) const;

    /// Memory for one operation's own use.
    Row* spareRows(std::size_t count) {
        if (spare_.size() < count) spare_.resize(count);
        return spare_.data();
    }

    const Program* program;
    const Dispatch* dispatch;
    Behaviour behaviour;
    std::vector<std::uint32_t> invocations; ///< The gl_LocalInvocationIndex in each lane of each subgroup.
    std::uint32_t subgroupCount;
    std::vector<Subgroup> subgroups;      ///< By turn.
    std::vector<std::uint32_t> laneTurns; ///< The order in which lanes get to an atomic.
    std::array<std::uint32_t, 3> workgroup{};
    std::uint64_t workgroupSteps = 0;
    std::shared_ptr<MemoryMap> memory;

    Faults faults;
    Ordering ordering;
    Races races;
    Steering steering;
    std::vector<std::uint8_t> isContended; ///< By site. See History.
    bool lacksStamps = false;

    Outcome outcome;
    std::vector<std::uint8_t> blocksRun;
    /// Until atomics have competed: the invocation that took a value from each atomic in this workgroup.
    std::unordered_map<const std::byte*, std::uint32_t> atomicTakers;

private:
    void startWorkgroup();
    void runWorkgroup();
    void checkPace() const;
    void reportEndless();

    ZeroedArray<Row> rows_;
    ZeroedArray<Marks> marks_;
    std::vector<Row> spare_;
    std::uint64_t workgroupsDone_ = 0;
};

} // namespace vksg::sim
