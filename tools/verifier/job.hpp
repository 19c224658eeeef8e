#pragma once

#include "report/waivers.hpp"
#include "simulator/images/description.hpp"
#include "simulator/simulator.hpp"
#include "verifier/inputs/buffer_name.hpp"
#include "verifier/tuning.hpp"

#include <vk_subgroup/spirv.hpp>

#include <atomic>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

/// Describes what to verify. Each `origin` member holds the option that gave a value, for error messages.
namespace tools::verifier {

namespace sim = vksg::sim;
using vksg::SizeSet;
using vksg::SubgroupSize;

using Bytes = std::vector<std::byte>;
using SharedBytes = std::shared_ptr<Bytes>;
using Groups = std::array<std::uint32_t, 3>;

SizeSet sizesWhere(SizeSet sizes, const auto& holds) {
    SizeSet found;
    for (const SubgroupSize size : sizes)
        if (holds(size)) found = found | SizeSet{size};
    return found;
}

/// The name that --allow uses for the finding that no input reached some subgroup-dependent code.
inline constexpr std::string_view unreachedKind = "unreached";

inline constexpr std::size_t maxBufferBytes = std::size_t{1} << 28;

struct Zeros {
    std::size_t bytes;
};

/// Random values of the buffer's declared types.
struct RandomValues {
    std::size_t bytes;
};

/// The memory of another buffer, or a part of it.
struct Alias {
    BufferName target;
    std::size_t offset = 0;
    std::optional<std::size_t> bytes{};
};

struct NullDescriptor {};

struct GivenBuffer {
    std::string origin;
    BufferName name;
    std::variant<SharedBytes, Zeros, RandomValues, Alias, NullDescriptor> contents;
};

struct GivenImage {
    std::string origin;
    BufferName name;
    sim::ImageDescription description;
    SharedBytes texels{}; ///< What the image's file holds, if it has one.
};

struct GivenSampler {
    std::string origin;
    BufferName name;
    sim::Sampler sampler;
};

/// The bytes that a buffer should hold after the dispatch, beginning at offset 0.
struct Expectation {
    std::string origin;
    BufferName name;
    SharedBytes bytes;
};

/// A buffer that is exempt from element-by-element comparison.
struct Exemption {
    std::string origin;
    BufferName name;
    std::uint64_t recordBytes =
        0; ///< The size of records that may come in any order. 0 means the elements of the last array.
};

/// One --push or --set option. Its values stay text until the member's type is looked up in the shader.
struct Assignment {
    std::string origin;
    std::string member;
    std::vector<std::string> values;
};

/// The data pattern that the user chose for a buffer. If `buffer` is empty, it applies to all buffers without one.
struct GivenFill {
    std::string origin;
    std::string buffer;
    std::string fill;
};

struct Job {
    std::string shader; ///< The shader's name, for messages.
    vksg::Module module;
    std::string entry{};
    sim::Specialization constants{};
    std::vector<std::uint32_t> sizeConstants{};

    std::optional<SizeSet> claimed{};
    bool full = false;
    std::optional<SubgroupSize> reference{};

    // The verifier generates any input that the following members do not give.
    std::optional<Groups> groups{};
    std::vector<GivenBuffer> buffers{};
    std::vector<GivenImage> images{};
    std::vector<GivenSampler> samplers{};
    std::vector<Assignment> members{};
    std::optional<GivenBuffer> pushBytes{};
    std::vector<Assignment> pushConstants{};
    std::vector<GivenFill> fills{};
    std::optional<std::uint64_t> length{}; ///< From --length: the value of every generated integer parameter.
    std::uint64_t seed = 1;

    std::vector<Expectation> expectations{};
    std::vector<Exemption> unordered{};
    std::vector<Exemption> scratch{};

    // The Vulkan features that the simulated device has enabled.
    sim::Robustness robust{};
    bool nullDescriptor = false;
    bool maintenance8 = false;
    bool mayBeShort = false; ///< The application does not pin the subgroup size, so subgroups may be partly filled.

    std::optional<std::uint64_t> stepLimit{};
    Waivers waivers{};
    double budget = 1;                        ///< A multiplier for the default limit on the search's work.
    std::atomic<std::size_t>* runs = nullptr; ///< A count of the runs so far, for another thread to show as progress.
};

} // namespace tools::verifier
