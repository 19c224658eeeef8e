#pragma once

#include "report/waivers.hpp"
#include "simulator/images/description.hpp"
#include "simulator/simulator.hpp"
#include "verifier/inputs/buffer_name.hpp"
#include "verifier/tuning.hpp"

#include <vk_subgroup/spirv.hpp>

#include <variant>

/// Describes a shader to verify, and the user's options. Each `origin` holds an option's text, for error messages.
namespace tools::verifier {

namespace sim = vksg::sim;
using vksg::SizeSet;
using vksg::SubgroupSize;

using Bytes = std::vector<std::byte>;
using SharedBytes = std::shared_ptr<Bytes>;
using Groups = std::array<std::uint32_t, 3>;

SizeSet sizesWhere(SizeSet sizes, const auto& holds) {
    for (const SubgroupSize size : SizeSet{sizes})
        if (!holds(size)) sizes = sizes - SizeSet{size};
    return sizes;
}

/// The name by which the user can waive (with --allow) the finding that some subgroup-dependent code never ran.
inline constexpr std::string_view unreachedKind = "unreached";
inline constexpr std::size_t maxBufferBytes = std::size_t{1} << 28;
inline constexpr std::size_t maxTotalBytes = std::size_t{1} << 30;

/// The value that one command-line option gives to a named buffer, image or sampler.
template <class Value>
struct Given {
    std::string origin;
    BufferName name;
    Value value{};
};

/// A request for a buffer filled with zeros, or with random values of the types that the shader declares.
struct Generated {
    std::size_t bytes;
    bool isRandom;
};

/// A request to bind a descriptor to the memory of the buffer `target`, or to a byte range of it.
struct Alias {
    BufferName target;
    std::size_t offset = 0;
    std::optional<std::size_t> bytes{};
};

/// The initial contents of a buffer or an image. std::monostate stands for a null descriptor.
using BufferSource = std::variant<std::monostate, SharedBytes, Generated, Alias>;

/// One NAME=VALUES option (--push, --set or --fill). The values stay text until NAME's type is looked up in the shader.
struct Assignment {
    std::string origin;
    std::string target;
    std::vector<std::string> values;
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

    // The following members hold the shader inputs that the user gave. The verifier generates all other inputs.
    std::optional<Groups> groups{};
    std::vector<Given<BufferSource>> buffers{};
    std::vector<Given<sim::ImageDescription>> images{};
    std::vector<Given<sim::Sampler>> samplers{};
    std::optional<Given<SharedBytes>> pushBytes{};
    std::vector<Assignment> pushConstants{};
    std::vector<Assignment> members{};
    /// The --fill options, which choose buffers' data patterns. One that names no buffer sets the default pattern.
    std::vector<Assignment> fills{};
    std::optional<std::uint64_t> length{}; ///< The value for all generated integer scalars, such as push constants.
    std::uint64_t seed = 1;

    std::vector<Given<SharedBytes>> expectations{}; ///< What buffers should hold after the dispatch, from offset 0.
    /// The buffers to compare as unordered lists, each with its record size in bytes, or 0 for one array element.
    std::vector<Given<std::uint64_t>> unordered{};
    std::vector<Given<bool>> scratch{}; ///< The buffers whose final contents the user excluded from comparison.

    sim::Dispatch features{}; ///< Holds the Vulkan features to simulate. Its other members are set for each run.
    bool mayBeShort = false;  ///< The application does not pin the subgroup size, so subgroups may be partly filled.
    std::optional<std::uint64_t> stepLimit{};
    Waivers waivers{};
    double budget = 1;                        ///< Scales the default limit on how much work the fuzzer may do.
    std::atomic<std::size_t>* runs = nullptr; ///< Counts simulator runs, so that another thread can show progress.
};

} // namespace tools::verifier
