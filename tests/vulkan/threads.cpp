// ThreadSanitizer is the main judge.

#include "fixtures.hpp"

#include <array>
#include <thread>

TEST_CASE("Many threads share capabilities, a module and a stage") {
    using namespace vksg;
    using namespace test;
    const EnabledCapabilities caps = on(devices::intelUhd);
    const Module spirv = accepted(Module::read(fill));
    const Stage shared = accepted(StageBuilder{caps, spirv}.requireSize(16).build());

    constexpr int rounds = 200;
    std::array<int, 8> right{};
    {
        std::vector<std::jthread> threads;
        threads.reserve(right.size());
        for (int& count : right) {
            threads.emplace_back([&] {
                const vk::DebugUtilsObjectNameInfoEXT name;
                for (int round = 0; round < rounds; ++round) {
                    const auto own = StageBuilder{caps, spirv}.clampSize(9).sizeConstant(0).build();
                    const auto merged = shared.merged(vk::PipelineShaderStageCreateInfo{}.setPNext(&name));
                    const bool keepsName =
                        merged && detail::headerOf(merged->get().pNext).pNext == static_cast<const void*>(&name);
                    if (own && own->plan().workgroup[0] == 8 && keepsName) ++count;
                }
            });
        }
    }
    for (const int count : right) CHECK(count == rounds);
}
