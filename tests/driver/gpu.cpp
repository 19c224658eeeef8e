#include "gpu.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <utility>

namespace test {
namespace {

constexpr VkShaderStageFlags compute = VK_SHADER_STAGE_COMPUTE_BIT;

/// The features of an extension that is newer than some headers. Vulkan reads only the first three members.
struct NewerFeatures {
    std::uint32_t type;
    void* next;
    std::array<VkBool32, 2> features;
    const char* extension;
};

template <class Function>
Function instanceFunction(VkInstance instance, const char* name) {
    return reinterpret_cast<Function>(vkGetInstanceProcAddr(instance, name));
}

std::uint32_t countOf(const auto& items) { return static_cast<std::uint32_t>(items.size()); }

Numbers readWords(const std::string& path) {
    Numbers words(std::filesystem::file_size(path) / sizeof(std::uint32_t));
    std::ifstream{path, std::ios::binary}.read(reinterpret_cast<char*>(words.data()), std::ssize(words) * 4);
    return words;
}

} // namespace

void expectSuccess(VkResult result) {
    if (result != VK_SUCCESS) throw std::runtime_error("VkResult " + std::to_string(result));
}

Instance::Instance() {
    const VkDebugUtilsMessengerCreateInfoEXT listener{
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity =
            VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
        .pfnUserCallback = [](VkDebugUtilsMessageSeverityFlagBitsEXT, VkDebugUtilsMessageTypeFlagsEXT,
                              const VkDebugUtilsMessengerCallbackDataEXT* data, void* user) -> VkBool32 {
            auto& self = *static_cast<Instance*>(user);
            const std::scoped_lock lock{self.mutex_};
            self.complaints_.append(data->pMessage).append("\n");
            return VK_FALSE;
        },
        .pUserData = this};
    const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                        .apiVersion = VK_HEADER_VERSION_COMPLETE};
    const char* const layer = "VK_LAYER_KHRONOS_validation";
    const char* const extension = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
    const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                    .pApplicationInfo = &application,
                                    .enabledLayerCount = std::getenv("VKSG_VALIDATE") == nullptr ? 0U : 1U,
                                    .ppEnabledLayerNames = &layer,
                                    .enabledExtensionCount = 1,
                                    .ppEnabledExtensionNames = &extension};
    expectSuccess(vkCreateInstance(&info, nullptr, &instance));
    expectSuccess(instanceFunction<PFN_vkCreateDebugUtilsMessengerEXT>(instance, "vkCreateDebugUtilsMessengerEXT")(
        instance, &listener, nullptr, &messenger_));
    std::uint32_t count = 1;
    expectSuccess(vkEnumeratePhysicalDevices(instance, &count, &physical));
    vkGetPhysicalDeviceProperties(physical, &properties);
}

Instance::~Instance() {
    instanceFunction<PFN_vkDestroyDebugUtilsMessengerEXT>(instance, "vkDestroyDebugUtilsMessengerEXT")(
        instance, messenger_, nullptr);
    vkDestroyInstance(instance, nullptr);
}

std::string Instance::complaints() {
    const std::scoped_lock lock{mutex_};
    return complaints_;
}

bool Instance::offers(std::string_view extension) const {
    std::uint32_t count = 0;
    vkEnumerateDeviceExtensionProperties(physical, nullptr, &count, nullptr);
    std::vector<VkExtensionProperties> all(count);
    vkEnumerateDeviceExtensionProperties(physical, nullptr, &count, all.data());
    return std::ranges::any_of(all, [&](const VkExtensionProperties& one) { return one.extensionName == extension; });
}

