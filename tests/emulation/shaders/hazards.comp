#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_NV_shader_subgroup_partitioned : require
#extension GL_NV_shader_sm_builtins : require
#extension GL_AMD_shader_ballot : require
#extension GL_NV_compute_shader_derivatives : require
#extension GL_NV_cooperative_matrix : require
#extension GL_EXT_subgroup_uniform_control_flow : require
#include "common.glsl"

// The build defines one of the names below for each module.
layout(binding = 2) buffer Pages { uint words[]; } pages[4];
shared uint flag, table[64];
#ifdef derivatives
layout(local_size_x = 4, derivative_group_linearNV) in;
#endif
#ifdef full_memory
shared uint large[8192];
#endif
#ifdef unknown_instruction
spirv_instruction(id = 5380) void demote();
#endif

void main()
#ifdef uniform_control_flow
[[subgroup_uniform_control_flow]]
#endif
{
    uint x = subgroupAdd(inputs[ID]);
#if defined(subgroup_descriptor)
    x += pages[gl_SubgroupID % 4u].words[0];
#elif defined(waterfall_descriptor)
    for (bool done = false; !done;) {
        const uint page = subgroupBroadcastFirst(inputs[ID] % 4u);
        if (done = page == inputs[ID] % 4u) x += pages[page].words[0];
    }
#elif defined(marked_descriptor)
    x += pages[nonuniformEXT(gl_SubgroupID % 4u)].words[0];
#elif defined(uniform_descriptor)
    for (uint page = 0u; page < gl_WorkGroupID.x % 4u; ++page) {
        if (x > page) x += pages[page].words[0];
    }
#elif defined(atomic_wait)
    while (atomicLoad(flag, gl_ScopeWorkgroup, 0, 0) < gl_SubgroupID) {}
    atomicMax(flag, gl_SubgroupID + 1u);
#elif defined(lock_wait)
    if (subgroupElect()) {
        while (atomicCompSwap(flag, 0u, 1u) != 0u) {}
        table[0] += x;
        atomicExchange(flag, 0u);
    }
#elif defined(fenced_wait)
    for (bool ready = false; !ready; memoryBarrierShared()) ready = flag == gl_SubgroupID;
    flag = gl_SubgroupID + 1u;
#elif defined(retry)
    for (uint seen = 0u, was; (was = atomicCompSwap(flag, seen, seen * 3u + x)) != seen;) seen = was;
#elif defined(hash_table)
    for (uint slot = x % 64u; atomicCompSwap(table[slot], 0u, x | 1u) != 0u;) slot = (slot + 1u) % 64u;
#elif defined(work_queue)
    for (uint job; (job = atomicAdd(flag, 1u)) < table[0];) x += job;
#elif defined(partitioned)
    x += subgroupPartitionNV(x).x;
#elif defined(matrix)
    x += uint(fcoopmatNV<32, gl_ScopeSubgroup, 16, 16>(float(x))[0]);
#elif defined(warp_id)
    x += gl_WarpIDNV;
#elif defined(amd_operation)
    x += addInvocationsAMD(x);
#elif defined(full_memory)
    x += large[x];
#elif defined(unknown_instruction)
    demote();
#elif defined(uniform_control_flow)
    for (uint i = 0u; i < inputs[ID] % 3u; ++i) x += subgroupMax(i + LANE);
#endif
    outputs[ID] = x;
}
