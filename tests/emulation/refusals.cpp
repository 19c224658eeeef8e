// What emulation refuses, each beside a look-alike that it takes.

#include "modules.hpp"

namespace {

using namespace vksg;
using namespace test;

Result<c::EmulatingStage> at16(const ReferenceDevice& device, const Words& spirv, std::uint32_t x = 128) {
    return builderFor(on(device), spirv, x).requireSize(16).orEmulate().build();
}

} // namespace

TEST_CASE("What belongs to the hardware's own subgroups is refused by name") {
    for (const auto& [name, instruction] : {std::pair{"partitioned", "OpGroupNonUniformPartitionNV"},
                                            {"warp_id", "WarpID"},
                                            {"amd_operation", "AMD"},
                                            {"derivatives", "DerivativeGroupLinearKHR"},
                                            {"matrix", "OpTypeCooperativeMatrixNV"},
                                            {"unknown_instruction", "opcode 5380"}}) {
        CHECK(says(rejected(at16(devices::nvidia, moduleNamed(name)), eCannotEmulate), instruction));
    }
}

TEST_CASE("A descriptor index must stay uniform in the hardware's subgroup") {
    for (const char* name : {"subgroup_descriptor", "waterfall_descriptor"}) {
        CHECK(says(rejected(at16(devices::nvidia, moduleNamed(name)), eCannotEmulate), "nonuniformEXT"));
        CHECK(at16(devices::lavapipe, moduleNamed(name)));   // Joining keeps it uniform.
        CHECK(at16(devices::nvidia, moduleNamed(name), 16)); // So does a workgroup of one subgroup.
    }
    CHECK(says(at16(devices::nvidia, moduleNamed("subgroup_descriptor")).error(), "(line 33)"));
    for (const char* name : {"marked_descriptor", "uniform_descriptor"})
        CHECK(at16(devices::nvidia, moduleNamed(name)));
}

TEST_CASE("A subgroup must not wait for another of its workgroup") {
    for (const ReferenceDevice* device : {&devices::nvidia, &devices::lavapipe}) {
        for (const char* name : {"atomic_wait", "lock_wait", "fenced_wait"})
            CHECK(says(rejected(at16(*device, moduleNamed(name)), eCannotEmulate), "deadlock"));
        for (const char* name : {"retry", "hash_table", "work_queue", "look_back"})
            CHECK(at16(*device, moduleNamed(name)));
    }
}

TEST_CASE("Shared memory that is short is used a word at a time, or else is the reason") {
    const auto withRoomFor = [](std::uint32_t bytes) {
        EnabledCapabilities caps = on(devices::lavapipe);
        caps.supported.compute.sharedMemory = bytes;
        return builderFor(caps, moduleNamed("shuffles")).requireSize(32).orEmulate().build();
    };
    constexpr std::uint32_t least = 4 * (2 + 2 * 128);
    CHECK(accepted(withRoomFor(least)).plan().emulation == Emulation{Emulation::Method::eJoin, 8, least});
    CHECK(rejected(withRoomFor(least - 1), eSharedMemoryTooLarge).found == least);
    CHECK(rejected(at16(devices::lavapipe, moduleNamed("full_memory")), eSharedMemoryTooLarge).allowed == 0);
}

TEST_CASE("Only the SPIR-V of a compute shader can be emulated") {
    CHECK(rejected(at16(devices::nvidia, moduleNamed("fragment")), eCannotEmulate).name == "fragment");
    rejected(c::StageBuilder{on(devices::nvidia), compute(64)}.requireSize(16).orEmulate().build(), eCannotEmulate);
}

TEST_CASE("A module with ids that it does not define, or far too many, is refused") {
    Words spirv = moduleNamed("ballots");
    spirv[3] = 4'000'000;
    rejected(at16(devices::nvidia, spirv), eCannotEmulate);
    spirv[3] = 20;
    rejected(at16(devices::nvidia, spirv), eMalformedModule);
}
