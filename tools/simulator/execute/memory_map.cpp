#include "memory_map.hpp"

#include <cmath>
#include <numeric>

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

/// Races are between whole texels, but a traced run keeps the marks of each scalar.
Memory::Use useOf(const ImageView& view, const Buffer& declared, bool traced) {
    const Format& format = *view.format;
    const std::uint32_t sizes = (traced ? format.scalarBytes() : format.bytes) | (declared.atomic ? 4 : 16);
    return {
        view.memory, Storage::eImage, 1U << std::countr_zero(sizes), declared.read || declared.atomic, declared.written,
        false,       &format};
}

} // namespace

Memory::Memory(const Use& use, Timeline& timeline, std::uint32_t id)
    : bytes(use.bytes), storage(use.storage), isRead(use.isRead), format(use.format),
      history(timeline, use.storage, id, use.bytes.size(), shiftOf(use)),
      marks(use.bytes, shiftOf(use), use.storage == Storage::eShared && !use.isZeroed),
      backup(use.storage != Storage::eShared && use.isRead ? use.bytes : std::span<std::byte>{}) {}

MemoryMap::MemoryMap(const Program& program, const Dispatch& dispatch, std::uint32_t subgroups, std::uint32_t lanes)
    : shared_(program.interface.sharedBytes),
      pushConstants_(dispatch.pushConstants.begin(), dispatch.pushConstants.end()),
      variables_(program.variables.size()), sharedTimeline_(program, subgroups, lanes, true),
      deviceTimeline_(program, subgroups, lanes, false) {
    std::vector<Claim> claims;
    for (std::size_t i = 0; i < variables_.size(); ++i) bindVariable(program, dispatch, i, claims);
    if (program.interface.usesAddresses) bindAddresses(program, dispatch, claims);
    merge(std::move(claims));
}

void MemoryMap::bindVariable(const Program& program, const Dispatch& dispatch, std::size_t index,
                             std::vector<Claim>& claims) {
    const Variable& variable = program.variables[index];
    Region& first = variables_[index].first;
    if (variable.home == Home::ePushConstants) first = regionOver(pushConstants_, dispatch.pushSources);
    if (variable.home == Home::eTable) {
        // A region without a Memory is never written.
        first.bytes = std::as_writable_bytes(std::span{const_cast<std::vector<std::uint64_t>&>(variable.table)});
    }
    if (variable.home == Home::eShared) {
        first.bytes = std::span{shared_}.subspan(variable.start, variable.block.layout->bytes);
        claims.push_back(
            {{first.bytes, Storage::eShared, variable.smallestAccess, true, true, variable.zeroed}, &first});
    }
    if (variable.home != Home::eBuffer) return;
    const Buffer& buffer = program.interface.buffers[variable.start];
    std::set<Region*> bound;
    for (const Binding& binding : dispatch.bindings) {
        if (binding.set != buffer.set || binding.binding != buffer.binding) continue;
        Region& region = binding.element == 0 ? first : variables_[index].others[binding.element];
        if (!bound.insert(&region).second) continue;
        const ImageView* view = buffer.image ? binding.image.get() : nullptr;
        region = regionOver(view != nullptr ? view->memory : binding.memory, binding.sources);
        region.image = view;
        region.sampler = binding.sampler.get();
        if (view != nullptr) {
            claims.push_back({useOf(*view, buffer, dispatch.traced), &region});
            continue;
        }
        claims.push_back(
            {{region.bytes, Storage::eBuffer, variable.smallestAccess, buffer.read || buffer.atomic, buffer.written},
             &region});
    }
}