Gpu::Gpu(const Options& options) {
    VkPhysicalDeviceVulkan13Features v13{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
    VkPhysicalDeviceVulkan12Features v12{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .pNext = &v13};
    VkPhysicalDeviceVulkan11Features v11{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, .pNext = &v12};
    VkPhysicalDeviceSubgroupSizeControlFeatures control{
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_FEATURES};
#ifdef VK_VERSION_1_4
    VkPhysicalDeviceVulkan14Features v14{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_4_FEATURES};
    if (properties.apiVersion >= VK_API_VERSION_1_4 && !options.newer) v13.pNext = &v14;
#endif
    const bool is13 = properties.apiVersion >= VK_API_VERSION_1_3;
    VkPhysicalDeviceFeatures2 features{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                       .pNext = is13 ? static_cast<void*>(&v11) : &control};
    vkGetPhysicalDeviceFeatures2(physical, &features);
    features.features.robustBufferAccess = options.robust || options.robust2 ? VK_TRUE : VK_FALSE;
    std::vector<const char*> extensions{VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME};
    if (control.computeFullSubgroups == VK_TRUE) extensions.push_back(VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME);
    else if (!is13) features.pNext = nullptr;
    NewerFeatures maintenance8{1000574000, features.pNext, {VK_TRUE}, "VK_KHR_maintenance8"};
    VkPhysicalDeviceRobustness2FeaturesEXT nulls{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ROBUSTNESS_2_FEATURES_EXT,
                                                 &maintenance8, options.robust2 ? VK_TRUE : VK_FALSE, VK_FALSE,
                                                 VK_TRUE};
    if (options.lenient || options.robust2) {
        extensions.insert(extensions.end(), {maintenance8.extension, VK_EXT_ROBUSTNESS_2_EXTENSION_NAME});
        features.pNext = &nulls;
    }
    if (options.plain) features.pNext = nullptr;
    if (!options.extension.empty()) extensions.push_back(options.extension.c_str());
    std::array<NewerFeatures, 2> newer{{{1000416000, nullptr, {VK_TRUE, VK_TRUE}, "VK_KHR_shader_subgroup_rotate"},
                                        {1000434000, nullptr, {VK_TRUE}, "VK_KHR_shader_maximal_reconvergence"}}};
    for (NewerFeatures& more : newer) {
        if (!options.newer || !offers(more.extension)) continue;
        extensions.push_back(more.extension);
        more.next = std::exchange(features.pNext, &more);
    }

    VkQueueFamilyProperties family{};
    std::uint32_t families = 1;
    vkGetPhysicalDeviceQueueFamilyProperties(physical, &families, &family);
    const std::array<float, queues> priorities{};
    const VkDeviceQueueCreateInfo queueInfo{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                            .queueCount = std::min(queues, family.queueCount),
                                            .pQueuePriorities = priorities.data()};
    const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                  .pNext = &features,
                                  .queueCreateInfoCount = 1,
                                  .pQueueCreateInfos = &queueInfo,
                                  .enabledExtensionCount = countOf(extensions),
                                  .ppEnabledExtensionNames = extensions.data()};
    expectSuccess(vkCreateDevice(physical, &info, nullptr, &device));
}

Gpu::~Gpu() {
    vkDeviceWaitIdle(device);
    keepObjects(0);
    vkDestroyDevice(device, nullptr);
}

void Gpu::keepObjects(std::size_t kept) {
    for (; cleanUp_.size() > kept; cleanUp_.pop_back()) cleanUp_.back()();
}

void Gpu::atEnd(std::function<void()> step) {
    const std::scoped_lock lock{mutex_};
    cleanUp_.push_back(std::move(step));
}

