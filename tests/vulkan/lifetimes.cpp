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

/// Whether a create info is sixteenWide()'s. This reads all that it points at, so ASan sees whatever dangles.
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

/// A dispatcher that counts the shader modules that are alive, and keeps the code of the last one.
struct ModuleCounter {
    VkResult vkCreateShaderModule(VkDevice /*device*/, const VkShaderModuleCreateInfo* info, const void* /*allocator*/,
                                  VkShaderModule* made) const {
        code->assign(info->pCode, info->pCode + info->codeSize / 4);
        *made = reinterpret_cast<VkShaderModule>(alive);
        if (result == VK_SUCCESS) ++*alive;
        return result;
    }
    void vkDestroyShaderModule(VkDevice /*device*/, VkShaderModule /*made*/, const void* /*allocator*/) const {
        --*alive;
    }

    std::vector<std::uint32_t>* code;
    int* alive;
    VkResult result = VK_SUCCESS;
};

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
    const ShaderChain<> plain = accepted(fillOnIntel().build()).shaderChain();
    CHECK(plain.get().pNext == nullptr);
}
#endif

TEST_CASE("A merged create info outlives the stage, and the caller's name and constants") {
    const auto merged = passedAround([] {
        const auto name = std::make_unique<std::string>("main");
        const Stage source = sixteenWide();
        const auto given = source.createInfo({}).setPName(name->c_str()).setPNext(nullptr);
        return accepted(sixteenWide().merged(given));
    });
    CHECK(isSixteenWide(merged->get()));
}

TEST_CASE("A set-up outlives the caller's queues, features, extension names and plain chain") {
    const auto setup = passedAround([] {
        const std::vector priorities{0.5F, 1.0F};
        const std::vector queues{vk::DeviceQueueCreateInfo{{}, 3, priorities}};
        const std::string name = "VK_EXT_robustness2";
        const std::vector names{name.c_str()};
        const auto features = std::make_unique<vk::PhysicalDeviceFeatures>(VK_TRUE);
        const auto robustness = std::make_unique<vk::PhysicalDeviceRobustness2FeaturesEXT>(VK_TRUE);
        return DeviceSetup{devices::swiftShader.capabilities,
                           {{}, queues, {}, names, features.get(), robustness.get()}};
    });
    const vk::DeviceCreateInfo info = setup->createInfo();
    CHECK((info.pQueueCreateInfos->queueFamilyIndex == 3 && info.pQueueCreateInfos->pQueuePriorities[1] == 1.0F));
    CHECK(std::string_view{info.ppEnabledExtensionNames[0]} == "VK_EXT_robustness2");
    CHECK(info.pEnabledFeatures->robustBufferAccess == VK_TRUE);
    CHECK(linked<vk::PhysicalDeviceRobustness2FeaturesEXT>(info).robustBufferAccess2 == VK_TRUE);
}

TEST_CASE("A chain for main() with no constants can be returned as a plain vk::StructureChain") {
    const auto make = []() -> vk::StructureChain<vk::PipelineShaderStageCreateInfo, RequiredSize> {
        return fillOnIntel().requireSize(16).build().value().chain({});
    };
    const auto chain = make();
    CHECK((std::string_view{chain.get().pName} == "main" && requiredSizeOf(chain.get()) == 16));
    CHECK(constantsOf(chain.get()).empty());
}

TEST_CASE("A chain creates its module from the stage's code, and the last copy destroys it") {
    std::vector<std::uint32_t> code;
    int alive = 0;
    const ModuleCounter counter{&code, &alive};
    auto chain = passedAround([&] { return sixteenWide().chain<ObjectName>(vk::Device{}, counter); });
    CHECK((alive == 1 && code == fill && chain->get().module));
    CHECK(isSixteenWide(chain->get()));
    CHECK(chainOf(chain->get()) == typesOf<RequiredSize, ObjectName>());
    {
        const auto sliced = []<class... Structs>(const vk::StructureChain<Structs...>& base) { return base; }(*chain);
        chain.reset();
        CHECK((alive == 1 && isSixteenWide(sliced.get())));
    }
    CHECK(alive == 0);

    const Stage described = accepted(StageBuilder{on(devices::nvidia), compute(64)}.build());
    CHECK(throws(eEmptyModule, [&] { return described.chain(vk::Device{}, counter); }));
    const ModuleCounter failing{&code, &alive, VK_ERROR_OUT_OF_HOST_MEMORY};
    CHECK(throws(eVulkanFailed, [&] { return sixteenWide().chain(vk::Device{}, failing); }));
    CHECK(alive == 0);
}

TEST_CASE("A chain keeps a temporary module alive") {
    auto handle = std::make_shared<vk::ShaderModule>();
    const std::weak_ptr watched = handle;
    auto chain = std::make_unique<StageChain<>>(sixteenWide().chain(std::move(handle)));
    CHECK((!watched.expired() && isSixteenWide(chain->get())));
    chain.reset();
    CHECK(watched.expired());
}

// NOLINTBEGIN(bugprone-use-after-move,performance-move-const-arg,clang-analyzer-cplusplus.Move): the test.
TEST_CASE("What was moved from is still whole") {
    const auto movedFrom = []<class Value>(const Value& value) {
        auto source = std::make_unique<Value>(value);
        static_cast<void>(Value{std::move(*source)});
        return source;
    };
    CHECK(movedFrom(sixteenWide())->plan().size() == 16);
    CHECK(isSixteenWide(movedFrom(sixteenWide().chain({}))->get()));
    CHECK(movedFrom(accepted(Module::read(fill)))->words().size() == fill.size());
    CHECK(movedFrom(fillOnIntel())->build());
    CHECK(isSixteenWide(movedFrom(accepted(sixteenWide().merged(vk::PipelineShaderStageCreateInfo{})))->get()));
    const auto setup = movedFrom(DeviceSetup{devices::nvidia.capabilities, {}});
    CHECK(enabled(devices::nvidia.capabilities, setup->createInfo()) == setup->enabled());
}
// NOLINTEND(bugprone-use-after-move,performance-move-const-arg,clang-analyzer-cplusplus.Move)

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
