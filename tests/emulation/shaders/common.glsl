// What the shaders of these tests start with. Each reads words from binding 0, and writes its results to binding 1.
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_EXT_spirv_intrinsics : require

layout(local_size_x_id = 1, local_size_y_id = 2) in;
layout(constant_id = 0) const uint SIZE = 32;
layout(binding = 0) readonly buffer In { uint inputs[]; };
layout(binding = 1) buffer Out { uint outputs[]; };

#define LANE gl_SubgroupInvocationID
#define INDEX gl_LocalInvocationIndex
#define INVOCATIONS (gl_WorkGroupSize.x * gl_WorkGroupSize.y)
#define ID (gl_WorkGroupID.x * INVOCATIONS + INDEX)

// An invocation folds all its results into one word.
uint digest = 0;
void put(uint word) { digest = (digest ^ word) * 16777619u + (digest >> 15); }
void put(bool truth) { put(uint(truth)); }
void put(uvec4 words) { put(words.x), put(words.y), put(words.z), put(words.w); }
