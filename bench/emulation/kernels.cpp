// Times each kernel on the first Vulkan device: at the device's own size, split to half and a quarter of it, joined to
// 64 and 128, and as a hand-written fallback at 64. It does so on 64 MiB of input, and again on 1 MiB, which stays
// in the cache and so hides no cost behind memory. It fails if the fallback and the joined kernel disagree.

#include "support/gpu.hpp"

#include <vk_subgroup/emulate.hpp>

#include <algorithm>
#include <bit>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <random>

namespace {

constexpr std::uint32_t words = 1U << 24;
using Clock = std::chrono::steady_clock;

std::vector<std::uint32_t> readWords(const std::filesystem::path& path) {
    std::vector<std::uint32_t> code(std::filesystem::file_size(path) / 4);
    std::ifstream{path, std::ios::binary}.read(reinterpret_cast<char*>(code.data()),
                                               static_cast<std::streamsize>(4 * code.size()));
    return code;
}

/// One kernel at one size.
struct Variant {
    vk::raii::Pipeline pipeline;
    double buildOverPipeline = 0; ///< The time of build(), with the rewrite, over that of creating the pipeline.
    double microseconds = HUGE_VAL;
};

class Bench {
public:
    Bench() {
        std::mt19937 random{1};
        for (std::uint32_t& word : staging_.numbers())
            word = std::bit_cast<std::uint32_t>(static_cast<float>(random()) * 0x1p-32F);
        gpu.copy(staging_, input_);
    }

    /// `size` is what the kernel's subgroups or its fallback's groups have.
    [[nodiscard]] Variant create(const std::vector<std::uint32_t>& spirv, std::uint32_t size,
                                 bool isFallback = false) const {
        const Clock::time_point start = Clock::now();
        auto builder = vksg::StageBuilder{gpu.caps, spirv}.specialize(0, size).specialize(1, inputWords).orEmulate();
        if (!isFallback) builder.requireSize(vksg::SubgroupSize::from(size)).fullSubgroups();
        const auto stage = builder.build().value();
        const Clock::time_point built = Clock::now();
        const auto chain = stage.chain(gpu.device);
        vk::raii::Pipeline pipeline{gpu.device, nullptr,
                                    vk::ComputePipelineCreateInfo{{}, chain.get(), *bindings_.layout}};
        return {std::move(pipeline), (built - start) / std::chrono::duration<double>{Clock::now() - built}};
    }

    /// The variants take turns, so that all see the same clocks. Each keeps the best of its 500 dispatches.
    void time(std::span<Variant> variants) const {
        const auto count = static_cast<std::uint32_t>(500 * variants.size());
        const vk::raii::QueryPool clock{gpu.device, {{}, vk::QueryType::eTimestamp, count + 1}};
        gpu.run([&](const vk::raii::CommandBuffer& commands) {
            commands.resetQueryPool(*clock, 0, count + 1);
            for (std::uint32_t turn = 0; turn <= count; ++turn) {
                support::barrier(commands);
                commands.writeTimestamp(vk::PipelineStageFlagBits::eBottomOfPipe, *clock, turn);
                dispatch(commands, variants[turn / 5 % variants.size()]);
            }
        });
        const auto [result, ticks] = clock.getResults<std::uint64_t>(0, count + 1, std::size_t{8} * (count + 1), 8,
                                                                     vk::QueryResultFlagBits::e64);
        for (std::size_t turn = 0; turn < count; ++turn) {
            double& best = variants[turn / 5 % variants.size()].microseconds;
            best = std::min(best, static_cast<double>(ticks[turn + 1] - ticks[turn]) *
                                      gpu.properties.limits.timestampPeriod / 1000);
        }
    }

    [[nodiscard]] double checksum(const Variant& variant) const {
        gpu.run([&](const vk::raii::CommandBuffer& commands) {
            commands.fillBuffer(*output_.handle, 0, VK_WHOLE_SIZE, 0);
            support::barrier(commands);
            dispatch(commands, variant);
        });
        gpu.copy(output_, staging_);
        const std::vector<std::uint32_t> results(staging_.numbers().begin(), staging_.numbers().end());
        double sum = 0;
        for (std::size_t at = 0; at < words; ++at)
            sum += static_cast<double>(at % 7 + 1) * std::bit_cast<float>(results[at]);
        return sum;
    }

    std::uint32_t inputWords = words;
    support::Instance instance{VK_API_VERSION_1_3};
    support::Gpu gpu{instance};

private:
    void dispatch(const vk::raii::CommandBuffer& commands, const Variant& variant) const {
        commands.bindPipeline(vk::PipelineBindPoint::eCompute, *variant.pipeline);
        bindings_.bind(*commands);
        commands.dispatch(words / 16 / 256, 1, 1);
    }

    support::Buffer staging_ = gpu.hostBuffer(words);
    support::Buffer input_ = gpu.deviceBuffer(words);
    support::Buffer output_ = gpu.deviceBuffer(words);
    support::Bindings bindings_{gpu, {&input_, &output_}};
};

/// Prints a table, and returns whether all checksums agree.
bool compare(Bench& bench, std::span<char*> files) {
    const std::uint32_t own = bench.gpu.caps.supported.subgroupSize;
    std::printf("%s, %u MiB, times over those at its own %u lanes\n%-16s %9s %8u %8u %8u %8u %12s %12s\n",
                bench.gpu.name().c_str(), bench.inputWords >> 18U, own, "kernel", "native us", own / 2, own / 4, 64U,
                128U, "fallback/64", "build/create");
    std::array<double, 6> means{1, 1, 1, 1, 1, 1};
    const auto printRow = [](const std::array<double, 6>& row) {
        std::printf(" %8.2f %8.2f %8.2f %8.2f %12.2f %12.3f\n", row[0], row[1], row[2], row[3], row[4], row[5]);
    };
    bool agree = true;
    for (std::filesystem::path path : files) {
        const std::vector<std::uint32_t> spirv = readWords(path);
        std::array variants{
            bench.create(spirv, own),     bench.create(spirv, own / 2),
            bench.create(spirv, own / 4), bench.create(spirv, 64),
            bench.create(spirv, 128),     bench.create(readWords(path.replace_extension("fallback")), 64, true)};
        bench.time(variants);
        const auto& [native, half, quarter, joined, wider, fallback] = variants;
        const auto over = [](const Variant& one, const Variant& other) {
            return one.microseconds / other.microseconds;
        };
        const std::array row{over(half, native),  over(quarter, native),  over(joined, native),
                             over(wider, native), over(fallback, joined), joined.buildOverPipeline};
        std::printf("%-16s %9.1f", path.stem().c_str(), native.microseconds);
        printRow(row);
        for (std::size_t column = 0; column < row.size(); ++column)
            means.at(column) *= std::pow(row.at(column), 1.0 / static_cast<double>(files.size()));
        if (std::abs(bench.checksum(joined) / bench.checksum(fallback) - 1) < 1e-6) continue;
        std::puts("  The joined kernel and its fallback write different results.");
        agree = false;
    }
    std::printf("%-26s", "geometric mean");
    printRow(means);
    return agree;
}

} // namespace

/// The arguments are the kernels' SPIR-V files. Each NAME.spv has its fallback beside it, as NAME.fallback.
int main(int count, char** arguments) {
    Bench bench;
    const bool agree = compare(bench, {arguments + 1, arguments + count});
    bench.inputWords = words / 64;
    return compare(bench, {arguments + 1, arguments + count}) && agree ? 0 : 1;
}
