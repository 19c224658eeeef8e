#include "fixture.hpp"

#include <array>
#include <numeric>

namespace test {
namespace {

constexpr VkShaderStageFlags compute = VK_SHADER_STAGE_COMPUTE_BIT;
constexpr VkDescriptorType storage = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;

/// What a template reads, with gaps.
struct Padded {
    std::uint64_t gap;
    VkDescriptorBufferInfo buffer;
};

VkDescriptorUpdateTemplate templateOfTwo(Gpu& gpu, const Layout& layout, VkDescriptorUpdateTemplateType type) {
    const VkDescriptorUpdateTemplateEntry entry{0, 0, 2, storage, offsetof(Padded, buffer), sizeof(Padded)};
    return gpu.make(vkCreateDescriptorUpdateTemplate, vkDestroyDescriptorUpdateTemplate,
                    {VK_STRUCTURE_TYPE_DESCRIPTOR_UPDATE_TEMPLATE_CREATE_INFO, nullptr, 0, 1, &entry, type, layout.set,
                     VK_PIPELINE_BIND_POINT_COMPUTE, layout.pipeline, 0});
}

} // namespace

TEST_SUITE_BEGIN("descriptors");

TEST_CASE_FIXTURE(Adder, "dynamic offsets add to the descriptors' own, in the order of the bindings") {
    Numbers counting(16);
    std::iota(counting.begin(), counting.end(), 0);
    const Buffer memory = buffer(counting);
    const Layout dynamic = layoutOfTwo(VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC);
    VkDescriptorSet moving =
        setOfTwo(dynamic, {memory.handle, 16, 8}, {memory.handle, 0, 8}, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC);
    run([&](VkCommandBuffer commands) {
        bind(commands, pipeline({shader("add")}, dynamic), dynamic, moving, 100, {32, 16});
        vkCmdDispatch(commands, 2, 1, 1);
    });
    counting[4] = 112;
    counting[5] = 113;
    CHECK(memory.numbers() == counting);
}

TEST_CASE_FIXTURE(Adder, "a template writes a set, and a copy takes that to another") {
    VkDescriptorSet written = set(two);
    const std::array<Padded, 2> data{{{0, inputs.whole()}, {0, outputs.whole()}}};
    vkUpdateDescriptorSetWithTemplate(
        device, written, templateOfTwo(*this, two, VK_DESCRIPTOR_UPDATE_TEMPLATE_TYPE_DESCRIPTOR_SET), &data);
    both = set(two);
    const VkCopyDescriptorSet copy{VK_STRUCTURE_TYPE_COPY_DESCRIPTOR_SET, nullptr, written, 0, 0, both, 0, 0, 2};
    vkUpdateDescriptorSets(device, 0, nullptr, 1, &copy);
    run([&](VkCommandBuffer commands) { add(commands, 10); });
    CHECK(outputs.numbers() == Numbers{11, 12, 13, 14});
}

TEST_CASE_FIXTURE(Adder, "pushed descriptors add up, and each dispatch keeps its own") {
    const Layout pushed = layoutOfTwo(storage, VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR);
    const Buffer second = buffer({0, 0, 0, 0});
    run([&](VkCommandBuffer commands) {
        bind(commands, pipeline({shader("add")}, pushed), pushed, nullptr, 10);
        const std::array<Padded, 2> data{{{0, inputs.whole()}, {0, outputs.whole()}}};
        function<PFN_vkCmdPushDescriptorSetWithTemplateKHR>("vkCmdPushDescriptorSetWithTemplateKHR")(
            commands, templateOfTwo(*this, pushed, VK_DESCRIPTOR_UPDATE_TEMPLATE_TYPE_PUSH_DESCRIPTORS_KHR),
            pushed.pipeline, 0, &data);
        vkCmdDispatch(commands, 4, 1, 1);
        const std::array other{second.whole()};
        const VkWriteDescriptorSet write = writeOf(nullptr, 1, other);
        function<PFN_vkCmdPushDescriptorSetKHR>("vkCmdPushDescriptorSetKHR")(commands, VK_PIPELINE_BIND_POINT_COMPUTE,
                                                                             pushed.pipeline, 0, 1, &write);
        vkCmdDispatch(commands, 2, 1, 1);
    });
    CHECK(outputs.numbers() == Numbers{11, 12, 13, 14});
    CHECK(second.numbers() == Numbers{11, 12, 0, 0});
}

TEST_CASE_FIXTURE(Adder, "an inline block, and a partly stale array of variable length that is written once bound") {
    const std::array<VkDescriptorBindingFlags, 3> flags{0, 0,
                                                        VK_DESCRIPTOR_BINDING_VARIABLE_DESCRIPTOR_COUNT_BIT |
                                                            VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT |
                                                            VK_DESCRIPTOR_BINDING_UPDATE_AFTER_BIND_BIT};
    const VkDescriptorSetLayoutBindingFlagsCreateInfo flagsInfo{
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO, nullptr, 3, flags.data()};
    const Layout bindless = layout({{0, VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK, 16, compute},
                                    {1, storage, 1, compute},
                                    {4, storage, 1000, compute}},
                                   VK_DESCRIPTOR_SET_LAYOUT_CREATE_UPDATE_AFTER_BIND_POOL_BIT, &flagsInfo);
    const std::uint32_t length = 5;
    const VkDescriptorSetVariableDescriptorCountAllocateInfo count{
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_VARIABLE_DESCRIPTOR_COUNT_ALLOCATE_INFO, nullptr, 1, &length};
    VkDescriptorSet table = set(bindless, &count);

    const std::uint32_t factor = 3;
    const VkWriteDescriptorSetInlineUniformBlock block{VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_INLINE_UNIFORM_BLOCK,
                                                       nullptr, sizeof factor, &factor};
    const std::array result{outputs.whole()};
    const std::array early{VkWriteDescriptorSet{VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, &block, table, 0, 0,
                                                sizeof factor, VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK},
                           writeOf(table, 1, result)};
    vkUpdateDescriptorSets(device, 2, early.data(), 0, nullptr);
    // The shader does not read the last two elements, so one may lose its buffer, and the other only its memory.
    for (const std::uint32_t element : {3U, 4U}) {
        const std::array stale{buffer(Numbers(1 << 20)).whole()};
        VkWriteDescriptorSet write = writeOf(table, 4, stale);
        write.dstArrayElement = element;
        vkUpdateDescriptorSets(device, 1, &write, 0, nullptr);
        keepObjects(objectCount() - (element == 3 ? 2 : 1));
    }
    run([&](VkCommandBuffer commands) {
        bind(commands, pipeline({shader("arrays")}, bindless), bindless, table);
        vkCmdDispatch(commands, 1, 1, 1);
        const std::array values{buffer({10}).whole(), buffer({20}).whole(), buffer({30}).whole()};
        const VkWriteDescriptorSet late = writeOf(table, 4, values);
        vkUpdateDescriptorSets(device, 1, &late, 0, nullptr);
    });
    CHECK(outputs.numbers() == Numbers{30, 60, 90, 0});
}

TEST_CASE_FIXTURE(ValidGpu, "two bindings overlap in one buffer") {
    const Buffer both = buffer({1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12});
    const Layout two = layoutOfTwo();
    VkDescriptorSet set = setOfTwo(two, {both.handle, 0, 32}, {both.handle, 16, 32});
    VkPipeline adding = pipeline({shader("add"), VK_PIPELINE_SHADER_STAGE_CREATE_ALLOW_VARYING_SUBGROUP_SIZE_BIT}, two);
    run([&](VkCommandBuffer commands) {
        bind(commands, adding, two, set, 10);
        vkCmdDispatch(commands, 2, 1, 1);
    });
    CHECK(both.numbers() == Numbers{1, 2, 3, 4, 11, 12, 7, 8, 9, 10, 11, 12});
}

TEST_CASE_FIXTURE(Adder, "a shader follows a device address, while another buffer's memory has been freed") {
    const VkBufferDeviceAddressInfo stale{VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, nullptr,
                                          buffer(Numbers(1 << 20)).handle};
    CHECK(vkGetBufferDeviceAddress(device, &stale) != 0);
    keepObjects(objectCount() - 1);
    const VkBufferDeviceAddressInfo info{VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, nullptr, inputs.handle};
    const VkDeviceAddress address = vkGetBufferDeviceAddress(device, &info) + 4;
    run([&](VkCommandBuffer commands) {
        bind(commands, pipeline({shader("address")}, two), two, nullptr);
        vkCmdPushConstants(commands, two.pipeline, compute, 0, sizeof address, &address);
        vkCmdDispatch(commands, 1, 1, 1);
    });
    CHECK(inputs.numbers() == Numbers{1, 4, 6, 4});
}

#ifdef VK_VERSION_1_4
TEST_CASE_FIXTURE(Adder, "the commands of Vulkan 1.4 read their structs as the headers declare them") {
    const std::uint32_t addend = 10;
    run([&](VkCommandBuffer commands) {
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, adding);
        const VkBindDescriptorSetsInfo sets{
            VK_STRUCTURE_TYPE_BIND_DESCRIPTOR_SETS_INFO, nullptr, compute, two.pipeline, 0, 1, &both};
        function<PFN_vkCmdBindDescriptorSets2>("vkCmdBindDescriptorSets2")(commands, &sets);
        const VkPushConstantsInfo constants{
            VK_STRUCTURE_TYPE_PUSH_CONSTANTS_INFO, nullptr, two.pipeline, compute, 0, sizeof addend, &addend};
        function<PFN_vkCmdPushConstants2>("vkCmdPushConstants2")(commands, &constants);
        vkCmdDispatch(commands, 4, 1, 1);
    });
    CHECK(outputs.numbers() == Numbers{11, 12, 13, 14});

