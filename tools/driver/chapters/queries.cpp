#include "entry_points.hpp"

struct VkQueryPool_T {
    std::vector<std::optional<std::uint64_t>> values; ///< A query's value is empty until it is available.
};

namespace vksg::driver {
namespace {

struct Queries {
    [[nodiscard]] std::span<std::optional<std::uint64_t>> values() const {
        if (std::uint64_t{first} + count > pool->values.size())
            throw Failure{invalidUsage, "A query lies outside its pool."};
        return std::span{pool->values}.subspan(first, count);
    }

    [[nodiscard]] bool available() const {
        return std::ranges::all_of(values(), [](const auto& value) { return value.has_value(); });
    }

    /// The number of bytes that store() may write for these query results, given their stride and flags.
    [[nodiscard]] VkDeviceSize bytes(VkDeviceSize stride, VkQueryResultFlags flags) const {
        const VkDeviceSize numbers = (flags & VK_QUERY_RESULT_WITH_AVAILABILITY_BIT) == 0 ? 1 : 2;
        return count == 0 ? 0 : (count - 1) * stride + numbers * width(flags);
    }

    void store(std::byte* results, VkDeviceSize stride, VkQueryResultFlags flags) const {
        const auto put = [&](std::byte* to, std::uint64_t wide) {
            const auto narrow = static_cast<std::uint32_t>(wide);
            std::memcpy(to, width(flags) == sizeof wide ? static_cast<const void*>(&wide) : &narrow, width(flags));
        };
        for (const std::optional<std::uint64_t>& value : values()) {
            if (value) put(results, *value);
            if ((flags & VK_QUERY_RESULT_WITH_AVAILABILITY_BIT) != 0) put(results + width(flags), value ? 1 : 0);
            results += stride;
        }
    }

    static std::size_t width(VkQueryResultFlags flags) { return (flags & VK_QUERY_RESULT_64_BIT) == 0 ? 4 : 8; }

    VkQueryPool pool;
    std::uint32_t first;
    std::uint32_t count;
};

void vkCreateQueryPool(VkDevice /*device*/, const VkQueryPoolCreateInfo* info,
                       const VkAllocationCallbacks* /*allocator*/, VkQueryPool* pool) {
    if (info->queryType != VK_QUERY_TYPE_TIMESTAMP && info->queryType != VK_QUERY_TYPE_OCCLUSION)
        throw Failure{VK_ERROR_FEATURE_NOT_PRESENT, "A simulated device has only timestamps and occlusion queries."};
    *pool = new VkQueryPool_T{std::vector<std::optional<std::uint64_t>>(info->queryCount)};
}

void vkResetQueryPool(VkDevice device, VkQueryPool pool, std::uint32_t first, std::uint32_t count) {
    device->update([&] { std::ranges::fill(Queries{pool, first, count}.values(), std::nullopt); });
}

void vkCmdResetQueryPool(VkCommandBuffer commands, VkQueryPool pool, std::uint32_t first, std::uint32_t count) {
    commands->add([=, device = commands->device] { vkResetQueryPool(device, pool, first, count); });
}

/// A timestamp reads the host's clock. It measures the simulator, and says nothing of any GPU.
void cmdWriteTimestamp(VkCommandBuffer commands, auto /*stage*/, VkQueryPool pool, std::uint32_t query) {
    commands->add([device = commands->device, slot = Queries{pool, query, 1}.values()] {
        const std::chrono::nanoseconds now = std::chrono::steady_clock::now().time_since_epoch();
        device->update([&] { slot.front() = static_cast<std::uint64_t>(now.count()); });
    });
}

/// An occlusion query always gives 0, since nothing is drawn.
void vkCmdEndQuery(VkCommandBuffer commands, VkQueryPool pool, std::uint32_t query) {
    commands->add([device = commands->device, slot = Queries{pool, query, 1}.values()] {
        device->update([&] { slot.front() = 0; });
    });
}

VkResult vkGetQueryPoolResults(VkDevice device, VkQueryPool pool, std::uint32_t first, std::uint32_t count,
                               std::size_t /*bytes*/, void* results, VkDeviceSize stride, VkQueryResultFlags flags) {
    const Queries queries{pool, first, count};
    const std::uint64_t timeout = (flags & VK_QUERY_RESULT_WAIT_BIT) == 0 ? 0 : UINT64_MAX;
    if (device->wait("a query", timeout, [&] { return queries.available(); }) == VK_ERROR_DEVICE_LOST)
        return VK_ERROR_DEVICE_LOST;
    const std::scoped_lock lock{device->state};
    queries.store(static_cast<std::byte*>(results), stride, flags);
    return queries.available() ? VK_SUCCESS : VK_NOT_READY;
}

void vkCmdCopyQueryPoolResults(VkCommandBuffer commands, VkQueryPool pool, std::uint32_t first, std::uint32_t count,
                               VkBuffer buffer, VkDeviceSize offset, VkDeviceSize stride, VkQueryResultFlags flags) {
    const Queries queries{pool, first, count};
    const Bytes results = buffer->range(offset, queries.bytes(stride, flags));
    commands->addWait("a query", [=] {
        if ((flags & VK_QUERY_RESULT_WAIT_BIT) != 0 && !queries.available()) return false;
        queries.store(results.data(), stride, flags);
        return true;
    });
}

const Chapter queryChapter{VKSG_ENTRIES(vkCreateQueryPool, vkResetQueryPool, vkCmdResetQueryPool, vkCmdEndQuery,
                                        vkGetQueryPoolResults, vkCmdCopyQueryPoolResults),
                           VKSG_ENTRIES_AS(cmdWriteTimestamp, vkCmdWriteTimestamp, vkCmdWriteTimestamp2),
                           VKSG_ENTRIES_AS(destroy, vkDestroyQueryPool), VKSG_ENTRIES_AS(doNothing, vkCmdBeginQuery)};

} // namespace
} // namespace vksg::driver
