// Every result that holds a pointer is copied, moved, returned and made to outlive its source, under ASan.

#include "fixtures.hpp"

#include <vk_subgroup/tune.hpp>

#include <memory>

using namespace vksg;
using namespace test;

namespace {

using ObjectName = vk::DebugUtilsObjectNameInfoEXT;
using DeviceChain = vk::StructureChain<vk::DeviceCreateInfo, vk::PhysicalDeviceRobustness2FeaturesEXT,
                                       vk::PhysicalDeviceVulkan13Features>;

Stage sixteenWide() { return accepted(fillOnIntel().requireSize(16).sizeConstant(0).build()); }

/// It reads all that the create info points at.
bool isSixteenWide(const auto& info) {
    return std::string_view{info.pName} == "main" && requiredSizeOf(info) == 16 &&
           constantsOf(info) == Constants{{0, 16}};
}

/// A copy of a moved copy, on the heap, after all the others are gone.
template <class Make>
auto passedAround(Make make) {
    auto first = std::make_unique<decltype(make())>(make());
    auto moved = std::make_unique<decltype(make())>(std::move(*first));
    auto assigned = std::make_unique<decltype(make())>(make());
    *assigned = *moved;
    return std::make_unique<decltype(make())>(*assigned);
}

} // namespace

TEST_CASE("Setting up a device leaves the caller's chain alone, and outlives it") {
    const Capabilities supported = devices::nvidia.capabilities;
    const auto setup = passedAround([&] {
        const auto chain = std::make_unique<DeviceChain>();
        chain->get<vk::PhysicalDeviceVulkan13Features>().dynamicRendering = VK_TRUE;
        const DeviceSetup made{supported, *chain};
        const DeviceChain copy = *chain; // NOLINT(performance-unnecessary-copy-initialization): the test.
        CHECK(chainOf(copy.get()) ==
              typesOf<vk::PhysicalDeviceRobustness2FeaturesEXT, vk::PhysicalDeviceVulkan13Features>());
        CHECK(copy.get<vk::PhysicalDeviceVulkan13Features>().subgroupSizeControl == VK_FALSE);
        return DeviceSetup{made};
    });
    const vk::DeviceCreateInfo info = setup->createInfo();
    CHECK(setup->enabled() == enabled(supported, info));
    CHECK(setup->enabled().enabled.contains(Feature::eSubgroupSizeControl));
    CHECK(setup->enabled().enabled.contains(Feature::eShaderSMBuiltins));
    const auto* vulkan13 = static_cast<const VkPhysicalDeviceVulkan13Features*>(
        detail::findInChain(info.pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES));
    REQUIRE(vulkan13 != nullptr);
    CHECK(vulkan13->dynamicRendering == VK_TRUE);
}

TEST_CASE("Setting up a device skips unlinked structs, and never writes to those behind the chain") {
    const Capabilities supported = devices::swiftShader.capabilities;
    vk::PhysicalDeviceVulkan12Features outside;
    DeviceChain chain;
    chain.unlink<vk::PhysicalDeviceRobustness2FeaturesEXT>();
    chain.get<vk::PhysicalDeviceVulkan13Features>().pNext = &outside;
    const DeviceSetup setup{supported, chain};
    CHECK(chainOf(setup.createInfo()) ==
          typesOf<vk::PhysicalDeviceVulkan13Features, vk::PhysicalDeviceVulkan12Features>());
    CHECK(setup.enabled() == assumeEnabled(supported));
    CHECK(outside == vk::PhysicalDeviceVulkan12Features{});

    const auto plain = passedAround([&] { return DeviceSetup{supported, vk::DeviceCreateInfo{}}; });
    CHECK(enabled(supported, plain->createInfo()).enabled.contains(Feature::eSubgroupSizeControl));
}

TEST_CASE("A stage's chain outlives the stage") {
    const auto chain = passedAround([] {
        const Stage stage = sixteenWide();
        return stage.chain<ObjectName>({});
    });
    CHECK(isSixteenWide(chain->get()));
    const auto [info, size, name] = *chain;
    CHECK(info.pNext == &size);
    CHECK(size.pNext == &name);
}

