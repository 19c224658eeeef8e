#include "device.hpp"

#include <vulkan/vulkan_raii.hpp>

#include <algorithm>
#include <cstring>
#include <ctime>
#include <set>
#include <utility>

namespace test {
namespace {

constexpr vk::DescriptorType storage = vk::DescriptorType::eStorageBuffer;

/// The features of an extension that is newer than some headers.
struct NewerFeatures {
    std::uint32_t type;
    void* next;
    std::array<VkBool32, 2> features;
};

struct HostBuffer {
    HostBuffer(const vk::raii::PhysicalDevice& physical, const vk::raii::Device& device,
               std::span<const std::byte> bytes)
        : buffer(device, {{}, bytes.size(), vk::BufferUsageFlagBits::eStorageBuffer}) {
        const vk::MemoryRequirements needs = buffer.getMemoryRequirements();
        const auto wanted = vk::MemoryPropertyFlagBits::eHostVisible | vk::MemoryPropertyFlagBits::eHostCoherent;
        const auto types = physical.getMemoryProperties().memoryTypes;
        std::uint32_t type = 0;
        while ((needs.memoryTypeBits >> type & 1) == 0 || (types.at(type).propertyFlags & wanted) != wanted) ++type;
        memory = device.allocateMemory({needs.size, type});
        buffer.bindMemory(*memory, 0);
        data = std::memcpy(memory.mapMemory(0, VK_WHOLE_SIZE), bytes.data(), bytes.size());
    }

    vk::raii::DeviceMemory memory{nullptr};
    vk::raii::Buffer buffer;
    void* data = nullptr;
};

} // namespace

struct Device::State {
    vk::raii::Context context;
    vk::ApplicationInfo application{"tests", 1, nullptr, 0, VK_API_VERSION_1_3};
    vk::raii::Instance instance{context, vk::InstanceCreateInfo{{}, &application}};
    vk::raii::PhysicalDevice physical = instance.enumeratePhysicalDevices().at(0);
    vk::raii::Device device{nullptr};
    std::string name = physical.getProperties().deviceName;
    std::uint32_t subgroupSize = 0;
    std::set<std::string, std::less<>> features;
};

Device::Device() : state_(std::make_unique<State>()) {
    const vk::raii::PhysicalDevice& physical = state_->physical;
    const auto subgroups =
        physical.getProperties2<vk::PhysicalDeviceProperties2, vk::PhysicalDeviceSubgroupProperties>()
            .get<vk::PhysicalDeviceSubgroupProperties>();
    state_->subgroupSize = subgroups.subgroupSize;
    if (subgroups.supportedOperations & vk::SubgroupFeatureFlagBits::eClustered) state_->features.insert("clustered");
    // Against the specification, lavapipe can round 0.5 and 1.5 to 1.
    const bool isLavapipe = state_->name.starts_with("llvmpipe");
    if (!isLavapipe) state_->features.insert("ties-to-even");
    // At 16 lanes, Mesa 26 overruns its stack in lp_build_pack(). Mesa 22, which has only Vulkan 1.3, does not.
    if (!isLavapipe || subgroups.subgroupSize < 16 || VK_API_VERSION_MINOR(physical.getProperties().apiVersion) < 4)
        state_->features.insert("64-bit");
    for (const vk::ExtensionProperties& extension : physical.enumerateDeviceExtensionProperties())
        state_->features.insert(extension.extensionName.data());
    auto core = physical.getFeatures2<vk::PhysicalDeviceFeatures2, vk::PhysicalDeviceVulkan11Features,
                                      vk::PhysicalDeviceVulkan12Features, vk::PhysicalDeviceVulkan13Features>();
    void* chain = &core.get();
    std::array<std::pair<const char*, NewerFeatures>, 2> newer{{
        {"VK_KHR_shader_subgroup_rotate", {1000416000, nullptr, {VK_TRUE, VK_TRUE}}},
        {"VK_KHR_shader_maximal_reconvergence", {1000434000, nullptr, {VK_TRUE}}},
    }};
    std::vector<const char*> extensions;
    for (auto& [extension, features] : newer) {
        if (!has(extension)) continue;
        extensions.push_back(extension);
        features.next = std::exchange(chain, &features);
    }
    const float priority = 1;
    const vk::DeviceQueueCreateInfo queue{{}, 0, 1, &priority};
    state_->device = physical.createDevice(vk::DeviceCreateInfo{{}, queue, {}, extensions}.setPNext(chain));
}

Device::~Device() = default;

std::string_view Device::name() const { return state_->name; }

std::uint32_t Device::subgroupSize() const { return state_->subgroupSize; }

bool Device::has(std::string_view feature) const { return state_->features.contains(feature); }

double Device::run(std::span<const std::uint32_t> spirv, std::uint32_t groups, std::span<const std::byte> input,
                   std::span<std::byte> output) {
    const vk::raii::Device& device = state_->device;
    const HostBuffer in{state_->physical, device, input};
    const HostBuffer out{state_->physical, device, output};
    constexpr auto compute = vk::ShaderStageFlagBits::eCompute;
    const std::array<vk::DescriptorSetLayoutBinding, 2> bindings{{{0, storage, 1, compute}, {1, storage, 1, compute}}};
    const auto setLayout = device.createDescriptorSetLayout({{}, bindings});
    const auto layout = device.createPipelineLayout({{}, *setLayout});
    const auto module = device.createShaderModule({{}, spirv.size_bytes(), spirv.data()});
    const auto pipeline = device.createComputePipeline(nullptr, {{}, {{}, compute, *module, "main"}, *layout});
    const vk::DescriptorPoolSize two{storage, 2};
    const auto pool = device.createDescriptorPool({vk::DescriptorPoolCreateFlagBits::eFreeDescriptorSet, 1, two});
    const auto sets = device.allocateDescriptorSets({*pool, *setLayout});
    const std::array<vk::DescriptorBufferInfo, 2> buffers{
        {{*in.buffer, 0, VK_WHOLE_SIZE}, {*out.buffer, 0, VK_WHOLE_SIZE}}};
    for (std::uint32_t i = 0; i < 2; ++i)
        device.updateDescriptorSets(vk::WriteDescriptorSet{*sets[0], i, 0, storage, {}, buffers.at(i)}, {});

    const auto commandPool = device.createCommandPool({{}, 0});
    const auto commands = device.allocateCommandBuffers({*commandPool, vk::CommandBufferLevel::ePrimary, 1});
    commands[0].begin({});
    commands[0].bindPipeline(vk::PipelineBindPoint::eCompute, *pipeline);
    commands[0].bindDescriptorSets(vk::PipelineBindPoint::eCompute, *layout, 0, *sets[0], {});
    commands[0].dispatch(groups, 1, 1);
    commands[0].pipelineBarrier(vk::PipelineStageFlagBits::eComputeShader, vk::PipelineStageFlagBits::eHost, {},
                                vk::MemoryBarrier{vk::AccessFlagBits::eShaderWrite, vk::AccessFlagBits::eHostRead}, {},
                                {});
    commands[0].end();
    const std::clock_t start = std::clock();
    device.getQueue(0, 0).submit(vk::SubmitInfo{}.setCommandBuffers(*commands[0]));
    device.waitIdle();
    const std::clock_t end = std::clock();
    std::memcpy(output.data(), out.data, output.size());
    return static_cast<double>(end - start) / CLOCKS_PER_SEC;
}

} // namespace test
