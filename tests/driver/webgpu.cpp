// A WebGPU program, on wgpu-native. It runs an entry point of sum.wgsl, and exits with 1 if the sum is wrong.
// Usage: webgpu FILE ENTRY

#include <wgpu.h>

#include <cstdint>
#include <cstring>
#include <fstream>
#include <iostream>
#include <iterator>
#include <stdexcept>
#include <string>
#include <string_view>

namespace {

constexpr std::uint32_t groups = 4;
constexpr std::uint32_t invocations = groups * 256;

WGPUStringView viewOf(std::string_view text) { return {text.data(), text.size()}; }

/// wgpu calls it before the request returns.
template <class Status, class Object>
void receive(Status /*status*/, Object object, WGPUStringView message, void* target, void* /*unused*/) {
    if (object == nullptr) std::cerr << std::string_view{message.data, message.length} << '\n';
    *static_cast<Object*>(target) = object;
}

WGPUDevice openDevice() {
    const WGPURequestAdapterOptions options{.backendType = WGPUBackendType_Vulkan};
    WGPUAdapter adapter = nullptr;
    wgpuInstanceRequestAdapter(wgpuCreateInstance(nullptr), &options,
                               {.callback = receive, .userdata1 = static_cast<void*>(&adapter)});
    if (adapter == nullptr) throw std::runtime_error("There is no adapter.");
    // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): wgpu extends WebGPU's enumeration.
    const auto subgroups = static_cast<WGPUFeatureName>(WGPUNativeFeature_Subgroup);
    const WGPUDeviceDescriptor wanted{.requiredFeatureCount = 1, .requiredFeatures = &subgroups};
    WGPUDevice device = nullptr;
    wgpuAdapterRequestDevice(adapter, &wanted, {.callback = receive, .userdata1 = static_cast<void*>(&device)});
    if (device == nullptr) throw std::runtime_error("There is no device.");
    return device;
}

WGPUComputePipeline pipelineOf(WGPUDevice device, const char* path, const char* entry) {
    std::ifstream file{path};
    const std::string code{std::istreambuf_iterator<char>{file}, {}};
    const WGPUShaderSourceWGSL source{{.sType = WGPUSType_ShaderSourceWGSL}, viewOf(code)};
    const WGPUShaderModuleDescriptor module{.nextInChain = &source.chain};
    const WGPUComputePipelineDescriptor pipeline{
        .compute = {.module = wgpuDeviceCreateShaderModule(device, &module), .entryPoint = viewOf(entry)}};
    return wgpuDeviceCreateComputePipeline(device, &pipeline);
}

std::uint32_t sumOf(WGPUDevice device, WGPUComputePipeline pipeline) {
    std::uint32_t sum = 0;
    const auto buffer = [&](WGPUBufferUsage usage) {
        const WGPUBufferDescriptor descriptor{.usage = usage, .size = sizeof sum};
        return wgpuDeviceCreateBuffer(device, &descriptor);
    };
    WGPUBuffer total = buffer(WGPUBufferUsage_Storage | WGPUBufferUsage_CopySrc);
    WGPUBuffer readable = buffer(WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst);
    const WGPUBindGroupEntry binding{.buffer = total, .size = sizeof sum};
    const WGPUBindGroupDescriptor group{
        .layout = wgpuComputePipelineGetBindGroupLayout(pipeline, 0), .entryCount = 1, .entries = &binding};

    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(device, nullptr);
    WGPUComputePassEncoder pass = wgpuCommandEncoderBeginComputePass(encoder, nullptr);
    wgpuComputePassEncoderSetPipeline(pass, pipeline);
    wgpuComputePassEncoderSetBindGroup(pass, 0, wgpuDeviceCreateBindGroup(device, &group), 0, nullptr);
    wgpuComputePassEncoderDispatchWorkgroups(pass, groups, 1, 1);
    wgpuComputePassEncoderEnd(pass);
    wgpuCommandEncoderCopyBufferToBuffer(encoder, total, 0, readable, 0, sizeof sum);
    WGPUCommandBuffer commands = wgpuCommandEncoderFinish(encoder, nullptr);
    wgpuQueueSubmit(wgpuDeviceGetQueue(device), 1, &commands);

    wgpuBufferMapAsync(readable, WGPUMapMode_Read, 0, sizeof sum,
                       {.callback = [](WGPUMapAsyncStatus, WGPUStringView, void*, void*) {}});
    wgpuDevicePoll(device, 1, nullptr);
    std::memcpy(&sum, wgpuBufferGetConstMappedRange(readable, 0, sizeof sum), sizeof sum);
    return sum;
}

} // namespace

int main(int argc, char** argv) {
    try {
        if (argc != 3) throw std::runtime_error("Usage: webgpu FILE ENTRY");
        WGPUDevice device = openDevice();
        return sumOf(device, pipelineOf(device, argv[1], argv[2])) == invocations * (invocations - 1) / 2 ? 0 : 1;
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 3;
    }
}
