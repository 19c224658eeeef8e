// What the reduction and prefix sum examples are held against. Optional: CMake does not build it.
// Usage: nvcc -O3 -std=c++17 -arch=native cub_baseline.cu && ./a.out MEBIBYTES_TO_SUM LENGTH_TO_SCAN

#include <cub/cub.cuh>
#include <thrust/device_vector.h>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <numeric>
#include <random>
#include <string>
#include <vector>

/// The median of 15 runs after one to warm up. `run(scratch, bytes)` is a CUB call.
template <class Run>
float milliseconds(Run run) {
    std::size_t bytes = 0;
    run(nullptr, bytes);
    thrust::device_vector<char> scratch(bytes);
    cudaEvent_t start, end;
    cudaEventCreate(&start);
    cudaEventCreate(&end);
    std::vector<float> times(16);
    for (float& time : times) {
        cudaEventRecord(start);
        run(scratch.data().get(), bytes);
        cudaEventRecord(end);
        cudaEventSynchronize(end);
        cudaEventElapsedTime(&time, start, end);
    }
    std::sort(times.begin() + 1, times.end());
    return times[8];
}

int main(int argc, char** argv) {
    if (argc != 3) return std::puts("Usage: cub_baseline MEBIBYTES_TO_SUM LENGTH_TO_SCAN"), 2;
    const int toSum = std::stoi(argv[1]) << 18;
    const int toScan = std::stoi(argv[2]);
    std::vector<std::uint32_t> numbers(std::max(toSum, toScan));
    std::generate(numbers.begin(), numbers.end(), std::mt19937{});
    const thrust::device_vector<std::uint32_t> input = numbers;
    thrust::device_vector<std::uint32_t> output(numbers.size());
    const auto sumOfFirst = [&](int count) { return std::accumulate(numbers.begin(), numbers.begin() + count, 0U); };

    const float sum = milliseconds([&](void* scratch, std::size_t& bytes) {
        cub::DeviceReduce::Sum(scratch, bytes, input.data().get(), output.data().get(), toSum);
    });
    const bool sumIsRight = output[0] == sumOfFirst(toSum);
    const float scan = milliseconds([&](void* scratch, std::size_t& bytes) {
        cub::DeviceScan::InclusiveSum(scratch, bytes, input.data().get(), output.data().get(), toScan);
    });
    const bool right = sumIsRight && output[toScan - 1] == sumOfFirst(toScan);
    std::printf("CUB %d: DeviceReduce::Sum %.1f GB/s, DeviceScan::InclusiveSum %.4f ms, results %s\n", CUB_VERSION,
                4.0 * toSum / sum / 1e6, scan, right ? "right" : "WRONG");
    return right ? 0 : 1;
}
