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
    /// Runs the workgroup until it ends, yields to other workgroups, uses up its time slice, or has executed about
    /// `stepsLeft` scalar operations. Returns the number of scalar operations executed.
    std::uint64_t takeTurn(std::uint64_t stepsLeft);
    /// A hash of the registers, the program counters and the shared memory.
    [[nodiscard]] std::size_t stateHash() const;

    /// Returns scratch memory for saving registers, which the running operation may use until it returns.
    Row* spareRows(std::size_t count) {
        if (spare_.size() < count) spare_.resize(count);
        return spare_.data();
    }

    SharedMemory shared;
    Ordering ordering;
    std::vector<Subgroup> subgroups; ///< The subgroups, in the order in which they run.
    Poll poll;
    /// The first invocation that used the result of an atomic at each address, kept to detect a second such invocation.
    std::unordered_map<const std::byte*, std::uint32_t> atomicUsers;
    std::uint64_t steps = 0; ///< The scalar operations executed so far, which are limited to catch endless loops.
    std::uint32_t pausedRounds = 0; ///< The number of scheduler rounds for which the workgroup is still paused.
    bool isDone = false;
    bool endsTurn = false;
    bool usedCounter = false; ///< Whether the workgroup has used the result of an atomic addition to a buffer.

private:
    void delayLastSubgroup();

    std::uint32_t delayTurns_ = 0; ///< How many more time slices the last subgroup misses, to expose missing barriers.
    std::size_t rowCount_;
    ZeroedArray<Row> rows_;
    ZeroedArray<Undefined> causes_;
    std::vector<Row> spare_;
};

} // namespace vksg::sim
