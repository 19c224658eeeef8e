#pragma once

#include "../checks/history.hpp"
#include "../checks/stored_marks.hpp"
#include "../program.hpp"
#include "backup.hpp"

namespace vksg::sim {

/// Bytes that the dispatch may write, with what the checks know of them. Regions that overlap share one.
struct Memory {
    /// What the shader may do to some bytes.
    struct Use {
        std::span<std::byte> bytes;
        Storage storage = Storage::eBuffer;
        std::uint32_t granule = 8; ///< A power of two that divides the size and the offset of every access.
        bool isRead = false;
        bool isWritten = false;
        bool isZeroed = false;          ///< Of shared memory.
        const Format* format = nullptr; ///< Of an image.
    };

    Memory(const Use& use, Timeline& timeline, std::uint32_t id);

    std::span<std::byte> bytes;
    Storage storage;
    bool isRead;
    const Format* format;
    History history;
    StoredMarks marks;
    Backup backup;
};

/// All the memory of one run, and the ways to it.
class MemoryMap {
public:
    MemoryMap(const Program& program, const Dispatch& dispatch, std::uint32_t subgroups, std::uint32_t lanes);
    MemoryMap(const MemoryMap&) = delete;
    MemoryMap& operator=(const MemoryMap&) = delete;

    /// The region of a variable that is no array of descriptors. It is empty if nothing is bound.
    [[nodiscard]] const Region& region(std::size_t variable) const { return variables_[variable].first; }
    /// Null if there is no such variable or element.
    [[nodiscard]] const Region* region(std::size_t variable, std::uint32_t element) const;
    /// The last range that starts at or before an address, if any does, and how far past its start the address is.
    [[nodiscard]] std::pair<const Region*, std::uint64_t> atAddress(std::uint64_t address) const;
    /// Its index in Dispatch::addresses.
    [[nodiscard]] std::size_t addressRangeOf(const Region& region) const;

    void startWorkgroup();
    /// After a barrier that covers shared memory.
    void settleShared();
    /// Puts back all that a second attempt could read.
    void restore() const;
    [[nodiscard]] Written writtenAt(const std::byte* place) const;

private:
    struct Descriptors {
        Region first;
        std::map<std::uint32_t, Region> others;
    };
    struct Claim {
        Memory::Use use;
        Region* region;
    };

    void bindVariable(const Program& program, const Dispatch& dispatch, std::size_t index, std::vector<Claim>& claims);
    void bindAddresses(const Program& program, const Dispatch& dispatch, std::vector<Claim>& claims);
    void merge(std::vector<Claim> claims);

    std::vector<std::byte> shared_;
    std::vector<std::byte> pushConstants_;
    std::vector<Descriptors> variables_;
    std::vector<Region> addressable_;                              ///< In the order of their addresses.
    std::vector<std::pair<std::uint64_t, std::size_t>> addresses_; ///< Of each, with its index in the dispatch.
    Timeline sharedTimeline_;
    Timeline deviceTimeline_;
    std::deque<Memory> memories_; ///< In the order of their places in the host's memory.
    std::vector<Memory*> sharedMemories_;
};

} // namespace vksg::sim