void MemoryMap::bindAddresses(const Program& program, const Dispatch& dispatch, std::vector<Claim>& claims) {
    std::vector<std::size_t> order(dispatch.addresses.size());
    std::iota(order.begin(), order.end(), 0U);
    std::ranges::sort(order, {}, [&](std::size_t i) { return std::pair{dispatch.addresses[i].address, i}; });
    // An address is looked up in the last range that starts before it, so none may lie within an earlier one.
    for (const std::size_t i : order) {
        const auto& [address, memory, sources] = dispatch.addresses[i];
        if (!addresses_.empty() &&
            address + memory.size() <= addresses_.back().first + addressable_.back().bytes.size())
            continue;
        addresses_.emplace_back(address, i);
        addressable_.push_back(regionOver(memory, sources));
    }
    for (Region& region : addressable_)
        claims.push_back({{region.bytes, Storage::eBuffer, program.smallestAddressedAccess, program.readsAddresses,
                           program.writesAddresses},
                          &region});
}

void MemoryMap::merge(std::vector<Claim> claims) {
    std::erase_if(claims, [](const Claim& claim) { return claim.use.bytes.empty(); });
    std::ranges::sort(claims, {}, [](const Claim& claim) { return addressOf(claim.use.bytes.data()); });
    for (auto first = claims.begin(), last = first; first != claims.end(); first = last) {
        Memory::Use all = first->use;
        const auto startOf = [&](const Claim& claim) {
            return addressOf(claim.use.bytes.data()) - addressOf(all.bytes.data());
        };
        for (; last != claims.end() && startOf(*last) < all.bytes.size(); ++last) {
            all.bytes = {all.bytes.data(), std::max(all.bytes.size(), startOf(*last) + last->use.bytes.size())};
            all.granule = 1U << std::countr_zero(all.granule | last->use.granule | startOf(*last));
            all.isRead |= last->use.isRead;
            all.isWritten |= last->use.isWritten;
            all.isZeroed |= last->use.isZeroed;
            if (last->use.isWritten && last->use.format != nullptr) all.format = last->use.format;
        }
        if (!all.isWritten) continue;
        const bool isShared = all.storage == Storage::eShared;
        // Every attempt must give a memory the same id, though shared memory lies elsewhere each time.
        const std::size_t rank = isShared ? sharedMemories_.size() : memories_.size() - sharedMemories_.size();
        Memory& memory = memories_.emplace_back(all, isShared ? sharedTimeline_ : deviceTimeline_,
                                                static_cast<std::uint32_t>(2 * rank + (isShared ? 1 : 0)));
        if (isShared) sharedMemories_.push_back(&memory);
        for (const Claim& claim : std::span{first, last}) {
            claim.region->memory = &memory;
            claim.region->start = startOf(claim);
        }
    }
}

const Region* MemoryMap::region(std::size_t variable, std::uint32_t element) const {
    if (variable >= variables_.size()) return nullptr;
    const auto& [first, others] = variables_[variable];
    if (element == 0) return &first;
    const auto found = others.find(element);
    return found != others.end() ? &found->second : nullptr;
}

std::pair<const Region*, std::uint64_t> MemoryMap::atAddress(std::uint64_t address) const {
    const auto after = std::ranges::upper_bound(addresses_, address, {}, [](const auto& entry) { return entry.first; });
    if (after == addresses_.begin()) return {};
    return {&addressable_[static_cast<std::size_t>(after - addresses_.begin()) - 1], address - std::prev(after)->first};
}

std::size_t MemoryMap::addressRangeOf(const Region& region) const {
    return addresses_[static_cast<std::size_t>(&region - addressable_.data())].second;
}

void MemoryMap::startWorkgroup() {
    for (Memory* memory : sharedMemories_) memory->marks.startWorkgroup();
    settleShared();
}

void MemoryMap::settleShared() {
    for (Memory* memory : sharedMemories_) memory->history.settle();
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
    const Marks marks = memory.marks.load(offset, bytes);
    const RoundingError& error = marks.rounding;
    // A float's bits that were last computed as an integer carry an integer's error.
    return {bytes, error.ofFloat || (isFloat && error.amount == 0), std::abs(error.amount), marks.order};
}

} // namespace vksg::sim
