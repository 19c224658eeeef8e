// One decision, on each reference device in turn so that no branch is learnt from a single one.

#include <vk_subgroup/devices.hpp>

#include <benchmark/benchmark.h>

#include <string>
#include <vector>

namespace {

void decide(benchmark::State& state, bool accepted, vksg::Request request) {
    vksg::Shader shader{.workgroup = {256, 1, 1}, .operations = VK_SUBGROUP_FEATURE_BASIC_BIT};
    std::vector<vksg::EnabledCapabilities> devices;
    for (const auto& device : vksg::devices::all) {
        const vksg::EnabledCapabilities caps = vksg::assumeEnabled(device.capabilities);
        if (static_cast<bool>(vksg::choose(caps, shader, request)) == accepted) devices.push_back(caps);
    }
    benchmark::DoNotOptimize(shader);
    benchmark::DoNotOptimize(request);
    while (state.KeepRunningBatch(std::ssize(devices))) {
        for (const vksg::EnabledCapabilities& caps : devices) {
            const auto plan = vksg::choose(caps, shader, request);
            benchmark::DoNotOptimize(&plan);
        }
    }
    state.SetLabel(std::to_string(devices.size()) + " devices");
}

constexpr vksg::Request mainJob = vksg::Request{}.sizeBetween(4, 64).preferSize(32).fullSubgroups().sizeConstant(0);

BENCHMARK_CAPTURE(decide, no_verb, true, vksg::Request{});
BENCHMARK_CAPTURE(decide, clamp_32, true, vksg::Request{}.clampSize(32));
BENCHMARK_CAPTURE(decide, require_32, true, vksg::Request{}.requireSize(32));
BENCHMARK_CAPTURE(decide, require_32_rejected, false, vksg::Request{}.requireSize(32));
BENCHMARK_CAPTURE(decide, main_job, true, mainJob);
BENCHMARK_CAPTURE(decide, main_job_rejected, false, mainJob);

} // namespace
