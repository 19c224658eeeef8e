#version 450
#extension GL_KHR_memory_scope_semantics : require

layout(binding = 0) buffer Counter { uint counter; };

void main() { gl_Position = vec4(atomicAdd(counter, 1, gl_ScopeSubgroup, gl_StorageSemanticsNone, gl_SemanticsRelaxed)); }
