// A shader for exactly 32 lanes. A device that lacks that size refuses it, and runs it with one more verb.

#include "support/gpu.hpp"
#include "support/program.hpp"

#include <vk_subgroup/emulate.hpp>

#include <random>

namespace {

const std::vector<std::uint32_t> spirv{
#include "pack_bits.comp.inc"
};

bool packBits(const support::Arguments& /*arguments*/) {
    const support::Instance instance{VK_API_VERSION_1_3};
    const support::Gpu gpu{instance};
    const vksg::EnabledCapabilities& caps = gpu.caps;
    const vk::raii::Device& device = gpu.device;

    const auto native = vksg::StageBuilder{caps, spirv}.requireSize(32).fullSubgroups().build();
    if (!native) std::cout << gpu.name() << ": " << native.error() << '\n';

    const auto stage = vksg::StageBuilder{caps, spirv}.requireSize(32).fullSubgroups().orEmulate().build().value();
    const auto chain = stage.chain(device); // creates the module from the code that the plan is about
    std::cout << "With orEmulate(): " << stage.plan() << '\n';

    constexpr std::uint32_t count = 4096;
    const support::Buffer numbers = gpu.hostBuffer(count);
    const support::Buffer bits = gpu.hostBuffer(count / 32);
    std::ranges::generate(numbers.numbers(), std::minstd_rand{});
    const support::Bindings bindings{gpu, {&numbers, &bits}};
    const vk::raii::Pipeline pipeline{device, nullptr,
                                      vk::ComputePipelineCreateInfo{{}, chain.get(), *bindings.layout}};
    gpu.run([&](const vk::raii::CommandBuffer& commands) {
        commands.bindPipeline(vk::PipelineBindPoint::eCompute, *pipeline);
        bindings.bind(*commands);
        commands.dispatch(count / 128, 1, 1);
    });

    std::vector<std::uint32_t> expected(count / 32);
    for (std::uint32_t index = 0; index < count; ++index)
        expected[index / 32] |= numbers.numbers()[index] % 2 << index % 32;
    return std::ranges::equal(bits.numbers(), expected);
}

} // namespace

int main(int argc, char** argv) { return support::run(argc, argv, packBits); }
