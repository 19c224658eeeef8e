#include "descriptors.hpp"
#include "entry_points.hpp"
#include "pipeline.hpp"

namespace vksg::driver {
namespace {

using Groups = std::array<std::uint32_t, 3>;

/// The bytes that a descriptor names. Any part past the end of its buffer is cut off, so an access there is a fault.
Bytes memoryOf(const Descriptor& descriptor, VkDeviceSize dynamicOffset) {
    const Bytes rest = descriptor.buffer.subspan(std::min(descriptor.offset + dynamicOffset, descriptor.buffer.size()));
    return rest.first(std::min(descriptor.range, rest.size()));
}

/// Appends a bound set's descriptors to `bindings`. A descriptor whose resource was destroyed counts as unbound.
void addBindings(std::vector<sim::Binding>& bindings, std::vector<Pages>& inUse, std::uint32_t index,
                 const BoundSet& bound) {
    auto dynamicOffset = bound.dynamicOffsets.begin();
    for (auto& [number, binding] : bound.set->bindings) {
        if (!binding.inlineBytes.empty()) bindings.push_back({index, number, 0, binding.inlineBytes});
        std::uint32_t element = 0;
        for (const Descriptor& descriptor : binding.descriptors) {
            const Bytes memory = memoryOf(descriptor, isDynamic(binding.type) ? *dynamicOffset++ : 0);
            if (Pages pages = descriptor.pages.lock()) {
                inUse.push_back(std::move(pages));
                bindings.push_back({index, number, element, memory, 0, descriptor.image.lock(), descriptor.sampler});
            } else if (descriptor.sampler) {
                bindings.push_back({index, number, element, {}, 0, nullptr, descriptor.sampler});
            }
            ++element;
        }
    }
}

/// Descriptors are read when the dispatch runs, since some may be updated after they are bound. Only the sets that the
/// shader uses are read, since the program may have freed the others. `inUse` keeps their memory mapped.
sim::Dispatch dispatchOf(VkDevice device, const BoundState& bound, std::vector<Pages>& inUse) {
    const sim::Interface& interface = bound.pipeline->stage->kernel.interface();
    sim::Dispatch dispatch{.pushConstants = bound.pushConstants,
                           .robust = bound.pipeline->stage->robust,
                           .nullDescriptor = device->enabled.contains("nullDescriptor"),
                           .maintenance8 = device->enabled.contains("maintenance8"),
                           .stepLimit = device->physical->stepLimit,
                           .cancel = &isCancelled};
    const std::scoped_lock lock{device->state};
    for (const auto& [index, set] : bound.sets)
        if (set.set != nullptr && std::ranges::count(interface.buffers, index, &sim::Buffer::set) != 0)
            addBindings(dispatch.bindings, inUse, index, set);
    if (!interface.usesAddresses) return dispatch;
    for (VkBuffer buffer : device->addressedBuffers)
        if (inUse.emplace_back(buffer->pages->lock()))
            dispatch.addresses.push_back({reinterpret_cast<VkDeviceAddress>(buffer->bytes.data()), buffer->bytes});
    return dispatch;
}

/// Checks maxComputeWorkGroupCount, since validation layers miss indirect counts, and a garbage one would run for days.
void checkCounts(const Groups& base, const Groups& groups) {
    for (std::size_t axis = 0; axis < groups.size(); ++axis) {
        if (std::uint64_t{base[axis]} + groups[axis] <= maxGroups[axis]) continue;
        throw Failure{invalidUsage, "A dispatch has {} workgroups along {}, and maxComputeWorkGroupCount allows {}.",
                      groups[axis], "xyz"[axis], maxGroups[axis]};
    }
}

void run(VkDevice device, const BoundState& bound, const Groups& base, const Groups& groups) {
    if (std::ranges::count(groups, 0U) != 0) return;
    checkCounts(base, groups);
    std::vector<Pages> inUse;
    sim::Dispatch dispatch = dispatchOf(device, bound, inUse);
    dispatch.baseGroup = base;
    dispatch.groups = groups;
    std::string name;
    device->update([&] { name = bound.pipeline->name; });
    // If the dispatch did not finish, lose the device, as a real GPU's watchdog would.
    if (!execute(*bound.pipeline->stage, name, dispatch)) device->lose();
}

const BoundState& stateToDispatch(VkCommandBuffer commands) {
    if (commands->bound.pipeline == nullptr || !commands->bound.pipeline->stage)
        throw Failure{invalidUsage, "A dispatch has no compute pipeline bound."};
    return commands->bound;
}

void vkCmdDispatchBase(VkCommandBuffer commands, std::uint32_t baseX, std::uint32_t baseY, std::uint32_t baseZ,
                       std::uint32_t x, std::uint32_t y, std::uint32_t z) {
    commands->add([=, device = commands->device, bound = stateToDispatch(commands)] {
        run(device, bound, {baseX, baseY, baseZ}, {x, y, z});
    });
}

void vkCmdDispatch(VkCommandBuffer commands, std::uint32_t x, std::uint32_t y, std::uint32_t z) {
    vkCmdDispatchBase(commands, 0, 0, 0, x, y, z);
}

void vkCmdDispatchIndirect(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset) {
    const Bytes counts = buffer->range(offset, sizeof(Groups));
    commands->add([counts, device = commands->device, bound = stateToDispatch(commands)] {
        run(device, bound, {}, valueAt<Groups>(counts.data()));
    });
}

const Chapter dispatchChapter{VKSG_ENTRIES(vkCmdDispatch, vkCmdDispatchBase, vkCmdDispatchIndirect)};

} // namespace
} // namespace vksg::driver
