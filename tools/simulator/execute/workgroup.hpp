#pragma once

#include "memory_map.hpp"

namespace vksg::sim {

/// The registers and the shared memory of one live workgroup. When the workgroup ends, the next one reuses them.
class Workgroup {
public:
    /// The latest atomic or volatile access whose result the workgroup used, and which changed nothing.
    struct Poll {
        std::uint64_t count = 0; ///< How many such accesses there have been.
        const Access* access = nullptr;
        const Region* region = nullptr;
        std::uint64_t offset = 0;
        const Subgroup* group = nullptr;
        std::uint32_t lane = 0;
    };

    Workgroup(const Launch& launch, const MemoryMap& map, DeviceOrder& device, Checks& checks, Outcome& outcome,
              std::uint8_t* blocksRun);
    Workgroup(const Workgroup&) = delete;
    Workgroup& operator=(const Workgroup&) = delete;

    /// The most memory that the registers of one workgroup can take.
    static std::uint64_t registerBytes(const Launch& launch);

    void start(std::uint64_t number);
    /// Runs until the workgroup ends, a subgroup sets `endsTurn`, or about `stepsLeft` steps are taken. It also returns
    /// from time to time, so that others can run. Returns the steps taken.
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
    std::vector<Subgroup> subgroups; ///< In the order in which they run.
    Poll poll;
    /// For Outcome::atomicsCompeted: the first invocation to have used a value from each atomic variable.
    std::unordered_map<const std::byte*, std::uint32_t> atomicUsers;
    std::uint64_t steps = 0;        ///< The steps that count towards Dispatch::stepLimit.
    std::uint32_t pausedRounds = 0; ///< How many rounds of the schedule the workgroup still sits out.
    bool isDone = false;
    bool endsTurn = false;
    bool tookIndex = false; ///< Whether it has used the result of an atomic addition to a buffer.

private:
    void holdBackLastSubgroup();

    std::uint32_t heldBackTurns_ = 0; ///< How many more turns the last subgroup sits out while others can run.
    std::size_t rowCount_;
    ZeroedArray<Row> rows_;
    ZeroedArray<Undefined> causes_;
    std::vector<Row> spare_;
};

} // namespace vksg::sim
