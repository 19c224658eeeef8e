#include "fixture.hpp"

#include <algorithm>
#include <array>
#include <future>

namespace test {
namespace {

constexpr VkPipelineStageFlags everything = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;

VkSemaphore semaphoreOf(Gpu& gpu, VkSemaphoreType type) {
    const VkSemaphoreTypeCreateInfo kind{VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO, nullptr, type, 0};
    return gpu.make(vkCreateSemaphore, vkDestroySemaphore, {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &kind});
}

VkSemaphoreSubmitInfo point(VkSemaphore semaphore, std::uint64_t value) {
    return {VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO, nullptr, semaphore, value, everything};
}

VkResult waitFor(const Gpu& gpu, VkSemaphore semaphore, std::uint64_t value, std::uint64_t timeout) {
    const VkSemaphoreWaitInfo info{VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO, nullptr, 0, 1, &semaphore, &value};
    return vkWaitSemaphores(gpu.device, &info, timeout);
}

} // namespace

TEST_SUITE_BEGIN("commands");

TEST_CASE_FIXTURE(Adder, "fills, updates and copies run in order") {
    run([&](VkCommandBuffer commands) {
        vkCmdFillBuffer(commands, outputs.handle, 4, VK_WHOLE_SIZE, 7);
        std::uint32_t number = 9;
        vkCmdUpdateBuffer(commands, inputs.handle, 8, sizeof number, &number);
        number = 0;
        barrier(commands);
        const VkBufferCopy one{8, 0, 4};
        vkCmdCopyBuffer(commands, inputs.handle, outputs.handle, 1, &one);
        const VkBufferCopy2 region{VK_STRUCTURE_TYPE_BUFFER_COPY_2, nullptr, 4, 12, 4};
        const VkCopyBufferInfo2 other{
            VK_STRUCTURE_TYPE_COPY_BUFFER_INFO_2, nullptr, inputs.handle, outputs.handle, 1, &region};
        vkCmdCopyBuffer2(commands, &other);
    });
    CHECK(outputs.numbers() == Numbers{9, 7, 7, 2});
}

TEST_CASE_FIXTURE(Adder, "an indirect dispatch reads its counts when it runs") {
    const Buffer counts = buffer({0, 0, 1, 1});
    run([&](VkCommandBuffer commands) {
        vkCmdFillBuffer(commands, counts.handle, 4, 4, 3);
        barrier(commands);
        bind(commands, adding, two, both, 10);
        vkCmdDispatchIndirect(commands, counts.handle, 4);
        vkCmdDispatchIndirect(commands, counts.handle, 0);
    });
    CHECK(outputs.numbers() == Numbers{11, 12, 13, 0});
}

TEST_CASE_FIXTURE(Adder, "a secondary buffer dispatches from a base, with a pipeline from a cache") {
    VkPipelineCache cache =
        make(vkCreatePipelineCache, vkDestroyPipelineCache, {VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO});
    VkPipeline cached = pipeline({shader("add")}, two, cache);
    VkCommandBuffer secondary = record(
        [&](VkCommandBuffer commands) {
            bind(commands, cached, two, both, 10);
            vkCmdDispatchBase(commands, 2, 0, 0, 1, 1, 1);
        },
        VK_COMMAND_BUFFER_LEVEL_SECONDARY);
    run([&](VkCommandBuffer commands) { vkCmdExecuteCommands(commands, 1, &secondary); });
    CHECK(outputs.numbers() == Numbers{0, 0, 13, 0});

    VkPipelineCacheHeaderVersionOne header{};
    std::size_t bytes = sizeof header;
    CHECK(vkGetPipelineCacheData(device, cache, &bytes, &header) == VK_SUCCESS);
    CHECK(std::ranges::equal(header.pipelineCacheUUID, properties.pipelineCacheUUID));
    bytes = 4;
    CHECK(vkGetPipelineCacheData(device, cache, &bytes, &header) == VK_INCOMPLETE);
}

TEST_CASE_FIXTURE(Adder, "work waits for a timeline that another thread signals, and then for another queue") {
    VkSemaphore timeline = semaphoreOf(*this, VK_SEMAPHORE_TYPE_TIMELINE);
    VkFence fence = make(vkCreateFence, vkDestroyFence, {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO});
    const VkCommandBufferSubmitInfo last{VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO, nullptr,
                                         record([&](VkCommandBuffer commands) { add(commands, 10); })};
    const std::array points{point(timeline, 2), point(timeline, 3)};
    const VkSubmitInfo2 later{VK_STRUCTURE_TYPE_SUBMIT_INFO_2, nullptr, 0, 1, points.data(), 1, &last, 1, &points[1]};
    REQUIRE(vkQueueSubmit2(queue(0), 1, &later, fence) == VK_SUCCESS);

    VkCommandBuffer first =
        record([&](VkCommandBuffer commands) { vkCmdFillBuffer(commands, inputs.handle, 0, 4, 50); });
    const std::array<std::uint64_t, 2> values{1, 2};
    const VkTimelineSemaphoreSubmitInfo times{
        VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO, nullptr, 1, values.data(), 1, &values[1]};
    const VkSubmitInfo sooner{
        VK_STRUCTURE_TYPE_SUBMIT_INFO, &times, 1, &timeline, &everything, 1, &first, 1, &timeline};
    REQUIRE(vkQueueSubmit(queue(1), 1, &sooner, nullptr) == VK_SUCCESS);
    CHECK(vkGetFenceStatus(device, fence) == VK_NOT_READY);
    CHECK(waitFor(*this, timeline, 3, 1'000'000) == VK_TIMEOUT);
    CHECK(outputs.numbers() == Numbers{0, 0, 0, 0});

    const VkSemaphoreSignalInfo go{VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, nullptr, timeline, 1};
    auto signalled = std::async(std::launch::async, vkSignalSemaphore, device, &go);
    CHECK(vkQueueWaitIdle(queue(0)) == VK_SUCCESS);
    CHECK(signalled.get() == VK_SUCCESS);
    CHECK(outputs.numbers() == Numbers{60, 12, 13, 14});
    CHECK(vkGetFenceStatus(device, fence) == VK_SUCCESS);
    std::uint64_t value = 0;
    CHECK(vkGetSemaphoreCounterValue(device, timeline, &value) == VK_SUCCESS);
    CHECK(value == 3);
}

TEST_CASE_FIXTURE(Adder, "a binary semaphore and a command buffer serve twice") {
    VkSemaphore semaphore = semaphoreOf(*this, VK_SEMAPHORE_TYPE_BINARY);
    VkCommandBuffer work = record([&](VkCommandBuffer commands) { add(commands, 10); });
    const VkSubmitInfo signal{VK_STRUCTURE_TYPE_SUBMIT_INFO, nullptr, 0, nullptr, nullptr, 0, nullptr, 1, &semaphore};
    const VkSubmitInfo wait{VK_STRUCTURE_TYPE_SUBMIT_INFO, nullptr, 1, &semaphore, &everything, 1, &work};
    for (const std::uint32_t number : {20U, 30U}) {
        inputs.mapped[0] = number;
        REQUIRE(vkQueueSubmit(queue(1), 1, &signal, nullptr) == VK_SUCCESS);
        REQUIRE(vkQueueSubmit(queue(0), 1, &wait, nullptr) == VK_SUCCESS);
        REQUIRE(vkDeviceWaitIdle(device) == VK_SUCCESS);
        CHECK(outputs.mapped[0] == number + 10);
    }
}

TEST_CASE_FIXTURE(Adder, "events are set by the host and by commands") {
    VkEvent byHost = make(vkCreateEvent, vkDestroyEvent, {VK_STRUCTURE_TYPE_EVENT_CREATE_INFO});
    VkEvent byCommand = make(vkCreateEvent, vkDestroyEvent, {VK_STRUCTURE_TYPE_EVENT_CREATE_INFO});
    REQUIRE(vkSetEvent(device, byHost) == VK_SUCCESS);
    CHECK(vkGetEventStatus(device, byCommand) == VK_EVENT_RESET);
    run([&](VkCommandBuffer commands) {
        vkCmdWaitEvents(commands, 1, &byHost, VK_PIPELINE_STAGE_HOST_BIT, everything, 0, nullptr, 0, nullptr, 0,
                        nullptr);
        add(commands, 10);
        vkCmdResetEvent(commands, byHost, everything);
        vkCmdSetEvent(commands, byCommand, everything);
    });
    CHECK(outputs.mapped[3] == 14);
    CHECK(vkGetEventStatus(device, byHost) == VK_EVENT_RESET);
    CHECK(vkGetEventStatus(device, byCommand) == VK_EVENT_SET);
}

TEST_CASE_FIXTURE(Adder, "timestamps advance, and say when they are missing") {
    VkQueryPool pool = make(vkCreateQueryPool, vkDestroyQueryPool,
                            {VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, nullptr, 0, VK_QUERY_TYPE_TIMESTAMP, 3});
    vkResetQueryPool(device, pool, 0, 3);
    const Buffer copied = buffer({0, 0});
    run([&](VkCommandBuffer commands) {
        vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, pool, 0);
        add(commands, 10);
        vkCmdWriteTimestamp2(commands, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, pool, 1);
        vkCmdCopyQueryPoolResults(commands, pool, 0, 2, copied.handle, 0, 4, VK_QUERY_RESULT_WAIT_BIT);
    });
    std::array<std::uint64_t, 6> results{0, 0, 0, 0, 0, 7};
    CHECK(vkGetQueryPoolResults(device, pool, 0, 3, sizeof results, &results, 16,
                                VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WITH_AVAILABILITY_BIT) == VK_NOT_READY);
    CHECK(results[0] < results[2]);
    CHECK(std::array{results[1], results[3], results[5]} == std::array<std::uint64_t, 3>{1, 1, 0});
    CHECK(copied.numbers() == Numbers{static_cast<std::uint32_t>(results[0]), static_cast<std::uint32_t>(results[2])});
}

TEST_CASE_FIXTURE(ValidGpu, "threads create, record and submit at once") {
    std::vector<std::future<bool>> threads;
    threads.reserve(queues);
    for (std::uint32_t index = 0; index < queues; ++index) {
        threads.push_back(std::async(std::launch::async, [this, index] {
            bool right = true;
            for (std::uint32_t round = 0; round < 25; ++round)
                right = right && dispatch({shader("add")}, {index, round}, 2, index) == Numbers{index, round};
            return right;
        }));
    }
    for (std::future<bool>& thread : threads) CHECK(thread.get());
}

TEST_SUITE_END();

} // namespace test
