// Every plan against the width that a real compiler, with both 32 and 64 to choose from, gives the pipeline.

#include "support/checks.hpp"
#include "support/gpu.hpp"

#include <vk_subgroup/emulate.hpp>
#include <vk_subgroup/probe.hpp>

#include <cstdlib>
#include <iostream>
#include <map>

using namespace vksg;
using Verdict = PipelineSize::Verdict;

namespace {

const std::vector<std::uint32_t> spirv13{
#include "sum-1.1.inc"
};
const std::vector<std::uint32_t> spirv16{
#include "sum-1.3.inc"
};

const std::array<std::vector<std::uint32_t>, 4> everyOperation{{
    {
#include "arithmetic.comp.inc"
    },
    {
#include "ballots.comp.inc"
    },
    {
#include "memory.comp.inc"
    },
    {
#include "shuffles.comp.inc"
    },
}};

std::vector<Request> requests() {
    std::vector<Request> all;
    for (const Request& sizes :
         {Request{}, Request{}.anySize(), Request{}.requireSize(32), Request{}.requireSize(64), Request{}.clampSize(16),
          Request{}.clampSize(128), Request{}.sizeBetween(4, 32), Request{}.sizeBetween(64, 128),
          Request{}.sizeIn({32, 128}), Request{}.preferSize(32), Request{}.preferSize(64)}) {
        all.insert(all.end(), {sizes, Request{sizes}.fullSubgroups(), Request{sizes}.sizeConstant(2),
                               Request{sizes}.fullSubgroups().sizeConstant(2)});
    }
    return all;
}

struct Radv {
    Radv() = default;
    Radv(const Radv&) = delete;
    Radv& operator=(const Radv&) = delete;
    ~Radv() {
        for (const support::Complaint& complaint : std::exchange(support::complaints(), {})) FAIL_CHECK(complaint.text);
    }

    /// Counts the pipelines of each width. `caps` may be an edited copy of the device's.
    void sweep(const EnabledCapabilities& caps, std::span<const std::uint32_t> spirv) {
        const vk::raii::ShaderModule code = gpu.load(spirv);
        for (const auto& [x, y] :
             {std::pair{1U, 1U}, {8, 8}, {16, 1}, {32, 1}, {32, 3}, {48, 1}, {64, 1}, {96, 1}, {128, 2}, {1024, 1}}) {
            const std::string workgroup = std::to_string(x) + " x " + std::to_string(y);
            for (const Request& request : requests()) {
                const auto stage = StageBuilder{caps, spirv, request}.specialize(0, x).specialize(1, y).build();
                if (!stage) continue;
                const PipelineSize compiled = probePipeline(gpu.device, gpu.pipeline(stage->createInfo(code)), *stage);
                INFO(workgroup, ", ", test::brief(stage->plan()), ", compiled for ", compiled.sizes.toString());
                CHECK(compiled.verdict == Verdict::eAsPromised);
                ++pipelines[compiled.sizes.smallest().value()];
            }
        }
    }

    support::Instance instance{VK_API_VERSION_1_3, {support::validationLayer}};
    support::Gpu gpu{instance};
    std::map<std::uint32_t, int> pipelines;
};

} // namespace

TEST_CASE_FIXTURE(Radv, "Every pipeline gets a width that its plan promises") {
    const char* const family = std::getenv("RADV_FORCE_FAMILY");
    REQUIRE(family != nullptr);
    const bool hasBoth = std::string_view{family} != "polaris10";
    REQUIRE(widths(gpu.caps.supported) == (hasBoth ? SizeSet{32, 64} : SizeSet{64}));

    // Without required sizes, plans rest on the flags alone.
    EnabledCapabilities withoutRequiring = gpu.caps;
    withoutRequiring.supported.requiredSubgroupSizeStages = 0;
    for (const EnabledCapabilities& caps : {gpu.caps, withoutRequiring}) {
        sweep(caps, spirv13);
        sweep(caps, spirv16);
    }
    std::cout << pipelines[32] << " pipelines got 32, and " << pipelines[64] << " got 64\n";
    CHECK(pipelines[64] > 0);
    CHECK((pipelines[32] > 0) == hasBoth);
}

TEST_CASE_FIXTURE(Radv, "The compiler takes split and joined shaders") {
    const vk::ShaderStageFlags compute = vk::ShaderStageFlagBits::eCompute;
    const std::array<vk::DescriptorSetLayoutBinding, 2> slots{
        {{0, support::Gpu::storage, 1, compute}, {1, support::Gpu::storage, 1, compute}}};
    const vk::raii::DescriptorSetLayout set{gpu.device, {{}, slots}};
    const vk::raii::PipelineLayout layout{gpu.device, {{}, *set}};
    for (const std::vector<std::uint32_t>& spirv : everyOperation) {
        for (const SubgroupSize size : SizeSet{16, 32, 128} - widths(gpu.caps.supported)) {
            const auto stage = test::accepted(StageBuilder{gpu.caps, spirv}
                                                  .requireSize(size)
                                                  .sizeConstant(0)
                                                  .specialize(1, 128U)
                                                  .orEmulate()
                                                  .build());
            CHECK(widths(gpu.caps.supported).contains(stage.plan().emulation.value_or(Emulation{}).hardwareSize));
            const auto chain = stage.chain(gpu.device);
            CHECK(*vk::raii::Pipeline{gpu.device, nullptr, vk::ComputePipelineCreateInfo{{}, chain.get(), *layout}});
        }
    }
}

TEST_CASE_FIXTURE(Radv, "A plan that rests on a false report is found broken") {
    EnabledCapabilities lie = gpu.caps;
    lie.supported.subgroupSize = lie.supported.minSubgroupSize = lie.supported.maxSubgroupSize = 16;
    const auto stage = StageBuilder{lie, spirv13}.specialize(0, 64U).requireSize(16).build();
    REQUIRE(stage);
    const vk::raii::Device& device = gpu.device;
    const vk::raii::Pipeline pipeline = gpu.pipeline(stage->createInfo(gpu.load(spirv13)));
    std::string logged;
    const auto log = [&](const std::string& message) { logged = message; };

    const vksg::PipelineSize compiled = vksg::probePipeline(device, pipeline, *stage);
    if (compiled.verdict == vksg::PipelineSize::Verdict::eBroken) log("It runs at " + compiled.sizes.toString());

    CHECK(logged == "It runs at 64");
}
