#pragma once

#include "memory_map.hpp"

namespace vksg::sim {

/// The registers and the shared memory of one running workgroup. When the workgroup ends, the next one reuses them.
class Workgroup {
public:
    /// The last atomic or volatile access that may be a spin-wait, since its result is used and it changed nothing.
    struct Poll {
        std::uint64_t count = 0; ///< The number of possible spin-wait accesses so far.
        const Access* access = nullptr;
        const Region* region = nullptr;
        std::uint64_t offset = 0;
        const Subgroup* group = nullptr;
        std::uint32_t lane = 0;
    };

    Workgroup(const Launch& launch, const MemoryMap& map, DeviceOrder& device, Checks& checks, Outcome& outcome);
    Workgroup(const Workgroup&) = delete;
    Workgroup& operator=(const Workgroup&) = delete;

    /// The most memory that the registers of one workgroup can take.
    static std::uint64_t registerBytes(const Launch& launch);

    void start(std::uint64_t number);
    /// Runs until the workgroup ends, a subgroup sets `endsTurn`, the time slice ends, or about `stepsLeft` scalar
    /// operations have been executed. Returns the number of scalar operations executed.
    std::uint64_t takeTurn(std::uint64_t stepsLeft);
    /// A hash of the registers, the program counters and the shared memory.
    [[nodiscard]] std::size_t stateHash() const;

    /// Scratch space that one operation may use until it returns.
    Row* spareRows(std::size_t count) {
        if (spare_.size() < count) spare_.resize(count);
        return spare_.data();
    }

    SharedMemory shared;
    Ordering ordering;
    std::vector<Subgroup> subgroups; ///< The subgroups, in the order in which they run.
    Poll poll;
    /// For Outcome::atomicsCompeted: the first invocation to have used a value from each atomic variable.
    std::unordered_map<const std::byte*, std::uint32_t> atomicUsers;
    std::uint64_t steps = 0;        ///< The scalar operations that count towards Dispatch::stepLimit.
    std::uint32_t pausedRounds = 0; ///< The number of scheduler rounds for which the workgroup is still paused.
    bool isDone = false;
    bool endsTurn = false;
    bool usedCounter = false; ///< Whether the workgroup has used the result of an atomic addition to a buffer.

private:
    void delayLastSubgroup();

    std::uint32_t delayTurns_ = 0; ///< How many more times the scheduler skips the last subgroup.
    std::size_t rowCount_;
    ZeroedArray<Row> rows_;
    ZeroedArray<Undefined> causes_;
    std::vector<Row> spare_;
};

} // namespace vksg::sim
