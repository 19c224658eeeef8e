// Prints the peak memory of a run that updates 64 MiB in place, as a multiple of that buffer, which counts too.
// Usage: simulator-memory SHADER.spv BYTES_OF_A_NUMBER

#include <simulator.hpp>

#include <filesystem>
#include <fstream>
#include <iostream>

#include <sys/resource.h>

int main(int count, char** arguments) {
    if (count != 3) return 2;
    std::vector<std::uint32_t> spirv(std::filesystem::file_size(arguments[1]) / 4);
    std::ifstream{arguments[1], std::ios::binary}.read(reinterpret_cast<char*>(spirv.data()), 4 * std::ssize(spirv));
    std::vector<std::byte> buffer(std::size_t{64} << 20, std::byte{1});
    vksg::sim::Dispatch dispatch;
    dispatch.groups[0] = static_cast<std::uint32_t>(buffer.size() / std::stoul(arguments[2]) / 256);
    dispatch.bindings = {{0, 0, 0, buffer}};
    const bool isClean = vksg::sim::Kernel{spirv}.run(dispatch, {32}).faults.empty();
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    std::cout << 1024.0 * static_cast<double>(usage.ru_maxrss) / static_cast<double>(buffer.size()) << "\n";
    return isClean ? 0 : 1;
}
