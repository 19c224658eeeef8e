@group(0) @binding(0) var<storage, read_write> total: atomic<u32>;

// Adds up the indices of all invocations.
@compute @workgroup_size(256)
fn right(@builtin(global_invocation_id) id: vec3u, @builtin(subgroup_invocation_id) lane: u32) {
    let sum = subgroupAdd(id.x);
    if lane == 0 {
        atomicAdd(&total, sum);
    }
}

// The same, if a subgroup has 32 lanes.
@compute @workgroup_size(256)
fn assumes_32(@builtin(global_invocation_id) id: vec3u) {
    let sum = subgroupShuffle(subgroupInclusiveAdd(id.x), 31u);
    if id.x % 32 == 0 {
        atomicAdd(&total, sum);
    }
}
