[[vk::binding(0)]] StructuredBuffer<uint> inputs;
[[vk::binding(1)]] RWStructuredBuffer<uint> outputs;

// glslang makes a built-in variable for each call of WaveGetLaneIndex().
#ifdef ONE_VARIABLE
#define LANE_AGAIN lane
#else
#define LANE_AGAIN WaveGetLaneIndex()
#endif

uint rank(uint x, uint lane) { return WavePrefixCountBits(x % 2 == 0) + 3 * LANE_AGAIN; }

[numthreads(128, 1, 1)] void main(uint3 id : SV_DispatchThreadID) {
    const uint x = inputs[id.x], lane = WaveGetLaneIndex();
    outputs[id.x] = WaveGetLaneCount() + lane + (x % 3 == 0 ? WaveActiveSum(x) : 0) + rank(x, lane);
}
