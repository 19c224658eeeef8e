#pragma once

#include "../checks/history.hpp"
#include "../checks/shadow_memory.hpp"
#include "backup.hpp"

namespace vksg::sim {

/// Writable memory, with what the checks record about its accesses and values. Overlapping bindings share one Memory.
struct Memory {
    /// How the shader accesses the bytes of one binding or shared variable.
    struct Use {
        Region* region;        ///< The binding or shared variable that is described.
        std::uint32_t granule; ///< A power of two that divides the size and the offset of every access.
        bool isRead;
        bool isWritten;
        Storage storage = region->image != nullptr ? Storage::eImage : Storage::eBuffer;
        bool isZeroed = false; ///< Whether shared memory starts as zeros.
        std::span<std::byte> bytes = region->bytes;
        const Format* format = region->image != nullptr ? region->image->format : nullptr;
    };

    Memory(const Use& use, Timeline& timeline, std::uint32_t id);

    std::span<std::byte> bytes;
    Storage storage;
    const Format* format;
    History history;
    StoredUndefined undefined;
    StoredTraces traces;
    Backup backup;
};

/// Maps the shader's variables and device addresses to the buffers, images and push constants of one run.
class MemoryMap {
public:
    MemoryMap(const Launch& launch, std::uint64_t liveWorkgroups);
    MemoryMap(const MemoryMap&) = delete;
    MemoryMap& operator=(const MemoryMap&) = delete;

    /// The memory bound to each shader variable, or to element 0 of a descriptor array. It is empty if unbound.
    [[nodiscard]] const std::vector<Region>& regions() const { return regions_; }
    /// The memory bound to an element other than 0 of a descriptor array, or null if none is bound.
    [[nodiscard]] const Region* laterDescriptor(std::size_t variable, std::uint32_t element) const;
    /// Returns the last buffer whose device address is at most `address` (or null), and the address's offset in it.
    [[nodiscard]] std::pair<const Region*, std::uint64_t> atAddress(std::uint64_t address) const;
    /// For a buffer that was found by its device address, returns its index in Dispatch::addresses.
    static std::size_t addressRangeOf(const Region& region) { return static_cast<const Addressable&>(region).index; }

    /// Undoes the run's writes to all memory that the shader also reads, so that the dispatch can be run again.
    void restore() const;
    [[nodiscard]] Written writtenAt(const std::byte* place) const;

private:
    struct Addressable : Region {
        std::uint64_t address = 0;
        std::size_t index = 0; ///< The index of this buffer in Dispatch::addresses.
    };

    void bindVariable(const Launch& launch, std::size_t index, std::vector<Memory::Use>& uses);
    void bindAddresses(const Launch& launch, std::vector<Memory::Use>& uses);

    std::vector<std::byte> pushConstants_;
    std::vector<Region> regions_;
    std::map<std::pair<std::size_t, std::uint32_t>, Region> laterDescriptors_;
    std::vector<Addressable> addressable_; ///< The regions that have a device address, sorted by that address.
    Timeline timeline_;
    std::deque<Memory> memories_; ///< The writable memories, sorted by host address.
};

/// The shared memory of one running workgroup.
class SharedMemory {
public:
    SharedMemory(const Launch& launch, const MemoryMap& deviceMemory);

    /// The memory of each shader variable as this workgroup sees it, including its own shared variables.
    [[nodiscard]] const Region* regions() const { return regions_.data(); }
    /// The region of one descriptor of any variable, or null if there is no such variable or descriptor.
    [[nodiscard]] const Region* region(std::size_t variable, std::uint32_t element) const {
        return element == 0 && variable < regions_.size() ? &regions_[variable]
                                                          : map->laterDescriptor(variable, element);
    }
    [[nodiscard]] std::span<const std::byte> bytes() const { return bytes_; }

    void startWorkgroup();
    /// Call this after a barrier that covers shared memory, since no earlier access can race any more.
    void forgetAccesses();

    const MemoryMap* map;

private:
    std::vector<std::byte> bytes_;
    std::vector<Region> regions_;
    Timeline timeline_;
    std::deque<Memory> memories_;
};

} // namespace vksg::sim
