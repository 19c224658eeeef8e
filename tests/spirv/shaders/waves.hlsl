// needs: compute basic arithmetic ballot

static const uint width = 16;
[[vk::constant_id(1)]] const uint scale = 1;
RWBuffer<uint> data;

[numthreads(width * 2, 4, 1)]
void main(uint index : SV_GroupIndex) {
    const uint sum = WaveActiveSum(data[index]) + WaveActiveCountBits(index > 3);
    if (WaveIsFirstLane()) data[0] = sum * scale;
}
