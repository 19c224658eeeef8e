// One decision, on each reference device in turn so that no branch is learnt from a single one.

#include <vk_subgroup/devices.hpp>

#include <benchmark/benchmark.h>

#include <vector>

namespace {

void decide(benchmark::State& state, vksg::Request request) {
    std::vector<vksg::EnabledCapabilities> devices;
    devices.reserve(vksg::devices::all.size());
    for (const auto& device : vksg::devices::all) devices.push_back(vksg::assumeEnabled(device.capabilities));
    vksg::Shader shader{.workgroup = {256, 1, 1}, .operations = VK_SUBGROUP_FEATURE_BASIC_BIT};
    benchmark::DoNotOptimize(&shader);
    benchmark::DoNotOptimize(&request);
    double rejections = 0;
    while (state.KeepRunningBatch(std::ssize(devices))) {
        for (const vksg::EnabledCapabilities& caps : devices) {
            const auto plan = vksg::choose(caps, shader, request);
            benchmark::DoNotOptimize(&plan);
            if (!plan) ++rejections;
        }
    }
    state.counters["rejected"] = {rejections, benchmark::Counter::kAvgIterations};
}

BENCHMARK_CAPTURE(decide, no_verb, vksg::Request{});
BENCHMARK_CAPTURE(decide, any_size, vksg::Request{}.anySize());
BENCHMARK_CAPTURE(decide, clamp_32, vksg::Request{}.clampSize(32));
BENCHMARK_CAPTURE(decide, main_job, vksg::Request{}.sizeBetween(4, 64).preferSize(32).fullSubgroups().sizeConstant(0));
BENCHMARK_CAPTURE(decide, require_32, vksg::Request{}.requireSize(32));
BENCHMARK_CAPTURE(decide, require_2, vksg::Request{}.requireSize(2));

} // namespace
