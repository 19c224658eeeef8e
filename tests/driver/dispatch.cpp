// A user's program, for the tests of `vk-subgroup run`. It dispatches four workgroups of one shader over 16,384 random
// bytes at binding 0 and as many zeros at binding 1, and prints a hash of the latter.
// Usage: dispatch FILE [full] [vary] [require=N] [constant=N] [groups=N] [words=N] [name=NAME] [robust] [plain]
//        [lenient] [extension=NAME] [threads] [window] [image] [draw] [crash] [hang]

#include "gpu.hpp"

#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <future>
#include <iostream>
#include <map>
#include <random>
#include <string_view>

namespace {

using Words = std::map<std::string, std::string>;

std::uint32_t numberOf(const Words& words, const std::string& key, std::uint32_t fallback) {
    return words.contains(key) ? static_cast<std::uint32_t>(std::stoul(words.at(key))) : fallback;
}

test::Stage stageOf(const std::string& file, const Words& words) {
    test::Stage stage{file};
    if (words.contains("full")) stage.flags |= VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
    if (words.contains("vary")) stage.flags |= VK_PIPELINE_SHADER_STAGE_CREATE_ALLOW_VARYING_SUBGROUP_SIZE_BIT;
    stage.requiredSize = numberOf(words, "require", 0);
    stage.constant0 = numberOf(words, "constant", 0);
    if (words.contains("name")) stage.name = words.at("name");
    return stage;
}

void openWindow() {
    const char* const extension = "VK_KHR_surface";
    const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                    .enabledExtensionCount = 1,
                                    .ppEnabledExtensionNames = &extension};
    VkInstance instance = nullptr;
    test::expectSuccess(vkCreateInstance(&info, nullptr, &instance));
    vkDestroyInstance(instance, nullptr);
}

/// In a format that no simulated device has.
void useImage(test::Gpu& gpu) {
    gpu.make(vkCreateImage, vkDestroyImage,
             {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO, .format = VK_FORMAT_ASTC_4x4_UNORM_BLOCK});
}

void run(const test::Stage& stage, const Words& words) {
    if (words.contains("window")) openWindow();
    test::Gpu gpu{{.robust = words.contains("robust"),
                   .plain = words.contains("plain"),
                   .lenient = words.contains("lenient"),
                   .extension = words.contains("extension") ? words.at("extension") : ""}};
    if (words.contains("draw")) gpu.run([](VkCommandBuffer commands) { vkCmdDraw(commands, 3, 1, 0, 0); });
    if (words.contains("image")) useImage(gpu);
    test::Numbers inputs(numberOf(words, "words", 4096));
    std::ranges::generate(inputs, std::mt19937{1});
    const std::uint32_t groups = numberOf(words, "groups", 4);
    const auto onQueue = [&](std::uint32_t queue) { return gpu.dispatch(stage, inputs, groups, queue); };
    std::vector<std::future<test::Numbers>> threads;
    for (std::uint32_t queue = 0; queue < (words.contains("threads") ? test::Gpu::queues : 1); ++queue)
        threads.push_back(std::async(std::launch::async, onQueue, queue));
    for (std::future<test::Numbers>& thread : threads) {
        const test::Numbers outputs = thread.get();
        const std::string_view bytes{reinterpret_cast<const char*>(outputs.data()), outputs.size() * 4};
        std::cout << std::hash<std::string_view>{}(bytes) << '\n' << std::flush;
    }
    if (words.contains("crash")) static_cast<void>(std::raise(SIGKILL));
    if (words.contains("hang")) pause();
    if (!gpu.complaints().empty()) throw std::runtime_error(gpu.complaints());
}

} // namespace

int main(int argc, char** argv) {
    try {
        const std::vector<std::string> arguments(argv + 1, argv + argc);
        Words words;
        for (const std::string& word : arguments)
            words[word.substr(0, word.find('='))] = word.substr(word.find('=') + 1);
        run(stageOf(arguments.at(0), words), words);
        return 0;
    } catch (const std::exception& error) {
        std::cout << error.what() << '\n';
        return 3;
    }
}
