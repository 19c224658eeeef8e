#pragma once

#include "report/waivers.hpp"
#include "simulator/images/description.hpp"
#include "simulator/simulator.hpp"
#include "verifier/inputs/buffer_name.hpp"
#include "verifier/tuning.hpp"

#include <vk_subgroup/spirv.hpp>

#include <variant>

/// Describes what to verify. Each `origin` member holds the option that gave a value, for error messages.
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

/// The name that --allow uses for the finding that no input reached some subgroup-dependent code.
inline constexpr std::string_view unreachedKind = "unreached";
inline constexpr std::size_t maxBufferBytes = std::size_t{1} << 28;
inline constexpr std::size_t maxTotalBytes = std::size_t{1} << 30;

/// What one option says about a buffer, an image or a sampler.
template <class Value>
struct Given {
    std::string origin;
    BufferName name;
    Value value{};
};

/// A buffer of zeros, or of random values of its declared types.
struct Generated {
    std::size_t bytes;
    bool isRandom;
};

/// The memory of another buffer, or a part of it.
struct Alias {
    BufferName target;
    std::size_t offset = 0;
    std::optional<std::size_t> bytes{};
};

/// What a buffer or an image holds at the start. A null descriptor has the first alternative.
using BufferSource = std::variant<std::monostate, SharedBytes, Generated, Alias>;

/// One --push, --set or --fill option. Its values stay text until the target's type is looked up in the shader.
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

    // The verifier generates any input that the following members do not give.
    std::optional<Groups> groups{};
    std::vector<Given<BufferSource>> buffers{};
    std::vector<Given<sim::ImageDescription>> images{};
    std::vector<Given<sim::Sampler>> samplers{};
    std::optional<Given<SharedBytes>> pushBytes{};
    std::vector<Assignment> pushConstants{};
    std::vector<Assignment> members{};
    std::vector<Assignment> fills{};       ///< Data patterns. One with no target is for all buffers that have none.
    std::optional<std::uint64_t> length{}; ///< The value of every generated integer parameter.
    std::uint64_t seed = 1;

    std::vector<Given<SharedBytes>> expectations{}; ///< What buffers should hold after the dispatch, from offset 0.
    /// The size of a buffer's records, which may come in any order. 0 means the elements of its last array.
    std::vector<Given<std::uint64_t>> unordered{};
    std::vector<Given<bool>> scratch{}; ///< The buffers that are not compared.

    sim::Dispatch features{}; ///< Holds the device's enabled Vulkan features. Each run fills in the other members.
    bool mayBeShort = false;  ///< The application does not pin the subgroup size, so subgroups may be partly filled.
    std::optional<std::uint64_t> stepLimit{};
    Waivers waivers{};
    double budget = 1;                        ///< A multiplier for the default limit on the search's work.
    std::atomic<std::size_t>* runs = nullptr; ///< A count of the runs so far, for another thread to show as progress.
};

} // namespace tools::verifier
