// Draws one triangle off-screen, and checks that every pixel saw the subgroups that the plans promised.
// Usage: offscreen [mesh]

#include "support/gpu.hpp"
#include "support/program.hpp"

#include <algorithm>
#include <bit>
#include <iostream>

namespace {

const std::vector<std::uint32_t> vertexSpirv{
#include "triangle.vert.inc"
};
const std::vector<std::uint32_t> meshSpirv{
#include "triangle.mesh.inc"
};
const std::vector<std::uint32_t> fragmentSpirv{
#include "lanes.frag.inc"
};

constexpr std::uint32_t side = 64;
constexpr vk::Rect2D area{{0, 0}, {side, side}};
constexpr vk::Format format = vk::Format::eR8G8B8A8Uint;

vk::raii::Pipeline makePipeline(const support::Gpu& gpu, const std::array<vk::PipelineShaderStageCreateInfo, 2>& stages,
                                vk::PipelineLayout layout) {
    const vk::PipelineVertexInputStateCreateInfo input;
    const vk::PipelineInputAssemblyStateCreateInfo assembly{{}, vk::PrimitiveTopology::eTriangleList};
    const vk::Viewport viewport{0, 0, side, side, 0, 1};
    const vk::PipelineViewportStateCreateInfo viewports{{}, viewport, area};
    const auto rasterization = vk::PipelineRasterizationStateCreateInfo{}.setLineWidth(1);
    const vk::PipelineMultisampleStateCreateInfo multisample;
    const auto writeAll = vk::PipelineColorBlendAttachmentState{}.setColorWriteMask(vk::ColorComponentFlags{0xF});
    const auto blend = vk::PipelineColorBlendStateCreateInfo{}.setAttachments(writeAll);
    const vk::PipelineRenderingCreateInfo rendering{0, format};
    vk::GraphicsPipelineCreateInfo info{{},           stages,  &input, &assembly, nullptr, &viewports, &rasterization,
                                        &multisample, nullptr, &blend, nullptr,   layout};
    return {gpu.device, nullptr, info.setPNext(&rendering)};
}

support::Buffer render(const support::Gpu& gpu, const vk::raii::Pipeline& pipeline, bool withMesh) {
    using enum vk::ImageLayout;
    constexpr auto everything = vk::PipelineStageFlagBits::eAllCommands;
    constexpr vk::ImageSubresourceRange whole{vk::ImageAspectFlagBits::eColor, 0, 1, 0, 1};
    vk::ImageCreateInfo imageInfo{{}, vk::ImageType::e2D, format, {side, side, 1}, 1, 1};
    imageInfo.usage = vk::ImageUsageFlagBits::eColorAttachment | vk::ImageUsageFlagBits::eTransferSrc;
    const vk::raii::Image image{gpu.device, imageInfo};
    const vk::raii::DeviceMemory memory = gpu.allocate(image.getMemoryRequirements(), {});
    image.bindMemory(*memory, 0);
    const vk::raii::ImageView view{gpu.device,
                                   vk::ImageViewCreateInfo{{}, *image, vk::ImageViewType::e2D, format, {}, whole}};

    support::Buffer pixels = gpu.hostBuffer(std::size_t{side} * side);
    gpu.run([&](const vk::raii::CommandBuffer& commands) {
        const auto transition = [&](vk::ImageLayout from, vk::ImageLayout to) {
            constexpr auto access = vk::AccessFlagBits::eMemoryRead | vk::AccessFlagBits::eMemoryWrite;
            const vk::ImageMemoryBarrier barrier{access, access, from, to, gpu.family, gpu.family, *image, whole};
            commands.pipelineBarrier(everything, everything, {}, {}, {}, barrier);
        };
        transition(eUndefined, eColorAttachmentOptimal);
        const auto target =
            vk::RenderingAttachmentInfo{*view, eColorAttachmentOptimal}.setLoadOp(vk::AttachmentLoadOp::eClear);
        commands.beginRendering({{}, area, 1, 0, target});
        commands.bindPipeline(vk::PipelineBindPoint::eGraphics, *pipeline);
        if (withMesh) commands.drawMeshTasksEXT(1, 1, 1);
        else commands.draw(3, 1, 0, 0);
        commands.endRendering();
        transition(eColorAttachmentOptimal, eTransferSrcOptimal);
        commands.copyImageToBuffer(*image, eTransferSrcOptimal, *pixels.handle,
                                   vk::BufferImageCopy{0, 0, 0, {whole.aspectMask, 0, 0, 1}, {}, imageInfo.extent});
    });
    return pixels;
}

bool offscreen(const support::Arguments& arguments) {
    const bool withMesh = arguments == support::Arguments{"mesh"};
    if (!withMesh && !arguments.empty()) throw std::runtime_error("Usage: offscreen [mesh]");
    const support::Instance instance{VK_API_VERSION_1_3};
    vk::PhysicalDeviceMeshShaderFeaturesEXT meshShaders{VK_FALSE, VK_TRUE};
    auto vulkan13 =
        vk::PhysicalDeviceVulkan13Features{}.setDynamicRendering(VK_TRUE).setPNext(withMesh ? &meshShaders : nullptr);
    const support::Gpu gpu{instance, std::vector<const char*>(withMesh ? 1 : 0, VK_EXT_MESH_SHADER_EXTENSION_NAME),
                           &vulkan13};

    const auto& geometrySpirv = withMesh ? meshSpirv : vertexSpirv;
    vksg::StageBuilder geometryBuilder{gpu.caps, geometrySpirv};
    if (withMesh) geometryBuilder.clampSize(32).fullSubgroups();
    const vksg::Stage geometry = geometryBuilder.build().value();
    const vksg::Stage fragment = vksg::StageBuilder{gpu.caps, fragmentSpirv}.clampSize(32).build().value();
    std::cout << "Device: " << gpu.name() << "\nFragment: " << fragment.plan() << '\n';
    if (withMesh) std::cout << "Mesh: " << geometry.plan() << '\n';

    const vk::raii::PipelineLayout layout{gpu.device, vk::PipelineLayoutCreateInfo{}};
    const auto geometryChain = geometry.chain(gpu.device);
    const auto fragmentChain = fragment.chain(gpu.device);
    const vk::raii::Pipeline pipeline = makePipeline(gpu, {geometryChain.get(), fragmentChain.get()}, *layout);
    const support::Buffer pixels = render(gpu, pipeline, withMesh);

    const auto keeps = [](const vksg::Plan& plan, std::uint32_t size) {
        return size >= plan.minSize.value() && size <= plan.maxSize.value();
    };
    return std::ranges::all_of(pixels.numbers(), [&](std::uint32_t pixel) {
        const auto [size, lanes, meshLanes, unused] = std::bit_cast<std::array<std::uint8_t, 4>>(pixel);
        return keeps(fragment.plan(), size) && lanes >= 1 && lanes <= size &&
               (!withMesh || keeps(geometry.plan(), meshLanes));
    });
}

} // namespace

int main(int argc, char** argv) { return support::run(argc, argv, offscreen); }