TEST_CASE("A stage's chain ends with its last struct, whatever that pointed at") {
    const Stage stage = sixteenWide();
    const ObjectName outside;
    const auto chain = passedAround([&] { return stage.chain({}, ObjectName{}.setPNext(&outside)); });
    CHECK(chainOf(chain->get()) == typesOf<RequiredSize, ObjectName>());
}

#ifdef VK_EXT_shader_object
TEST_CASE("A shader object's chain outlives the stage and the words") {
    const auto chain = passedAround([] {
        const Stage stage = accepted(StageBuilder{on(devices::intelUhd), std::vector{fill}}
                                         .requireSize(16)
                                         .sizeConstant(0)
                                         .fullSubgroups()
                                         .build());
        return stage.shaderChain<vk::ValidationFeaturesEXT>();
    });
    const vk::ShaderCreateInfoEXT& info = chain->get();
    CHECK(isSixteenWide(info));
    CHECK(info.flags == vk::ShaderCreateFlagBitsEXT::eRequireFullSubgroups);
    CHECK(chainOf(info) == typesOf<vk::ShaderRequiredSubgroupSizeCreateInfoEXT, vk::ValidationFeaturesEXT>());
    CHECK(std::ranges::equal(std::span{static_cast<const std::uint32_t*>(info.pCode), info.codeSize / 4}, fill));
    CHECK(accepted(fillOnIntel().build()).shaderChain().get().pNext == nullptr);
}
#endif

TEST_CASE("A create info can be attached to by one stage after another, as in a hot reload") {
    const std::string name = "main";
    const ObjectName label;
    vk::PipelineShaderStageCreateInfo named{{}, vk::ShaderStageFlagBits::eCompute, {}, name.c_str(), nullptr, &label};
    vk::PipelineShaderStageCreateInfo empty;
    for (int reload = 0; reload < 3; ++reload) {
        const Stage stage = sixteenWide();
        accepted(stage.attachTo(named));
        accepted(stage.attachTo(empty));
    }
    CHECK(named.pName == name.c_str());
    CHECK(chainOf(named) == typesOf<RequiredSize, ObjectName>());
    CHECK(isSixteenWide(named));
    CHECK(isSixteenWide(empty));

    const Stage other = accepted(fillOnIntel().requireSize(8).build());
    rejected(other.attachTo(empty), eConflict);
}

TEST_CASE("Attaching the same again takes no more memory") {
    vk::PipelineShaderStageCreateInfo first;
    vk::PipelineShaderStageCreateInfo second;
    accepted(sixteenWide().attachTo(first));
    accepted(sixteenWide().attachTo(second));
    CHECK(first == second);
}

TEST_CASE("A create info lives as long as any copy of its stage, and a builder as long as itself") {
    vk::PipelineShaderStageCreateInfo info;
    const auto stage = passedAround([] { return sixteenWide(); });
    {
        const Stage copy = *stage; // NOLINT(performance-unnecessary-copy-initialization): the test.
        info = copy.createInfo({});
    }
    CHECK(isSixteenWide(info));

    const auto builder = passedAround([] {
        return StageBuilder{on(devices::intelUhd), std::vector{fill}}
            .entryPoint(std::string{"main"})
            .requireSize(16)
            .sizeConstant(0);
    });
    const Stage built = accepted(builder->build());
    CHECK(isSixteenWide(built.createInfo({})));
}

TEST_CASE("Spans of a module, errors and a tuning's winner outlive what they came from") {
    const auto entries = passedAround([] { return accepted(Module::read(std::vector{fill})).entryPoints(); });
    CHECK(entries->front().name == "main");

    const auto error = passedAround([] { return fillOnIntel().entryPoint(std::string(40, 'x')).build().error(); });
    CHECK(says(*error, std::string(40, 'x')));

    const auto& winner = Tuning{.ranking = {{.candidate = {.constants = {{1, 2}}}}}}.winner();
    CHECK(winner.constants.at(0).value == 2);
}
