// For bad_modules.cpp, and for libFuzzer. With some .spv files in the folder `corpus`, run:
//   export CXXFLAGS='-D_GLIBCXX_ASSERTIONS -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all'
//   CXX=clang++-19 cmake -S . -B build/fuzz
//   cmake --build build/fuzz --target simulator-fuzzer
//   build/fuzz/tests/simulator/simulator-fuzzer -max_total_time=600 -timeout=20 corpus

#include "fuzz_target.hpp"

#include <simulator.hpp>

#include <algorithm>
#include <cstdlib>
#include <cstring>

namespace test {
namespace {

namespace sim = vksg::sim;

std::vector<std::uint32_t> wordsOf(const std::uint8_t* bytes, std::size_t size) {
    std::vector<std::uint32_t> words(size / 4);
    if (!words.empty()) std::memcpy(words.data(), bytes, 4 * words.size());
    return words;
}

/// Any format and sampler, over the memory of one of the three buffers. It need not suit the shader.
void bindImages(const sim::Interface& interface, sim::Dispatch& dispatch, std::minstd_rand random) {
    const auto any = [&]<class Enum>(Enum last) {
        return static_cast<Enum>(random() % (static_cast<unsigned>(last) + 1));
    };
    const std::vector<sim::Binding> buffers = dispatch.bindings;
    for (const sim::Buffer& declared : interface.buffers) {
        if (!declared.image && !declared.hasSampler) continue;
        const sim::Format* format = &sim::allFormats()[random() % sim::allFormats().size()];
        if (!format->hasTexels()) format = sim::findFormat("r32ui");
        const sim::Extent extent{1 + any(3U), 1 + any(2U), 1 + any(5U)};
        sim::ImageView view{
            format, {}, sim::layOutLevels(*format, extent, 1 + any(2U), any(1U) != 0), {any(sim::Swizzle::eAlpha)}};
        view.memory = buffers[any(2U)].memory.last(bytesOf(*format, view.levels));
        using Sampler = sim::Sampler;
        const auto filter = [&] { return any(Sampler::Filter::eLinear); };
        const auto address = [&] { return any(Sampler::Address::eMirrorClampToEdge); };
        const Sampler sampler{filter(),
                              filter(),
                              filter(),
                              {address(), address(), address()},
                              any(Sampler::Compare::eAlways),
                              any(Sampler::Border::eOpaqueWhite),
                              any(Sampler::Reduction::eMax),
                              any(7U) == 0};
        dispatch.bindings.insert(dispatch.bindings.begin(), {declared.set,
                                                             declared.binding,
                                                             0,
                                                             {},
                                                             1,
                                                             std::make_shared<sim::ImageView>(view),
                                                             std::make_shared<Sampler>(sampler)});
    }
}

} // namespace

void damage(std::span<std::uint32_t> words, std::mt19937& random) {
    const auto any = [&](auto& range) -> auto& { return range[random() % std::size(range)]; };
    std::vector<std::span<std::uint32_t>> instructions;
    for (std::size_t i = 5; i < words.size() && words[i] >> 16 != 0; i += words[i] >> 16)
        instructions.push_back(words.subspan(i, std::min<std::size_t>(words[i] >> 16, words.size() - i)));
    if (instructions.empty()) return;
    const std::span<std::uint32_t> victim = any(instructions);
    std::erase_if(instructions, [&](auto other) { return other.size() != victim.size(); });
    const std::span<std::uint32_t> similar = any(instructions);
    const std::size_t place = random() % victim.size();
    const std::uint32_t bit = 1U << random() % 32;
    // Mostly what a validator may let through: a near miss, an extreme, or the operand of a like instruction.
    const std::array replacements{similar[place],      similar[place],
                                  victim[place] + 1,   victim[place] - 1,
                                  victim[place] ^ bit, bit,
                                  bit - 1 + bit,       0U};
    victim[place] = any(replacements);
}

bool runsOrIsRefused(std::span<const std::uint32_t> words) {
    constexpr std::size_t margin = 256;
    constexpr std::size_t length = 2048;
    constexpr std::byte mark{0xA5};
    try {
        const sim::Kernel kernel{words};
        const std::uint32_t choice = words[2]; // The generator's word is free to use.
        std::vector<std::byte> arena(margin + 3 * (length + margin), mark);
        const std::array<std::uint64_t, 16> push{4096, 8192, 100};
        sim::Dispatch dispatch;
        dispatch.groups = {2, 1, 1};
        dispatch.pushConstants = std::as_bytes(std::span{push});
        dispatch.stepLimit = 200'000;
        dispatch.robust.storageBuffers = static_cast<sim::BufferRobustness>(choice / 64 % 3);
        dispatch.traced = (choice & 128) != 0;
        dispatch.unrounded = (choice & 256) != 0;
        dispatch.schedule = choice / 512 % 3;
        for (std::uint32_t i = 0; i < 3; ++i) {
            const std::span memory = std::span{arena}.subspan(margin + i * (length + margin), length);
            std::ranges::generate(memory, [random = std::minstd_rand{choice}, i]() mutable {
                return static_cast<std::byte>(i == 0 ? random() : 0);
            });
            dispatch.bindings.push_back({0, i, 0, memory});
            dispatch.addresses.push_back({std::uint64_t{4096} * (i + 1), memory});
        }
        const std::span output = dispatch.bindings[1].memory;
        bindImages(kernel.interface(), dispatch, std::minstd_rand{choice});
        const std::uint32_t size = 1U << choice % 8;
        const sim::Outcome outcome = kernel.run(
            dispatch, {size, (choice & 8) != 0 ? size / 2 : 0, static_cast<sim::LaneOrder>(choice / 16 % 4 % 3)});
        for (std::size_t i = 0; i < arena.size(); ++i)
            if (i % (length + margin) < margin && arena[i] != mark) std::abort();
        for (std::size_t i = 0; i < 64; ++i) {
            outcome.written(&output[i]);
            outcome.written(&output[length - 1 - i]);
        }
        return true;
    } catch (const sim::Refusal& refusal) {
        if (!std::string_view{refusal.what()}.ends_with('.')) std::abort();
        return false;
    }
}

} // namespace test

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
    // What is refused is not kept, so that the fuzzer builds on modules that run.
    return test::runsOrIsRefused(test::wordsOf(bytes, size)) ? 0 : -1;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* bytes, std::size_t size, std::size_t /*room*/,
                                               unsigned seed) {
    std::vector<std::uint32_t> words = test::wordsOf(bytes, size);
    if (words.size() < 5) return size;
    std::mt19937 random{seed};
    words[2] = seed;
    test::damage(words, random);
    std::memcpy(bytes, words.data(), 4 * words.size());
    return size;
}
