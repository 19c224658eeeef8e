// glslang gives this shader a built-in variable for each use of the lane's index.
[[vk::binding(0)]] StructuredBuffer<uint> inputs;
[[vk::binding(1)]] RWStructuredBuffer<uint> outputs;

uint rank(uint x) { return WavePrefixCountBits(x % 2 == 0) + 3 * WaveGetLaneIndex(); }

[numthreads(128, 1, 1)] void main(uint3 id : SV_DispatchThreadID) {
    const uint x = inputs[id.x];
    outputs[id.x] = WaveGetLaneCount() + WaveGetLaneIndex() + (x % 3 == 0 ? WaveActiveSum(x) : 0) + rank(x);
}
