// For mutations.cpp, and for libFuzzer. With some .spv files in the folder `corpus`, run:
//   flags='-std=c++20 -O1 -g -D_GLIBCXX_ASSERTIONS -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all'
//   clang++-19 $flags -Iinclude tests/emulation/fuzz_target.cpp -o fuzz
//   ./fuzz -max_total_time=600 -malloc_limit_mb=16 corpus

#include "fuzz_target.hpp"

#include <vk_subgroup/c_api.hpp>
#include <vk_subgroup/devices.hpp>
#include <vk_subgroup/emulate.hpp>

#include <cstdlib>
#include <cstring>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
    using namespace vksg;
    const auto explain = [](const auto& result) {
        if (!result && result.error().message().empty()) std::abort();
    };
    std::vector<std::uint32_t> words(size / 4);
    if (!words.empty()) std::memcpy(words.data(), bytes, words.size() * 4);
    const Result<Module> spirv = Module::read(words);
    explain(spirv);
    if (!spirv) return 0;

    const EnabledCapabilities caps = assumeEnabled(devices::intelArc.capabilities);
    explain(choose(caps, *spirv));
    if (spirv->entryPoints().empty()) return 0;
    const EntryPoint entry = spirv->entryPoints().back();
    const VkSpecializationMapEntry constant{1, 0, 4};
    // The header's generator word is free for the fuzzer to use as the constant's value.
    explain(choose(caps, *spirv,
                   Request{}
                       .entryPoint(entry.name, entry.stage)
                       .specialize({1, &constant, 4, &words[2]})
                       .sizeConstant(0, IfAbsent::eIgnore)));
    // The schema word picks a size to emulate, on a device that splits, joins, or has no subgroups to rely on.
    const std::array hosts{&devices::amdGcn, &devices::lavapipe, &devices::intelOldDriver};
    explain(c::StageBuilder{assumeEnabled(hosts.at(words[4] % 3)->capabilities), *spirv}
                .entryPoint(entry.name, entry.stage)
                .requireSize(SubgroupSize::from(16U << words[4] / 3 % 2))
                .specialize(1, 96U, IfAbsent::eIgnore)
                .orEmulate()
                .build());
    return 0;
}