VkDeviceMemory Gpu::memory(const VkMemoryRequirements& needs, VkMemoryPropertyFlags wanted) {
    VkPhysicalDeviceMemoryProperties offered{};
    vkGetPhysicalDeviceMemoryProperties(physical, &offered);
    std::uint32_t type = 0;
    while ((needs.memoryTypeBits >> type & 1U) == 0 || (offered.memoryTypes[type].propertyFlags & wanted) != wanted)
        ++type;
    const VkMemoryAllocateFlagsInfo flags{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                          .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    return make(vkAllocateMemory, vkFreeMemory,
                {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                 .pNext = properties.apiVersion >= VK_API_VERSION_1_3 ? &flags : nullptr,
                 .allocationSize = needs.alignment + needs.size,
                 .memoryTypeIndex = type});
}

Buffer Gpu::buffer(const Numbers& numbers, VkBufferUsageFlags otherUsage) {
    const bool addressed = properties.apiVersion >= VK_API_VERSION_1_3;
    const VkBufferUsageFlags usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                                     VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                                     VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT | otherUsage;
    VkBuffer handle = make(vkCreateBuffer, vkDestroyBuffer,
                           {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                            .size = numbers.size() * sizeof(std::uint32_t),
                            .usage = addressed ? usage | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT : usage});
    VkMemoryRequirements needs{};
    vkGetBufferMemoryRequirements(device, handle, &needs);
    VkDeviceMemory room = memory(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    expectSuccess(vkBindBufferMemory(device, handle, room, needs.alignment));
    void* data = nullptr;
    expectSuccess(vkMapMemory(device, room, needs.alignment, VK_WHOLE_SIZE, 0, &data));
    const std::span mapped{static_cast<std::uint32_t*>(data), numbers.size()};
    std::ranges::copy(numbers, mapped.begin());
    return {handle, mapped};
}

Layout Gpu::layout(const std::vector<VkDescriptorSetLayoutBinding>& bindings, VkDescriptorSetLayoutCreateFlags flags,
                   const void* next) {
    VkDescriptorSetLayout setLayout =
        make(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
             {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, next, flags, countOf(bindings), bindings.data()});
    const VkPushConstantRange constants{compute, 0, 8};
    return {setLayout, make(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                            {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1, &setLayout, 1, &constants})};
}

Layout Gpu::layoutOfTwo(VkDescriptorType type, VkDescriptorSetLayoutCreateFlags flags) {
    // Out of order, as Vulkan allows.
    return layout({{1, type, 1, compute}, {0, type, 1, compute}}, flags);
}

VkDescriptorSet Gpu::set(const Layout& layout, const void* next) {
    std::vector<VkDescriptorPoolSize> sizes{{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 8},
                                            {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC, 2},
                                            {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1},
                                            {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1},
                                            {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, 1}};
    const bool is13 = properties.apiVersion >= VK_API_VERSION_1_3;
    if (is13) sizes.push_back({VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK, 16});
    const VkDescriptorPoolInlineUniformBlockCreateInfo blocks{
        VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_INLINE_UNIFORM_BLOCK_CREATE_INFO, nullptr, 1};
    VkDescriptorPool pool =
        make(vkCreateDescriptorPool, vkDestroyDescriptorPool,
             {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, is13 ? &blocks : nullptr,
              is13 ? VkFlags{VK_DESCRIPTOR_POOL_CREATE_UPDATE_AFTER_BIND_BIT} : 0, 1, countOf(sizes), sizes.data()});
    const VkDescriptorSetAllocateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, next, pool, 1, &layout.set};
    VkDescriptorSet made = nullptr;
    expectSuccess(vkAllocateDescriptorSets(device, &info, &made));
    return made;
}

VkDescriptorSet Gpu::setOfTwo(const Layout& layout, VkDescriptorBufferInfo first, VkDescriptorBufferInfo second,
                              VkDescriptorType type) {
    VkDescriptorSet made = set(layout);
    const std::array both{first, second};
    const VkWriteDescriptorSet write = writeOf(made, 0, both, type); // The write runs on into binding 1.
    vkUpdateDescriptorSets(device, 1, &write, 0, nullptr);
    return made;
}

VkPipeline Gpu::pipeline(const Stage& stage, const Layout& layout, VkPipelineCache cache) {
    const Numbers words = stage.file.empty() ? stage.words : readWords(stage.file);
    VkShaderModule module =
        make(vkCreateShaderModule, vkDestroyShaderModule,
             {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, words.size() * 4, words.data()});
    const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo required{
        VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO, nullptr, stage.requiredSize};
    const VkSpecializationMapEntry entry{0, 0, sizeof stage.constant0};
    const VkSpecializationInfo constants{1, &entry, sizeof stage.constant0, &stage.constant0};
    const VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                           .pNext = stage.pipelineChain,
                                           .flags = VK_PIPELINE_CREATE_DISPATCH_BASE_BIT,
                                           .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                                     stage.requiredSize == 0 ? nullptr : &required, stage.flags,
                                                     VK_SHADER_STAGE_COMPUTE_BIT, module, "main",
                                                     stage.constant0 == 0 ? nullptr : &constants},
                                           .layout = layout.pipeline};
    VkPipeline made = nullptr;
    expectSuccess(vkCreateComputePipelines(device, cache, 1, &info, nullptr, &made));
    atEnd([=, this] { vkDestroyPipeline(device, made, nullptr); });
    if (stage.name.empty()) return made;
    const VkDebugUtilsObjectNameInfoEXT name{VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT, nullptr,
                                             VK_OBJECT_TYPE_PIPELINE, reinterpret_cast<std::uint64_t>(made),
                                             stage.name.c_str()};
    expectSuccess(
        instanceFunction<PFN_vkSetDebugUtilsObjectNameEXT>(instance, "vkSetDebugUtilsObjectNameEXT")(device, &name));
    return made;
}

