// Seeded damage to the project's own shaders, for the reader and the rewriter. The sanitizers are the main judge.

#include "fuzz_target.hpp"
#include "modules.hpp"

#include <array>
#include <random>

TEST_CASE("A damaged module gives a plan or a message" * doctest::test_suite("mutations")) {
    std::vector<test::Words> shaders;
    for (const char* name : {"extended_types", "fragment", "guards", "partials", "specialized", "task",
                             "old_extensions", "lock_wait", "waves", "memory-optimized"})
        shaders.push_back(test::moduleNamed(name));
    std::mt19937 engine{1};
    const auto below = [&](std::size_t bound) { return static_cast<std::uint32_t>(engine() % bound); };
    constexpr std::size_t rounds = 5000;
    std::size_t readable = 0;
    for (std::size_t round = 0; round < rounds; ++round) {
        test::Words words = shaders.at(round % shaders.size());
        words[4] = below(6);
        for (std::uint32_t edits = 1 + below(4); edits > 0; --edits) {
            std::uint32_t& word = words[below(words.size())];
            const std::array replacements{word ^ (1U << below(32)), below(64), words[below(words.size())],
                                          (word & 0xFFFF0000U) | below(370), UINT32_MAX};
            word = replacements.at(below(replacements.size()));
        }
        LLVMFuzzerTestOneInput(reinterpret_cast<const std::uint8_t*>(words.data()), words.size() * 4);
        if (vksg::Module::read(words)) ++readable;
    }
    // Some of the damage must get past the first checks, and some must be noticed.
    CHECK(readable > rounds / 10);
    CHECK(readable < rounds * 9 / 10);
}
