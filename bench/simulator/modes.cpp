// For each kernel at 32 lanes, prints the CPU milliseconds of a plain run, how many times as long a traced and an
// interleaved run take, and the megabytes that the interleaved run adds to the peak memory. An argument picks one
// kernel.

#include "kernels.hpp"

#include <simulator.hpp>

#include <algorithm>
#include <cstdio>
#include <ctime>

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace {

namespace sim = vksg::sim;

double peakMegabytes() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return static_cast<double>(usage.ru_maxrss) / 1024;
}

std::shared_ptr<const sim::ImageView> imageOver(Words& words, const char* name, std::uint32_t side) {
    const sim::Format* format = sim::findFormat(name);
    return std::make_shared<sim::ImageView>(sim::ImageView{format, std::as_writable_bytes(std::span{words}),
                                                           sim::layOutLevels(*format, {side, side, 1}, 1, false)});
}

void measure(const Kernel& kernel) {
    Words input = randomWords(kernel.input);
    Words output(kernel.outputs);
    Words halved(1U << 19);
    sim::Dispatch dispatch;
    dispatch.groups[0] = kernel.groups;
    dispatch.bindings = {{0, 0, 0, std::as_writable_bytes(std::span{input}), 1},
                         {0, 1, 0, std::as_writable_bytes(std::span{output})}};
    if (kernel.input == Input::ePicture) {
        dispatch.bindings[0].image = imageOver(input, "rgba8", 1024);
        sim::Sampler linear;
        linear.magnify = linear.minify = sim::Sampler::Filter::eLinear;
        dispatch.bindings[0].sampler = std::make_shared<sim::Sampler>(linear);
        dispatch.bindings.push_back({0, 2, 0, {}, 0, imageOver(halved, "rgba16f", 512)});
    }
    const sim::Kernel decoded{kernel.spirv};
    const auto fastest = [&] {
        double least = 1e9;
        for (int i = 0; i < 3; ++i) {
            const std::clock_t start = std::clock();
            static_cast<void>(decoded.run(dispatch, {32}));
            least = std::min(least, 1000.0 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
        }
        return least;
    };
    const double plain = fastest();
    const double before = peakMegabytes();
    dispatch.schedule = 1;
    const double interleaved = fastest();
    const double added = peakMegabytes() - before;
    dispatch.schedule = 0;
    dispatch.traced = true;
    std::printf("%-16s %7.1f ms %5.1fx traced %5.1fx interleaved %6.1f MB\n", std::string{kernel.name}.c_str(), plain,
                fastest() / plain, interleaved / plain, added);
}

} // namespace

int main(int count, char** arguments) {
    for (const Kernel& kernel : kernels()) {
        if (count > 1 && kernel.name != arguments[1]) continue;
        // Each kernel gets a process of its own, since peak memory never falls.
        if (fork() == 0) return measure(kernel), 0;
        int status = 0;
        wait(&status);
        if (status != 0) return 1;
    }
}
