// Vulkan-Hpp's types in the library's structs, printing, and the key for a cache.

#include "fixtures.hpp"

#include <set>
#include <sstream>

using namespace vksg;
using namespace test;

TEST_CASE("Stages and operations are read and written in the types of Vulkan-Hpp and of C") {
    using StageBit = vk::ShaderStageFlagBits;
    using Operation = vk::SubgroupFeatureFlagBits;
    Capabilities device = devices::maliG52.capabilities;
    CHECK((device.supportedOperations & Operation::eBallot) != 0);
    CHECK((Operation::eShuffle & device.supportedOperations) == 0);
    CHECK(device.supportedStages == (StageBit::eFragment | StageBit::eCompute));
    CHECK(vk::ShaderStageFlags{device.supportedStages} == (StageBit::eFragment | StageBit::eCompute));

    device.supportedStages |= StageBit::eVertex;
    device.supportedStages &= ~vk::ShaderStageFlags{StageBit::eFragment};
    device.supportedStages ^= VK_SHADER_STAGE_COMPUTE_BIT;
    const vk::ShaderStageFlags stages = device.supportedStages;
    CHECK(stages == StageBit::eVertex);

    constexpr Shader shader{.stage = StageBit::eVertex, .operations = Operation::eVote | Operation::eBallot};
    static_assert(shader.stage == VK_SHADER_STAGE_VERTEX_BIT && shader.operations == 0xA);
    static_assert(stageName(StageBit::eVertex) == stageName(shader.stage) && operationName(Operation::eQuad) == "quad");
    const StageBit kind = accepted(StageBuilder{assumeEnabled(device), shader}.anySize().build()).kind();
    CHECK(kind == StageBit::eVertex);
    CHECK(accepted(Module::read(fill)).entryPoints().front().stage == StageBit::eCompute);

    static_assert(!std::is_convertible_v<Operation, StageFlags> &&
                  !std::is_convertible_v<vk::ShaderStageFlags, ShaderStage>);
}

TEST_CASE("A size compares with any run-time integer") {
    const SubgroupSize size = 32;
    for (const int lanes : {-1, 0, 31, 32, 48, 288}) {
        CHECK((size < lanes) == (32 < lanes));
        CHECK((lanes <= size) == (lanes <= 32));
        CHECK((size == lanes) == (32 == lanes));
    }
}

TEST_CASE("Plans, sizes and errors print to a stream") {
    const Plan plan = accepted(choose(on(devices::intelUhd), compute(64), Request{}.anySize().fullSubgroups()));
    const Error error = rejected(fillOnIntel().requireSize(64).build(), eSizeOutOfRange);
    std::ostringstream out;
    out << plan << "; " << plan.minSize << "; " << error.workingSizes << "; " << SizeSet{} << "; " << error.code << "; "
        << error;
    CHECK(out.str() ==
          "full subgroups of 8..32, allow-varying flag, require-full flag; 8; 8..32; none; size-out-of-range; " +
              error.message());
}

TEST_CASE("A stage's key covers all that it puts in a create info, in any order") {
    const auto keyOf = [](const StageBuilder& builder) { return accepted(builder.build()).key(); };
    const StageBuilder base = fillOnIntel().specialize(0, 64U);
    const StageBuilder described{on(devices::intelUhd), compute(64)};
    std::vector builders{base,
                         StageBuilder{base}.anySize(),
                         StageBuilder{base}.fullSubgroups(),
                         StageBuilder{base}.requireSize(8),
                         StageBuilder{base}.requireSize(16),
                         StageBuilder{described}.specialize(0, 64U),
                         described,
                         StageBuilder{described}.entryPoint("other"),
                         StageBuilder{on(devices::intelUhd), {.stage = vk::ShaderStageFlagBits::eVertex}}};
    for (std::uint32_t width = 1; width <= 16; ++width) {
        for (std::uint32_t rounds = 1; rounds <= 16; ++rounds)
            builders.push_back(fillOnIntel().specialize(0, width).specialize(1, rounds));
    }
    std::set<std::uint64_t> keys;
    for (const StageBuilder& builder : builders) keys.insert(keyOf(builder));
    CHECK(keys.size() == builders.size());
    CHECK(keyOf(fillOnIntel().specialize(1, 3U).specialize(0, 2U)) ==
          keyOf(fillOnIntel().specialize(0, 2U).specialize(1, 3U)));
}
