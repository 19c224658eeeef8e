// From words to a create info, beside vkCreateComputePipelines on the same shader.

#include "support/gpu.hpp"

#include <vk_subgroup/emulate.hpp>

#include <benchmark/benchmark.h>

#include <filesystem>
#include <fstream>
#include <random>

namespace {

using Words = std::vector<std::uint32_t>;

/// One shader with more or fewer steps. Constant 0 is the workgroup's width, and constant 1 changes the code.
Words load(std::int64_t steps) {
    const std::string path = MODULES "steps" + std::to_string(steps) + ".spv";
    Words words(std::filesystem::file_size(path) / 4);
    std::ifstream{path, std::ios::binary}.read(reinterpret_cast<char*>(words.data()), std::ssize(words) * 4);
    return words;
}

const support::Gpu& gpu() {
    static const support::Instance instance{VK_API_VERSION_1_3};
    static const support::Gpu first{instance};
    return first;
}

vksg::Result<vksg::Stage> build(const Words& words, std::uint32_t salt) {
    return vksg::StageBuilder{gpu().caps, words}
        .sizeBetween(4, 64)
        .fullSubgroups()
        .sizeConstant(0)
        .specialize(1, salt)
        .build();
}

void wordsToCreateInfo(benchmark::State& state) {
    const Words words = load(state.range(0));
    state.SetLabel(std::to_string(words.size() * 4) + " bytes, " + gpu().properties.deviceName.data());
    while (state.KeepRunning()) {
        const auto stage = build(words, 1);
        benchmark::DoNotOptimize(stage->createInfo({}));
    }
}

/// Hardly any device has 128 lanes, so this rewrites the shader.
void wordsToEmulatedStage(benchmark::State& state) {
    const Words words = load(state.range(0));
    while (state.KeepRunning()) {
        auto builder = vksg::StageBuilder{gpu().caps, words}.requireSize(128).sizeConstant(0).orEmulate();
        benchmark::DoNotOptimize(builder.build().value());
    }
}

void createPipeline(benchmark::State& state) {
    const Words words = load(state.range(0));
    const vk::raii::ShaderModule code = gpu().load(words);
    std::random_device salts; // A new constant each time, so that no cache of the driver's has the pipeline.
    while (state.KeepRunning()) {
        state.PauseTiming();
        const auto stage = build(words, salts());
        state.ResumeTiming();
        const auto pipeline = gpu().pipeline(stage->createInfo(code));
    }
}

BENCHMARK(wordsToCreateInfo)->Arg(3)->Arg(28)->Arg(128)->Arg(1024)->MeasureProcessCPUTime();
BENCHMARK(wordsToEmulatedStage)->Arg(3)->Arg(28)->Arg(128)->Arg(1024)->MeasureProcessCPUTime();
BENCHMARK(createPipeline)->Arg(3)->Arg(28)->Arg(128)->Arg(1024)->MeasureProcessCPUTime();

} // namespace
