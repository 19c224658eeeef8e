#version 450

// One shader for each macro, and each needs an extension of its own.

#if defined(amd_ballot)
#extension GL_AMD_shader_ballot : require
#define VALUE maxInvocationsAMD(number)
#elif defined(nv_warps)
#extension GL_NV_shader_sm_builtins : require
#define VALUE gl_WarpsPerSMNV
#elif defined(nv_matrix)
#extension GL_KHR_memory_scope_semantics : require
#extension GL_NV_cooperative_matrix : require
fcoopmatNV<32, gl_ScopeSubgroup, 16, 16> matrix;
#define VALUE matrix[0]
#elif defined(nv_derivatives)
#extension GL_NV_compute_shader_derivatives : require
#define VALUE fwidth(number)
#endif

layout(local_size_x = 64) in;
#ifdef nv_derivatives
layout(derivative_group_linearNV) in;
#endif
layout(binding = 0) buffer Result { float number; };

void main() { number = VALUE; }
