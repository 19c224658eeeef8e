#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
// Halves a picture of 1024 x 1024 texels with five bilinear samples, and finds the brightest texel of each tile.
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) uniform sampler2D picture;
layout(binding = 1) buffer Out { uint brightest[]; };
layout(binding = 2, rgba16f) writeonly uniform image2D halved;

void main() {
    ivec2 at = 16 * ivec2(gl_WorkGroupID.x % 32, gl_WorkGroupID.x / 32) + ivec2(gl_LocalInvocationID);
    vec2 centre = (at + 0.5) / 512;
    vec2 step = vec2(1, -1) / 1024;
    vec4 colour = 4 * textureLod(picture, centre, 0);
    colour += textureLod(picture, centre + step.xx, 0) + textureLod(picture, centre + step.xy, 0);
    colour += textureLod(picture, centre + step.yx, 0) + textureLod(picture, centre + step.yy, 0);
    colour /= 8;
    imageStore(halved, at, colour);
    float most = subgroupMax(dot(colour.rgb, vec3(0.2126, 0.7152, 0.0722)));
    if (subgroupElect()) atomicMax(brightest[gl_WorkGroupID.x], floatBitsToUint(most));
}
