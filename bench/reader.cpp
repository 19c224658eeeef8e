// Reading a module beside a bare walk over its instruction headers, and getting its workgroup size beside SPIRV-Cross.

#include "modules.hpp"

#include <vk_subgroup/spirv.hpp>

#include <benchmark/benchmark.h>
#include <spirv_cross_c.h>

#include <string>

namespace {

std::uint32_t bareWalk(const bench::Words& words) {
    std::uint32_t count = 0;
    for (std::size_t at = 5; at < words.size(); at += words[at] >> 16U) ++count;
    return count;
}

std::uint32_t readOnly(const bench::Words& words) {
    const auto spirv = vksg::Module::read(words);
    return static_cast<std::uint32_t>(spirv->entryPoints().size());
}

std::uint32_t workgroupSize(const bench::Words& words) {
    const auto spirv = vksg::Module::read(words);
    return spirv->shader({})->workgroup[0];
}

std::uint32_t spirvCross(const bench::Words& words) {
    spvc_context context = nullptr;
    spvc_parsed_ir parsed = nullptr;
    spvc_compiler compiler = nullptr;
    spvc_context_create(&context);
    spvc_context_parse_spirv(context, words.data(), words.size(), &parsed);
    spvc_context_create_compiler(context, SPVC_BACKEND_NONE, parsed, SPVC_CAPTURE_MODE_TAKE_OWNERSHIP, &compiler);
    const std::uint32_t width =
        spvc_compiler_get_execution_mode_argument_by_index(compiler, SpvExecutionModeLocalSize, 0);
    spvc_context_destroy(context);
    return width;
}

void read(benchmark::State& state, std::uint32_t (*reader)(const bench::Words&)) {
    const auto index = static_cast<std::size_t>(state.range(0));
    const bench::Words& words = index < bench::steps.size() ? bench::steps[index] : bench::scan;
    while (state.KeepRunning()) benchmark::DoNotOptimize(reader(words));
    state.SetBytesProcessed(state.iterations() * std::ssize(words) * 4);
    state.SetLabel(std::to_string(words.size() * 4) + " bytes");
}

BENCHMARK_CAPTURE(read, bare_walk, bareWalk)->DenseRange(0, bench::steps.size());
BENCHMARK_CAPTURE(read, module, readOnly)->DenseRange(0, bench::steps.size());
BENCHMARK_CAPTURE(read, workgroup_size, workgroupSize)->DenseRange(0, bench::steps.size());
BENCHMARK_CAPTURE(read, spirv_cross, spirvCross)->DenseRange(0, bench::steps.size());

} // namespace
