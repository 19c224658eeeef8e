// What programs make at start-up, whether or not they use it.

#include "fixture.hpp"

#include <array>

namespace test {
namespace {

VkRenderPass emptyPass(Gpu& gpu) {
    const VkSubpassDescription subpass{};
    return gpu.make(vkCreateRenderPass, vkDestroyRenderPass,
                    {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO, .subpassCount = 1, .pSubpasses = &subpass});
}

} // namespace

TEST_SUITE_BEGIN("objects");

TEST_CASE("there is memory that is only the device's, memory that is only the host's, and memory that is both") {
    const Instance instance;
    VkPhysicalDeviceMemoryProperties memory{};
    vkGetPhysicalDeviceMemoryProperties(instance.physical, &memory);
    constexpr VkFlags local = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
    constexpr VkFlags visible = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT;
    Numbers kinds;
    for (const VkMemoryType& type : std::span{memory.memoryTypes}.first(memory.memoryTypeCount)) {
        kinds.push_back(type.propertyFlags & (local | visible));
        CHECK(memory.memoryHeaps[type.heapIndex].flags == (type.propertyFlags & local));
    }
    CHECK(kinds == Numbers{local, visible, local | visible});
}

TEST_CASE_FIXTURE(Adder, "a shader reaches the end of an addressed buffer of maxBufferSize") {
    VkPhysicalDeviceMaintenance4Properties limit{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_4_PROPERTIES};
    VkPhysicalDeviceProperties2 all{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &limit};
    vkGetPhysicalDeviceProperties2(physical, &all);
    VkBuffer largest = make(vkCreateBuffer, vkDestroyBuffer,
                            {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, nullptr, 0, limit.maxBufferSize,
                             VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT});
    VkMemoryRequirements needs{};
    vkGetBufferMemoryRequirements(device, largest, &needs);
    VkDeviceMemory room = memory(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT);
    expectSuccess(vkBindBufferMemory(device, largest, room, 0));
    const VkDeviceSize last = limit.maxBufferSize / 4 * 4 - 8;
    void* mapped = nullptr;
    expectSuccess(vkMapMemory(device, room, last, 8, 0, &mapped));
    static_cast<std::uint32_t*>(mapped)[1] = 21;
    const VkBufferDeviceAddressInfo info{VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, nullptr, largest};
    const VkDeviceAddress address = vkGetBufferDeviceAddress(device, &info) + last;
    run([&](VkCommandBuffer commands) {
        bind(commands, pipeline({shader("address")}, two), two, nullptr);
        vkCmdPushConstants(commands, two.pipeline, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof address, &address);
        vkCmdDispatch(commands, 1, 1, 1);
    });
    CHECK(static_cast<std::uint32_t*>(mapped)[1] == 42);
}

TEST_CASE("an addressed buffer of 4 GiB is refused when it is made, and the device is not lost") {
    const Gpu gpu{simulated("32")};
    const VkBufferCreateInfo info{VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, nullptr, 0, VkDeviceSize{4} << 30U,
                                  VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT};
    VkBuffer buffer = nullptr;
    CHECK(vkCreateBuffer(gpu.device, &info, nullptr, &buffer) == VK_ERROR_OUT_OF_DEVICE_MEMORY);
    CHECK(vkDeviceWaitIdle(gpu.device) == VK_SUCCESS);
}

TEST_CASE_FIXTURE(ValidGpu, "private data belongs to one object in one slot, and ends with the object") {
    const VkPrivateDataSlotCreateInfo slotInfo{VK_STRUCTURE_TYPE_PRIVATE_DATA_SLOT_CREATE_INFO};
    VkPrivateDataSlot slot = make(vkCreatePrivateDataSlot, vkDestroyPrivateDataSlot, slotInfo);
    VkPrivateDataSlot other = make(vkCreatePrivateDataSlot, vkDestroyPrivateDataSlot, slotInfo);
    const VkFenceCreateInfo fenceInfo{VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    for (std::uint64_t round = 1; round < 20; ++round) {
        VkFence fence = nullptr;
        expectSuccess(vkCreateFence(device, &fenceInfo, nullptr, &fence));
        const auto handle = reinterpret_cast<std::uint64_t>(fence);
        const auto dataIn = [&](VkPrivateDataSlot which) {
            std::uint64_t data = 99;
            vkGetPrivateData(device, VK_OBJECT_TYPE_FENCE, handle, which, &data);
            return data;
        };
        CHECK(dataIn(slot) == 0);
        expectSuccess(vkSetPrivateData(device, VK_OBJECT_TYPE_FENCE, handle, slot, round));
        CHECK(std::array{dataIn(slot), dataIn(other)} == std::array<std::uint64_t, 2>{round, 0});
        vkDestroyFence(device, fence, nullptr);
    }
}

TEST_CASE_FIXTURE(Adder, "what is set for graphics leaves a dispatch alone, and an occlusion query counts nothing") {
    VkDescriptorSet swapped = setOfTwo(two, outputs.whole(), inputs.whole());
    VkQueryPool pool = make(vkCreateQueryPool, vkDestroyQueryPool,
                            {VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, nullptr, 0, VK_QUERY_TYPE_OCCLUSION, 1});
    run([&](VkCommandBuffer commands) {
        vkCmdResetQueryPool(commands, pool, 0, 1);
        vkCmdBeginQuery(commands, pool, 0, 0);
        bind(commands, adding, two, both, 10);
        vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, two.pipeline, 0, 1, &swapped, 0, nullptr);
        vkCmdSetLineWidth(commands, 1);
        vkCmdDispatch(commands, 4, 1, 1);
        vkCmdEndQuery(commands, pool, 0);
    });
    CHECK(outputs.numbers() == Numbers{11, 12, 13, 14});
    std::uint32_t samples = 1;
    expectSuccess(vkGetQueryPoolResults(device, pool, 0, 1, sizeof samples, &samples, sizeof samples, 0));
    CHECK(samples == 0);
}

TEST_CASE_FIXTURE(ValidGpu, "a render pass and a framebuffer can be made, and beginning the pass is refused") {
    VkRenderPass pass = emptyPass(*this);
    VkFramebuffer target = make(vkCreateFramebuffer, vkDestroyFramebuffer,
                                {VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO, nullptr, 0, pass, 0, nullptr, 1, 1, 1});
    const VkRenderPassBeginInfo begin{VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO, nullptr, pass, target, {{}, {1, 1}}};
    const auto draw = [&](VkCommandBuffer commands) {
        vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
        vkCmdEndRenderPass(commands);
    };
    CHECK_THROWS_WITH(record(draw), "VkResult -8");
}

TEST_SUITE_END();

} // namespace test
