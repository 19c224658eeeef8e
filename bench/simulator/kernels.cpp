// For each kernel, prints its name, the CPU seconds that a dispatch takes on the first Vulkan device, and a checksum.
// An argument picks one kernel.

#include "kernels.hpp"

#include "images/picture.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <ctime>
#include <iostream>
#include <vector>

namespace {

using Bound = std::pair<test::Layout, VkDescriptorSet>;

Bound bindWords(test::Gpu& gpu, Input input, const test::Buffer& output) {
    const test::Layout layout = gpu.layoutOfTwo();
    return {layout, gpu.setOfTwo(layout, gpu.buffer(randomWords(input)).whole(), output.whole())};
}

/// A picture with a linear sampler, the output, and an image of half the picture's size.
Bound bindPictures(test::Gpu& gpu, const test::Buffer& output) {
    using vksg::sim::findFormat;
    const test::Image picture{gpu, {.format = findFormat("rgba8"), .extent = {1024, 1024, 1}}};
    const test::Image halved{
        gpu, {.format = findFormat("rgba16f"), .extent = {512, 512, 1}, .usage = VK_IMAGE_USAGE_STORAGE_BIT}};
    VkSampler sampler = gpu.make(vkCreateSampler, vkDestroySampler,
                                 {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                  .magFilter = VK_FILTER_LINEAR,
                                  .minFilter = VK_FILTER_LINEAR,
                                  .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                  .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE});
    const std::vector<VkDescriptorSetLayoutBinding> bindings{
        {0, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1, VK_SHADER_STAGE_COMPUTE_BIT},
        {1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT},
        {2, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, 1, VK_SHADER_STAGE_COMPUTE_BIT}};
    const test::Layout layout = gpu.layout(bindings);
    VkDescriptorSet set = gpu.set(layout);
    const VkDescriptorBufferInfo buffer = output.whole();
    for (const VkDescriptorSetLayoutBinding& binding : bindings) {
        const VkDescriptorImageInfo image{sampler, (binding.binding == 0 ? picture : halved).view(),
                                          VK_IMAGE_LAYOUT_GENERAL};
        VkWriteDescriptorSet write = test::writeOf(set, binding.binding, {&buffer, 1}, binding.descriptorType);
        write.pImageInfo = &image;
        vkUpdateDescriptorSets(gpu.device, 1, &write, 0, nullptr);
    }
    return {layout, set};
}

void measure(const Kernel& kernel) {
    test::Gpu gpu{{}};
    const test::Buffer output = gpu.buffer(Words(kernel.outputs));
    const Bound bound =
        kernel.input == Input::ePicture ? bindPictures(gpu, output) : bindWords(gpu, kernel.input, output);
    const test::Layout& layout = bound.first;
    VkPipeline pipeline = gpu.pipeline({.file = {}, .words = kernel.spirv}, layout);
    // The first dispatch is left out, since lavapipe compiles the shader then.
    std::array<double, 8> seconds{};
    for (double& taken : seconds) {
        const std::clock_t start = std::clock();
        gpu.run([&](VkCommandBuffer commands) {
            test::bind(commands, pipeline, layout, bound.second);
            vkCmdDispatch(commands, kernel.groups, 1, 1);
        });
        taken = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    }
    std::sort(seconds.begin() + 1, seconds.end());
    double checksum = 0;
    for (std::size_t i = 0; i < kernel.outputs; ++i)
        checksum += static_cast<double>(i % 7 + 1) * std::bit_cast<float>(output.mapped[i]);
    std::cout << kernel.name << " " << seconds[seconds.size() / 2] << " " << checksum << "\n";
}

} // namespace

int main(int count, char** arguments) {
    for (const Kernel& kernel : kernels())
        if (count == 1 || kernel.name == arguments[1]) measure(kernel);
}
