// A sum of random 32-bit numbers that tunes its own subgroup size, workgroup size and items per thread.
// Usage: reduction [MEBIBYTES [REPEATS]]

#include "support/gpu.hpp"
#include "support/program.hpp"

#include <vk_subgroup/tune.hpp>

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <iostream>
#include <random>

namespace {

const std::vector<std::uint32_t> reduce{
#include "reduce.comp.inc"
};

void printRanking(const vksg::Tuning& tuning, double bytes) {
    std::cout << "lanes  workgroup  items     GB/s  spread\n" << std::fixed << std::setprecision(1);
    for (const vksg::Timing& timing : tuning.ranking) {
        const vksg::Candidate& candidate = timing.candidate;
        std::cout << std::setw(5) << (candidate.size ? std::to_string(candidate.size->value()) : "any") << std::setw(11)
                  << candidate.plan.workgroup[0] << std::setw(7) << 4 * candidate.constants[1].value << std::setw(9)
                  << bytes / timing.median << std::setw(7) << 100 * timing.spread / timing.median << "%  "
                  << std::string(static_cast<std::size_t>(std::lround(30 * tuning.ranking[0].median / timing.median)),
                                 '#')
                  << '\n';
    }
    std::cout << tuning.wrong.size() << " wrong, " << tuning.untried << " untried. Store the first row under the key "
              << std::hex << tuning.key << std::dec << ".\n";
}

bool reduction(const support::Arguments& arguments) {
    const support::Instance instance{VK_API_VERSION_1_3};
    const support::Gpu gpu{instance};
    const bool onCpu = gpu.properties.deviceType == vk::PhysicalDeviceType::eCpu;
    const std::uint32_t mebibytes = support::number(arguments, 0, onCpu ? 4 : 128);
    if (mebibytes == 0) throw std::runtime_error("There must be at least 1 MiB to add up.");
    std::cout << "Device: " << gpu.name() << ", " << mebibytes << " MiB\n";

    const support::Buffer upload = gpu.hostBuffer(std::size_t{mebibytes} << 18U);
    const support::Buffer input = gpu.deviceBuffer(upload.numbers().size());
    const support::Buffer total = gpu.deviceBuffer(1);
    const support::Buffer download = gpu.hostBuffer(1);
    const support::Bindings bindings{gpu, {&input, &total}};
    std::mt19937 random{mebibytes};
    std::uint32_t expected = 0;
    for (std::uint32_t& number : upload.numbers()) {
        const auto value = static_cast<std::uint32_t>(random());
        number = value;
        expected += value;
    }
    gpu.copy(upload, input);

    const auto& dispatch = *gpu.device.getDispatcher();
    const auto quads = static_cast<std::uint32_t>(input.size / 16);
    const auto clearOutput = [&](vk::CommandBuffer commands) { commands.fillBuffer(*total.handle, 0, 4, 0, dispatch); };
    const auto dispatchSum = [&](vk::CommandBuffer commands, const vksg::Candidate& candidate) {
        const std::uint32_t tile = candidate.plan.workgroup[0] * candidate.constants[1].value;
        bindings.bind(commands, {quads});
        commands.dispatch(std::min((quads + tile - 1) / tile, gpu.properties.limits.maxComputeWorkGroupCount[0]), 1, 1,
                          dispatch);
    };
    const auto sumIsRight = [&](const vksg::Candidate& /*candidate*/) {
        gpu.copy(total, download);
        return download.numbers()[0] == expected;
    };

    const vksg::StageBuilder builder = vksg::StageBuilder{gpu.caps, reduce}.anySize();
    const vksg::TuneJob job{.spirv = reduce,
                            .layout = *bindings.layout,
                            .knobs = {{0, {64, 128, 256, 512, 1024}}, {1, {1, 2, 4, 8, 16}}},
                            .reset = clearOutput,
                            .record = dispatchSum,
                            .verify = sumIsRight,
                            .repeats = support::number(arguments, 1, 100)};
    const auto tuning = vksg::tune(vksg::ComputeQueue{gpu.physical, gpu.device, gpu.queue, gpu.family}, builder, job);
    const vksg::Stage stage = tuning.value().winner().applyTo(builder).build().value();

    printRanking(*tuning, static_cast<double>(input.size));
    const auto chain = stage.chain(gpu.device);
    const vk::raii::Pipeline pipeline = gpu.device.createComputePipeline(nullptr, {{}, chain.get(), job.layout});
    gpu.run([&](const vk::raii::CommandBuffer& commands) {
        clearOutput(*commands);
        support::barrier(commands);
        commands.bindPipeline(vk::PipelineBindPoint::eCompute, *pipeline);
        dispatchSum(*commands, tuning->winner());
    });
    return sumIsRight(tuning->winner()) && tuning->wrong.empty();
}

} // namespace

int main(int argc, char** argv) { return support::run(argc, argv, reduction); }
