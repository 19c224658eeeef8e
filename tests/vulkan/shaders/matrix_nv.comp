#version 450
#extension GL_NV_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require

layout(local_size_x = 32) in;
layout(binding = 0) buffer Numbers { float numbers[]; };

void main() { coopMatStoreNV(fcoopmatNV<32, gl_ScopeSubgroup, 16, 16>(1.0), numbers, 0, 16, false); }
