#version 450
#extension GL_KHR_shader_subgroup_clustered : require

// Constant 0 picks a way to guard a cluster of 64. Constant 1 is a number of lanes.

layout(local_size_x = 64) in;
layout(constant_id = 0) const uint way = 0;
layout(constant_id = 1) const uint lanes = 8;
layout(binding = 0) buffer Numbers { uint numbers[]; };

uint wide(uint x) { return subgroupClusteredAdd(x, 64); }

uint bySwitch(uint x) {
    switch (lanes) {
    case 8: return subgroupClusteredAdd(x, 8);
    case 64: return wide(x);
    default: return x;
    }
}

uint byEarlyReturn(uint x) {
    if (int(gl_SubgroupSize) / 2 < 32) return x;
    return wide(x);
}

uint byLocal(uint x) {
    const uint size = gl_SubgroupSize;
    return size >= 64 && numbers[x] != 0 ? wide(x) : x;
}

uint byChangedLocal(uint x) {
    uint size = gl_SubgroupSize;
    if (x == 0) size = 64;
    return size >= 64 ? wide(x) : x;
}

uint byLoop(uint x) {
    for (uint step = 0; step < 2; ++step) {
        if (step == 1) x = wide(x);
    }
    return x;
}

void main() {
    uint x = numbers[gl_LocalInvocationIndex];
    if (way == 0) x = bySwitch(x);
    if (way == 1 && lanes > 32) x = wide(x);
    if (way == 2) x = byEarlyReturn(x);
    if (way == 3) x = byLocal(x);
    if (way == 4) x = byChangedLocal(x);
    if (way == 5) x = byLoop(x);
    if (way == 6 && numbers[0] >= 64) x = wide(x);
    numbers[gl_LocalInvocationIndex] = x;
}