    const Layout pushed = layoutOfTwo(storage, VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT);
    run([&](VkCommandBuffer commands) {
        bind(commands, pipeline({shader("add")}, pushed), pushed, nullptr, addend);
        const std::array backwards{outputs.whole(), inputs.whole()};
        const std::array writes{writeOf(nullptr, 0, std::span{backwards}.first(1)),
                                writeOf(nullptr, 1, std::span{backwards}.last(1))};
        const VkPushDescriptorSetInfo info{
            VK_STRUCTURE_TYPE_PUSH_DESCRIPTOR_SET_INFO, nullptr, compute, pushed.pipeline, 0, 2, writes.data()};
        function<PFN_vkCmdPushDescriptorSet2>("vkCmdPushDescriptorSet2")(commands, &info);
        vkCmdDispatch(commands, 4, 1, 1);
        barrier(commands);
        const std::array<Padded, 2> data{{{0, inputs.whole()}, {0, outputs.whole()}}};
        const VkPushDescriptorSetWithTemplateInfo pattern{
            VK_STRUCTURE_TYPE_PUSH_DESCRIPTOR_SET_WITH_TEMPLATE_INFO,
            nullptr,
            templateOfTwo(*this, pushed, VK_DESCRIPTOR_UPDATE_TEMPLATE_TYPE_PUSH_DESCRIPTORS),
            pushed.pipeline,
            0,
            &data};
        function<PFN_vkCmdPushDescriptorSetWithTemplate2>("vkCmdPushDescriptorSetWithTemplate2")(commands, &pattern);
        vkCmdDispatch(commands, 4, 1, 1);
    });
    CHECK(inputs.numbers() == Numbers{21, 22, 23, 24});
    CHECK(outputs.numbers() == Numbers{31, 32, 33, 34});

    VkPhysicalDeviceVulkan14Properties v14{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_4_PROPERTIES};
    VkPhysicalDeviceProperties2 all{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &v14};
    vkGetPhysicalDeviceProperties2(physical, &all);
    CHECK(v14.maxPushDescriptors == 32);
    CHECK(v14.defaultRobustnessImages == VK_PIPELINE_ROBUSTNESS_IMAGE_BEHAVIOR_DISABLED);
}
#endif

TEST_SUITE_END();

} // namespace test
