#include "memory_map.hpp"

#include <cmath>

namespace vksg::sim {
namespace {

using Home = Variable::Home;

std::uintptr_t addressOf(const std::byte* place) { return std::bit_cast<std::uintptr_t>(place); }

unsigned shiftOf(const Memory::Use& use) { return static_cast<unsigned>(std::countr_zero(use.granule)); }

Region regionOver(std::span<std::byte> bytes, Sources sources) {
    if (bytes.size() > ones(pointer::offsetBits))
        refuseTooLarge("A buffer has too many bytes", ones(pointer::offsetBits));
    return {.bytes = bytes, .sources = sources};
}

/// The bytes of an image that the race check treats as one location: a texel, or one component if `traced` is set.
std::uint32_t granuleOf(const Format& format, const Buffer& declared, bool traced) {
    return 1U << std::countr_zero((traced ? format.scalarBytes() : format.bytes) | (declared.atomic ? 4 : 16));
}

/// Groups overlapping bindings, and creates the race and shadow state (a Memory) for each group that is written.
void makeMemories(std::vector<Memory::Use> uses, Timeline& timeline, std::deque<Memory>& memories) {
    std::erase_if(uses, [](const Memory::Use& use) { return use.bytes.empty(); });
    std::ranges::sort(uses, {}, [](const Memory::Use& use) { return addressOf(use.bytes.data()); });
    for (auto first = uses.begin(), last = first; first != uses.end(); first = last) {
        Memory::Use all = *first;
        const auto startOf = [&](const Memory::Use& use) {
            return addressOf(use.bytes.data()) - addressOf(all.bytes.data());
        };
        for (; last != uses.end() && startOf(*last) < all.bytes.size(); ++last) {
            all.bytes = {all.bytes.data(), std::max(all.bytes.size(), startOf(*last) + last->bytes.size())};
            all.granule = 1U << std::countr_zero(all.granule | last->granule | startOf(*last));
            all.isRead |= last->isRead;
            all.isWritten |= last->isWritten;
            all.isZeroed |= last->isZeroed;
            if (last->isWritten && last->format != nullptr) all.format = last->format;
        }
        if (!all.isWritten) continue;
        const std::size_t id = 2 * memories.size() + (all.storage == Storage::eShared ? 1 : 0);
        Memory& memory = memories.emplace_back(all, timeline, static_cast<std::uint32_t>(id));
        for (const Memory::Use& use : std::span{first, last}) {
            use.region->memory = &memory;
            use.region->start = startOf(use);
        }
    }
}

} // namespace

Memory::Memory(const Use& use, Timeline& timeline, std::uint32_t id)
    : bytes(use.bytes), storage(use.storage), format(use.format),
      history(timeline, use.storage, id, use.bytes.size(), shiftOf(use)),
      undefined(use.bytes, shiftOf(use), use.storage == Storage::eShared && !use.isZeroed),
      traces(use.bytes.size(), shiftOf(use)),
      backup(use.storage != Storage::eShared && use.isRead ? use.bytes : std::span<std::byte>{}) {}

MemoryMap::MemoryMap(const Launch& launch, std::uint64_t liveWorkgroups)
    : pushConstants_(launch.dispatch->pushConstants.begin(), launch.dispatch->pushConstants.end()),
      regions_(launch.program->variables.size()), timeline_(launch, liveWorkgroups, false) {
    std::vector<Memory::Use> uses;
    for (std::size_t i = 0; i < regions_.size(); ++i) bindVariable(launch, i, uses);
    if (launch.program->interface.usesAddresses) bindAddresses(launch, uses);
    makeMemories(std::move(uses), timeline_, memories_);
}

void MemoryMap::bindVariable(const Launch& launch, std::size_t index, std::vector<Memory::Use>& uses) {
    const Dispatch& dispatch = *launch.dispatch;
    const Variable& variable = launch.program->variables[index];
    Region& first = regions_[index];
    if (variable.home == Home::ePushConstants) first = regionOver(pushConstants_, dispatch.pushSources);
    if (variable.home == Home::eTable) {
        // The const_cast is safe: the table gets no Memory object, and writes to a region without one are skipped.
        first.bytes = std::as_writable_bytes(std::span{const_cast<std::vector<std::uint64_t>&>(variable.table)});
    }
    if (variable.home != Home::eBuffer) return;
    const Buffer& buffer = launch.program->interface.buffers[variable.start];
    std::set<Region*> bound;
    for (const Binding& binding : dispatch.bindings) {
        if (binding.set != buffer.set || binding.binding != buffer.binding) continue;
        Region& region = binding.element == 0 ? first : laterDescriptors_[{index, binding.element}];
        if (!bound.insert(&region).second) continue;
        const ImageView* view = buffer.image ? binding.image.get() : nullptr;
        region = regionOver(view != nullptr ? view->memory : binding.memory, binding.sources);
        region.image = view;
        region.sampler = binding.sampler.get();
        const std::uint32_t granule =
            view != nullptr ? granuleOf(*view->format, buffer, dispatch.traced) : variable.smallestAccess;
        uses.push_back({&region, granule, buffer.read || buffer.atomic, buffer.written});
    }
}

void MemoryMap::bindAddresses(const Launch& launch, std::vector<Memory::Use>& uses) {
    const Program& program = *launch.program;
    std::vector<Addressable> all;
    all.reserve(launch.dispatch->addresses.size());
    for (const auto& [address, memory, sources] : launch.dispatch->addresses)
        all.push_back({regionOver(memory, sources), address, all.size()});
    std::ranges::sort(all, {}, [](const Addressable& range) { return std::pair{range.address, range.index}; });
    // Drop a range that lies inside another. Lookups take the nearest start, so it would hide the outer range's rest.
    const auto endOf = [](const Addressable& range) { return range.address + range.bytes.size(); };
    for (const Addressable& range : all)
        if (addressable_.empty() || endOf(range) > endOf(addressable_.back())) addressable_.push_back(range);
    for (Region& region : addressable_)
        uses.push_back({&region, program.smallestAddressedAccess, program.readsAddresses, program.writesAddresses});
}

const Region* MemoryMap::laterDescriptor(std::size_t variable, std::uint32_t element) const {
    const auto found = laterDescriptors_.find({variable, element});
    return found != laterDescriptors_.end() ? &found->second : nullptr;
}

std::pair<const Region*, std::uint64_t> MemoryMap::atAddress(std::uint64_t address) const {
    const auto after = std::ranges::upper_bound(addressable_, address, {}, &Addressable::address);
    if (after == addressable_.begin()) return {};
    return {&*std::prev(after), address - std::prev(after)->address};
}

void MemoryMap::restore() const {
    for (const Memory& memory : memories_) memory.backup.restore();
}

Written MemoryMap::writtenAt(const std::byte* place) const {
    const auto after = std::ranges::upper_bound(memories_, addressOf(place), {},
                                                [](const Memory& memory) { return addressOf(memory.bytes.data()); });
    if (after == memories_.begin()) return {};
    const Memory& memory = *std::prev(after);
    const std::uint64_t offset = addressOf(place) - addressOf(memory.bytes.data());
    const Access* writer = offset < memory.bytes.size() ? memory.history.writerOf(offset) : nullptr;
    if (writer == nullptr) return {};
    const Format* format = writer->image.operands[ImageAccess::eTexel] != 0 ? memory.format : nullptr;
    const std::uint32_t bytes = format != nullptr ? format->scalarBytes() : writer->bytes;
    const bool isFloat = format != nullptr ? format->hasFloatScalars() : writer->isFloat;
    if (offset % bytes != 0 || bytes > memory.bytes.size() - offset) return {};
    const Trace trace = memory.traces.load(offset, bytes);
    const auto has = [&](std::uint32_t tags) { return (trace.tags & tags) != 0; };
    // A float made by integer operations has its error measured on its bits, so it is then reported as an integer.
    return {bytes,
            has(tag::isFloat) || (isFloat && trace.error == 0),
            has(tag::unboundedError) ? INFINITY : std::abs(trace.error),
            {has(tag::orderOfValue), has(tag::orderOfAddress), has(tag::orderOfBranch)}};
}

SharedMemory::SharedMemory(const Launch& launch, const MemoryMap& deviceMemory)
    : map(&deviceMemory), bytes_(launch.program->interface.sharedBytes), regions_(deviceMemory.regions()),
      timeline_(launch, 1, true) {
    std::vector<Memory::Use> uses;
    for (std::size_t i = 0; i < regions_.size(); ++i) {
        const Variable& variable = launch.program->variables[i];
        if (variable.home != Home::eShared) continue;
        regions_[i].bytes = std::span{bytes_}.subspan(variable.start, variable.block.layout->bytes);
        uses.push_back({&regions_[i], variable.smallestAccess, true, true, Storage::eShared, variable.zeroed});
    }
    makeMemories(std::move(uses), timeline_, memories_);
}

void SharedMemory::startWorkgroup() {
    for (Memory& memory : memories_) {
        memory.undefined.startWorkgroup();
        memory.traces.clear();
    }
    forgetAccesses();
}

void SharedMemory::forgetAccesses() {
    for (Memory& memory : memories_) memory.history.forgetRanges();
}

} // namespace vksg::sim
