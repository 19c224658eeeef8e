#pragma once

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <functional>
#include <mutex>
#include <span>
#include <string>
#include <vector>

/// Just enough Vulkan to test a driver, through the real loader. Whatever fails throws.
namespace test {

using Numbers = std::vector<std::uint32_t>;

void expectSuccess(VkResult result);

struct Buffer {
    VkBuffer handle;
    std::span<std::uint32_t> mapped;

    [[nodiscard]] Numbers numbers() const { return {mapped.begin(), mapped.end()}; }
    [[nodiscard]] VkDescriptorBufferInfo whole() const { return {handle, 0, VK_WHOLE_SIZE}; }
};

struct Layout {
    VkDescriptorSetLayout set;
    VkPipelineLayout pipeline;
};

struct Stage {
    std::string file; ///< The path of the SPIR-V.
    VkPipelineShaderStageCreateFlags flags = 0;
    std::uint32_t requiredSize = 0;
    std::uint32_t constant0 = 0; ///< 0 leaves the shader's own.
    std::string name{};
    Numbers words{}; ///< The SPIR-V itself, in place of the file.
    const void* pipelineChain = nullptr;
};

/// An instance, under the validation layer if VKSG_VALIDATE is set.
class Instance {
public:
    Instance();
    Instance(const Instance&) = delete;
    Instance& operator=(const Instance&) = delete;
    ~Instance();

    /// The layer's warnings and errors so far.
    [[nodiscard]] std::string complaints();

    [[nodiscard]] bool offers(std::string_view extension) const;

    VkInstance instance = nullptr;
    VkPhysicalDevice physical = nullptr;
    VkPhysicalDeviceProperties properties{};

private:
    VkDebugUtilsMessengerEXT messenger_ = nullptr;
    std::mutex mutex_;
    std::string complaints_;
};

/// A device with every feature on that the tests use and it has. It destroys what it made. Any thread may use it.
class Gpu : public Instance {
public:
    struct Options {
        bool robust = false;
        bool robust2 = false;
        bool plain = false;   ///< Turns no feature on.
        bool lenient = false; ///< Turns nullDescriptor and maintenance8 on.
        std::string extension{};
        bool newer = false; ///< Turns on rotation and maximal reconvergence, which older layers do not know.
    };

    explicit Gpu(const Options& options);
    Gpu(const Gpu&) = delete;
    Gpu& operator=(const Gpu&) = delete;
    ~Gpu();

    /// Calls a vkCreate function, and `destroy` at the end.
    template <class Info, class Handle>
    Handle make(VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
                void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*), const Info& info) {
        Handle handle = nullptr;
        expectSuccess(create(device, &info, nullptr, &handle));
        atEnd([=, this] { destroy(device, handle, nullptr); });
        return handle;
    }

    /// Destroys the latest objects now, until only `kept` of them are left.
    void keepObjects(std::size_t kept);
    [[nodiscard]] std::size_t objectCount() const { return cleanUp_.size(); }

    template <class Function>
    Function function(const char* name) const {
        return reinterpret_cast<Function>(vkGetDeviceProcAddr(device, name));
    }

    /// Allocates memory for a resource at the offset `needs.alignment`, since offset 0 would hide a lost offset.
    VkDeviceMemory memory(const VkMemoryRequirements& needs, VkMemoryPropertyFlags wanted);
    Buffer buffer(const Numbers& numbers, VkBufferUsageFlags otherUsage = 0);
    /// Makes the layouts of one set and of a pipeline that also has 8 bytes of push constants.
    Layout layout(const std::vector<VkDescriptorSetLayoutBinding>& bindings, VkDescriptorSetLayoutCreateFlags flags = 0,
                  const void* next = nullptr);
    /// Makes a layout with the bindings 0 and 1, of that type.
    Layout layoutOfTwo(VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                       VkDescriptorSetLayoutCreateFlags flags = 0);
    VkDescriptorSet set(const Layout& layout, const void* next = nullptr);
    VkDescriptorSet setOfTwo(const Layout& layout, VkDescriptorBufferInfo first, VkDescriptorBufferInfo second,
                             VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER);
    VkPipeline pipeline(const Stage& stage, const Layout& layout, VkPipelineCache cache = nullptr);
    VkCommandBuffer record(const std::function<void(VkCommandBuffer)>& commands,
                           VkCommandBufferLevel level = VK_COMMAND_BUFFER_LEVEL_PRIMARY);
    [[nodiscard]] VkQueue queue(std::uint32_t index = 0) const;
    /// Records, submits and waits for a fence.
    void run(const std::function<void(VkCommandBuffer)>& commands, std::uint32_t queueIndex = 0);
    /// One dispatch with `inputs` at binding 0. Gives binding 1, which begins as that many zeros.
    Numbers dispatch(const Stage& stage, const Numbers& inputs, std::uint32_t groups, std::uint32_t queueIndex = 0);

    static constexpr std::uint32_t queues = 4;
    VkDevice device = nullptr;

private:
    void atEnd(std::function<void()> step);

    std::mutex mutex_;
    std::vector<std::function<void()>> cleanUp_;
};

VkWriteDescriptorSet writeOf(VkDescriptorSet set, std::uint32_t binding,
                             std::span<const VkDescriptorBufferInfo> buffers,
                             VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER);

void bind(VkCommandBuffer commands, VkPipeline pipeline, const Layout& layout, VkDescriptorSet set,
          std::uint32_t constant = 0, const Numbers& dynamicOffsets = {});

/// Records a memory barrier between all earlier and all later work.
void barrier(VkCommandBuffer commands);

} // namespace test
