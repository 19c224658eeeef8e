// A user's program, for the tests of `vk-subgroup run`. It dispatches four workgroups of one shader over 16,384 random
// bytes at binding 0 and as many zeros at binding 1, and prints a hash of the latter.
// Usage: dispatch FILE [full] [vary] [require=N] [constant=N] [groups=N] [words=N] [name=NAME] [robust] [robust2]
//        [uniform=BEHAVIOUR] [storage=BEHAVIOUR] [plain] [lenient] [extension=NAME] [threads] [window] [image] [draw]
//        [drops-draw] [crash] [waits=OBJECT] [polls=OBJECT] [queue-waits=OBJECT]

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

/// Waits for an event, a fence, a semaphore or a query that nothing will signal, in the way that `words` ask for.
void waitInVain(test::Gpu& gpu, const Words& words) {
    VkDevice device = gpu.device;
    VkEvent event = gpu.make(vkCreateEvent, vkDestroyEvent, {VK_STRUCTURE_TYPE_EVENT_CREATE_INFO});
    VkFence fence = gpu.make(vkCreateFence, vkDestroyFence, {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO});
    const VkSemaphoreTypeCreateInfo timeline{VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO, nullptr,
                                             VK_SEMAPHORE_TYPE_TIMELINE};
    VkSemaphore semaphore =
        gpu.make(vkCreateSemaphore, vkDestroySemaphore, {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &timeline});
    VkQueryPool pool = gpu.make(vkCreateQueryPool, vkDestroyQueryPool,
                                {VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, nullptr, 0, VK_QUERY_TYPE_TIMESTAMP, 1});
    const auto is = [&](const char* way, const char* object) { return words.contains(way) && words.at(way) == object; };

    std::uint64_t value = 1;
    const VkSemaphoreWaitInfo wait{VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO, nullptr, 0, 1, &semaphore, &value};
    if (is("waits", "fence")) test::expectSuccess(vkWaitForFences(device, 1, &fence, VK_TRUE, UINT64_MAX));
    if (is("waits", "semaphore")) test::expectSuccess(vkWaitSemaphores(device, &wait, UINT64_MAX));
    if (is("waits", "query"))
        test::expectSuccess(vkGetQueryPoolResults(device, pool, 0, 1, 4, &value, 4, VK_QUERY_RESULT_WAIT_BIT));
    for (int round = 0; words.contains("polls"); ++round, usleep(10'000)) {
        VkResult result = VK_SUCCESS;
        if (is("polls", "event")) result = vkGetEventStatus(device, event);
        if (is("polls", "fence")) result = vkGetFenceStatus(device, fence);
        if (is("polls", "semaphore")) result = vkGetSemaphoreCounterValue(device, semaphore, &value);
        test::expectSuccess(std::min(result, VK_SUCCESS));
        if (round == 0) std::cout << "polling\n" << std::flush;
    }

    VkCommandBuffer recorded = gpu.record([&](VkCommandBuffer commands) {
        constexpr VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
        if (is("queue-waits", "event"))
            vkCmdWaitEvents(commands, 1, &event, all, all, 0, nullptr, 0, nullptr, 0, nullptr);
        if (is("queue-waits", "query"))
            vkCmdCopyQueryPoolResults(commands, pool, 0, 1, gpu.buffer({0}).handle, 0, 4, VK_QUERY_RESULT_WAIT_BIT);
    });
    const VkSemaphoreSubmitInfo point{VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO, nullptr, semaphore,
                                      is("queue-waits", "semaphore") ? 1U : 0U};
    const VkCommandBufferSubmitInfo work{VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO, nullptr, recorded};
    const VkSubmitInfo2 batch{VK_STRUCTURE_TYPE_SUBMIT_INFO_2, nullptr, 0, 1, &point, 1, &work};
    test::expectSuccess(vkQueueSubmit2(gpu.queue(), 1, &batch, nullptr));
    test::expectSuccess(vkQueueWaitIdle(gpu.queue()));
}

/// Records a draw, which a simulated device refuses. The program goes on without it if `drops` is set.
void draw(test::Gpu& gpu, bool drops) {
    try {
        gpu.run([](VkCommandBuffer commands) { vkCmdDraw(commands, 3, 1, 0, 0); });
    } catch (const std::runtime_error&) {
        if (!drops) throw;
    }
}

/// Makes an image in a format that no simulated device has.
void useImage(test::Gpu& gpu) {
    gpu.make(vkCreateImage, vkDestroyImage,
             {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO, .format = VK_FORMAT_ASTC_4x4_UNORM_BLOCK});
}

void run(test::Stage stage, const Words& words) {
    const auto behaviour = [&](const char* key) {
        return static_cast<VkPipelineRobustnessBufferBehaviorEXT>(numberOf(words, key, 0));
    };
    const VkPipelineRobustnessCreateInfoEXT robustness{VK_STRUCTURE_TYPE_PIPELINE_ROBUSTNESS_CREATE_INFO_EXT, nullptr,
                                                       behaviour("storage"), behaviour("uniform")};
    if (words.contains("storage") || words.contains("uniform")) stage.pipelineChain = &robustness;
    if (words.contains("window")) openWindow();
    test::Gpu gpu{{.robust = words.contains("robust"),
                   .robust2 = words.contains("robust2"),
                   .plain = words.contains("plain"),
                   .lenient = words.contains("lenient"),
                   .extension = words.contains("extension") ? words.at("extension") : ""}};
    if (words.contains("draw") || words.contains("drops-draw")) draw(gpu, words.contains("drops-draw"));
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
    if (words.contains("waits") || words.contains("polls") || words.contains("queue-waits")) waitInVain(gpu, words);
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
