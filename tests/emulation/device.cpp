// Emulated shaders on the first Vulkan device, through the C API: lavapipe in CI, or any GPU.

#include "equivalence.hpp"
#include "programs.hpp"
#include "simulator/both.hpp"
#include "support/skip.hpp"

namespace {

using namespace vksg;
using namespace test;

/// VK_SUBGROUP_THOROUGH is for a GPU. Lavapipe needs minutes to compile the hundreds of barriers of the whole shaders.
bool isThorough() { return std::getenv("VK_SUBGROUP_THOROUGH") != nullptr; }

EnabledCapabilities capabilitiesOfDevice() {
    return assumeEnabled(
        query(device().physical, VK_API_VERSION_1_3, InstanceFunctions{device().instance, vkGetInstanceProcAddr}));
}

void compareOnDevice(const Case& one, const EnabledCapabilities& caps) {
    Gpu& gpu = device();
    const c::EmulatingStage stage = stageFor(one, caps);
    INFO(one.name, ", ", one.workgroup[0], " x ", one.workgroup[1], ": ", stage.plan());
    REQUIRE(stage.plan().emulation);
    const auto chain = stage.chain(gpu.device, vkGetDeviceProcAddr).value();
    const Layout layout = gpu.layoutOfTwo();
    const VkComputePipelineCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .stage = chain.get(), .layout = layout.pipeline};
    VkPipeline pipeline = nullptr;
    expectSuccess(vkCreateComputePipelines(gpu.device, nullptr, 1, &info, nullptr, &pipeline));
    const Buffer outputs = gpu.buffer(Words(randomInputs().size()));
    VkDescriptorSet set = gpu.setOfTwo(layout, gpu.buffer(randomInputs()).whole(), outputs.whole());
    gpu.run([&](VkCommandBuffer commands) {
        bind(commands, pipeline, layout, set);
        vkCmdDispatch(commands, dispatched, 1, 1);
    });
    vkDestroyPipeline(gpu.device, pipeline, nullptr);
    CHECK((outputs.numbers() == expected(one)));
    CHECK(gpu.complaints() == "");
}

/// The sizes from `smallest` up that the device lacks take turns, and so do the workgroups. The last of each round is
/// joined without the hardware's subgroups. In a thorough run, each shader gets a whole round.
void compareSome(const std::string& name, const Words& spirv, SubgroupSize smallest = 4) {
    static std::size_t turn = device().subgroupSize();
    const EnabledCapabilities caps = capabilitiesOfDevice();
    const SizeSet lacking = SizeSet::between(smallest, 128) - widths(caps.supported);
    const std::vector<SubgroupSize> sizes{lacking.begin(), SizeSet::end()};
    EnabledCapabilities withoutSubgroups = caps;
    withoutSubgroups.supported.supportedOperations = 0;
    constexpr std::array<std::array<std::uint32_t, 2>, 5> shapes{{{128, 1}, {67, 1}, {16, 8}, {128, 1}, {12, 1}}};
    for (std::size_t count = isThorough() ? sizes.size() + 1 : 1; count > 0; --count) {
        const std::size_t index = ++turn % (sizes.size() + 1);
        compareOnDevice({name, spirv, index < sizes.size() ? sizes[index] : 32, shapes.at(turn % shapes.size())},
                        index < sizes.size() ? caps : withoutSubgroups);
    }
}

} // namespace

TEST_CASE("The device writes what the simulator writes at the true size" * doctest::test_suite("device")) {
    for (const char* name : {"ballots", "shuffles", "look_back", "waves"}) compareSome(name, moduleNamed(name));
    // Mesa 26's lavapipe miscompiles a subgroup barrier in a divergent loop, with or without splitting. Joining
    // replaces it.
    for (const char* name : {"memory", "memory-optimized", "memory-model"})
        compareSome(name, moduleNamed(name), isThorough() ? SubgroupSize{4} : SubgroupSize{32});
    compareSome("arithmetic", moduleNamed(isThorough() ? "arithmetic" : "arithmetic-few"));
    for (std::uint32_t seed = 0; seed < randomPrograms(4); ++seed) {
        // An older optimizer does not know maximal reconvergence.
        const Words spirv = randomProgram(1000 * device().subgroupSize() + seed, seed % 2 == 0);
        compareSome("seed " + std::to_string(seed), seed % 2 == 0 ? spirv : optimize(spirv));
    }
}

TEST_CASE("So it does for every type" * doctest::test_suite("device-64-bit")) {
    if (device().has("64-bit")) compareSome("types", moduleNamed(isThorough() ? "types" : "types-few"));
    else support::skipSuite("This lavapipe crashes on 64-bit operations at 16 lanes.");
}