VkCommandBuffer Gpu::record(const std::function<void(VkCommandBuffer)>& commands, VkCommandBufferLevel level) {
    VkCommandPool pool =
        make(vkCreateCommandPool, vkDestroyCommandPool, {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO});
    const VkCommandBufferAllocateInfo info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, pool, level, 1};
    VkCommandBuffer made = nullptr;
    expectSuccess(vkAllocateCommandBuffers(device, &info, &made));
    const VkCommandBufferInheritanceInfo nothing{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO};
    const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                         .pInheritanceInfo = &nothing};
    expectSuccess(vkBeginCommandBuffer(made, &begin));
    commands(made);
    barrier(made);
    expectSuccess(vkEndCommandBuffer(made));
    return made;
}

VkQueue Gpu::queue(std::uint32_t index) const {
    VkQueue found = nullptr;
    vkGetDeviceQueue(device, 0, index, &found);
    return found;
}

void Gpu::run(const std::function<void(VkCommandBuffer)>& commands, std::uint32_t queueIndex) {
    VkCommandBuffer recorded = record(commands);
    VkFence fence = make(vkCreateFence, vkDestroyFence, {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO});
    const VkSubmitInfo batch{
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &recorded};
    expectSuccess(vkQueueSubmit(queue(queueIndex), 1, &batch, fence));
    expectSuccess(vkWaitForFences(device, 1, &fence, VK_TRUE, UINT64_MAX));
}

Numbers Gpu::dispatch(const Stage& stage, const Numbers& inputs, std::uint32_t groups, std::uint32_t queueIndex) {
    const Buffer outputs = buffer(Numbers(inputs.size()));
    const Layout two = layoutOfTwo();
    VkDescriptorSet both = setOfTwo(two, buffer(inputs).whole(), outputs.whole());
    VkPipeline made = pipeline(stage, two);
    run(
        [&](VkCommandBuffer commands) {
            bind(commands, made, two, both);
            vkCmdDispatch(commands, groups, 1, 1);
        },
        queueIndex);
    return outputs.numbers();
}

VkWriteDescriptorSet writeOf(VkDescriptorSet set, std::uint32_t binding,
                             std::span<const VkDescriptorBufferInfo> buffers, VkDescriptorType type) {
    return {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
            .dstSet = set,
            .dstBinding = binding,
            .descriptorCount = countOf(buffers),
            .descriptorType = type,
            .pBufferInfo = buffers.data()};
}

void bind(VkCommandBuffer commands, VkPipeline pipeline, const Layout& layout, VkDescriptorSet set,
          std::uint32_t constant, const Numbers& dynamicOffsets) {
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdPushConstants(commands, layout.pipeline, compute, 0, sizeof constant, &constant);
    if (set == nullptr) return;
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout.pipeline, 0, 1, &set,
                            countOf(dynamicOffsets), dynamicOffsets.data());
}

void barrier(VkCommandBuffer commands) {
    const VkMemoryBarrier all{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_MEMORY_WRITE_BIT,
                              VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT | VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &all, 0, nullptr, 0,
                         nullptr);
}

} // namespace test
