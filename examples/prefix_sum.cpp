// An inclusive prefix sum that is right for every subgroup size from 4 to 128, checked against the CPU.
// Usage: prefix_sum [LENGTH]

#include "support/gpu.hpp"
#include "support/program.hpp"

#include <algorithm>
#include <iostream>
#include <numeric>
#include <random>

namespace {

const std::vector<std::uint32_t> scanBlocks{
#include "scan_blocks.comp.inc"
};
const std::vector<std::uint32_t> addOffsets{
#include "add_offsets.comp.inc"
};

constexpr std::size_t blockLength = 1024;

/// One buffer holds the numbers, then the totals of their blocks, then the totals of those, until one block is left.
struct Level {
    std::size_t first;
    std::size_t blocks;

    [[nodiscard]] std::size_t end() const { return first + blocks * blockLength; }
};

std::vector<Level> levelsFor(std::size_t length) {
    std::vector<Level> levels;
    for (std::size_t first = 0; levels.empty() || length > 1; first = levels.back().end()) {
        length = std::max<std::size_t>(1, (length + blockLength - 1) / blockLength);
        levels.push_back({first, length});
    }
    return levels;
}

void showRejection(const vksg::EnabledCapabilities& caps) {
    for (const vksg::SubgroupSize size : {vksg::SubgroupSize{64}, vksg::SubgroupSize{4}, vksg::SubgroupSize{1}}) {
        const auto stage = vksg::StageBuilder{caps, scanBlocks}.requireSize(size).build();
        if (stage) continue;
        std::cout << "Had the shader needed exactly " << size.value() << ": " << stage.error().message() << '\n';
        return;
    }
}

/// The median time that the GPU takes for what `record` records; 0 if its queue has no timestamps.
double milliseconds(const support::Gpu& gpu, const auto& record) {
    if (gpu.physical.getQueueFamilyProperties()[gpu.family].timestampValidBits == 0) return 0;
    const vk::raii::QueryPool pool{gpu.device, vk::QueryPoolCreateInfo{{}, vk::QueryType::eTimestamp, 2}};
    std::array<std::uint64_t, 5> ticks{};
    for (std::uint64_t& elapsed : ticks) {
        gpu.run([&](const vk::raii::CommandBuffer& commands) {
            commands.resetQueryPool(*pool, 0, 2);
            commands.writeTimestamp(vk::PipelineStageFlagBits::eBottomOfPipe, *pool, 0);
            record(commands);
            commands.writeTimestamp(vk::PipelineStageFlagBits::eBottomOfPipe, *pool, 1);
        });
        const auto [status, stamps] = pool.getResults<std::uint64_t>(0, 2, 16, 8, vk::QueryResultFlagBits::e64);
        elapsed = stamps[1] - stamps[0];
    }
    std::ranges::sort(ticks);
    return static_cast<double>(ticks[2]) * gpu.properties.limits.timestampPeriod / 1e6;
}

bool prefixSum(const support::Arguments& arguments) {
    const std::uint32_t length = support::number(arguments, 0, 5'000'011);
    const support::Instance instance{VK_API_VERSION_1_3};
    const support::Gpu gpu{instance};
    std::cout << "Device: " << gpu.name() << '\n';

    const vksg::Stage scanStage =
        vksg::StageBuilder{gpu.caps, scanBlocks}.sizeBetween(4, 128).preferSize(32).fullSubgroups().build().value();
    const vksg::Stage addStage = vksg::StageBuilder{gpu.caps, addOffsets}.build().value();
    std::cout << "Plan: " << scanStage.plan() << '\n';
    showRejection(gpu.caps);

    const std::vector<Level> levels = levelsFor(length);
    if (levels[0].blocks > gpu.properties.limits.maxComputeWorkGroupCount[0]) {
        throw std::runtime_error("That length needs more workgroups than the device can dispatch.");
    }
    const support::Buffer onHost = gpu.hostBuffer(levels.back().end() + 4);
    const support::Buffer onDevice = gpu.deviceBuffer(onHost.numbers().size());
    const support::Bindings bindings{gpu, {&onDevice}};
    const auto pipeline = [&](const vksg::Stage& stage) {
        const auto chain = stage.chain(gpu.device);
        return gpu.device.createComputePipeline(nullptr, {{}, chain.get(), *bindings.layout});
    };
    const vk::raii::Pipeline scan = pipeline(scanStage);
    const vk::raii::Pipeline add = pipeline(addStage);

    const auto record = [&](const vk::raii::CommandBuffer& commands) {
        const auto pass = [&](const vk::raii::Pipeline& shader, const Level& level) {
            commands.bindPipeline(vk::PipelineBindPoint::eCompute, *shader);
            bindings.bind(*commands,
                          {static_cast<std::uint32_t>(level.first), static_cast<std::uint32_t>(level.end())});
            commands.dispatch(static_cast<std::uint32_t>(level.blocks), 1, 1);
            support::barrier(commands);
        };
        for (const Level& level : levels) pass(scan, level);
        for (std::size_t level = levels.size() - 1; level-- > 0;) pass(add, levels[level]);
    };

    std::vector<std::uint32_t> expected(length);
    std::ranges::generate(expected,
                          [random = std::mt19937{length}]() mutable { return static_cast<std::uint32_t>(random()); });
    std::ranges::copy(expected, onHost.numbers().begin());
    std::inclusive_scan(expected.begin(), expected.end(), expected.begin());

    gpu.copy(onHost, onDevice);
    gpu.run(record);
    gpu.copy(onDevice, onHost);
    std::cout << "Scanned " << length << " numbers in " << milliseconds(gpu, record) << " ms.\n";
    return std::ranges::equal(expected, onHost.numbers().first(length));
}

} // namespace

int main(int argc, char** argv) { return support::run(argc, argv, prefixSum); }
