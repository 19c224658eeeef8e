#pragma once

#include <bit>
#include <cstdint>
#include <random>
#include <string_view>
#include <vector>

using Words = std::vector<std::uint32_t>;

enum class Input { eFloats, eHalves, ePicture };

struct Kernel {
    std::string_view name;
    std::uint32_t groups;
    Input input;
    std::size_t outputs;
    Words spirv;
};

inline std::vector<Kernel> kernels() {
    // clang-format off
    return {
        {"matrix_product", 256, Input::eFloats, 1U << 16, {
#include "matrix_product.comp.inc"
        }},
        {"quantized_dot", 1024, Input::eHalves, 1024, {
#include "quantized_dot.comp.inc"
        }},
        {"half_dot", 1023, Input::eHalves, 1023, {
#include "half_dot.comp.inc"
        }},
        {"softmax", 512, Input::eFloats, 1U << 20, {
#include "softmax.comp.inc"
        }},
        {"radix_rank", 128, Input::eFloats, 1U << 18, {
#include "radix_rank.comp.inc"
        }},
        {"shared_sort", 256, Input::eFloats, 1U << 17, {
#include "shared_sort.comp.inc"
        }},
        {"stream", 8192, Input::eFloats, 1U << 21, {
#include "stream.comp.inc"
        }},
        {"histogram", 512, Input::eFloats, 256, {
#include "histogram.comp.inc"
        }},
        {"shuffle_scan", 4096, Input::eFloats, 1U << 20, {
#include "shuffle_scan.comp.inc"
        }},
        {"downsample", 1024, Input::ePicture, 1024, {
#include "downsample.comp.inc"
        }},
    };
    // clang-format on
}

/// Floats between 0 and 1, or half floats between 1/8 and 1, which in pairs are also small floats.
inline Words randomWords(Input input) {
    std::mt19937 random{1};
    Words words(1U << 21);
    for (std::uint32_t& word : words) {
        const auto bits = static_cast<std::uint32_t>(random());
        word = input == Input::eHalves ? 0x3000'3000 | (bits & 0x0BFF'0BFF)
                                       : std::bit_cast<std::uint32_t>(static_cast<float>(bits) * 0x1p-32F);
    }
    return words;
}
