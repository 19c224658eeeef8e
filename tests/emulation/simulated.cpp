// Emulated shaders on the simulator, for each size on each width of hardware. Khronos's validator judges each module.

#include "equivalence.hpp"
#include "programs.hpp"
#include "simulator/compile.hpp"

#include <spirv-tools/libspirv.hpp>

namespace {

using namespace vksg;
using namespace test;

/// Workgroups that fill every size, that have two dimensions, and that leave subgroups of both kinds partial.
constexpr std::array<std::array<std::uint32_t, 2>, 7> workgroups{
    {{128, 1}, {16, 8}, {32, 1}, {67, 1}, {96, 1}, {256, 1}, {4, 3}}};

/// A device of one width. `variant` makes it NVIDIA's, or takes away its clusters and relative shuffles,
/// or also its arithmetic.
EnabledCapabilities deviceOf(SubgroupSize width, std::size_t variant) {
    Capabilities device = devices::nvidia.capabilities;
    device.subgroupSize = device.minSubgroupSize = device.maxSubgroupSize = width.value();
    if (variant % 4 != 0) device.vendorID = 0;
    device.supportedOperations = width == 1 ? 0 : std::array<VkFlags, 4>{0xFF, 0x1F, 0xFF, 0x19}.at(variant % 4);
    device.features.set(Feature::eShaderMaximalReconvergence, false); // An older validator does not know it.
    return assumeEnabled(device);
}

/// Returns whether the shader had to be emulated.
bool compare(const Case& one, SubgroupSize width, std::size_t variant) {
    INFO(one.name, " at ", one.size, " on ", width, ", ", one.workgroup[0], " x ", one.workgroup[1], ", variant ",
         variant % 4);
    const c::EmulatingStage stage = stageFor(one, deviceOf(width, variant));
    const std::optional<Emulation> emulation = stage.plan().emulation;
    if (!emulation) return false;
    CHECK(emulation->hardwareSize == (one.size == 1 ? SubgroupSize{1} : width));
    const auto code = stage.spirv().words();
    spvtools::SpirvTools validator{SPV_ENV_VULKAN_1_3};
    validator.SetMessageConsumer([](auto, auto, const auto&, const char* message) { FAIL(std::string{message}); });
    REQUIRE(validator.Validate(code.data(), code.size()));
    // The hardware deals its lanes out in the worst order, and has any width where none is relied on.
    const sim::Behaviour hardware{emulation->hardwareSize == 1 ? 8 : width.value(), 0, sim::LaneOrder::eRoundRobin};
    CHECK((simulate(one, code, hardware) == expected(one)));
    return true;
}

/// Each size on each width, or every `stride`th of those pairs. Workgroups and devices take turns.
void compareAll(const std::string& name, const Words& spirv, std::size_t stride = 1, std::size_t turn = 0) {
    std::size_t emulated = 0;
    for (const SubgroupSize size : SizeSet::all()) {
        for (const SubgroupSize width : SizeSet::all()) {
            if (++turn % stride != 0) continue;
            if (compare({name, spirv, size, workgroups.at(turn % workgroups.size())}, width, turn / 3)) ++emulated;
        }
    }
    CHECK(emulated >= 32 / stride);
}

} // namespace

TEST_SUITE("simulated") {
    TEST_CASE("Every operation and built-in behaves as at the true size") {
        for (const auto& [name, stride] :
             {std::pair{"ballots", 1U}, {"shuffles", 1}, {"memory", 1}, {"arithmetic", 3}, {"types", 5}}) {
            compareAll(name, moduleNamed(name), stride);
            compareAll(name, moduleNamed(name + std::string{"-optimized"}), 7 + 2 * stride);
        }
    }

    TEST_CASE("So it does in every kind of module") {
        for (const char* name : {"old_extensions", "waves", "look_back", "uniform_control_flow", "two_entry_points",
                                 "memory-1.1", "memory-1.3", "memory-model", "memory-layout", "memory-debug"}) {
            compareAll(name, moduleNamed(name), 3);
        }
    }

    TEST_CASE("A fault keeps its line") {
        for (const char* name : {"memory", "memory-debug"}) {
            const Case one{name, moduleNamed(name), 32, {128, 1}};
            const auto lineOf = [](std::span<const std::uint32_t> code, std::uint32_t lanes) {
                // With no output bound, every access to that is a fault.
                Words inputs = randomInputs();
                const sim::Dispatch dispatch{.bindings = {{0, 0, 0, std::as_writable_bytes(std::span{inputs})}}};
                std::set<std::uint32_t> lines;
                for (const sim::Fault& fault : sim::Kernel{code, "main", {{1, 128}}}.run(dispatch, {lanes}).faults) {
                    if (fault.kind == sim::FaultKind::eOutOfBounds) lines.insert(fault.place.line);
                }
                return lines;
            };
            const std::set<std::uint32_t> lines = lineOf(one.spirv, 32);
            CHECK(lines.size() > 2);
            CHECK(lineOf(stageFor(one, deviceOf(8, 0)).spirv().words(), 8) == lines);
        }
    }
}

TEST_CASE("Random programs write what they write at the true size" * doctest::test_suite("simulated-programs")) {
    for (std::uint32_t seed = 0; seed < randomPrograms(16); ++seed) {
        const std::string name = "seed " + std::to_string(seed);
        const Words spirv = randomProgram(seed, false);
        compareAll(name, seed % 4 == 0 ? randomProgram(seed, true) : spirv, 13, seed);
        compareAll(name + ", optimized", optimize(spirv), 13, seed + 5);
    }
}
