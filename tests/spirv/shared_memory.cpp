// Shared memory of types that few compilers write yet.

#include "assembler.hpp"

using namespace vksg;
using namespace test;

namespace {

/// A compute shader that loads an array of `count` elements from shared memory, and then runs `also`.
Module sharing(Assembler spirv, Id element, std::uint32_t count, const Words& also = {OpUndef}) {
    const Id array = spirv.type(OpTypeArray, {element, spirv.number(count)});
    const Id variable =
        spirv.value(OpVariable, spirv.type(OpTypePointer, {StorageClassWorkgroup, array}), {StorageClassWorkgroup});
    const Id entry =
        spirv.entryPoint("main", ExecutionModelGLCompute, {{OpLoad, array, spirv.newId(), variable}, also});
    spirv.annotate(OpExecutionMode, {entry, ExecutionModeLocalSize, 64, 1, 1});
    return spirv.read();
}

} // namespace

TEST_CASE("A long vector counts with the length that its constant gives it") {
    Assembler spirv;
    const Id vector = spirv.type(OpTypeVectorIdEXT, {spirv.uint32, spirv.specConstant(0, spirv.uint32, {16})});
    const Module shader = sharing(spirv, vector, 4096);
    CHECK(rejected(choose(on(devices::nvidia), shader), eSharedMemoryTooLarge).found == 256 * 1024);
    CHECK(accepted(shader.shader(Request{}.specialize(0, 1U))).sharedMemory == 4 * 4096);
    CHECK(accepted(shader.shader(Request{}.specialize(0, 5U))).sharedMemory == 32 * 4096);
    rejected(choose(on(devices::nvidia), shader, Request{}.specialize(0, 0U)), eEmptyArray);
}

TEST_CASE("A type of unknown size never counts as 0") {
    constexpr std::uint32_t opcodeOfTheFuture = 9999;
    Assembler spirv;
    const Id holder = spirv.type(OpTypeStruct, {spirv.uint32, spirv.type(opcodeOfTheFuture)});
    CHECK(rejected(choose(on(devices::nvidia), sharing(spirv, holder, 1)), eUnknownLimit).limit.empty());
}

TEST_CASE("A split barrier takes what the device reserves for it") {
    Assembler spirv;
    const Id scope = spirv.number(ScopeWorkgroup);
    const Module shader =
        sharing(spirv, spirv.uint32, 49152 / 4, {OpControlBarrierArriveINTEL, scope, scope, spirv.number(0)});
    Capabilities device = devices::nvidia.capabilities;
    CHECK(rejected(choose(assumeEnabled(device), shader), eSharedMemoryTooLarge).vuid.ends_with("13562"));
    device.splitBarrierReservedSharedMemory = 0;
    accepted(choose(assumeEnabled(device), shader));
}
