// Decodes barriers and fences, and finds the coherence of accesses under the GLSL and Vulkan memory models.

#include "decoder.hpp"

namespace vksg::sim {

Scope Decoder::scopeOf(Id id) {
    switch (constantOf(id)) {
    case spv::ScopeCrossDevice:
    case spv::ScopeDevice:
    case spv::ScopeQueueFamily: return Scope::eDevice;
    case spv::ScopeWorkgroup: return Scope::eWorkgroup;
    case spv::ScopeSubgroup: return Scope::eSubgroup;
    default: return Scope::eInvocation;
    }
}

Fence Decoder::fenceOf(Id scope, Id semantics) {
    const auto has = [bits = constantOf(semantics)](std::uint32_t mask) { return (bits & mask) != 0; };
    const bool goesBothWays =
        has(spv::MemorySemanticsAcquireReleaseMask) || has(spv::MemorySemanticsSequentiallyConsistentMask);
    const Fence fence{{},
                      scopeOf(scope),
                      {has(spv::MemorySemanticsWorkgroupMemoryMask), has(spv::MemorySemanticsUniformMemoryMask),
                       has(spv::MemorySemanticsImageMemoryMask)},
                      goesBothWays || has(spv::MemorySemanticsReleaseMask),
                      goesBothWays || has(spv::MemorySemanticsAcquireMask)};
    if (has(spv::MemorySemanticsMakeAvailableMask)) madeAvailable_ = std::max(madeAvailable_, fence.scope);
    if (has(spv::MemorySemanticsMakeVisibleMask)) madeVisible_ = std::max(madeVisible_, fence.scope);
    return fence;
}

bool Decoder::decodeBarrier(const Instruction& in) {
    if (in.opcode == spv::OpMemoryBarrier) build_.emit(fenceOf(in[0], in[1]));
    if (in.opcode != spv::OpControlBarrier) return in.opcode == spv::OpMemoryBarrier;
    Fence fence = fenceOf(in[1], in[2]);
    if (scopeOf(in[0]) >= Scope::eWorkgroup) {
        // Older compilers wrote barrier() with no semantics, and drivers take that to cover shared memory.
        if (!usesVulkanMemoryModel_ && constantOf(in[2]) == 0) fence = {{}, Scope::eWorkgroup, {true, false, false}};
        build_.barrier(fence);
        return true;
    }
    build_.emit(SubgroupBarrier{});
    if (fence.scope > Scope::eSubgroup) build_.emit(fence);
    return true;
}

Pointer Decoder::withAccess(Pointer pointer, std::span<const std::uint32_t> memoryOperands) {
    if (memoryOperands.empty()) return pointer;
    const auto has = [&](std::uint32_t mask) { return (memoryOperands[0] & mask) != 0; };
    pointer.isVolatile |= has(spv::MemoryAccessVolatileMask);
    pointer.isNonPrivate = has(spv::MemoryAccessNonPrivatePointerMask);
    const std::size_t scope = has(spv::MemoryAccessAlignedMask) ? 2 : 1;
    if (scope < memoryOperands.size() &&
        (has(spv::MemoryAccessMakePointerAvailableMask) || has(spv::MemoryAccessMakePointerVisibleMask)))
        pointer.coherence = scopeOf(memoryOperands[scope]);
    return pointer;
}

} // namespace vksg::sim
