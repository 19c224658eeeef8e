#include "lavapipe.hpp"

#include <vk_subgroup/probe.hpp>

using namespace vksg;
using namespace test;

TEST_CASE("A run confirms its plan only if all that was promised held") {
    const Plan plan = accepted(check(on(devices::amdRdna), compute(128), {.requireFull = true}));
    CHECK(ProbeRun{plan, {64, 64}, {64, 64}, 2, 2}.confirmed());
    CHECK_FALSE(ProbeRun{plan, {64, 64}, {32, 32}, 4, 4}.confirmed()); // Reports 64, runs 32.
    CHECK_FALSE(ProbeRun{plan, {32, 32}, {32, 32}, 4, 4}.confirmed());
    CHECK_FALSE(ProbeRun{plan, {64, 64}, {64, 64}, 2, 4}.confirmed());
}

TEST_CASE("Only a plan of full subgroups promises how many lanes are alive") {
    const Plan plan = accepted(check(on(devices::intelUhd), compute(128), {.requiredSize = 32}));
    CHECK(ProbeRun{plan, {32, 32}, {16, 16}, 8, 8}.confirmed());
    CHECK_FALSE(ProbeRun{plan, {32, 32}, {64, 64}, 4, 4}.confirmed());
}

TEST_SUITE_BEGIN("device");

TEST_CASE_FIXTURE(Lavapipe, "The probe sees lavapipe's real width in every way of asking") {
    const auto runs = probe(gpu.caps, queue());
    REQUIRE(runs);
    CHECK(runs->size() == 6);
    for (const ProbeRun& run : *runs) {
        CHECK(run.confirmed());
        CHECK(run.builtInSize == ProbeRun::Bounds{lanes(), lanes()});
        CHECK(run.liveLanes == ProbeRun::Bounds{lanes(), lanes()});
        CHECK(run.subgroups == 128 / lanes());
    }
}

TEST_CASE_FIXTURE(Lavapipe, "The embedded words behave as their GLSL does") {
    const std::vector<std::uint32_t> compiled{
#include "probe.comp.inc"
    };
    CHECK(accepted(detail::probeWith(compiled, gpu.caps, queue())) == accepted(probe(gpu.caps, queue())));
}

TEST_CASE_FIXTURE(Lavapipe, "A queue family that cannot compute is named") {
    CHECK(rejected(probe(gpu.caps, ComputeQueue{gpu.physical, gpu.device, gpu.queue, 9U}), eNotSupported).found == 9);
}

TEST_CASE_FIXTURE(Lavapipe, "Where the driver does not say which width a pipeline got, the answer is unknown") {
    const Stage stage = accepted(StageBuilder{gpu.caps, fill}.anySize().build());
    const vk::raii::Pipeline pipeline = gpu.pipeline(stage.createInfo(gpu.load(fill)));
    const PipelineSize compiled = probePipeline(gpu.device, pipeline, stage);
    CHECK(compiled.verdict == PipelineSize::Verdict::eUnknown);
    CHECK(compiled.sizes.empty());
}

TEST_SUITE_END();
