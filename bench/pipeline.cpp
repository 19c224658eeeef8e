// From words to a create info, beside vkCreateComputePipelines on the same shader.

#include "modules.hpp"
#include "support/gpu.hpp"

#include <benchmark/benchmark.h>

#include <random>

namespace {

const support::Gpu& gpu() {
    static const support::Instance instance{VK_API_VERSION_1_3};
    static const support::Gpu first{instance};
    return first;
}

vksg::Result<vksg::Stage> build(const bench::Words& words, std::uint32_t salt) {
    return vksg::StageBuilder{gpu().caps, words}
        .sizeBetween(4, 64)
        .preferSize(32)
        .fullSubgroups()
        .sizeConstant(0)
        .specialize(1, salt)
        .build();
}

void wordsToCreateInfo(benchmark::State& state) {
    const bench::Words& words = bench::steps.at(static_cast<std::size_t>(state.range(0)));
    state.SetLabel(std::to_string(words.size() * 4) + " bytes, " + gpu().name());
    while (state.KeepRunning()) {
        const auto stage = build(words, 1);
        benchmark::DoNotOptimize(stage->createInfo({}));
    }
}

void createPipeline(benchmark::State& state) {
    const bench::Words& words = bench::steps.at(static_cast<std::size_t>(state.range(0)));
    const vk::raii::ShaderModule code = gpu().load(words);
    const support::Buffer numbers = gpu().hostBuffer(1);
    const support::Bindings bindings{gpu(), {&numbers}};
    std::random_device salts; // A new constant each time, so that no cache of the driver's has the pipeline.
    while (state.KeepRunning()) {
        state.PauseTiming();
        const auto stage = build(words, salts());
        state.ResumeTiming();
        const auto pipeline =
            gpu().device.createComputePipeline(nullptr, {{}, stage->createInfo(code), *bindings.layout});
    }
}

BENCHMARK(wordsToCreateInfo)->DenseRange(0, 2)->UseRealTime();
BENCHMARK(createPipeline)->DenseRange(0, 2)->UseRealTime();

} // namespace
