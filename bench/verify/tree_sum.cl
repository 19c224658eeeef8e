kernel void tree_sum(global const uint* numbers, global uint* totals) {
    local uint sums[256];
    const uint index = get_local_id(0);
    sums[index] = numbers[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint stride = 128; stride > 0; stride >>= 1) {
        if (index < stride) sums[index] += sums[index + stride];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (index == 0) totals[get_group_id(0)] = sums[0];
}
