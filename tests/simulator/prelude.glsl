// What the shaders of the simulator's tests start with.
#extension GL_KHR_shader_subgroup_arithmetic : enable
#extension GL_KHR_shader_subgroup_ballot : enable
#extension GL_KHR_shader_subgroup_clustered : enable
#extension GL_KHR_shader_subgroup_quad : enable
#extension GL_KHR_shader_subgroup_shuffle : enable
#extension GL_KHR_shader_subgroup_shuffle_relative : enable
#extension GL_KHR_shader_subgroup_vote : enable
#extension GL_EXT_shader_explicit_arithmetic_types : enable
#extension GL_EXT_shader_subgroup_extended_types_int8 : enable
#extension GL_EXT_shader_subgroup_extended_types_int16 : enable
#extension GL_EXT_shader_subgroup_extended_types_int64 : enable
#extension GL_EXT_shader_subgroup_extended_types_float16 : enable
#extension GL_EXT_spirv_intrinsics : enable

#define ID gl_GlobalInvocationID.x
#define INDEX gl_LocalInvocationIndex
#define LANE gl_SubgroupInvocationID

#define KERNEL(invocations, Input, Output) \
    layout(local_size_x = invocations) in; \
    layout(binding = 0) readonly buffer In { Input inputs[]; }; \
    layout(binding = 1) buffer Out { Output outputs[]; };
