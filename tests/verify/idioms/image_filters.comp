#version 450
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_KHR_shader_subgroup_arithmetic : require
// Reads each kind of image in each way, and counts bright results in an image and in a texel buffer.
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D colour;
layout(binding = 1) uniform samplerCubeArray sky;
layout(binding = 2) uniform texture3D fog[2];
layout(binding = 3) uniform sampler filtering;
layout(binding = 4) uniform sampler2DArrayShadow shadows;
layout(binding = 5) uniform samplerBuffer weights;
layout(binding = 6, rgba8) uniform image2D result;
layout(binding = 7, r32ui) uniform uimage1DArray counts;
layout(binding = 8, r32ui) uniform uimageBuffer total;

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID);
    vec2 point = (at + 0.25) / imageSize(result);
    vec4 sum = imageLoad(result, at) + texelFetchOffset(colour, at / 2, 1, ivec2(-1, 1)) + texelFetch(weights, at.x);
    sum += textureProjLod(colour, vec3(point, 2), 0.5) + textureGradOffset(colour, point, point / 8, vec2(0), ivec2(1));
    sum += textureGatherOffsets(colour, point, ivec2[](ivec2(0), ivec2(-3, 1), ivec2(2), ivec2(1, -8)), 1);
    sum += textureLod(sky, vec4(sum.xyz, at.y), textureQueryLevels(sky) * point.x) + textureGather(sky, vec4(point, -1, 0));
    sum += textureLod(sampler3D(fog[nonuniformEXT(at.x % 2)], filtering), sum.xyz, 0);
    sum += textureGather(shadows, vec3(point, 1), sum.w) / textureSize(shadows, 1).z;
    imageStore(result, at, sum);
    uint bright = subgroupAdd(sum.x > 1 ? 1 : 0);
    if (subgroupElect()) imageAtomicAdd(total, 0, bright);
    imageAtomicMax(counts, ivec2(at.x, 1), uint(clamp(sum.y, 0, 9)));
}
